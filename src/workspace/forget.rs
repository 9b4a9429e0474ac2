//! Forgetting.

use std::cell::Cell;
use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
use crate::capture::CaptureRequest;
use crate::forget::{Alike, ForgetPlan, Removal, Target, elsewhere};
use crate::store::forgotten::{Erased, Forgotten, Mark};
use crate::store::lock::WriteLock;
use crate::store::shelf::Shelf;
use crate::store::{memory_file, root};
use crate::text::marks::block::hooked_id;
use crate::{Error, Result};

/// What a `forget` removed, and what it couldn't reach.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Erasure {
    /// How many items, messages and lines went.
    pub removed: usize,
    pub places: Vec<Removal>,
    /// The lines that only resemble the forgotten text. They stay unless they are chosen.
    pub alike: Vec<Alike>,
    /// The backups that still hold the text.
    pub backups: Vec<String>,
    /// The backups that could not be checked, such as encrypted ones.
    pub unchecked_backups: Vec<String>,
    /// The hosts' transcripts that still hold the text.
    pub transcripts: Vec<String>,
    /// The workspace's files that still hold the text or can't be checked, each with the reason.
    pub remaining: Vec<String>,
    pub warnings: Vec<String>,
}

impl Erasure {
    /// Differs between two previews that don't list the same.
    pub fn digest(&self) -> String {
        digest_of(&self.places)
    }

    /// Adds `more`, the result of erasing the `chosen` lines of `alike`.
    pub fn absorb(&mut self, more: Self, chosen: &[String]) {
        self.alike.retain(|alike| !chosen.contains(&alike.handle));
        self.remaining.retain(|left| {
            more.places.iter().all(|place| {
                !left.starts_with(&place.path)
                    || self.alike.iter().any(|alike| alike.path == place.path)
            })
        });
        self.removed += more.removed;
        self.places.extend(more.places);
        self.warnings.extend(more.warnings);
    }
}

/// Line numbers are left out, since a note may grow above the line that goes.
fn digest_of(removals: &[Removal]) -> String {
    let lines = removals.iter().map(|removal| format!("{}\n{}\n", removal.path, removal.text));
    crate::hash::short_hash(&String::from_iter(lines))
}

#[doc(hidden)]
impl Workspace {
    /// What `forget` would remove. It is an error if that is nothing.
    pub fn preview_forget(&self, target: &Target, now: &ZonedDateTime) -> Result<Erasure> {
        self.capture_first(now);
        let plan = self.not_empty(self.plan_forget(target)?)?;
        self.audit(now, "preview forget", plan.removals.iter().map(|removal| &removal.path));
        Ok(Erasure {
            removed: plan.removals.len(),
            places: plan.removals,
            alike: plan.alike,
            ..Erasure::default()
        })
    }

    /// Erases `target` from every layer and from the index's files. Removing nothing is an error.
    pub fn forget(&self, target: &Target, now: &ZonedDateTime) -> Result<Erasure> {
        self.forget_unless(target, &|| false, now)
    }

    /// As [`Self::forget`], but erases nothing if `cancelled` during the wait for the lock.
    pub fn forget_unless(
        &self,
        target: &Target,
        cancelled: &dyn Fn() -> bool,
        now: &ZonedDateTime,
    ) -> Result<Erasure> {
        self.forget_unless_refused(target, &|_| cancelled(), now)
    }

    /// `None`, with nothing erased, unless what would go is still what a preview with this
    /// [`Erasure::digest`] showed.
    pub fn forget_as_shown(
        &self,
        target: &Target,
        digest: &str,
        now: &ZonedDateTime,
    ) -> Result<Option<Erasure>> {
        let differs = Cell::new(false);
        let refuses = |plan: &ForgetPlan| {
            differs.set(digest_of(&plan.removals) != digest);
            differs.get()
        };
        let erased = self.forget_unless_refused(target, &refuses, now);
        if differs.get() { Ok(None) } else { erased.map(Some) }
    }

    fn forget_unless_refused(
        &self,
        target: &Target,
        refuses: &dyn Fn(&ForgetPlan) -> bool,
        now: &ZonedDateTime,
    ) -> Result<Erasure> {
        self.access.require_owner(t!("forget"))?;
        let mut erasure = Erasure::default();
        erasure.warnings.extend(self.capture_first(now));
        let lock = self.lock()?;
        let plan = self.not_empty(self.plan_forget(target)?)?;
        if refuses(&plan) {
            return Err(Error::conflict(t!("nothing was removed, as the call was cancelled")));
        }
        erasure.warnings.extend(self.erase(&lock, &plan, now)?);
        if let Target::Project(project) = target {
            crate::projects::register::remove(self.root(), &lock, project)?;
        }
        drop(lock);
        let needles = plan.needles();
        erasure.remaining = [plan.remaining.clone(), self.held_elsewhere(&plan)].concat();
        if !needles.is_empty() {
            match self.backups_holding(&needles, now) {
                Ok(found) => {
                    (erasure.backups, erasure.unchecked_backups) = (found.holding, found.unchecked)
                }
                Err(error) => {
                    erasure.warnings.push(t!("the backups were not checked: {error}", error))
                }
            }
            let longest = needles.iter().copied().max_by_key(|needle| needle.len());
            let transcripts = self.transcripts_holding(&plan.conversations(), longest)?;
            erasure.transcripts =
                transcripts.iter().map(|path| path.display().to_string()).collect();
        }
        Ok(Erasure {
            removed: plan.removals.len(),
            places: plan.removals,
            alike: plan.alike,
            ..erasure
        })
    }

