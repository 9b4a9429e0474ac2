//! Telling this workspace's backups from another's, in a folder that both use.

use std::fs;

use crate::store::files;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::{Error, Result};

/// The file of the tag's seed. Random, as two machines may use one path, and never backed up.
pub(super) const SEED: &str = ".otolith/state/backup-seed";

/// This workspace's tag: eight letters for a backup's name. A copy at another path gets another.
pub(super) fn tag(root: &Root) -> Option<String> {
    let seed = fs::read(root.join(SEED)).ok()?;
    let place = fs::canonicalize(root.folder()).ok()?;
    let hash = files::hash_of(&[&seed, place.as_os_str().as_encoded_bytes()].concat());
    Some(hex::decode(hash).ok()?[..8].iter().map(|byte| char::from(b'a' + byte % 26)).collect())
}

pub(super) fn make_tag(root: &Root, _: &WriteLock) -> Result<Option<String>> {
    if !root.join(SEED).exists() {
        let seed = getrandom::u64().map_err(|cause| {
            Error::invalid(t!("the system gave no random numbers: {cause}", cause))
        })?;
        files::create(&root.prepare(SEED)?, seed.to_string().as_bytes())?;
    }
    Ok(tag(root))
}
