//! memU-lite's and Lobster's archives, which have no manifest and are known by their members' names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::contents::{Contents, Packed};
use crate::store::root::{self, Root};
use crate::store::skills::lobster;

pub(super) const LOBSTER: &str = "memory-system";
const LOBSTER_PARTS: [&str; 5] = ["CORE", "MEMORY", "CONFIG", "SKILLS", "session-tracker.json"];

/// The Lobster folder that holds this archive, else the first that the workspace has.
pub(super) fn lobster_folder(root: &Root, archive: &Path) -> String {
    let mut folders = lobster::roots(root);
    folders.sort_by_key(|folder| !archive.starts_with(root.join(folder)));
    folders.into_iter().next().unwrap_or_else(|| LOBSTER.into())
}

/// `hashes` is by member name.
pub(super) fn contents(
    hashes: BTreeMap<String, String>,
    lobster: &str,
) -> Result<Contents, String> {
    let mut roots = BTreeSet::new();
    let mut files = BTreeMap::new();
    for (member, hash) in hashes.into_iter().filter(|(member, _)| !is_macos_extra(member)) {
        let Some((root, path)) = place(&member, lobster) else {
            return Err(format!(
                "it has no manifest, and {member} is no part of a memU-lite or Lobster backup"
            ));
        };
        roots.insert(root);
        if let Some(twin) = files.insert(path, Packed { member, hash }) {
            return Err(format!("{} is in it twice", twin.member));
        }
    }
    if files.is_empty() {
        return Err("it is empty".into());
    }
    let roots = roots.into_iter().collect();
    Ok(Contents { created: None, roots, files, attributes: BTreeMap::new(), left_out: Vec::new() })
}

/// The folder that a member's backup stands for, and the member's path in the workspace.
fn place(member: &str, lobster: &str) -> Option<(String, String)> {
    // The script in memU-lite's manual packs the whole path from `/`.
    let in_workspace = || member.split_once(".openclaw/workspace")?.1.split_once('/');
    let path = if member.starts_with("memory/") {
        member
    } else {
        in_workspace().map_or(member, |(_, path)| path)
    };
    if path.starts_with("memory/") {
        return Some((root::MEMORY.into(), path.into()));
    }
    let path = member.strip_prefix(&format!("{LOBSTER}/")).unwrap_or(member);
    let part = LOBSTER_PARTS.into_iter().find(|part| root::is_under(path, part))?;
    Some((format!("{lobster}/{part}"), format!("{lobster}/{path}")))
}

/// The extended attributes that macOS packs beside each file.
fn is_macos_extra(member: &str) -> bool {
    root::file_name(member).starts_with("._")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_find_their_place() {
        let path = |member| place(member, LOBSTER).map(|(_, path)| path);
        assert_eq!(path("memory/a.md").unwrap(), "memory/a.md");
        assert_eq!(path("home/io/.openclaw/workspace/memory/a.md").unwrap(), "memory/a.md");
        assert_eq!(path("root/.openclaw/workspace-shop/memory/a.md").unwrap(), "memory/a.md");
        assert_eq!(path("MEMORY/a.json").unwrap(), "memory-system/MEMORY/a.json");
        assert_eq!(path("memory-system/CORE/soul.md").unwrap(), "memory-system/CORE/soul.md");
        assert_eq!(path("home/io/.openclaw/workspace/AGENTS.md"), None);
        assert_eq!(path("home/io/.ssh/authorized_keys"), None);
    }
}
