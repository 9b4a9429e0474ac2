//! The errors for an archive that can't be used.

use std::fmt::Display;
use std::path::Path;

use crate::Error;

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    refused(path, t!("it is cut short or damaged ({cause})", cause))
}

pub(super) fn refused(path: &Path, cause: impl Display) -> Error {
    Error::damaged(t!("can't use the backup {path}: {cause}", cause, path = path.display()))
        .hint(t!("pick another from `otolith backup -l`"))
}
