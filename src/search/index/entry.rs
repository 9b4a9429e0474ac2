//! One file as the index knows it, and reading a file into that.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::labels;
use super::segment::{Row, StoredPassage};
use super::stamp::Stamp;
use super::sweep::StampedFile;
use crate::search::analyse::{Analysis, analyse, has_words};
use crate::search::day::Day;
use crate::store::document::{Document, Layer, Passage};
use crate::store::files;
use crate::store::item::{Item, Kind, Status};
use crate::store::root::Root;
use crate::{ErrorKind, Result};

/// A badly mangled file must not bury the hits under its warnings.
const MOST_WARNINGS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileEntry {
    pub path: String,
    pub layer: Layer,
    pub item: Option<Box<ItemFacts>>,
    /// The records of another skill that the file holds, each with the index of its first passage.
    pub records: Vec<(u32, ItemFacts)>,
    pub dates: Dates,
    pub passages: u32,
    /// The sum of its passages' lengths.
    pub length: u64,
    /// What could not be read or understood. Each warning names the file.
    pub warnings: Vec<String>,
    pub(super) stamp: Stamp,
    /// Whether an equal stamp proves the text unchanged. If not, `hash` must be compared.
    pub(super) settled: bool,
    /// The hash of the file's text; `None` if it could not be read.
    hash: Option<u64>,
    pub(super) segment: u64,
    /// The number of its first passage in that segment.
    pub(super) first: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Dates {
    Same(Option<Day>),
    /// Each passage has its own date.
    Mixed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ItemFacts {
    pub id: String,
    pub kind: Kind,
    pub status: Status,
    pub tags: Vec<String>,
    pub links: Vec<String>,
    pub expires: Option<Day>,
    pub replaced_by: Option<String>,
}

impl ItemFacts {
    fn of(item: &Item) -> Self {
        Self {
            id: item.id.clone(),
            kind: item.kind,
            status: item.status,
            tags: item.tags.clone(),
            links: item.links.clone(),
            expires: item.expiry().map(Day::from),
            replaced_by: item.replaced_by.clone(),
        }
    }
}

impl FileEntry {
    /// The item's tags, by which a profile may be allowed to read the file.
    pub fn item_tags(&self) -> &[String] {
        self.item.as_ref().map_or(&[], |item| &item.tags)
    }

    pub fn modified(&self) -> i64 {
        self.stamp.modified()
    }

    /// The item or record that the file's passage of this number is part of.
    pub fn item_at(&self, passage: u32) -> Option<&ItemFacts> {
        let before = &self.records[..self.records.partition_point(|(first, _)| *first <= passage)];
        self.item.as_deref().or(before.last().map(|(_, record)| record))
    }

    pub(super) fn is_same(&self, found: &StampedFile) -> bool {
        self.settled && self.stamp == found.stamp && self.path == found.path
    }

    /// This entry under the file's present stamp, if the text is the same. It may read the file.
    pub(super) fn confirmed(
        &self,
        root: &Root,
        found: &StampedFile,
        clock: Option<&Stamp>,
    ) -> Option<Self> {
        if self.is_same(found) {
            return Some(self.clone());
        }
        if self.stamp.bytes != found.stamp.bytes {
            return None;
        }
        let text = Text::read(root, found, clock);
        (text.hash() == self.hash).then(|| Self {
            stamp: found.stamp,
            settled: text.settled,
            ..self.clone()
        })
    }
}

struct Text {
    text: Option<String>,
    warning: Option<String>,
    settled: bool,
}

impl Text {
    fn read(root: &Root, found: &StampedFile, clock: Option<&Stamp>) -> Self {
        let on_disk = root.join(&found.path);
        let read: Result<_> = files::read(&on_disk);
        let (text, error) = match read {
            Ok(Some(decoded)) => (Some(decoded.text), decoded.flaw),
            Ok(None) => (None, None),
            Err(error) => (None, Some(error)),
        };
        // An I/O error may pass with no change to the file, so such a file is read again each time.
        let lasting = error.as_ref().map_or(text.is_some(), |error| error.kind() != ErrorKind::Io);
        let warning =
            error.map(|error| error.to_string().replace(&*on_disk.to_string_lossy(), &found.path));
        Self {
            text,
            warning,
            settled: lasting && clock.is_some_and(|clock| found.stamp.is_settled(clock)),
        }
    }

    fn hash(&self) -> Option<u64> {
        self.text.as_ref().map(|text| xxh3_64(text.as_bytes()))
    }
}

/// A file that can't be read gives an entry with a warning and no passages.
pub(super) fn read(
    root: &Root,
    found: &StampedFile,
    clock: Option<&Stamp>,
) -> (FileEntry, Vec<Row>) {
    let text = Text::read(root, found, clock);
    let document = text.text.as_ref().map(|text| super::named::read(&found.path, text));
    let rows = document.as_ref().map_or(Vec::new(), |document| rows(&found.path, document));
    let day = rows.first().and_then(|row| row.day);
    let unclear = document.iter().flat_map(|document| &document.warnings);
    let entry = FileEntry {
        path: found.path.clone(),
        layer: document.as_ref().map_or(Layer::Note, |document| document.layer),
        item: document
            .as_ref()
            .and_then(|document| document.item.as_ref())
            .map(|item| ItemFacts::of(item).into()),
        records: document
            .iter()
            .flat_map(|document| &document.records)
            .map(|(first, item)| (*first as u32, ItemFacts::of(item)))
            .collect(),
        dates: if rows.iter().all(|row| row.day == day) { Dates::Same(day) } else { Dates::Mixed },
        passages: rows.len() as u32,
        length: rows.iter().map(|row| u64::from(row.length)).sum(),
        warnings: text.warning.iter().chain(unclear).take(MOST_WARNINGS).cloned().collect(),
        stamp: found.stamp,
        settled: text.settled,
        hash: text.hash(),
        segment: 0,
        first: 0,
    };
    (entry, rows)
}

fn rows(path: &str, document: &Document) -> Vec<Row> {
    let row = |(passage, analysis): (&Passage, Analysis)| {
        let Analysis { mut terms, length, traits } = analysis;
        labels::append(&mut terms, passage, document);
        let stored = StoredPassage {
            start_line: passage.start_line as u32,
            end_line: passage.end_line as u32,
            text: passage.text.clone(),
            heading: heading(passage, document.item.as_ref()),
            speaker: passage.role.map(|role| role.name().into()),
            tainted: passage.tainted,
            links: passage.links.clone(),
        };
        Row { terms, length, day: passage.date.map(Day::from), traits, stored }
    };
    document.passages.iter().zip(analyse(path, document)).map(row).collect()
}

fn heading(passage: &Passage, item: Option<&Item>) -> Option<String> {
    if let Some(item) = item {
        return Some(item.title.clone())
            .filter(|title| item.has_own_title() && *title != passage.text);
    }
    let worded: Vec<&str> =
        passage.headings.iter().map(String::as_str).filter(|heading| has_words(heading)).collect();
    (!worded.is_empty()).then(|| worded.join(" > "))
}
