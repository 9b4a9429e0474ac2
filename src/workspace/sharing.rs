//! Taking in what git or a sync tool brought from another machine.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::Result;
use crate::forget::ForgetPlan;
use crate::revise::Reviser;
use crate::sharing::{self, Arrivals};
use crate::store::decisions::Author;
use crate::store::files;
use crate::store::forgotten::Forgotten;
use crate::store::lock::WriteLock;
use crate::store::shelf::Shelf;
use crate::store::state::State;
use crate::upkeep::report;

impl Workspace {
    /// Tidies after any merge, and returns warnings. Unlike [`Self::catch_up`], it sees every file.
    pub(super) fn take_in_merges(&self, now: &ZonedDateTime) -> Vec<String> {
        if Arrivals::look(self.root()).is_none() {
            return Vec::new();
        }
        let settled = WriteLock::acquire(self.root()).and_then(|lock| self.settle(&lock, now));
        settled.unwrap_or_else(|error| vec![t!("a merge is yet to be tidied: {error}", error)])
    }

    /// Tidies what a merge brought. Any profile may, since it only does what the owner decided.
    pub(super) fn settle(&self, lock: &WriteLock, now: &ZonedDateTime) -> Result<Vec<String>> {
        let root = self.root();
        // Taken first, so that what arrives meanwhile is still news afterwards.
        let Some(arrivals) = Arrivals::look(root) else { return Ok(Vec::new()) };
        let reviser = Reviser::new(root, lock, Author::new(crate::promote::UPKEEP, now));
        let mut settled = sharing::settle(&reviser)?;
        if settled.needs_erasing {
            let marks = Vec::from_iter(Forgotten::load(root)?.marks().cloned());
            settled.warnings.extend(self.erase(
                lock,
                &ForgetPlan::for_marks(root, &marks)?,
                now,
            )?);
        }
        let followed = reviser.follow_edits_by_hand();
        settled.warnings.extend(followed.err().map(|error| error.to_string()));
        settled.warnings.extend(self.refresh_derived(lock, now));
        for day in settled.reports {
            let mut items = Shelf::load(root)?.items;
            items.iter_mut().for_each(|item| _ = item.mask());
            let written = report::write(root, lock, &items, day);
            settled.warnings.extend(written.err().map(|error| error.to_string()));
        }
        settled.folded.iter().try_for_each(|copy| files::remove(&root.on_disk(copy)))?;
        arrivals.save(root)?;
        Ok(settled.warnings)
    }
}
