//! The errors for an archive that can't be used.

use std::fmt::Display;
use std::path::Path;

use crate::Error;

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    refused(path, format!("it is cut short or damaged ({cause})"))
}

pub(super) fn refused(path: &Path, cause: impl Display) -> Error {
    Error::damaged(format!("can't use the backup {}: {cause}", path.display()))
        .hint("pick another from `otolith backup -l`")
}
