//! The passages that one profile may read, as plain numbers. Ranking sees the index only through this.
//!
//! Every count here covers exactly those passages. So scores are the same however the index was
//! built, and tell a guest nothing about the rest.

use std::io;
use std::ops::Range;

use tantivy::postings::TermInfo;

use super::entry::{Dates, FileEntry, ItemFacts};
use super::segment::{Segment, StoredPassage};
use super::snapshot::{Numbering, Snapshot};
use crate::search::day::Day;

/// A passage's number. A file's passages are consecutive; the order of files is arbitrary.
pub(crate) type Doc = u32;

pub(crate) struct Corpus<'a> {
    snapshot: &'a Snapshot,
    layout: &'a Numbering,
    /// Whether the profile may read each file.
    readable: Vec<bool>,
    all_readable: bool,
    pub totals: Totals,
}

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Totals {
    /// How many files have passages.
    pub files: usize,
    pub passages: usize,
    pub length: u64,
}

/// A term that was looked up: the segments that have it, and where.
pub(crate) struct Term(Vec<(usize, TermInfo)>);

impl Term {
    /// Whether no segment has the term. Even if one has, its passages may be gone or unreadable.
    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }
}

/// The passages that hold a term, in ascending order, and how often each does.
#[derive(Debug, Default)]
pub(crate) struct Postings {
    pub docs: Vec<Doc>,
    pub counts: Vec<u32>,
}

impl<'a> Corpus<'a> {
    pub fn new(snapshot: &'a Snapshot, may_read: impl Fn(&FileEntry) -> bool) -> Self {
        let readable: Vec<bool> = snapshot.files.iter().map(may_read).collect();
        let mut totals = Totals::default();
        for (file, _) in snapshot.files.iter().zip(&readable).filter(|(_, readable)| **readable) {
            totals.files += usize::from(file.passages > 0);
            totals.passages += file.passages as usize;
            totals.length += file.length;
        }
        Self {
            snapshot,
            layout: snapshot.layout(),
            all_readable: !readable.contains(&false),
            readable,
            totals,
        }
    }

    /// One more than the highest `Doc`, for sizing arrays. Some numbers below it are unused.
    pub fn doc_limit(&self) -> usize {
        self.layout.file_of.len()
    }

    /// One more than the highest file number, for sizing arrays.
    pub fn file_limit(&self) -> usize {
        self.readable.len()
    }

