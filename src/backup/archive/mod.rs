//! The two archive formats behind one reader and one writer. Both stream.

mod read;
mod write;

use std::fmt::Display;

pub(super) use read::{Member, Source};
pub(super) use write::Writer;

use crate::Error;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// How a backup is packed. The name is also the file's extension.
    pub enum Format as "backup format" {
        TarGz = "tar.gz" | "tgz",
        Zip = "zip",
    }
}

fn too_large(what: impl Display, limit: u64) -> Error {
    Error::invalid(t!("{what} more than the limit of {limit} MiB", what, limit = limit >> 20))
        .hint(t!("if that is as it should be, raise limit_mib under [backup] in the config"))
}
