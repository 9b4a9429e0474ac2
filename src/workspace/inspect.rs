//! A closer look at a memory, and changing it only if nobody else has since.

use jiff::ZonedDateTime;

use super::conversations::Said;
use super::get::{self, Link};
use super::origins::NoteLine;
use super::{Saved, Workspace};
use crate::hash::short_hash;
use crate::revise::history::{self, Version};
use crate::store::decisions::Act;
use crate::store::item::{Confidence, Item, ItemFields, Status};
use crate::store::shelf::Shelf;
use crate::{Error, ErrorKind, Result};

/// The revision of a memory that is not there.
const GONE: &str = "gone";

/// A memory, with what is around it.
#[derive(Debug, Clone)]
pub struct Inspected {
    /// An item or a log's entry. For one that was dropped, it is as it last stood.
    pub item: Item,
    pub is_dropped: bool,
    /// Changes whenever the memory does.
    pub revision: String,
    pub links: Vec<Link>,
    pub backlinks: Vec<Link>,
    pub said: Vec<Said>,
    pub note_lines: Vec<NoteLine>,
    /// The sure memory that it contradicts.
    pub rival: Option<Item>,
    /// What it replaced, what that replaced, and so on.
    pub replaced: Vec<Item>,
    /// Oldest first, and for the owner alone.
    pub versions: Vec<Version>,
}

/// A change that was made, with what it takes to undo it.
#[derive(Debug, Clone)]
pub struct Changed {
    pub saved: Saved,
    /// The memory's revision afterwards. `None` if nothing had to change.
    pub revision: Option<String>,
}

impl Inspected {
    pub fn can_undo(&self) -> bool {
        let undone = self.versions.iter().filter(|it| it.change == Act::Undone).count();
        self.versions.len() > 1 + 2 * undone
    }
}

#[doc(hidden)]
impl Workspace {
    pub fn inspect(&self, id: &str, now: &ZonedDateTime) -> Result<Inspected> {
        let mut shelf = self.shelf()?;
        shelf.items.retain(|item| self.project().is_none_or(|it| it.may_open(&item.path)));
        let found = self.memory(&shelf, id);
        let id = found.as_ref().map_or_else(|_| id.trim().to_ascii_uppercase(), |it| it.id.clone());
        let versions = match self.access.is_owner() && crate::store::item::looks_like_id(&id) {
            true => history::versions(self.root(), &id, found.as_ref().ok())?,
            false => Vec::new(),
        };
        let revision = found.as_ref().map_or(GONE.into(), revision);
        let is_dropped = found.is_err();
        let item = found.or_else(|error| {
            let was_dropped = |it: &Version| matches!(it.change, Act::Dropped | Act::Withdrawn);
            let last = versions.iter().rev().find_map(|version| version.memory.clone());
            last.filter(|_| error.kind() == ErrorKind::NotFound)
                .filter(|_| versions.last().is_some_and(was_dropped))
                .filter(|last| self.project().is_none_or(|it| it.may_open(&last.path)))
                .ok_or(error)
        })?;
        let earlier = |item: &Item| self.memory(&shelf, item.replaces.as_ref()?).ok();
        let replaced = std::iter::successors(earlier(&item), earlier).take(shelf.items.len() + 1);
        let (links, backlinks) = get::links(&item, &shelf.items);
        self.audit(now, "get", [&item.path]);
        Ok(Inspected {
            is_dropped,
            revision,
            links,
            backlinks,
            said: self.said(&[&item], now)?.concat(),
            note_lines: self.note_lines(&item),
            rival: self.rival(&shelf, &item),
            replaced: replaced.take_while(|earlier| earlier.id != item.id).collect(),
            versions,
            item,
        })
    }

    /// As `add`, in the project of this name.
    pub fn add_in(
        &self,
        project: Option<&str>,
        new: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        self.add_to(self.chosen_place(project).project().or(self.project()), new, now)
    }

    /// As `edit`, but a `Conflict` if the memory is no longer at the `revision` that was shown.
    pub fn edit_unless_changed(
        &self,
        id: &str,
        revision: &str,
        change: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Changed> {
        let lock = self.lock()?;
        let memory = self.memory(&self.shelf()?, id)?;
        require_revision(id, Some(&memory), revision)?;
        let saved = self.edit_quietly(&lock, id, change, now)?;
        let operation = match change.status {
            Some(Status::Completed) => "complete",
            Some(Status::Archived) => "archive",
            Some(Status::Active) => "reopen",
            _ if change.confidence == Some(Confidence::High) => "keep",
            _ => "edit",
        };
        self.audit(now, operation, [&saved.path]);
        let after = self.revision_of(&self.shelf()?, &saved.id);
        Ok(Changed { saved, revision: Some(after).filter(|after| after != revision) })
    }

    /// As `drop_memory`, with the same check.
    pub fn drop_unless_changed(
        &self,
        id: &str,
        revision: &str,
        now: &ZonedDateTime,
    ) -> Result<Changed> {
        self.access.require_owner(t!("drop memories"))?;
        let lock = self.lock()?;
        let memory = self.memory(&self.shelf()?, id)?;
        require_revision(id, Some(&memory), revision)?;
        let warnings = self.drop_locked(&lock, &memory, now)?.warnings;
        Ok(Changed { saved: Saved::of(&memory, warnings), revision: Some(GONE.into()) })
    }

    /// Takes back the latest change of each memory, given with its revision, and returns the warnings.
    ///
    /// If any has changed again, nothing is undone: a second undo would take back an older change.
    pub fn undo_unless_changed(
        &self,
        memories: &[(&str, &str)],
        now: &ZonedDateTime,
    ) -> Result<Vec<String>> {
        self.access.require_owner(t!("undo changes"))?;
        let lock = self.lock()?;
        let shelf = self.shelf()?;
        for (id, revision) in memories {
            require_revision(id, self.memory(&shelf, id).ok().as_ref(), revision)?;
        }
        let undone = memories.iter().try_for_each(|(id, _)| {
            let memory = self.revise(&lock, now, |reviser| reviser.undo(id))?;
            self.audit(now, "undo", [&memory.path]);
            Ok(())
        });
        self.expect_vectors(now);
        let warnings = self.refresh_derived(&lock, now);
        undone.map(|()| warnings)
    }

    pub(super) fn revision_of(&self, shelf: &Shelf, id: &str) -> String {
        self.memory(shelf, id).map_or(GONE.into(), |memory| revision(&memory))
    }

    pub(super) fn rival(&self, shelf: &Shelf, guess: &Item) -> Option<Item> {
        let rival = self.memory(shelf, guess.conflicts_with.as_ref()?).ok();
        rival.filter(|rival| guess.is_guess() && rival.status == Status::Active)
    }
}

/// Of the memory rather than of its file, since a log gains other lines all day.
pub(super) fn revision(memory: &Item) -> String {
    short_hash(&serde_json::to_string(memory).unwrap_or_default())
}

fn require_revision(id: &str, memory: Option<&Item>, shown: &str) -> Result<()> {
    match memory.map_or(GONE.into(), revision) == shown {
        true => Ok(()),
        false => Err(changed_since_shown(id)),
    }
}

pub(super) fn changed_since_shown(id: &str) -> Error {
    let id = crate::text::markdown::shorten(id, 40);
    Error::conflict(t!("{id} has changed since it was shown, so nothing was done", id))
}
