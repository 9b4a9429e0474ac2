//! Running the migration from format 1, and marking a workspace as one of format 2.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::migrate::{Checked, Look, Migration};
use crate::store::forgotten::Erased;
use crate::store::lock::WriteLock;
use crate::store::shelf::catalog::Catalog;
use crate::store::state::State;
use crate::store::{files, format, root};
use crate::{Error, Result, config};

impl Workspace {
    /// Upgrades any files in format 1. A workspace that otolith never wrote to is left alone.
    pub(super) fn upgrade_if_due(&self, now: &ZonedDateTime) -> Result<Vec<String>> {
        let root = self.root();
        if !Checked::is_due(root)? {
            return Ok(Vec::new());
        }
        let (checked, look) = (Checked::now(root), Look::at(root)?);
        let is_marked = format::is_current(root)?;
        if look.has_old() {
            return self.upgrade(&WriteLock::acquire(root)?, Some(now));
        }
        if is_marked
            || root.join(&Checked::path()).exists()
            || look.was_slow() && root.join(root::STATE).is_dir()
        {
            checked.store(root);
        }
        Ok(Vec::new())
    }

    /// Upgrades whatever is in format 1, after a backup. Returns what the owner should know.
    ///
    /// A backup needs the time, so without `now` it can only mark a workspace that has nothing to
    /// upgrade.
    pub(super) fn upgrade(
        &self,
        lock: &WriteLock,
        now: Option<&ZonedDateTime>,
    ) -> Result<Vec<String>> {
        let root = self.root();
        let (checked, is_marked) = (Checked::now(root), format::is_current(root)?);
        let migration = Migration::plan(root, Look::at(root)?)?;
        let mut warnings = Vec::new();
        if !migration.is_empty() {
            let now = now.ok_or_else(|| {
                Error::conflict(t!("the workspace has yet to be upgraded, so nothing was changed"))
                    .hint(t!("run `otolith status` to upgrade it, or to see what is in the way"))
            })?;
            let saved = self.backup_locked(lock, "before-upgrade", now)?;
            migration.paths().try_for_each(|path| saved.require_copy_of(path))?;
            format::shut_out_older(root, lock, config::TEMPLATE)?;
            let (paths, was_behind) =
                (Vec::from_iter(migration.paths().cloned()), Erased::is_behind(root));
            Catalog::discard(root)?;
            warnings = migration.carry_out(root, lock)?;
            self.audit(now, "upgrade", &paths);
            // Format 1 had already erased what it listed as forgotten.
            if !was_behind {
                Erased::outstanding(root, lock)?.1.save(root, lock)?;
            }
        }
        if !is_marked {
            format::shut_out_older(root, lock, config::TEMPLATE)?;
            if let Some(now) = now {
                warnings.extend(self.identify_projects(lock, now)?);
            }
            files::replace(
                &root.prepare(format::PATH)?,
                format!("{}\n", format::CURRENT).as_bytes(),
            )?;
        }
        checked.store(root);
        Ok(warnings)
    }
}
