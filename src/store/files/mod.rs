//! Every read and write of a file. Each function says what is on disk after a crash.

mod append;
mod read;
mod update;
mod write;

pub(crate) use append::append;
pub(crate) use read::{read, read_text, unless_missing};
pub(crate) use update::update;
pub(crate) use write::{create, make_folder, make_owner_only_folder, remove, rename, replace};
