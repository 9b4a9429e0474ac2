//! The machines that write to the workspace. Each registers in a file of its own, which is synced.

use super::machine::{FIRST, LATER, PREFIX};
use super::root::Root;
use super::{files, git};
use crate::Result;

/// Registers this machine, before a write that another machine may make too. Returns this machine's
/// name unless it is the first.
pub(crate) fn sign(root: &Root) -> Result<Option<&str>> {
    let (roll, name) = (root.roll(), root.machine());
    let is_later = roll.is_later();
    if !roll.names.iter().any(|known| known == name) {
        let path = format!("{PREFIX}{name}.{}", if is_later { LATER } else { FIRST });
        files::replace(&root.prepare(&path)?, b"")?;
    }
    git::merge_memory_by_union(root);
    Ok(is_later.then_some(name))
}
