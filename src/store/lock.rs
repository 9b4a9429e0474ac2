//! The one lock that every writer takes.

use std::fs::{File, TryLockError};

use super::journal;
use super::root::{self, Root};
use crate::Result;
use crate::error::IoContext;

/// Proof that this thread is the workspace's only writer. The system frees it if the process dies.
///
/// It is not re-entrant: a function that writes takes `&WriteLock` and never locks by itself.
#[derive(Debug)]
pub(crate) struct WriteLock {
    _held: File,
}

impl WriteLock {
    /// Waits for the writers before it, and settles a restore that one of them died in.
    pub fn acquire(root: &Root) -> Result<Self> {
        let (file, path) = open(root, "lock")?;
        file.lock().cannot("lock", &path)?;
        if journal::is_pending(root) {
            journal::settle(root)?;
        }
        Ok(Self { _held: file })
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
        let (file, path) = open(root, &format!("{job}.lock"))?;
        file.lock().cannot("lock", &path)?;
        Ok(Self { _held: file })
    }

    /// `None` if the job is running elsewhere.
    pub fn try_acquire(root: &Root, job: &str) -> Result<Option<Self>> {
        let (file, path) = open(root, &format!("{job}.lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _held: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause).cannot("lock", &path),
        }
    }
}

fn open(root: &Root, name: &str) -> Result<(File, std::path::PathBuf)> {
    let path = root.make_folder(root::STATE)?.join(name);
    let file = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(&path)
        .cannot("open", &path)?;
    Ok((file, path))
}
