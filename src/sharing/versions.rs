//! Making one memory of the versions that several machines have of it.

use super::Settler;
use crate::Result;
use crate::revise::history;
use crate::store::decisions::{self, Act, Record};
use crate::store::item::{Item, Status};

/// One machine's version of an item or an entry.
#[derive(Debug, Clone)]
pub(super) struct MachineVersion {
    pub memory: Item,
    /// The file that it was read from, and that file's text. An entry has neither.
    pub file: String,
    pub text: String,
    /// Whether this is from a sync tool's conflict copy. It only breaks ties.
    pub is_second: bool,
}

impl Settler<'_> {
    /// Merges the later text and the later status with the tags, links and sources of all. Also
    /// returns the index of the version whose text won. The other texts go to the history.
    pub(super) fn merge(&self, versions: &[MachineVersion]) -> Result<(usize, Item)> {
        let memories = || versions.iter().map(|version| &version.memory);
        // A `forget` of some words is no edit, but the text that lacks them is the later one.
        let has_lost = |memory: &Item, other: &Item| {
            let mut words = other.text.split_whitespace();
            memory.text.len() < other.text.len()
                && memory.text.split_whitespace().all(|word| words.any(|own| own == word))
                && self.fates.has_forgotten_words()
        };
        let rank = |MachineVersion { memory, is_second, .. }: &MachineVersion| {
            let is_trimmed = memories().any(|other| has_lost(memory, other));
            let is_new = !self.fates.has_earlier(memory);
            (memory.trail.edited, is_trimmed, is_new, !is_second, memory.text.clone())
        };
        let best = (0..versions.len()).rev().max_by_key(|at| rank(&versions[*at])).unwrap_or(0);
        let mut merged = versions[best].memory.clone();
        let standing = |memory: &Item| (memory.trail.settled, memory.status != Status::Active);
        let mut records = Vec::<Record>::new();
        for other in memories() {
            if standing(other) > standing(&merged) {
                (merged.status, merged.archived_as) = (other.status, other.archived_as);
                merged.trail.settled = other.trail.settled;
                merged.replaced_by.clone_from(&other.replaced_by);
                merged.closed_by.clone_from(&other.closed_by);
            }
            if merged.is_guess() && !other.is_guess() {
                (merged.confidence, merged.conflicts_with) = (other.confidence, None);
            }
            merged.add_tags(other.tags.iter().cloned());
            let links = other.links.iter().filter(|link| !merged.links.contains(link));
            merged.links.extend(Vec::from_iter(links.cloned()));
            merged.expires = merged.expires.or(other.expires);
            if merged.due.is_none() {
                (merged.due, merged.due_from, merged.every) =
                    (other.due, other.due_from, other.every);
            }
            merged.replaces = merged.replaces.take().or(other.replaces.clone());
            merged.cite(&other.sources);
            let is_lost = other.text != merged.text || !merged.notes.contains(&other.notes);
            let is_kept = other.notes.is_empty() && self.fates.has_earlier(other);
            if is_lost && !is_kept && !has_lost(&merged, other) {
                records.push(self.keeping(Act::Edited, other));
            }
        }
        decisions::append(self.reviser.root, self.reviser.lock, &records)?;
        Ok((best, merged))
    }

    /// A record that holds a version which is about to go.
    pub(super) fn keeping(&self, act: Act, memory: &Item) -> Record {
        Record {
            before: vec![history::snapshot(self.reviser.root, memory)],
            from: if act == Act::Dropped { memory.sources.clone() } else { Vec::new() },
            day: memory.date.unwrap_or(self.reviser.author.today),
            private: memory.is_private(),
            on: memory.trail.minted_on.clone(),
            ..self.reviser.author.record(act, &memory.id)
        }
    }

    /// A drop wins over an edit made without knowing of it. The edited text is kept for `undo`.
    pub(super) fn keep_dropped_edit(&self, memory: &Item) -> Result<()> {
        let is_lost = memory.trail.edited.is_some() && !self.fates.has_earlier(memory);
        let records = Vec::from_iter(is_lost.then(|| self.keeping(Act::Dropped, memory)));
        decisions::append(self.reviser.root, self.reviser.lock, &records)
    }
}
