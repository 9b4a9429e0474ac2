//! Making, checking, pruning and restoring backups. All of it is the owner's alone.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
pub use crate::backup::Format as BackupFormat;
pub use crate::backup::folder::{Backup, BackupsHolding};
pub use crate::backup::keys::BackupKey;
use crate::backup::keys::{self, Opener, Seal};
use crate::backup::restore::Restore;
pub use crate::backup::restore::RestorePlan;
pub use crate::backup::snapshot::BackupMade;
use crate::backup::snapshot::Snapshot;
use crate::backup::{Contents, Site, folder, name, prune};
use crate::capture::Cursors;
use crate::migrate::Look;
use crate::store::lock::{JobLock, WriteLock};
use crate::store::shelf::catalog::Catalog;
use crate::store::state::State;
use crate::store::{files, root};
use crate::{Config, Error, Result};

/// How to make a backup. Options that are not set come from the config.
#[derive(Default)]
pub struct BackupOptions {
    pub format: Option<BackupFormat>,
    /// Encrypt so that this key opens the backup.
    pub key: Option<BackupKey>,
    /// Encrypt to these `age` public keys.
    pub recipients: Vec<String>,
}

/// A backup that passed verification.
#[derive(Debug, Clone, Serialize)]
pub struct BackupVerified {
    pub path: String,
    pub files: usize,
    /// Whether it has a manifest. Other skills' backups have only their format's checksums.
    pub hashes: bool,
}

#[doc(hidden)]
impl Workspace {
    /// Writes a backup, reads it back and syncs it.
    pub fn backup(&self, options: &BackupOptions, now: &ZonedDateTime) -> Result<BackupMade> {
        self.access.require_owner(t!("use backups"))?;
        if !self.root().folder().is_dir() {
            let folder = self.root().folder().display();
            return Err(Error::not_found(t!(
                "there is no workspace at {folder} to back up",
                folder
            ))
            .hint(t!("name one with --workspace")));
        }
        self.snapshot(&self.lock_in_any_format()?, None, options, now)
    }

    /// Makes a backup with the config's options. `reason`, like `before-import`, goes in its name.
    pub(super) fn backup_locked(
        &self,
        lock: &WriteLock,
        reason: &'static str,
        now: &ZonedDateTime,
    ) -> Result<BackupMade> {
        self.snapshot(lock, Some(reason), &BackupOptions::default(), now)
    }

    /// For a server, before each request: a restore may be under way, or have been cut short.
    pub fn await_restore(&self) -> Result<()> {
        WriteLock::await_restore(self.root())
    }

    /// Whether the config names public keys, so that every backup is encrypted.
    pub fn encrypts_backups(&self) -> bool {
        !self.config.settings.backup.recipients.is_empty()
    }

    /// Lists otolith's backups and the other skills', newest first, without opening any.
    pub fn backups(&self, now: &ZonedDateTime) -> Result<Vec<Backup>> {
        self.access.require_owner(t!("use backups"))?;
        folder::list(self.backup_site(), now)
    }

    /// The backups in whose files, or their names, one of the texts occurs in any letter case.
    pub(super) fn backups_holding(
        &self,
        needles: &[&str],
        now: &ZonedDateTime,
    ) -> Result<BackupsHolding> {
        self.access.require_owner(t!("use backups"))?;
        folder::holding(self.backup_site(), needles, now)
    }

    /// Removes the backups older than `days`, the other skills' too, but never the newest good one.
    pub fn prune_backups(&self, days: u32, now: &ZonedDateTime) -> Result<Vec<Backup>> {
        self.access.require_owner(t!("use backups"))?;
        let removed =
            prune::older_than(self.backup_site(), &self.lock_in_any_format()?, days, now)?;
        self.audit_pruning(&removed, now);
        Ok(removed)
    }

    /// A tick's backup, and the pruning of its earlier ones. Returns the warnings.
    pub(super) fn daily_backup(&self, now: &ZonedDateTime) -> Result<Vec<String>> {
        let lock = self.lock()?;
        let made = self.backup_locked(&lock, name::DAILY, now)?;
        self.audit_pruning(&prune::daily(self.backup_site(), &lock, now)?, now);
        Ok(made.warnings)
    }

