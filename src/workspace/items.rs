//! Saving, changing and listing items.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;

use super::Workspace;
use crate::agenda::dating;
use crate::search::index::Current;
use crate::store::daily_log::entries;
use crate::store::item::{Confidence, Item, ItemFields, Kind, Status, is_derived_id};
use crate::store::place::{self, Project};
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::{self, Shelf, write};
use crate::store::skill_files;
use crate::store::skills;
use crate::text::sameness::identity;
use crate::{Error, Result};

pub(super) fn made_private() -> String {
    t!("it holds an identity number, so it is kept as a private item").into()
}

/// Where a memory went.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Saved {
    /// The item's ID.
    pub id: String,
    /// Its file, relative to the workspace.
    pub path: String,
    /// Whether it was there already.
    pub duplicate: bool,
    /// Whether a secret in it was masked.
    pub masked: bool,
    /// What the caller should know, though the item was saved.
    pub warnings: Vec<String>,
}

impl Saved {
    /// For a change that brought no new text, so nothing was a duplicate or masked.
    pub(super) fn of(memory: &Item, warnings: Vec<String>) -> Self {
        let (id, path) = (memory.id.clone(), memory.path.clone());
        Self { id, path, duplicate: false, masked: false, warnings }
    }
}

/// Which items [`Workspace::list`] returns. The default is all of them.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ItemFilter {
    /// Only this kind.
    pub kind: Option<Kind>,
    /// Only those with all of these tags.
    pub tags: Vec<String>,
    /// Only this status.
    pub status: Option<Status>,
}

