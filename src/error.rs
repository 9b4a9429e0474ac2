//! The one error type: what went wrong, and what to try next.

use std::path::Path;
use std::{fmt, io};

use crate::messages::Messages;

/// The library's result.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller may want to tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or input is wrong, or past a limit.
    Invalid,
    /// No such item or file, or none that this profile may see.
    NotFound,
    /// The profile may not do this.
    Denied,
    /// Something changed in the meantime, or a name means two things.
    Conflict,
    /// A stored file can't be understood.
    Damaged,
    /// The disk, the network or another program failed.
    Io,
}

/// A failure, worded for the person who has to mend it.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    next_step: Option<String>,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), next_step: None }
    }

    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub(crate) fn denied(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Denied, message)
    }

    pub(crate) fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    pub(crate) fn damaged(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, message)
    }

    /// `verb` completes "can't … PATH", and is in the catalogue of messages.
    #[doc(hidden)]
    pub fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let verb = Messages::word(verb);
        let next_step = match cause.kind() {
            PermissionDenied | ReadOnlyFilesystem => t!("check its owner and permissions"),
            StorageFull | QuotaExceeded | FileTooLarge => t!("free some disk space and try again"),
            NotFound | NotADirectory | IsADirectory | AlreadyExists => t!("check the path"),
            _ => t!("check the disk and try again"),
        };
        Self::new(
            ErrorKind::Io,
            t!("can't {verb} {path}: {cause}", verb, path = path.display(), cause),
        )
        .hint(next_step)
    }

    #[doc(hidden)]
    #[must_use]
    pub fn hint(mut self, next_step: impl Into<String>) -> Self {
        self.next_step = Some(next_step.into());
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.next_step {
            Some(next_step) => {
                f.write_str(&t!("{message}; {next_step}", message = self.message, next_step))
            }
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Names the file in an I/O failure.
#[doc(hidden)]
pub trait IoContext<T> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(verb, path, &cause))
    }
}
