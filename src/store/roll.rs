//! The machines that write to the workspace. Each says so in a file of its own, which travels.

use super::root::{self, Root};
use super::{files, git};
use crate::Result;

pub(crate) const PREFIX: &str = "memory/.decisions/machine.";
const FIRST: &str = "first";
const LATER: &str = "later";

#[derive(Debug, Default)]
pub(crate) struct Roll {
    pub names: Vec<String>,
    /// The one that keeps the plain names and IDs. Two that each began alone agree on it once they meet.
    pub first: Option<String>,
}

impl Roll {
    pub fn read(root: &Root) -> Self {
        let mut roll = Self::default();
        for path in root.files_in(root::DECISIONS).unwrap_or_default() {
            let Some((name, rank)) = path.strip_prefix(PREFIX).and_then(|it| it.split_once('.'))
            else {
                continue;
            };
            roll.names.push(name.into());
            if rank == FIRST {
                roll.first.get_or_insert(name.into());
            }
        }
        roll
    }

    /// Whether this machine knows of an earlier one, and so has names and IDs of its own.
    pub fn is_later(&self, root: &Root) -> bool {
        !self.names.is_empty() && self.first.as_deref() != Some(root.machine())
    }

    pub fn is_shared(&self, root: &Root) -> bool {
        self.names.iter().any(|name| name != root.machine())
    }
}

/// Comes before a write that another machine may make too. Returns this machine's name if it is a later one.
pub(crate) fn sign(root: &Root) -> Result<Option<&str>> {
    let (roll, name) = (Roll::read(root), root.machine());
    let is_later = roll.is_later(root);
    if !roll.names.iter().any(|known| known == name) {
        let path = format!("{PREFIX}{name}.{}", if is_later { LATER } else { FIRST });
        files::replace(&root.prepare(&path)?, b"")?;
    }
    git::merge_memory_by_union(root);
    Ok(is_later.then_some(name))
}
