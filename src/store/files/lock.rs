//! Locks on files, which the system frees when the file is closed or its process dies.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::Result;
use crate::error::IoContext;

/// Makes the file if need be, and waits until nobody else holds it.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let file = open(path)?;
    file.lock().cannot("lock", path)?;
    Ok(file)
}

/// As [`lock`], but returns `None` rather than wait.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause).cannot("lock", path),
    }
}

fn open(path: &Path) -> Result<File> {
    File::options().create(true).truncate(false).write(true).open(path).cannot("open", path)
}
