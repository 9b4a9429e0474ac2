//! The one lock that every writer takes.

use std::fs::File;
use std::path::PathBuf;

use super::root::{self, Root};
use super::{files, journal};
use crate::Result;

/// Proof that this thread is the workspace's only writer. Freed by the system if the process dies.
///
/// It is not re-entrant: a function that writes takes `&WriteLock` and never locks by itself.
#[derive(Debug)]
pub(crate) struct WriteLock {
    _held: File,
}

impl WriteLock {
    /// Waits for earlier writers, and settles any restore that was cut short.
    pub fn acquire(root: &Root) -> Result<Self> {
        let file = files::lock(&path(root, "lock")?)?;
        if journal::is_pending(root) {
            journal::settle(root)?;
        }
        root.guard_all();
        Ok(Self { _held: file })
    }

    /// Whether any otolith has written to this copy of the workspace.
    pub fn was_ever_taken(root: &Root) -> bool {
        root.on_disk(root::STATE).join("lock").exists()
    }

    /// For readers, who take no lock but must not see half of a restore.
    pub fn await_restore(root: &Root) -> Result<()> {
        if journal::is_pending(root) { Self::acquire(root).map(drop) } else { Ok(()) }
    }
}

/// Keeps a long job, such as `tick`, from running twice at once, without holding up writers.
#[derive(Debug)]
pub(crate) struct JobLock {
    _held: File,
}

impl JobLock {
    /// Waits until the job has ended elsewhere.
    pub fn acquire(root: &Root, job: &str) -> Result<Self> {
        Ok(Self { _held: files::lock(&path(root, &format!("{job}.lock"))?)? })
    }

    /// `None` if the job is running elsewhere.
    pub fn try_acquire(root: &Root, job: &str) -> Result<Option<Self>> {
        Ok(files::try_lock(&path(root, &format!("{job}.lock"))?)?.map(|file| Self { _held: file }))
    }
}

fn path(root: &Root, name: &str) -> Result<PathBuf> {
    Ok(root.lock_folder()?.join(name))
}
