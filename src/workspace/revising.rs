//! Editing and dropping a memory, undoing that, and its history.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{Saved, Workspace};
use crate::agenda::dating;
use crate::revise::history::{self, Version};
use crate::revise::{self, Revised, Reviser};
use crate::store::daily_log::entries;
use crate::store::decisions::{self, Act, Author, Record};
use crate::store::item::{Item, ItemFields, Status};
use crate::store::lock::WriteLock;
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::{Shelf, write};
use crate::text::markdown;
use crate::{Error, ErrorKind, Result};

/// What a drop did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// The memory that was dropped.
    pub id: String,
    /// The IDs of what it had replaced or closed, which holds again.
    pub revived: Vec<String>,
    /// What went wrong without stopping the drop.
    pub warnings: Vec<String>,
}

/// A memory through time.
#[derive(Debug, Clone, Serialize)]
pub struct History {
    pub id: String,
    /// Oldest first, starting with the memories whose place it took.
    pub versions: Vec<Version>,
}

impl Workspace {
    /// Changes the fields that `change` sets, and no other byte of the memory's file. The lines in
    /// which otolith retold it follow its text, and go if it turns private.
    pub fn edit(&self, id: &str, change: &ItemFields, now: &ZonedDateTime) -> Result<Saved> {
        self.catch_up(now);
        let lock = self.lock()?;
        if *change == ItemFields::default() {
            return Err(Error::invalid(t!("there is nothing to change"))
                .hint(t!("give a new text, status or other field")));
        }
        self.edit_locked(&lock, id, change, now)
    }

    pub(super) fn edit_locked(
        &self,
        lock: &WriteLock,
        id: &str,
        change: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        let saved = self.edit_quietly(lock, id, change, now)?;
        self.audit(now, "edit", [&saved.path]);
        Ok(saved)
    }

    /// For a caller that gives the edit a name of its own in the audit log.
    pub(super) fn edit_quietly(
        &self,
        lock: &WriteLock,
        id: &str,
        change: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        change.check()?;
        let shelf = self.shelf()?;
        let mut memory = self.memory(&shelf, id)?;
        let old = change.replaces.as_deref().map(|id| self.memory(&shelf, id)).transpose()?;
        if old.as_ref().is_some_and(|old| old.id == memory.id) {
            return Err(Error::invalid(t!("{id} can't replace itself", id = memory.id))
                .hint(t!("name the older item")));
        }
        let apply = |memory: &mut Item| {
            let before = memory.clone();
            change.apply(memory);
            dating::as_asked(memory, Some(&before), change, now.date());
            memory.replaces = old.as_ref().map(|old| old.id.clone()).or(memory.replaces.take());
        };
        let mut preview = memory.clone();
        apply(&mut preview);
        change.every.map_or(Ok(()), |_| dating::check(&preview))?;
        let masked = preview.mask() > 0;
        let asked = change.private.unwrap_or(memory.is_private());
        let private = asked || preview.holds_identity_number();
        let stays_in_log = memory.is_entry() && change.fits_an_entry() && !private;
        let path =
            if stays_in_log { memory.path.clone() } else { write::path_for(&preview, private) };
        self.access.require_write_to(&path, &preview.tags)?;

        if memory.is_entry() && !stays_in_log {
            memory = self.lift(lock, &memory, now)?;
        }
        let Revised { memory: edited, mut warnings } = self.revise(lock, now, |reviser| {
            let revised = reviser.change(&memory, Some(private), apply)?;
            old.iter().try_for_each(|old| reviser.replace(old, &revised.memory.id).map(drop))?;
            Ok(revised)
        })?;
        warnings.extend((private && !asked).then(super::items::made_private));
        let successor = memory.replaced_by.as_ref().filter(|_| edited.status == Status::Active);
        let rival = successor.and_then(|id| self.latest_version(&shelf, id));
        warnings.extend(rival.filter(|rival| rival.holds(now.date())).map(|rival| {
            let (id, text) = (&rival.id, markdown::shorten(&rival.summary(), 80));
            t!(
                "{id2} conflicts with {id} ({text:?}), which replaced it and still holds; to retire that, run `otolith edit {id2} --replaces {id}`", id, text,
                id2 = edited.id, id2 = edited.id
            )
        }));
        let dead = change.links.iter().flatten().filter(|link| self.memory(&shelf, link).is_err());
        warnings.extend(
            dead.map(|link| super::items::dead_link(link)).chain(self.refresh_derived(lock, now)),
        );
        self.expect_vectors(now);
        Ok(Saved { id: edited.id, path: edited.path, duplicate: false, masked, warnings })
    }

