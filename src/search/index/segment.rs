//! An immutable tantivy index of some files' passages, one document each.
//!
//! A file's passages have consecutive numbers, so neighbours and whole files can be scored from
//! the same postings. Nothing is ever deleted from a segment: the file table just stops pointing at it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tantivy::columnar::ColumnValues;
use tantivy::directory::{FileSlice, OwnedBytes, RamDirectory};
use tantivy::index::SegmentComponent;
use tantivy::postings::{BlockSegmentPostings, TermInfo};
use tantivy::schema::{
    FAST, Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::store::StoreReader;
use tantivy::{
    Directory, Index, IndexSettings, InvertedIndexReader, SegmentReader, SingleSegmentIndexWriter,
    TantivyDocument,
};
use xxhash_rust::xxh3::xxh3_64;

use super::inverter::Inverter;
use super::pack::{self, Unpacked};
use super::stamp::Stamp;
use crate::search::day::Day;

// In the order of `schema`.
const TERMS: Field = Field::from_field_id(0);
const STORED_TEXT: Field = Field::from_field_id(1);
const LENGTH: Field = Field::from_field_id(2);
const DAY: Field = Field::from_field_id(3);
const TRAITS: Field = Field::from_field_id(4);
const TEXT_HASH: Field = Field::from_field_id(5);

const UNDATED: i64 = i32::MIN as i64;
/// Each hit decompresses a whole block. Small blocks read faster and pack nearly as well.
const STORE_BLOCK_BYTES: usize = 4096;
/// tantivy's memory budget. It only sizes tantivy's table of terms, which stays empty.
const WRITER_BYTES: usize = 1 << 20;

/// What is kept of a passage in order to show it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoredPassage {
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
    pub heading: Option<String>,
    pub speaker: Option<String>,
    pub tainted: bool,
    pub links: crate::store::document::Links,
}

/// A passage that is ready to be indexed.
#[derive(Default)]
pub(super) struct Row {
    /// The terms, separated by spaces and indexed as they are.
    pub terms: String,
    pub length: u16,
    pub day: Option<Day>,
    pub traits: u64,
    pub stored: StoredPassage,
}

fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_index_option(IndexRecordOption::WithFreqs)
        .set_fieldnorms(false);
    let mut schema = Schema::builder();
    schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
    schema.add_bytes_field("stored", STORED);
    schema.add_u64_field("length", FAST);
    schema.add_i64_field("day", FAST);
    schema.add_u64_field("traits", FAST);
    schema.add_u64_field("text_hash", FAST);
    schema.build()
}

pub(super) struct SegmentWriter {
    writer: SingleSegmentIndexWriter,
    inverter: Inverter,
    directory: RamDirectory,
    passages: u32,
}

impl SegmentWriter {
    pub fn new() -> tantivy::Result<Self> {
        let settings = IndexSettings {
            docstore_blocksize: STORE_BLOCK_BYTES,
            docstore_compress_dedicated_thread: false,
            ..IndexSettings::default()
        };
        let directory = RamDirectory::create();
        let builder = Index::builder().schema(schema()).settings(settings);
        Ok(Self {
            writer: builder.single_segment_index_writer(directory.clone(), WRITER_BYTES)?,
            inverter: Inverter::default(),
            directory,
            passages: 0,
        })
    }

    /// How many passages were added, which is also the number of the next one.
    pub fn passages(&self) -> u32 {
        self.passages
    }

    pub fn add(&mut self, row: &Row) -> tantivy::Result<()> {
        let mut document = TantivyDocument::new();
        document
            .add_bytes(STORED_TEXT, &postcard::to_stdvec(&row.stored).map_err(io::Error::other)?);
        document.add_u64(LENGTH, row.length.into());
        document.add_i64(DAY, row.day.map_or(UNDATED, |day| day.0.into()));
        document.add_u64(TRAITS, row.traits);
        document.add_u64(TEXT_HASH, xxh3_64(row.stored.text.as_bytes()));
        self.inverter.add(&row.terms);
        self.passages += 1;
        self.writer.add_document(document)
    }

    pub fn finish(self) -> tantivy::Result<Segment> {
        let index = self.writer.finalize()?;
        let segment = only_segment(&index)?;
        // The writer saw no terms, and its empty files make way for the inverter's.
        for part in
            [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions]
        {
            self.directory.delete(&segment.relative_path(part)).map_err(io::Error::other)?;
        }
        self.inverter.write(&segment, TERMS)?;
        let mut names = Vec::from_iter(index.load_metas()?.list_segment_files());
        names.push(PathBuf::from("meta.json"));
        let bytes = pack::pack(&self.directory, names.into_iter())?;
        Segment::open(xxh3_64(&bytes), bytes, None, None)
    }
}

