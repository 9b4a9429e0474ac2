//! Taking back the latest change to a memory.

use super::{Reviser, history};
use crate::store::daily_log::{self, entries};
use crate::store::decisions::{self, Act, EarlierText, Record};
use crate::store::item::{Item, Status};
use crate::store::shelf::catalog::Catalog;
use crate::store::{files, root, shelf, source};
use crate::{Error, Result};

/// The latest change that has not been undone.
fn latest(records: Vec<Record>) -> Option<Record> {
    let mut standing = Vec::new();
    for record in records {
        match record.act {
            Act::Edited | Act::Dropped | Act::Withdrawn => standing.push(record),
            Act::Undone => drop(standing.pop()),
            Act::Made | Act::Repeated | Act::Closed | Act::Passed => {}
        }
    }
    standing.pop()
}

impl Reviser<'_> {
    /// Puts a memory back as it was before its latest edit or drop, and returns it.
    pub fn undo(&self, id: &str) -> Result<Item> {
        let current = self.find(id)?;
        let id = &current
            .as_ref()
            .map_or_else(|| id.trim().to_ascii_uppercase(), |memory| memory.id.clone());
        let record =
            latest(history::records(self.root, id, current.as_ref())?).ok_or_else(|| {
                Error::not_found(t!("{id} has no change to undo", id))
                    .hint(t!("see its changes with `otolith history {id}`", id))
            })?;
        let earlier = Vec::from_iter(
            record.before.iter().filter_map(|snapshot| Some((history::read(snapshot)?, snapshot))),
        );
        let Some(((before, snapshot), others)) = earlier.split_first() else {
            return Err(Error::not_found(t!(
                "the earlier text of {id} is not on this machine",
                id
            ))
            .hint(t!("undo the change where it was made")));
        };
        let restored = match &current {
            Some(current) => self.put_back(current, before)?,
            None => self.bring_back(before, snapshot)?,
        };
        for (before, snapshot) in others {
            match self.find(&before.id)? {
                Some(other) if other.id == before.id => {
                    drop(self.apply(&other, None, |other| {
                        other.status = before.status;
                        other.replaced_by.clone_from(&before.replaced_by);
                        other.closed_by.clone_from(&before.closed_by);
                    })?)
                }
                _ if restored.entry_id() == Some(&before.id)
                    && self.entry_of(&restored)?.is_none() =>
                {
                    drop(self.bring_back(before, snapshot)?)
                }
                _ => {}
            }
        }
        // Last, so that after a crash the same undo is made again, rather than the one before it.
        let snapshot = |memory: &Item| history::snapshot(self.root, memory);
        let undone = Record {
            before: current.iter().map(snapshot).collect(),
            day: record.day,
            private: record.private,
            on: record.on,
            hides: record.hides.map(|hides| !hides),
            ..self.author.record(Act::Undone, &record.id)
        };
        decisions::append(self.root, self.lock, &[undone])?;
        Ok(restored)
    }

    fn put_back(&self, current: &Item, before: &Item) -> Result<Item> {
        let restored = self.apply(current, Some(before.is_private()), |memory| {
            let mut sources = before.sources.clone();
            source::merge(&mut sources, &memory.sources);
            if before.is_entry() && !memory.is_entry() {
                memory.text = daily_log::bare(&before.text).into();
                (memory.status, memory.confidence) = (before.status, before.confidence);
                memory.corrected = before.corrected;
            } else {
                *memory = Item { path: memory.path.clone(), ..before.clone() };
                memory.cite(&sources);
            }
        })?;
        let revived = current.replaces.as_ref().filter(|_| before.replaces != current.replaces);
        let revived = revived.map_or(Ok(None), |id| self.find(id))?;
        if let Some(old) = revived.filter(|old| old.replaced_by.as_ref() == Some(&current.id)) {
            self.change(&old, None, |old| (old.status, old.replaced_by) = (Status::Active, None))?;
        }
        Ok(restored.memory)
    }

    /// Restores a dropped memory. The record may have come from an import, so its path is checked.
    fn bring_back(&self, memory: &Item, snapshot: &EarlierText) -> Result<Item> {
        let is_plain = files::plain_path(&snapshot.path).as_ref() == Some(&snapshot.path);
        match memory.date {
            Some(day) if memory.is_entry() => {
                daily_log::append(self.root, self.lock, day, std::slice::from_ref(memory))?;
            }
            _ if is_plain && shelf::is_item_path(&snapshot.path) => {
                files::create(&self.root.prepare(&snapshot.path)?, snapshot.text.as_bytes())?;
                Catalog::discard(self.root)?;
            }
            _ => {
                return Err(Error::damaged(t!(
                    "the record of {id} in {history} is damaged",
                    id = memory.id,
                    history = root::HISTORY
                )));
            }
        }
        Ok(entries::find(self.root, &memory.id)?.unwrap_or_else(|| memory.clone()))
    }
}