    /// Takes away a memory that should not have been made. What was said stays, and `undo` brings it back.
    pub fn drop_memory(&self, id: &str, now: &ZonedDateTime) -> Result<Dropped> {
        let lock = self.lock()?;
        self.access.require_owner(t!("drop memories"))?;
        self.drop_locked(&lock, &self.memory(&self.shelf()?, id)?, now)
    }

    /// The caller has checked that it is the owner who asks.
    pub(super) fn drop_locked(
        &self,
        lock: &WriteLock,
        memory: &Item,
        now: &ZonedDateTime,
    ) -> Result<Dropped> {
        let revived = self.revise(lock, now, |reviser| reviser.drop(memory, Act::Dropped))?;
        self.audit(now, "drop", [memory].into_iter().chain(&revived).map(|memory| &memory.path));
        let revived = revived.into_iter().filter(|memory| memory.status == Status::Active);
        Ok(Dropped {
            id: memory.id.clone(),
            revived: revived.map(|memory| memory.id).collect(),
            warnings: self.refresh_derived(lock, now),
        })
    }

    /// Takes back a memory's latest edit or drop. Each further call takes back the one before.
    pub fn undo(&self, id: &str, now: &ZonedDateTime) -> Result<Saved> {
        self.access.require_owner(t!("undo changes"))?;
        let lock = self.lock()?;
        let memory = self.revise(&lock, now, |reviser| reviser.undo(id))?;
        self.audit(now, "undo", [&memory.path]);
        self.expect_vectors(now);
        let warnings = self.refresh_derived(&lock, now);
        Ok(Saved::of(&memory, warnings))
    }

    /// Earlier texts may have been private, so they are the owner's alone.
    #[doc(hidden)]
    pub fn history(&self, id: &str, now: &ZonedDateTime) -> Result<History> {
        self.access.require_owner(t!("see earlier texts"))?;
        let shelf = self.shelf()?;
        let (mut versions, mut ids) = (Vec::new(), Vec::<String>::new());
        let mut next = Some(id.trim().to_ascii_uppercase());
        while let Some(id) = next.take() {
            let found = self.memory(&shelf, &id);
            let id = found.as_ref().map_or(id, |memory| memory.id.clone());
            if ids.contains(&id) {
                break;
            }
            let own = history::versions(self.root(), &id, found.as_ref().ok())?;
            if let Err(error) = found
                && (error.kind() != ErrorKind::NotFound || own.is_empty() && ids.is_empty())
            {
                return Err(error);
            }
            next = own
                .iter()
                .rev()
                .find_map(|version| version.memory.as_ref())
                .and_then(|memory| memory.replaces.clone());
            versions.splice(..0, own);
            ids.push(id);
        }
        self.audit(
            now,
            "history",
            versions.iter().filter_map(|version| Some(&version.memory.as_ref()?.path)),
        );
        Ok(History { id: ids.swap_remove(0), versions })
    }

    /// An item or a log's entry that this profile may read, masked.
    pub(super) fn memory(&self, shelf: &Shelf, id: &str) -> Result<Item> {
        match revise::find(self.root(), shelf, id)? {
            entry if entry.is_entry() && !self.access.may_read(&entry.path, &[]) => {
                shelf.find(id).cloned()
            }
            memory => Ok(memory),
        }
    }

    pub(super) fn revise<T>(
        &self,
        lock: &WriteLock,
        now: &ZonedDateTime,
        work: impl FnOnce(&Reviser) -> Result<T>,
    ) -> Result<T> {
        let may_change = &|path: &str| self.access.may_read(path, &[]);
        work(&Reviser {
            root: self.root(),
            lock,
            author: Author::new(self.profile(), now),
            may_change,
        })
    }

    /// Gives an entry a file of its own, which has room for what a log's line has not.
    pub(super) fn lift(&self, lock: &WriteLock, entry: &Item, now: &ZonedDateTime) -> Result<Item> {
        let mut catalog = Catalog::open(self.root(), lock)?;
        let item = write::create(self.root(), &mut catalog, entry.lifted(entry.kind), false)?;
        let made = Record {
            from: item.sources.clone(),
            on: item.trail.minted_on.clone(),
            day: entry.date.unwrap_or(now.date()),
            ..Author::new(self.profile(), now).record(Act::Made, &item.id)
        };
        decisions::append(self.root(), lock, &[made])?;
        entries::change(self.root(), lock, entry, |entry| entry.corrected = false)?;
        Ok(item)
    }

    /// The memory with this ID or, if that was replaced in turn, the last of its successors.
    fn latest_version(&self, shelf: &Shelf, id: &str) -> Option<Item> {
        let next = |memory: &Item| self.memory(shelf, memory.replaced_by.as_ref()?).ok();
        std::iter::successors(self.memory(shelf, id).ok(), next).take(shelf.items.len() + 1).last()
    }
}
