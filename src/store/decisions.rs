//! What became of each memory, in append-only files that travel with the workspace.
//!
//! Each machine appends to its own file for the month, so a sync never meets two versions of a
//! file. `vault/history/` has each record whole. `memory/.decisions/`, which git carries, omits
//! earlier texts and the hashes of what was said, since a hashed door code is easily guessed.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::files;
use super::lock::WriteLock;
use super::root::{self, Root};
use super::source::Source;
use crate::text::vocabulary::vocabulary;
use crate::{Error, Result};

vocabulary! {
    /// What happened to a memory.
    pub enum Act as "act" {
        /// The memory was made from its sources.
        Made = "made",
        /// The sources repeated the memory.
        Repeated = "repeated",
        /// The sources reported the task done.
        Closed = "closed",
        /// Upkeep passed over the sources, and made no memory.
        Passed = "passed",
        Edited = "edited",
        Dropped = "dropped",
        /// The memory was a stand-in judge's guess, and a model has since judged its sources.
        Withdrawn = "withdrawn",
        /// The change before this one was taken back.
        Undone = "undone",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Identifies the record, and is the same in its whole form and its form for git.
    pub key: String,
    pub act: Act,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub time: Timestamp,
    /// The day of the sources, or else of the change. Decides which month's file has the record.
    pub day: Date,
    /// A profile's name, `judge`, `model` or `upkeep`.
    pub by: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<Source>,
    /// The memory as it was and, after a drop, whatever else the drop changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<EarlierText>,
    /// Whether the record is kept out of `memory/.decisions/`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// The machine that minted the item's ID, which another may have minted too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    /// `true` if the change made the memory private, `false` if it made it public again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hides: Option<bool>,
}

/// An item's file, or a log's entry under its heading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct EarlierText {
    pub path: String,
    pub text: String,
}

/// Who is changing memory, and when.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Author<'a> {
    pub name: &'a str,
    pub time: Timestamp,
    pub today: Date,
}

impl<'a> Author<'a> {
    pub fn new(name: &'a str, now: &jiff::ZonedDateTime) -> Self {
        Self { name, time: now.timestamp(), today: now.date() }
    }

    pub fn record(&self, act: Act, id: &str) -> Record {
        Record {
            key: format!("{:012x}", crate::hash::random() >> 16),
            act,
            id: id.into(),
            time: self.time,
            day: self.today,
            by: self.name.into(),
            from: Vec::new(),
            before: Vec::new(),
            private: false,
            on: None,
            hides: None,
        }
    }
}

impl Record {
    /// The form that git may see, if any. Keys of a file's passages stay, as git has the file too.
    fn open_form(&self) -> Option<Self> {
        let mut from = self.from.clone();
        from.iter_mut()
            .filter(|source| source.path().is_none())
            .for_each(|source| source.parts.clear());
        (!self.private).then(|| Self { from, before: Vec::new(), ..self.clone() })
    }
}

/// Appends to this machine's files. After `Ok` they are synced.
pub(crate) fn append(root: &Root, _: &WriteLock, records: &[Record]) -> Result<()> {
    for (path, text) in files_for(records, root.machine())? {
        super::roll::sign(root)?;
        files::append(&root.prepare(&path)?, &text)?;
    }
    Ok(())
}

/// The lines that `records` add to each file of a machine.
pub(crate) fn files_for(records: &[Record], machine: &str) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::<String, String>::new();
    for record in records {
        let forms = [(root::HISTORY, Some(record.clone())), (root::DECISIONS, record.open_form())];
        for (folder, form) in forms {
            if let Some(form) = form {
                let path = format!("{folder}/{}.{machine}.jsonl", month(record.day));
                *texts.entry(path).or_default() += &line(&form)?;
            }
        }
    }
    Ok(texts)
}

pub(crate) fn month(day: Date) -> String {
    day.strftime("%Y-%m").to_string()
}

/// Every machine's records, oldest first, from the months and lines that are wanted.
///
/// A line that a crash cut short is passed over: its change was never acknowledged.
pub(crate) fn load(
    root: &Root,
    wants_month: impl Fn(&str) -> bool,
    wants_line: impl Fn(&str) -> bool,
) -> Result<Vec<Record>> {
    let (mut records, mut keys) = (Vec::new(), HashSet::new());
    for path in paths(root)?.iter().filter(|path| month_of(path).is_some_and(&wants_month)) {
        let text = files::read(&root.join(path))?.map(|file| file.text).unwrap_or_default();
        let lines = text.lines().filter(|line| wants_line(line));
        let parsed = lines.filter_map(|line| serde_json::from_str::<Record>(line).ok());
        records.extend(parsed.filter(|record| keys.insert(record.key.clone())));
    }
    records.sort_by_key(|record| record.time);
    Ok(records)
}

/// As [`load`], for the months that these days are in.
pub(crate) fn load_months_of(
    root: &Root,
    days: &[Date],
    wants_line: impl Fn(&str) -> bool,
) -> Result<Vec<Record>> {
    let months = Vec::from_iter(days.iter().copied().map(month));
    load(root, |month| months.iter().any(|wanted| wanted == month), wants_line)
}

/// The one exception to appending: `forget` takes out what came from the forgotten text.
/// `keep` may change a record, and returns false to remove it. Returns the files that changed.
pub(crate) fn scrub(
    root: &Root,
    _: &WriteLock,
    keep: impl Fn(&mut Record) -> bool,
) -> Result<Vec<String>> {
    let scrubbed = |text: &str| -> Result<Option<String>> {
        let mut kept = String::new();
        // A line that was cut short may hold the text too, and is of no use.
        for mut record in text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            if keep(&mut record) {
                kept += &line(&record)?;
            }
        }
        Ok(Some(kept))
    };
    let mut changed = Vec::new();
    for path in paths(root)?.into_iter().rev() {
        changed.extend(files::update(&root.join(&path), scrubbed)?.then_some(path));
    }
    Ok(changed)
}

/// The records' files. `vault/history/` comes first, so that `load` keeps the whole forms.
fn paths(root: &Root) -> Result<Vec<String>> {
    let mut paths = [root.files_in(root::HISTORY)?, root.files_in(root::DECISIONS)?].concat();
    paths.retain(|path| month_of(path).is_some());
    Ok(paths)
}

fn month_of(path: &str) -> Option<&str> {
    let (month, _) = root::file_name(path).split_once('.')?;
    (month.starts_with(|c: char| c.is_ascii_digit()) && root::has_extension(path, "jsonl"))
        .then_some(month)
}

fn line(record: &Record) -> Result<String> {
    let json = serde_json::to_string(record).map_err(|cause| Error::invalid(cause.to_string()))?;
    Ok(json + "\n")
}
