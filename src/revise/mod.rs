//! Changing, dropping and bringing back a memory. Each follows its links, and is put on record
//! first, so that it can be undone.

mod follow;
pub(crate) mod history;
mod undo;

use jiff::ToSpan;

use crate::store::daily_log::entries;
use crate::store::decisions::{self, Act, Author, EarlierText, Record};
use crate::store::item::{self, Item, Status, Trail};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::{Shelf, write};
use crate::store::{files, git, skills};
use crate::text::secrets;
use crate::{Error, Result};

/// How many days back an entry can replace or close another.
pub(crate) const LOG_DAYS: i64 = 30;

pub(crate) struct Reviser<'a> {
    pub root: &'a Root,
    pub lock: &'a WriteLock,
    pub author: Author<'a>,
    /// Whether the author may change a file. Upkeep later updates the files that they may not.
    pub may_change: &'a dyn Fn(&str) -> bool,
}

/// A memory after a change.
pub(crate) struct Revised {
    pub memory: Item,
    pub warnings: Vec<String>,
}

/// The memory with this ID, of `shelf` or of a log. An entry that became an item means that item.
pub(crate) fn find(root: &Root, shelf: &Shelf, id: &str) -> Result<Item> {
    if entries::is_id(id) {
        let is_its =
            |item: &&Item| item.entry_id().is_some_and(|own| own.eq_ignore_ascii_case(id.trim()));
        if let Some(item) = shelf.items.iter().find(is_its) {
            return Ok(item.clone());
        }
        if let Some(mut entry) = entries::find(root, id)? {
            entry.mask();
            return Ok(entry);
        }
    }
    shelf.find(id).cloned()
}

impl<'a> Reviser<'a> {
    /// For the judge and upkeep, which may change any file.
    pub fn new(root: &'a Root, lock: &'a WriteLock, author: Author<'a>) -> Self {
        Self { root, lock, author, may_change: &|_| true }
    }

    /// Applies `change` to an item or an entry. `private` of `None` leaves that as it is.
    ///
    /// A guess that is made sure takes the place of what it conflicted with.
    pub fn change(
        &self,
        memory: &Item,
        private: Option<bool>,
        change: impl Fn(&mut Item),
    ) -> Result<Revised> {
        let mut new = memory.clone();
        change(&mut new);
        let rival = match &new.conflicts_with {
            Some(id) if memory.is_guess() && !new.is_guess() => self.find(id)?,
            _ => None,
        };
        let rival = rival.filter(|rival| rival.status == Status::Active);
        let change = |memory: &mut Item| {
            let before = memory.text.clone();
            change(memory);
            memory.corrected |= memory.text != before;
            memory.untag_people_of(&before);
            memory.conflicts_with.take_if(|_| !new.is_guess());
            memory.replaces =
                rival.as_ref().map(|rival| rival.id.clone()).or(memory.replaces.take());
        };
        let private = private.or(rival.as_ref().is_some_and(Item::is_private).then_some(true));
        if new != *memory || private.is_some_and(|private| private != memory.is_private()) {
            let hides = private.filter(|private| *private != memory.is_private());
            self.put_on_record(Act::Edited, memory, &[memory], hides)?;
        }
        let revised = self.apply(memory, private, change)?;
        if let Some(rival) = rival {
            self.replace(&rival, &revised.memory.id)?;
        }
        Ok(revised)
    }

    /// Retires `old` in favour of the memory with the ID `by`.
    pub fn replace(&self, old: &Item, by: &str) -> Result<Item> {
        let retired = self.change(old, None, |old| {
            if old.status != Status::Archived {
                old.status = Status::Replaced;
            }
            old.replaced_by = Some(by.into());
        });
        retired.map(|retired| retired.memory)
    }

    /// Removes a memory and its copies. Its sources stay, and are not promoted again. Returns the
    /// memories that it had replaced or closed, which now hold again.
    pub fn drop(&self, memory: &Item, act: Act) -> Result<Vec<Item>> {
        if memory.shares_its_file() {
            return Err(Error::conflict(t!("{path} holds a second item", path = memory.path))
                .hint(t!("give that a file of its own first")));
        }
        let memory = &write::adopt(self.root, self.lock, memory)?;
        let entry = self.entry_of(memory)?;
        let is_it = |id: &Option<String>| {
            id.as_deref().is_some_and(|id| id == memory.id || Some(id) == memory.entry_id())
        };
        let mut settled = self.neighbours(memory)?;
        settled.retain(|other| is_it(&other.replaced_by) || is_it(&other.closed_by));
        let all = Vec::from_iter([memory].into_iter().chain(&entry).chain(&settled));
        self.put_on_record(act, memory, &all, None)?;

        let revive = |other: &Item| {
            self.apply(other, None, |other| {
                // If the dropped memory was itself replaced, its successor replaces the older one.
                other.replaced_by =
                    memory.replaced_by.clone().filter(|_| other.replaced_by.is_some());
                other.closed_by = None;
                if other.replaced_by.is_none() && other.status != Status::Archived {
                    other.status = Status::Active;
                }
            })
        };
        let revived =
            settled.iter().map(|other| Ok(revive(other)?.memory)).collect::<Result<_>>()?;
        self.follow(memory, None)?;
        for entry in entry.iter().chain(memory.is_entry().then_some(memory)) {
            entries::remove(self.root, self.lock, entry)?;
        }
        if !memory.is_entry() {
            files::remove(&self.root.join(&memory.path))?;
        }
        Ok(revived)
    }

