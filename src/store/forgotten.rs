//! What was forgotten, by ID alone, so that no scan or judge brings it back on any machine.
//!
//! Nothing in the lists comes from the forgotten text, so git may carry them.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::root::{self, Root};
use super::{files, raw};
use crate::{Error, Result};

const VERSION: u32 = 2;

/// An ID this long is unique by itself, and hosts copy it into resumed and forked conversations.
pub(crate) const UNIQUE_ID_LENGTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Mark {
    /// A raw message, by its citation. It is not captured or judged again.
    Message(String),
    /// Which sentences a message lost, counted from 0, and how many it had. Another machine that
    /// has the message with that many sentences erases the same ones.
    Sentences { message: String, at: Vec<usize>, of: usize },
    /// Every message of a conversation, by the host's ID for it.
    Conversation(String),
    /// A memory's ID, which is then not given out again.
    Item(String),
    /// The machine that minted that ID. Another machine's item with the same ID is not meant.
    Minted { id: String, on: String },
    /// Forgotten words that have no ID, as a random number. Tells every machine to purge its index.
    Words(u32),
}

#[derive(Serialize, Deserialize)]
struct VersionedMark {
    version: u32,
    #[serde(flatten)]
    mark: Mark,
}

#[derive(Debug, Default)]
pub(crate) struct Forgotten {
    marks: indexmap::IndexSet<Mark>,
    unique_ids: HashSet<String>,
}

/// Whether `path` is a machine's list of what was forgotten.
pub(crate) fn is_list(path: &str) -> bool {
    let name = root::file_name(path);
    let is_placed = path == format!("{}/{name}", root::DECISIONS);
    is_placed && name.starts_with("forgotten.") && root::has_extension(path, "jsonl")
}

fn lists(root: &Root) -> Result<Vec<String>> {
    let mut paths = root.files_in(root::DECISIONS)?;
    paths.retain(|path| is_list(path));
    Ok(paths)
}

/// A line that a crash cut short is passed over: its `forget` was never acknowledged.
fn marks_in(root: &Root, path: &str) -> Result<Vec<Mark>> {
    let text = files::read(&root.join(path))?.map(|file| file.text).unwrap_or_default();
    let mark =
        |VersionedMark { version, mark }| match version {
            ..=VERSION => Ok(mark),
            _ => Err(Error::conflict(t!("{path} is from a newer otolith", path))
                .hint(t!("upgrade otolith"))),
        };
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).map(mark).collect()
}

/// The lines that `marks` add to a list.
pub(crate) fn lines(marks: impl Iterator<Item = Mark>) -> Result<String> {
    let line = |mark| {
        let json = serde_json::to_string(&VersionedMark { version: VERSION, mark });
        json.map(|json| json + "\n").map_err(|cause| Error::invalid(cause.to_string()))
    };
    marks.map(line).collect()
}

impl Forgotten {
    pub fn load(root: &Root) -> Result<Self> {
        let mut forgotten = Self::default();
        for path in lists(root)? {
            for mark in marks_in(root, &path)? {
                forgotten.insert(mark);
            }
        }
        Ok(forgotten)
    }

    pub fn has(&self, mark: &Mark) -> bool {
        self.marks.contains(mark)
    }

    pub fn has_message(&self, conversation: &str, id: &str) -> bool {
        !self.marks.is_empty()
            && (self.has(&Mark::Message(raw::citation(conversation, id)))
                || self.has(&Mark::Conversation(conversation.into()))
                || self.unique_ids.contains(id))
    }

    /// In the order of each machine's list.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter()
    }

    pub fn item_ids(&self) -> impl Iterator<Item = &str> {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Item(id) = mark { Some(id.as_str()) } else { None })
    }

    /// Appends the marks that are new to this machine's list. After `Ok` they are synced.
    pub fn record(
        &mut self,
        root: &Root,
        _: &WriteLock,
        marks: impl IntoIterator<Item = Mark>,
    ) -> Result<()> {
        let lines = lines(marks.into_iter().filter(|mark| self.insert(mark.clone())))?;
        let path = format!("{}/forgotten.{}.jsonl", root::DECISIONS, root.machine());
        if lines.is_empty() {
            return Ok(());
        }
        super::roll::sign(root)?;
        files::append(&root.prepare(&path)?, &lines)
    }

    fn insert(&mut self, mark: Mark) -> bool {
        if let Mark::Message(citation) = &mark {
            let id = citation.rsplit('/').next().filter(|id| id.len() >= UNIQUE_ID_LENGTH);
            self.unique_ids.extend(id.map(String::from));
        }
        self.marks.insert(mark)
    }
}

/// How much of each list this machine has carried out. Any later mark is from a `forget` that was
/// cut short or ran on another machine.
///
/// This is not kept with the disposable state: losing it would erase again what the owner had
/// restored from a backup.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Erased {
    /// For each list's path: how many bytes and marks have been carried out.
    lists: BTreeMap<String, (u64, usize)>,
}

impl Erased {
    fn path(machine: &str) -> String {
        format!("{}/erased.{machine}.json", root::HISTORY)
    }

    fn load(root: &Root) -> Self {
        Self::load_of(root, root.machine())
    }

    fn load_of(root: &Root, machine: &str) -> Self {
        let text = files::read_text(&root.join(&Self::path(machine))).ok().flatten();
        text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// Whether any list has marks to carry out. Cheap enough for every command.
    pub fn is_behind(root: &Root) -> bool {
        lists(root).is_ok_and(|lists| !lists.is_empty()) && Self::is_behind_on(root, root.machine())
    }

    pub fn is_behind_on(root: &Root, machine: &str) -> bool {
        let (lists, erased) = (lists(root).unwrap_or_default(), Self::load_of(root, machine));
        lists
            .iter()
            .any(|path| erased.lists.get(path).map(|(bytes, _)| *bytes) != Some(size(root, path)))
    }

    /// The marks that are yet to be carried out, and what to save once they have been.
    pub fn outstanding(root: &Root, _: &WriteLock) -> Result<(Vec<Mark>, Self)> {
        let (before, mut after, mut outstanding) = (Self::load(root), Self::default(), Vec::new());
        for path in lists(root)? {
            let (bytes, marks) = (size(root, &path), marks_in(root, &path)?);
            let done = before.lists.get(&path).map_or(0, |(_, count)| *count);
            after.lists.insert(path, (bytes, marks.len()));
            outstanding.extend(marks.into_iter().skip(done));
        }
        Ok((outstanding, after))
    }

    pub fn save(&self, root: &Root, _: &WriteLock) -> Result<()> {
        if *self == Self::load(root) {
            return Ok(());
        }
        let json = serde_json::to_vec(self).map_err(|cause| Error::invalid(cause.to_string()))?;
        files::replace(&root.prepare(&Self::path(root.machine()))?, &json)
    }
}

fn size(root: &Root, path: &str) -> u64 {
    fs::metadata(root.join(path)).map_or(0, |metadata| metadata.len())
}

/// Whether `path` holds a machine's [`Erased`]. A restore leaves it alone, so that restored text
/// isn't erased again.
pub(crate) fn is_progress(path: &str) -> bool {
    path.strip_prefix(root::HISTORY).is_some_and(|name| name.starts_with("/erased."))
}