    /// Captures and judges what was said since the last scan. A message can be marked as forgotten
    /// only once it is in the raw layer, and is linked to a memory only once it is judged.
    fn capture_first(&self, now: &ZonedDateTime) -> Option<String> {
        self.take_in_merges(now);
        let error = self
            .capture(&CaptureRequest::default(), now)
            // A model must not be sent what is about to be forgotten.
            .and_then(|_| match self.config.settings.judge.models().is_empty() {
                true => self.judge(&BTreeSet::new(), false, now).map(drop),
                false => Ok(()),
            })
            .err()?;
        Some(t!("what was said since the last scan may come back with the next: {error}", error))
    }

    /// Purges those of the conversations that the host has forgotten and we have not, and says how many.
    pub(super) fn purge(
        &self,
        conversations: &BTreeSet<String>,
        warnings: &mut Vec<String>,
        now: &ZonedDateTime,
    ) -> Result<usize> {
        if conversations.is_empty() {
            return Ok(0);
        }
        let forgotten = Forgotten::load(self.root())?;
        let new: BTreeSet<String> = conversations
            .iter()
            .filter(|id| !forgotten.has(&Mark::Conversation((*id).clone())))
            .cloned()
            .collect();
        let count = new.len();
        if count > 0 {
            let (target, lock) = (Target::Conversations(new), self.lock()?);
            let plan = self.plan_forget(&target)?;
            warnings.extend(self.erase(&lock, &plan, now)?);
            warnings.extend(plan.remaining);
        }
        Ok(count)
    }

    /// The places that still hold the text, besides those that the plan names.
    fn held_elsewhere(&self, plan: &ForgetPlan) -> Vec<String> {
        let is_named = |path: &str| {
            plan.remaining
                .iter()
                .any(|named| named.strip_prefix(path).is_some_and(|it| it.starts_with(':')))
                || plan.alike.iter().any(|alike| alike.path == path)
        };
        let needles = plan.needles();
        if needles.is_empty() {
            Vec::new()
        } else {
            elsewhere::holding(self.root(), &needles, is_named)
        }
    }

    fn not_empty(&self, plan: ForgetPlan) -> Result<ForgetPlan> {
        if !plan.removals.is_empty() {
            return Ok(plan);
        }
        match [plan.remaining.clone(), self.held_elsewhere(&plan)].concat().join("; ").as_str() {
            "" => Err(Error::not_found(t!("nothing was removed, as no memory holds that text"))
                .hint(t!("find its exact words with `otolith search --all`"))),
            remaining => {
                Err(Error::not_found(t!("nothing could be removed: {remaining}", remaining)))
            }
        }
    }

    pub(super) fn plan_forget(&self, target: &Target) -> Result<ForgetPlan> {
        self.access.require_owner(t!("forget"))?;
        ForgetPlan::find(self.root(), target)
    }

    /// Carries out the plan, and purges all that is derived from the erased text. Returns warnings.
    pub(super) fn erase(
        &self,
        lock: &WriteLock,
        plan: &ForgetPlan,
        now: &ZonedDateTime,
    ) -> Result<Vec<String>> {
        let erased = plan.carry_out(self.root(), lock);
        // Even after a failure, whatever did go must not linger in what is derived from it.
        let mut warnings = self.refresh_derived(lock, now);
        let purged = (self.purge_index())
            .and(Shelf::purge_cache(self.root()))
            .and(crate::sharing::remove_others_caches(self.root()));
        if !plan.removals.is_empty() {
            self.audit(now, "forget", plan.removals.iter().map(|removal| &removal.path));
        }
        let veiled = crate::audit::veil(self.root(), &plan.telling_paths());
        warnings.extend(veiled.err().map(|error| error.to_string()));
        erased.and(purged)?;
        let (outstanding, erased) = Erased::outstanding(self.root(), lock)?;
        // Marks that a sync brought meanwhile stay outstanding for the next command, as does an
        // item whose line in `MEMORY.md` could not be removed.
        let file = self.root().read_text(root::MEMORY_FILE).ok().flatten().unwrap_or_default();
        let mut hooked = memory_file::block_lines(&file).into_iter().filter_map(hooked_id);
        let is_left =
            !warnings.is_empty() && hooked.any(|id| plan.carries_out(&Mark::Item(id.into())));
        if !is_left && outstanding.iter().all(|mark| plan.carries_out(mark)) {
            erased.save(self.root(), lock)?;
        }
        Ok(warnings)
    }
}