    /// The file that a name or path means, and whether it takes a passphrase.
    pub fn find_backup(&self, wanted: &Path, now: &ZonedDateTime) -> Result<(PathBuf, bool)> {
        self.access.require_owner(t!("use backups"))?;
        let file = folder::find(self.backup_site(), wanted, now)?;
        let needs_passphrase = keys::needs_passphrase(&file);
        Ok((file, needs_passphrase))
    }

    /// Checks that a backup is whole. An error names what is wrong with it.
    pub fn verify_backup(
        &self,
        file: &Path,
        key: Option<&BackupKey>,
        now: &ZonedDateTime,
    ) -> Result<BackupVerified> {
        self.access.require_owner(t!("use backups"))?;
        let contents = Contents::verify(self.backup_site(), file, &Opener::new(key)?)?;
        let path = self.backup_site().shown(file);
        self.audit(now, "verify", [&path]);
        Ok(BackupVerified {
            path,
            files: contents.file_count(),
            hashes: contents.created.is_some(),
        })
    }

    /// Restores a backup, or the `only` paths of it, if `agree` returns true for the preview.
    ///
    /// The present state is backed up first, under the same key. It is all or nothing.
    pub fn restore(
        &self,
        file: &Path,
        key: Option<BackupKey>,
        only: &[String],
        agree: impl FnOnce(&RestorePlan) -> Result<bool>,
        now: &ZonedDateTime,
    ) -> Result<RestorePlan> {
        self.access.require_owner(t!("use backups"))?;
        let opener = Opener::new(key.as_ref())?;
        let is_config = |text: &str| self.config.accepts(text);
        let restore = Restore::open(self.backup_site(), &is_config, file, &opener, only)?;
        // No lock is held while a person reads the preview.
        let preview = restore.preview()?;
        if !agree(&preview)? {
            return Ok(preview);
        }
        // Capture and judging release the write lock midway, and save their position at the end. A
        // position saved after the restore would skip the messages that the restore removed.
        let _no_capture = JobLock::acquire(self.root(), "capture")?;
        let _no_judging = JobLock::acquire(self.root(), "judge")?;
        let lock = self.lock_in_any_format()?;
        let options = BackupOptions { key, ..BackupOptions::default() };
        let mut done =
            restore.apply(&lock, || self.snapshot(&lock, Some("before-restore"), &options, now))?;
        if !only.is_empty() && done.changed.iter().any(|path| root::is_under(path, root::RAW)) {
            // Without cursors, the next scan stores again what was said since the backup.
            let forgotten = files::remove(&self.root().join(&Cursors::path()));
            done.warnings.extend(forgotten.err().map(|error| error.to_string()));
        }
        done.warnings.extend(Catalog::discard(self.root()).err().map(|error| error.to_string()));
        let upgraded = Look::at(self.root()).and_then(|look| match look.has_old() {
            true => self.upgrade(&lock, Some(now)),
            false => Ok(Vec::new()),
        });
        done.warnings.extend(upgraded.unwrap_or_else(|error| vec![error.to_string()]));
        self.audit(now, "restore", [&done.path].into_iter().chain(done.changes()));
        Ok(done)
    }

    /// Backups must work on a workspace that can't be upgraded, since they may be what mends it.
    fn lock_in_any_format(&self) -> Result<WriteLock> {
        self.access.require_write()?;
        WriteLock::acquire(self.root())
    }

    fn snapshot(
        &self,
        lock: &WriteLock,
        reason: Option<&str>,
        options: &BackupOptions,
        now: &ZonedDateTime,
    ) -> Result<BackupMade> {
        let settings = &self.config.settings.backup;
        let recipients =
            if options.recipients.is_empty() { &settings.recipients } else { &options.recipients };
        let seal = match &options.key {
            Some(key) => Some(Seal::opened_by(key)?),
            None if recipients.is_empty() => None,
            None => Some(Seal::to_public_keys(recipients)?),
        };
        let format = options.format.unwrap_or(settings.format);
        let progress = &*self.progress;
        let made = Snapshot { site: self.backup_site(), reason, format, seal, progress, now }
            .take(lock)?;
        self.audit(now, "backup", [&made.path]);
        Ok(made)
    }

    pub(super) fn backup_site(&self) -> Site<'_> {
        let Config { root, settings, environment, .. } = &self.config;
        Site { root, settings: &settings.backup, environment }
    }

    fn audit_pruning(&self, removed: &[Backup], now: &ZonedDateTime) {
        if !removed.is_empty() {
            self.audit(now, "prune", removed.iter().map(|backup| &backup.path));
        }
    }
}
