//! memU-lite's and Lobster's archives, which have no manifest and are known by their members' names.

use std::path::Path;

use crate::store::root::{self, Root};
use crate::store::skills;

pub(super) const LOBSTER: &str = "memory-system";
const LOBSTER_PARTS: [&str; 5] = ["CORE", "MEMORY", "CONFIG", "SKILLS", "session-tracker.json"];

/// The Lobster folder that holds this archive, else the first that the workspace has.
pub(super) fn lobster_folder(root: &Root, archive: &Path) -> String {
    let mut folders = skills::module_roots(root);
    folders.sort_by_key(|folder| !archive.starts_with(root.join(folder)));
    folders.into_iter().next().unwrap_or_else(|| LOBSTER.into())
}

/// The folder that a member's backup stands for, and the member's path in the workspace.
pub(super) fn place(member: &str, lobster: &str) -> Option<(String, String)> {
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
pub(super) fn is_macos_extra(member: &str) -> bool {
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
