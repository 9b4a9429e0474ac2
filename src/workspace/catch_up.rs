//! What any command does first, if it is due: the work that a crash or another machine left.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::Result;
use crate::forget::ForgetPlan;
use crate::sharing::Arrivals;
use crate::store::forgotten::Erased;
use crate::store::lock::WriteLock;

impl Workspace {
    /// Finishes any upgrade, merge or `forget`. A failure is only a warning, so that a read-only
    /// disk doesn't stop a search.
    ///
    /// It runs under any profile, since it only carries out what the owner decided.
    #[doc(hidden)]
    pub fn catch_up(&self, now: &ZonedDateTime) -> Option<String> {
        let mut warnings = self.upgrade_if_due(now).unwrap_or_else(|error| {
            vec![t!("the workspace is yet to be upgraded: {error}", error)]
        });
        let work = || -> Result<()> {
            if Erased::is_behind(self.root()) || Arrivals::has_news(self.root()) {
                let lock = WriteLock::acquire(self.root())?;
                // Settle first, so that an ID forgotten elsewhere names no other item here.
                self.settle(&lock, now)?;
                self.finish_forgetting(&lock, now)?;
            }
            Ok(())
        };
        let unerased = |error| t!("a merge or a forget is yet to be finished here: {error}", error);
        warnings.extend(work().err().map(unerased));
        (!warnings.is_empty()).then(|| warnings.join("; "))
    }

    pub(super) fn finish_forgetting(&self, lock: &WriteLock, now: &ZonedDateTime) -> Result<()> {
        let (marks, erased) = Erased::outstanding(self.root(), lock)?;
        if marks.is_empty() {
            return erased.save(self.root(), lock);
        }
        self.erase(lock, &ForgetPlan::for_marks(self.root(), &marks)?, now).map(drop)
    }
}