    /// Applies a change that is on record already, or needs no record. The copies change first, so
    /// that after a crash a private item has left none behind.
    pub fn apply(
        &self,
        memory: &Item,
        private: Option<bool>,
        change: impl Fn(&mut Item),
    ) -> Result<Revised> {
        let memory = &write::adopt(self.root, self.lock, memory)?;
        // Only a merge needs the time of a change of status, so a lone machine leaves it out.
        let may_merge = git::carries_memory(self.root) || self.root.roll().is_shared();
        let change = |memory: &mut Item| {
            let (text, status, trail) = (memory.text.clone(), memory.status, memory.trail.clone());
            change(memory);
            let now = |is_changed: bool| is_changed.then_some(self.author.time);
            memory.trail = Trail {
                edited: now(memory.text != text).max(trail.edited),
                settled: now(memory.status != status && may_merge).max(trail.settled),
                keywords: trail.keywords.clone().filter(|_| memory.text == text),
                ..trail
            };
        };
        let mut new = memory.clone();
        change(&mut new);
        new.mask();
        let hides = private.unwrap_or(memory.is_private());
        let is_moved = hides && !memory.is_private();
        let shown = |memory: &Item| {
            (memory.summary(), memory.status, memory.confidence, memory.project.clone())
        };
        if is_moved || !hides && shown(&new) != shown(memory) {
            self.follow(memory, Some(&new).filter(|_| !hides))?;
        }
        if is_moved {
            self.hide_sources(memory)?;
        }
        let changed = match memory.is_entry() {
            true => entries::change(self.root, self.lock, memory, change)?,
            false => write::change(self.root, self.lock, &memory.path, private, change)?,
        };
        let mut warnings = Vec::new();
        if is_moved || changed.text != memory.text {
            warnings = self.lines_left(memory, is_moved);
        }
        Ok(Revised { memory: changed, warnings })
    }

    fn find(&self, id: &str) -> Result<Option<Item>> {
        match find(self.root, &Shelf::load(self.root)?, id) {
            Err(error) if error.kind() == crate::ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    fn entry_of(&self, item: &Item) -> Result<Option<Item>> {
        item.entry_id().map_or(Ok(None), |id| entries::find(self.root, id))
    }

    /// Every item, and the entries that `memory` can have settled, less those that mirror an item.
    fn neighbours(&self, memory: &Item) -> Result<Vec<Item>> {
        let day = memory.date.unwrap_or(self.author.today);
        let items = Shelf::load(self.root)?.items;
        let mut logged = entries::load(self.root, day.saturating_sub(LOG_DAYS.days())..=day)?;
        logged.retain(|entry| !items.iter().any(|item| item.entry_id() == Some(&entry.id)));
        Ok([items, logged].concat())
    }

    fn put_on_record(
        &self,
        act: Act,
        memory: &Item,
        before: &[&Item],
        hides: Option<bool>,
    ) -> Result<()> {
        let snapshot = |memory: &&Item| {
            let text = match () {
                () if memory.is_entry() => entries::alone(self.root, memory),
                () if skills::is_foreign(&memory.path) => {
                    return Ok(write::as_new(self.root, memory));
                }
                () => self.root.read_text(&memory.path)?.unwrap_or_default(),
            };
            // A secret that was typed into the file may be just what the edit takes out.
            Ok(EarlierText {
                path: memory.path.clone(),
                text: item::mask_by_title(&memory.path, &secrets::mask(&text).text),
            })
        };
        let record = Record {
            before: before.iter().map(snapshot).collect::<Result<_>>()?,
            // A drop also claims the sources, in case the record of the making is lost.
            from: if act == Act::Dropped { memory.sources.clone() } else { Vec::new() },
            day: memory.date.unwrap_or(self.author.today),
            private: memory.is_private() && act == Act::Edited && hides.is_none(),
            on: memory.trail.minted_on.clone(),
            hides,
            ..self.author.record(act, &memory.id)
        };
        decisions::append(self.root, self.lock, &[record])
    }
}