/// Items, oldest first.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ItemList {
    /// With secrets masked.
    pub items: Vec<Item>,
    /// The files that could not be read or understood.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Saves an item, unless one that holds today says the same. After `Ok` its file is synced.
    ///
    /// The new item is written before the one that it replaces is retired, so a crash leaves both.
    pub fn add(&self, new: &ItemFields, now: &ZonedDateTime) -> Result<Saved> {
        self.add_to(self.project(), new, now)
    }

    pub(super) fn add_to(
        &self,
        project: Option<&Project>,
        new: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        new.check()?;
        self.catch_up(now);
        let text =
            new.text.as_deref().ok_or_else(|| Error::invalid(t!("a new item needs a text")))?;
        let mut draft = Item::draft(Kind::Knowledge, text, now.date());
        draft.confidence = Some(Confidence::High);
        let lock = self.lock()?;
        let mut catalog = Catalog::open(self.root(), &lock)?;
        let old = new.replaces.as_deref().map(|id| self.find_in(&catalog, id)).transpose()?;
        if let Some(old) = &old {
            (draft.kind, draft.replaces) = (old.kind, Some(old.id.clone()));
            draft.tags.clone_from(&old.tags);
        }
        draft.project = self.project_for(project, old.as_ref())?;
        new.apply(&mut draft);
        dating::as_asked(&mut draft, None, new, now.date());
        dating::check(&draft)?;
        let masked = draft.mask() > 0;
        let asked = new.private.unwrap_or(old.as_ref().is_some_and(Item::is_private));
        let private = asked || draft.holds_identity_number();
        self.access.require_write_to(&write::path_for(&draft, private), &draft.tags)?;
        let mut warnings = self.dead_links(&catalog, &draft.links);
        warnings.extend((private && !asked).then(made_private));

        let twin = self.twin_of(&draft, &catalog, now.date())?;
        let duplicate = twin.is_some();
        let turns_private = private && twin.as_ref().is_some_and(|twin| !twin.is_private());
        let is_foreign_twin = twin.as_ref().is_some_and(|twin| skills::is_foreign(&twin.path));
        let item = match twin {
            // Another skill's file stays as it is, unless there is something to add to its record.
            Some(twin) if is_foreign_twin && !turns_private && !adds_to(&twin, &draft) => twin,
            Some(twin) => {
                let change = |twin: &mut Item| {
                    absorb(twin, &draft);
                    twin.note_mention(now.date());
                };
                let revised = self.revise(&lock, now, |reviser| {
                    reviser.change(&twin, private.then_some(true), change)
                })?;
                warnings.extend(revised.warnings);
                revised.memory
            }
            None => write::create(self.root(), &mut catalog, draft, private)?,
        };
        warnings.extend(dating::unclear(&item).filter(|_| new.due.is_none()));
        if let Some(kind) = new.kind.filter(|kind| *kind != item.kind) {
            warnings.push(t!(
                "{id} is stored as {kind2}; edit it to make it {kind}",
                kind,
                id = item.id,
                kind2 = item.kind
            ));
        }
        let retired = old
            .filter(|old| old.id != item.id)
            .map(|old| self.revise(&lock, now, |reviser| reviser.replace(&old, &item.id)))
            .transpose()?;
        if turns_private || is_foreign_twin || retired.is_some() {
            warnings.extend(self.refresh_derived(&lock, now));
        } else {
            catalog.store();
            let listed = if duplicate {
                skill_files::refresh_table(self.root(), &lock)
            } else {
                skill_files::add_row(self.root(), &lock, &item)
            };
            warnings.extend(listed.err().map(|error| error.to_string()));
        }
        self.audit(now, "add", [&item].into_iter().chain(&retired).map(|item| &item.path));
        self.expect_vectors(now);
        Ok(Saved { id: item.id, path: item.path, duplicate, masked, warnings })
    }

    /// The items that pass `filter` and that this profile may see.
    pub fn list(&self, filter: &ItemFilter, now: &ZonedDateTime) -> Result<ItemList> {
        self.catch_up(now);
        let shelf = self.shelf()?;
        let warnings = shelf.warnings();
        let mut items = shelf.items;
        items.retain(|item| {
            self.project().is_none_or(|project| project.owns(item.project.as_deref()))
                && filter.kind.is_none_or(|kind| item.kind == kind)
                && filter.status.is_none_or(|status| item.status == status)
                && filter.tags.iter().all(|tag| item.has_tag(tag))
        });
        self.audit(now, "list", items.iter().map(|item| &item.path));
        Ok(ItemList { items, warnings })
    }

    /// The items as this profile may know them: only those that it may read, and masked.
    pub(super) fn shelf(&self) -> Result<Shelf> {
        self.shelf_with(false)
    }

    /// As [`Self::shelf`]. `terms` is `with_terms` of [`Shelf::load_given`].
    pub(super) fn shelf_with(&self, terms: bool) -> Result<Shelf> {
        // A job that searches too looks at the files only once.
        let swept = self.index.is_in_a_moment().then(|| self.swept()).flatten();
        let seen = swept.as_deref().map(Current::stamps).unwrap_or_default();
        let stamps = shelf::stamps(self.root(), &|path| seen.get(path).map(|stamp| **stamp))?;
        let mut shelf = Shelf::load_given(self.root(), stamps, terms)?;
        if !self.access.is_owner() {
            shelf.items.retain(|item| self.access.may_read(&item.path, skills::opening_tags(item)));
            shelf.problems.retain(|(path, _)| self.access.may_read(path, &[]));
        }
        for item in &mut shelf.items {
            item.mask();
        }
        Ok(shelf)
    }

    /// The up-to-date index, or `None` after a failure, which the search will mend or report.
    fn swept(&self) -> Option<Arc<Current>> {
        catch_unwind(AssertUnwindSafe(|| self.index.current(self.source()))).ok()?.ok()
    }

    fn find_in(&self, catalog: &Catalog, id: &str) -> Result<Item> {
        let mut items = catalog.with_id(id);
        if entries::is_id(id) {
            return self.memory(&self.shelf()?, id);
        }
        if items.is_empty() && is_derived_id(id) {
            items = Shelf::foreign(self.root())?.items;
        }
        items.retain(|item| self.access.may_read(&item.path, skills::opening_tags(item)));
        Shelf { items, ..Shelf::default() }.find(id).cloned()
    }

    fn dead_links(&self, catalog: &Catalog, links: &[String]) -> Vec<String> {
        links
            .iter()
            .filter(|link| self.find_in(catalog, link).is_err())
            .map(|link| dead_link(link))
            .collect()
    }

    /// The stored item that says what `draft` does: one of ours, else another skill's record.
    fn twin_of(&self, draft: &Item, catalog: &Catalog, today: Date) -> Result<Option<Item>> {
        let is_twin = |stored: &Item| self.is_twin(stored, draft, today);
        if let Some(own) = catalog.with_text(&draft.text).into_iter().find(is_twin) {
            return Ok(Some(own));
        }
        let said = identity(&draft.text);
        let records = Shelf::foreign(self.root())?.items.into_iter();
        Ok(records.filter(|record| identity(&record.text) == said).find(is_twin))
    }

    /// Whether `stored` is the fact that `draft` states. The same words under another title, such
    /// as two settings that are both "yes", are two facts.
    fn is_twin(&self, stored: &Item, draft: &Item, today: Date) -> bool {
        let titles_agree = !stored.has_own_title()
            || !draft.has_own_title()
            || identity(&stored.title) == identity(&draft.title);
        let alike =
            stored.status == draft.status && stored.is_expired(today) == draft.is_expired(today);
        // What was done once can be due again.
        let is_due_again = (stored.kind, draft.kind) == (Kind::Event, Kind::Task);
        let happened_again =
            (stored.kind, draft.kind) == (Kind::Event, Kind::Event) && stored.date != draft.date;
        // The same errand on two days is two tasks.
        let dates_agree = stored.due.zip(draft.due).is_none_or(|(own, other)| own == other)
            || stored.every.is_some();
        titles_agree
            && place::same(stored.project.as_deref(), draft.project.as_deref())
            && dates_agree
            && !happened_again
            && alike
            && !is_due_again
            && self.access.may_read(&stored.path, skills::opening_tags(stored))
    }
}

/// Adds to a stored item whatever more its repeat says: tags, links, dates and confidence.
fn absorb(stored: &mut Item, draft: &Item) {
    stored.add_tags(draft.tags.iter().cloned());
    let new_links: Vec<String> =
        draft.links.iter().filter(|link| !stored.links.contains(link)).cloned().collect();
    stored.links.extend(new_links);
    stored.expires = draft.expires.or(stored.expires);
    if draft.due.is_some() {
        (stored.due, stored.due_from) = (draft.due, draft.due_from);
        stored.every = draft.every.or(stored.every);
    }
    if stored.is_guess() {
        stored.confidence = draft.confidence;
    }
}

fn adds_to(stored: &Item, draft: &Item) -> bool {
    let mut both = stored.clone();
    absorb(&mut both, draft);
    both != *stored
}

pub(super) fn dead_link(id: &str) -> String {
    t!("the link to {id} leads to no single item; check it with `otolith list`", id)
}
