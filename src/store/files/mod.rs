//! Every read and write of a file. Each function says what is on disk after a crash.

mod append;
mod gitignore;
mod hash;
mod lock;
mod path;
mod read;
mod update;
mod windows;
mod write;

pub(crate) use append::append;
pub(crate) use gitignore::{ignore, ignore_only, is_ignored};
pub(crate) use hash::{Hasher, hash, hash_of};
pub(crate) use lock::{lock, try_lock};
pub(crate) use path::{can_exist, plain_path, relative_path};
pub(crate) use read::{Decoded, read, read_text, unless_missing};
pub(crate) use update::{as_edited, changed, update};
pub(crate) use windows::{as_written, patiently};
pub(crate) use write::{
    TEMPORARY_PREFIX, close, create, install_new, is_open, is_temporary, make_folder, owner_only,
    persist, remove, remove_leftovers, rename, replace, sync, sync_parent,
};
