//! What format 1 kept of the owner's decisions: hashes in state files, which no clone carries.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fingerprint;
use crate::Result;
use crate::audit;
use crate::hash::short_hash;
use crate::store::daily_log::{self, Category};
use crate::store::files;
use crate::store::forgotten::Mark;
use crate::store::item::id_in_name;
use crate::store::raw::Message;
use crate::store::root::{self, Root};

pub(super) const FORGOTTEN: &str = "vault/forgotten.jsonl";
const REVIEWED: &str = ".otolith/state/reviewed.json";
const REPEATS: &str = ".otolith/state/repeats.json";
pub(super) const DISTILLED: &str = ".otolith/state/distilled.json";
const JUDGED: &str = ".otolith/state/judged.json";

/// The files that format 2 has no use for.
pub(super) const RETIRED: [&str; 3] = [FORGOTTEN, REVIEWED, REPEATS];

/// The owner's decisions under format 1. An export has none, and so gets the default.
#[derive(Debug, Default)]
pub(crate) struct Rulings {
    pub forgotten: Vec<Mark>,
    dropped: BTreeSet<String>,
    /// The IDs of the items that the audit log says were edited.
    edited: BTreeSet<String>,
    state: OldState,
}

/// Format 1's state. Each field comes from another file.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct OldState {
    /// The hashes of what was kept in review.
    keys: BTreeSet<String>,
    /// The days on which each lesson was said again.
    days: BTreeMap<String, BTreeSet<Date>>,
    /// By path, the lines that were distilled.
    entries: BTreeMap<String, BTreeSet<String>>,
    /// By raw file, how far it was judged.
    files: BTreeMap<String, Judged>,
}

#[derive(Debug, Deserialize)]
struct Judged {
    last: BTreeMap<String, (String, Timestamp)>,
}

#[derive(Deserialize)]
struct Dropped {
    dropped: String,
}

impl Rulings {
    /// Format 2 has bookmarks for judging too, so the bookmarks are read only if `is_first`.
    pub fn read(root: &Root, is_first: bool) -> Result<Self> {
        let text = |path: &str| -> Result<String> {
            Ok(files::read(&root.join(path))?.map(|file| file.text).unwrap_or_default())
        };
        // Format 1 also started over from a state file that was damaged.
        let state = |path: &str| -> Result<OldState> {
            Ok(serde_json::from_str(&text(path)?).unwrap_or_default())
        };
        let list = text(FORGOTTEN)?;
        let mut edits = audit::entries(root)?;
        edits.retain(|entry| entry.operation == "edit");
        // A second path is that of the item which the edited one replaced.
        let edited = edits.iter().filter_map(|it| id_in_name(root::file_name(it.paths.first()?)));
        Ok(Self {
            forgotten: each_line::<ListedMark>(&list).map(|line| line.mark).collect(),
            dropped: each_line::<Dropped>(&list).map(|line| line.dropped).collect(),
            edited: edited.collect(),
            state: OldState {
                keys: state(REVIEWED)?.keys,
                days: state(REPEATS)?.days,
                entries: state(DISTILLED)?.entries,
                files: if is_first { state(JUDGED)?.files } else { BTreeMap::new() },
            },
        })
    }

    pub(super) fn was_edited(&self, id: &str) -> bool {
        self.edited.contains(id)
    }

    pub(super) fn was_kept(&self, text: &str, cites: &[String]) -> bool {
        let said = fingerprint(daily_log::bare(text));
        self.state.keys.contains(&short_hash(&format!("{} {said}", cites.join(" "))))
    }

    pub(super) fn has_drops(&self) -> bool {
        !self.dropped.is_empty()
    }

    pub(super) fn was_dropped(&self, text: &str) -> bool {
        self.dropped.contains(&short_hash(&fingerprint(text)))
    }

    pub(super) fn repeats(&self, lesson: &str) -> impl Iterator<Item = Date> {
        self.state.days.get(&short_hash(&fingerprint(lesson))[..8]).into_iter().flatten().copied()
    }

    pub(super) fn distilled_paths(&self) -> impl Iterator<Item = &String> {
        self.state.entries.keys()
    }

    /// Whether a line was distilled. `earlier` is how many lines above it have the same words. Any
    /// category counts, since the old reader may have given the line another.
    pub(super) fn was_distilled(&self, path: &str, text: &str, earlier: usize) -> bool {
        let Some(keys) = self.state.entries.get(path) else { return false };
        let said = fingerprint(text);
        let key = |category| short_hash(&format!("{category} {said} {earlier}"));
        Category::ALL.iter().any(|category| keys.contains(&key(category)[..8]))
    }

    /// Whether format 1 judged a message. `None` if there are no bookmarks to tell by.
    pub(super) fn was_judged(&self, path: &str, message: &Message) -> Option<bool> {
        let last = self.state.files.get(path).and_then(|file| file.last.get(&message.conversation));
        (!self.state.files.is_empty()).then(|| last.is_some_and(|(_, time)| message.time <= *time))
    }
}

#[derive(Deserialize)]
struct ListedMark {
    #[serde(flatten)]
    mark: Mark,
}

fn each_line<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = T> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok())
}
