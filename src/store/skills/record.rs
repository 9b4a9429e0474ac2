//! One memory in another skill's file.

use std::collections::HashMap;
use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::store::item::{Item, derived_id};
use crate::text::markdown;

#[derive(Debug, Clone)]
pub(crate) struct SkillRecord {
    /// The record as an item, with the path of the foreign file.
    pub item: Item,
    pub parts: Vec<RecordPart>,
    /// Values that could not be understood, each with its cause.
    pub problems: Vec<String>,
    /// The bytes of the file that are this record's.
    pub(super) spans: Vec<Range<usize>>,
}

impl SkillRecord {
    /// Its lines in the `text` that it was read from, counted from 0.
    pub fn lines(&self, text: &str) -> Range<usize> {
        let text = markdown::with_line_feeds(text);
        let line = |at: usize| memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count();
        let ends = self.spans.first().zip(self.spans.last());
        ends.map_or(0..0, |(first, last)| line(first.start)..line(last.end.saturating_sub(1)) + 1)
    }
}

/// Some of a record's text, and where in the file it stands.
#[derive(Debug, Clone)]
pub(crate) struct RecordPart {
    /// Counted from 0.
    pub lines: Range<usize>,
    pub text: String,
    pub headings: Vec<String>,
}

/// Gives the records of one file IDs that stay the same when other records change.
pub(super) struct Namer<'a> {
    path: &'a str,
    seen: HashMap<String, u32>,
}

impl<'a> Namer<'a> {
    pub fn new(path: &'a str) -> Self {
        Self { path, seen: HashMap::new() }
    }

    /// `key` is what tells the record from its neighbours, never its position.
    pub fn name(&mut self, item: &mut Item, key: &str) {
        let repeats = self.seen.entry(key.to_string()).or_default();
        let digest = Sha256::digest(format!("{}\n{repeats}\n{key}", self.path));
        *repeats += 1;
        let number = digest[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
        item.id = derived_id(item.kind, item.date, number);
        item.path = self.path.to_string();
    }
}
