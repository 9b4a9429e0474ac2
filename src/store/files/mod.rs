//! Every read and write of a file. Each function says what is on disk after a crash.

mod append;
mod hash;
mod lock;
mod path;
mod read;
mod update;
mod write;

pub(crate) use append::append;
pub(crate) use hash::{Hasher, hash, hash_of};
pub(crate) use lock::{lock, try_lock};
pub(crate) use path::plain_path;
pub(crate) use read::{Decoded, read, read_text, unless_missing};
pub(crate) use update::update;
pub(crate) use write::{
    TEMPORARY_PREFIX, create, install_new, is_temporary, make_folder, make_owner_only_folder,
    owner_only, remove, remove_leftovers, rename, replace, sync_parent, temporary_in,
};
