//! Distilling, merging, reporting and cleaning.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;

use super::Workspace;
use crate::promote::Known;
use crate::revise::Reviser;
use crate::store::decisions::Author;
use crate::store::files;
use crate::store::item::{Item, Status};
use crate::store::lock::WriteLock;
use crate::store::shelf::{self, write};
use crate::store::skill_files;
use crate::upkeep::distill::{self, Distilled};
use crate::upkeep::merge::{self, Merged};
use crate::upkeep::report::{self, Report};
use crate::upkeep::{notice, old_notes};
use crate::{Config, Result};

/// What `clean` does with expired items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cleaning {
    Show,
    Archive,
    /// Archives only the files that otolith wrote. For upkeep, which runs unasked.
    ArchiveOurs,
    Delete,
}

/// The expired items, at the paths that they now have or last had.
#[derive(Debug, Clone, Serialize)]
pub struct Cleaned {
    pub items: Vec<Item>,
    /// The short-term notes that are old enough for the archive. They are never deleted.
    pub notes: Vec<String>,
    pub archived: usize,
    pub deleted: usize,
    /// The backup that holds what was deleted.
    pub backup: Option<String>,
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Turns recent notes, or with `everything` all of them, into items, and refreshes the indexes.
    #[doc(hidden)]
    pub fn distill(&self, everything: bool, now: &ZonedDateTime) -> Result<Distilled> {
        self.access.require_owner(t!("run upkeep"))?;
        self.distill_locked(&self.lock()?, everything, now)
    }

    pub(super) fn known(&self) -> Result<Known> {
        Ok(Known::new(
            self.root(),
            self.shelf_with(true)?,
            crate::access::opening_tags(&self.config.settings.profiles),
        ))
    }

    fn distill_locked(
        &self,
        lock: &WriteLock,
        everything: bool,
        now: &ZonedDateTime,
    ) -> Result<Distilled> {
        // A sync tool may have brought files of format 1, and nothing else says so.
        let upgraded = self.upgrade(lock, Some(now))?;
        let author = Author::new(crate::promote::UPKEEP, now);
        let followed = Reviser::new(self.root(), lock, author).follow_edits_by_hand();
        let mut distilled =
            distill::run(self.root(), lock, author, &mut self.known()?, everything)?;
        distilled.warnings.extend(upgraded);
        distilled.warnings.extend(followed.err().map(|error| error.to_string()));
        self.write_indexes(lock)?;
        distilled.warnings.extend(self.refresh_block_and_catalog(lock, now));
        self.audit(now, "distill", distilled.items.iter().map(|item| &item.path));
        Ok(distilled)
    }

    /// Distills what is left, keeps the pages, and sends the notice if anything changed.
    #[doc(hidden)]
    pub fn merge(&self, now: &ZonedDateTime) -> Result<Merged> {
        self.access.require_owner(t!("run upkeep"))?;
        let lock = self.lock()?;
        let distilled = self.distill_locked(&lock, false, now)?;
        let has_model = !self.config.settings.judge.models().is_empty();
        let mut merged =
            merge::run(self.root(), &lock, &self.shelf()?.items, has_model, now.date())?;
        // Distilling has put its items on their pages already, so the merge sees no change.
        merged.news |= !distilled.items.is_empty();
        merged.warnings.extend(skill_files::after_merge(self.root(), &lock, now));
        drop(lock);
        if has_model {
            merged
                .warnings
                .extend(self.summarise_pages(now).unwrap_or_else(|error| vec![error.to_string()]));
        }
        merged.warnings.extend(distilled.warnings);
        merged.warnings.sort();
        merged.warnings.dedup();
        if merged.news {
            merged.warnings.extend(notice::send(self.notice_sender(now), &merged));
        }
        self.audit(now, "merge", [crate::store::root::MEMORY_FILE]);
        Ok(merged)
    }

    /// Writes the report on the week that holds `day`.
    #[doc(hidden)]
    pub fn report(&self, day: Date, now: &ZonedDateTime) -> Result<Report> {
        self.access.require_owner(t!("run upkeep"))?;
        let report = report::write(self.root(), &self.lock()?, &self.shelf()?.items, day)?;
        self.audit(now, "report", [&report.path]);
        Ok(report)
    }

    /// Finds the items that have expired and are not archived yet. Other skills' records stay as they are.
    #[doc(hidden)]
    pub fn clean(&self, cleaning: Cleaning, now: &ZonedDateTime) -> Result<Cleaned> {
        let lock = (cleaning != Cleaning::Show)
            .then(|| self.access.require_owner(t!("run upkeep")).and_then(|()| self.lock()))
            .transpose()?;
        let shelf = self.shelf()?;
        let mut cleaned = Cleaned {
            warnings: shelf.warnings(),
            items: shelf.items,
            notes: Vec::new(),
            archived: 0,
            deleted: 0,
            backup: None,
        };
        cleaned.items.retain(|item| {
            item.is_expired(now.date())
                && item.status != Status::Archived
                && shelf::is_item_path(&item.path)
                && !item.shares_its_file()
        });
        if cleaning != Cleaning::Delete && self.access.is_owner() {
            cleaned.notes = old_notes::find(self.root(), now.date())?;
        }
        if cleaning == Cleaning::ArchiveOurs {
            cleaned.items.retain(|item| write::is_ours(self.root(), &item.path));
            cleaned.notes.retain(|path| old_notes::is_ours(self.root(), path));
        }
        // Even with nothing to move: a run that was cut short may have left its hooks behind.
        if let Some(lock) = lock {
            if cleaning == Cleaning::Delete && !cleaned.items.is_empty() {
                let made = self.backup_locked(&lock, "before-clean", now)?;
                cleaned.items.iter().try_for_each(|item| made.require_copy_of(&item.path))?;
                cleaned.backup = Some(made.path);
            }
            for path in &mut cleaned.notes {
                *path = old_notes::archive(self.root(), &lock, path.as_str())?;
            }
            for item in &mut cleaned.items {
                if cleaning != Cleaning::Delete {
                    *item = write::change(self.root(), &lock, &item.path, None, |item| {
                        item.status = Status::Archived
                    })?;
                    cleaned.archived += 1;
                } else {
                    files::remove(&self.root().join(&item.path))?;
                    cleaned.deleted += 1;
                }
            }
            cleaned.warnings.extend(self.refresh_derived(&lock, now));
        }
        self.audit(now, "clean", cleaned.items.iter().map(|item| &item.path).chain(&cleaned.notes));
        Ok(cleaned)
    }

    pub(super) fn notice_sender<'a>(&'a self, now: &'a ZonedDateTime) -> notice::Notifier<'a> {
        let Config { root, environment, settings, had_webhook, .. } = &self.config;
        notice::Notifier {
            root,
            environment,
            settings: &settings.notice,
            had_webhook: *had_webhook,
            now,
        }
    }
}