    /// Each file with its number and its passages, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (usize, &'a FileEntry, Range<Doc>)> {
        let numbers = (0..self.file_limit()).filter(|&number| self.readable[number]);
        numbers.map(|number| (number, &self.snapshot.files[number], self.docs_of(number)))
    }

    pub fn docs_of(&self, file: usize) -> Range<Doc> {
        self.layout.docs[file].clone()
    }

    pub fn item(&self, doc: Doc) -> Option<&'a ItemFacts> {
        self.file(doc).item_at(doc - self.docs_of(self.file_number(doc)).start)
    }

    pub fn file_number(&self, doc: Doc) -> usize {
        self.layout.file_of[doc as usize] as usize
    }

    pub fn file(&self, doc: Doc) -> &'a FileEntry {
        &self.snapshot.files[self.file_number(doc)]
    }

    /// A key that sorts passages by path and line. Ties must break on this, never on `Doc` alone.
    pub fn place(&self, doc: Doc) -> (usize, Doc) {
        (self.file_number(doc), doc)
    }

    /// The passage's length in terms, as `analyse` counted them.
    pub fn length(&self, doc: Doc) -> u16 {
        self.layout.lengths[doc as usize]
    }

    pub fn day(&self, doc: Doc) -> Option<Day> {
        match self.file(doc).dates {
            Dates::Same(day) => day,
            Dates::Mixed => {
                let (segment, number) = self.locate(doc);
                segment.day(number)
            }
        }
    }

    /// What `analyse` packed for the passage.
    pub fn traits(&self, doc: Doc) -> u64 {
        let (segment, number) = self.locate(doc);
        segment.traits(number)
    }

    /// XXH3 of `StoredPassage::text`.
    pub fn text_hash(&self, doc: Doc) -> u64 {
        let (segment, number) = self.locate(doc);
        segment.text_hash(number)
    }

    pub fn stored(&self, doc: Doc) -> io::Result<StoredPassage> {
        let (segment, number) = self.locate(doc);
        segment.stored(number)
    }

    fn locate(&self, doc: Doc) -> (&Segment, u32) {
        let segment = self.layout.bases.partition_point(|&base| base <= doc) - 1;
        (&self.snapshot.segments[segment], doc - self.layout.bases[segment])
    }

    pub fn term(&self, text: &str) -> io::Result<Term> {
        let mut places = Vec::with_capacity(self.snapshot.segments.len());
        for (number, segment) in self.snapshot.segments.iter().enumerate() {
            places.extend(segment.find(text)?.map(|info| (number, info)));
        }
        Ok(Term(places))
    }

    /// Overwrites `postings`, so that one buffer serves a whole query.
    pub fn read_postings(&self, term: &Term, postings: &mut Postings) -> io::Result<()> {
        postings.docs.clear();
        postings.counts.clear();
        for (segment, info) in &term.0 {
            let base = self.layout.bases[*segment];
            let start = postings.docs.len();
            let mut blocks = self.snapshot.segments[*segment].postings(info)?;
            while !blocks.docs().is_empty() {
                postings.docs.extend(blocks.docs().iter().map(|number| base + number));
                postings.counts.extend_from_slice(blocks.freqs());
                blocks.advance();
            }
            if !(self.all_readable && self.layout.whole[*segment]) {
                self.drop_unseen(postings, start);
            }
        }
        Ok(())
    }

    fn drop_unseen(&self, postings: &mut Postings, start: usize) {
        let mut end = start;
        for at in start..postings.docs.len() {
            (postings.docs[end], postings.counts[end]) = (postings.docs[at], postings.counts[at]);
            end +=
                usize::from(self.readable.get(self.file_number(postings.docs[at])) == Some(&true));
        }
        postings.docs.truncate(end);
        postings.counts.truncate(end);
    }

    pub fn docs_with(&self, term: &str) -> io::Result<Vec<Doc>> {
        let mut postings = Postings::default();
        self.read_postings(&self.term(term)?, &mut postings)?;
        Ok(postings.docs)
    }

    /// How often each of the ascending `docs` holds the term. The blocks in between are skipped.
    pub fn counts_at(&self, term: &Term, docs: &[Doc]) -> io::Result<Vec<u32>> {
        let mut counts = vec![0; docs.len()];
        for (number, info) in &term.0 {
            let (segment, base) = (&self.snapshot.segments[*number], self.layout.bases[*number]);
            let inside = docs.partition_point(|&doc| doc < base)
                ..docs.partition_point(|&doc| doc < base + segment.passages);
            if inside.is_empty() {
                continue;
            }
            let mut blocks = segment.postings(info)?;
            let mut next = blocks.doc(0);
            let mut at = 0;
            for (doc, count) in docs[inside.clone()].iter().zip(&mut counts[inside]) {
                if next < doc - base {
                    at = blocks.seek(doc - base);
                    next = blocks.doc(at);
                }
                if next == doc - base {
                    *count = blocks.freq(at);
                }
            }
        }
        Ok(counts)
    }

    /// The first `limit` terms, in byte order, that start with `prefix` and that some passage holds.
    pub fn terms_from(&self, prefix: &str, limit: usize) -> io::Result<Vec<String>> {
        /// Terms read per segment: enough that unreadable ones don't crowd out the rest.
        const SCANNED: usize = 2000;
        let mut terms = std::collections::BTreeSet::new();
        for segment in &self.snapshot.segments {
            terms.extend(segment.terms_from(prefix, SCANNED)?);
        }
        let mut held = Vec::new();
        for term in terms {
            if held.len() < limit && !self.docs_with(&term)?.is_empty() {
                held.push(term);
            }
        }
        Ok(held)
    }
}