pub(super) struct Segment {
    /// The hash of `bytes`, which also names the file.
    pub id: u64,
    pub bytes: OwnedBytes,
    /// The stamp of the file that `bytes` are mapped from; `None` while they are only in memory.
    pub stamp: Option<Stamp>,
    pub passages: u32,
    terms: Arc<InvertedIndexReader>,
    store: StoreReader,
    lengths: Arc<dyn ColumnValues<u64>>,
    days: Arc<dyn ColumnValues<i64>>,
    traits: Arc<dyn ColumnValues<u64>>,
    text_hashes: Arc<dyn ColumnValues<u64>>,
}

impl Segment {
    /// `file` is as in [`Unpacked::new`].
    pub fn open(
        id: u64,
        bytes: OwnedBytes,
        file: Option<(FileSlice, bool)>,
        stamp: Option<Stamp>,
    ) -> tantivy::Result<Self> {
        let reader =
            SegmentReader::open(&only_segment(&Index::open(Unpacked::new(&bytes, file)?)?)?)?;
        let columns = reader.fast_fields();
        Ok(Self {
            id,
            bytes,
            stamp,
            passages: reader.max_doc(),
            terms: reader.inverted_index(TERMS)?,
            store: reader.get_store_reader(1)?,
            lengths: columns.column_first_or_default("length")?,
            days: columns.column_first_or_default("day")?,
            traits: columns.column_first_or_default("traits")?,
            text_hashes: columns.column_first_or_default("text_hash")?,
        })
    }

    pub fn find(&self, term: &str) -> io::Result<Option<TermInfo>> {
        self.terms.terms().get(term)
    }

    pub fn postings(&self, term: &TermInfo) -> io::Result<BlockSegmentPostings> {
        self.terms.read_block_postings_from_terminfo(term, IndexRecordOption::WithFreqs)
    }

    /// The first `limit` terms that start with `prefix`, in byte order.
    pub fn terms_from(&self, prefix: &str, limit: usize) -> io::Result<Vec<String>> {
        let mut stream = self.terms.terms().range().ge(prefix).into_stream()?;
        let mut found = Vec::new();
        while found.len() < limit && stream.advance() && stream.key().starts_with(prefix.as_bytes())
        {
            found.push(String::from_utf8_lossy(stream.key()).into_owned());
        }
        Ok(found)
    }

    pub fn append_lengths(&self, lengths: &mut Vec<u16>) {
        let mut block = [0; 1024];
        for start in (0..self.passages as usize).step_by(block.len()) {
            let count = block.len().min(self.passages as usize - start);
            self.lengths.get_range(start as u64, &mut block[..count]);
            lengths.extend(block[..count].iter().map(|&length| length as u16));
        }
    }

    pub fn day(&self, number: u32) -> Option<Day> {
        Some(self.days.get_val(number)).filter(|&day| day != UNDATED).map(|day| Day(day as i32))
    }

    pub fn traits(&self, number: u32) -> u64 {
        self.traits.get_val(number)
    }

    pub fn text_hash(&self, number: u32) -> u64 {
        self.text_hashes.get_val(number)
    }

    pub fn stored(&self, number: u32) -> io::Result<StoredPassage> {
        let document: TantivyDocument = self.store.get(number).map_err(io::Error::other)?;
        let bytes = document.get_first(STORED_TEXT).and_then(|value| value.as_bytes());
        postcard::from_bytes(bytes.unwrap_or_default()).map_err(io::Error::other)
    }
}

fn only_segment(index: &Index) -> tantivy::Result<tantivy::Segment> {
    Ok(index.searchable_segments()?.pop().ok_or(io::Error::from(io::ErrorKind::InvalidData))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_of_any_length_keep_their_passages_and_counts() {
        let texts = ["b abcdefghi b  abcdefgh", "", "abcdefghi abcdefghi a\0 zzzzzzzzzz a b"];
        let mut writer = SegmentWriter::new().unwrap();
        for text in texts {
            writer.add(&Row { terms: text.into(), ..Row::default() }).unwrap();
        }
        let segment = writer.finish().unwrap();
        let postings = |term| {
            let block = segment.postings(&segment.find(term).unwrap().unwrap()).unwrap();
            (block.docs().to_vec(), block.freqs().to_vec())
        };
        assert_eq!(postings("b"), (vec![0, 2], vec![2, 1]));
        assert_eq!(postings("abcdefghi"), (vec![0, 2], vec![1, 2]));
        assert_eq!(postings("zzzzzzzzzz"), (vec![2], vec![1]));
        assert_eq!(segment.terms_from("a", 9).unwrap(), ["a", "a\0", "abcdefgh", "abcdefghi"]);
    }
}
