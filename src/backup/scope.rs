//! Which files a backup holds, and so which files a restore may touch.

use std::fs;

use super::inventory::{Inventory, twice};
use super::{Site, name, owner};
use crate::store::root::{self, Root};
use crate::store::{files, journal, machine, skills, sources};
use crate::{Error, Result};

/// The other skills' folders that lie outside `memory/`.
const SKILL_FOLDERS: [&str; 3] = ["memory-system", "openclaw-kk", ".learnings"];

/// Never backed up: a restored `.git` could run commands, and both can be fetched again.
const SKIPPED_FOLDERS: [&str; 2] = [".git", "node_modules"];
/// The host's databases, of which a copy made while they are open is worthless.
const DATABASE_ENDINGS: [&str; 4] = [".sqlite", ".sqlite-wal", ".sqlite-shm", ".sqlite-journal"];

pub(super) struct BackupScope<'a> {
    root: &'a Root,
    /// Files and folders. None lies inside another.
    pub roots: Vec<String>,
    /// The paths left out, in lower case, since the disk may ignore case.
    excluded: Vec<String>,
    limit: u64,
}

impl<'a> BackupScope<'a> {
    pub fn of(site: Site<'a>) -> Self {
        let root = site.root;
        let ours = [root::MEMORY_FILE, root::MEMORY, root::VAULT, root::CONFIG, root::STATE];
        let built_in = ours.into_iter().chain(root::CORE_FILES).chain(SKILL_FOLDERS);
        // A folder that is gone is still in the scope: a restore is how it comes back.
        let named = root
            .more_folders()
            .iter()
            .filter_map(|folder| root.resolve(folder).or_else(|| files::plain_path(folder)));
        let mut all: Vec<String> =
            built_in.map(String::from).chain(skills::roots(root)).chain(named).collect();
        all.extend(sources::side_notes(root));
        let linked = sources::targets(root, &sources::links(root));
        all.extend(linked.into_iter().chain(root.resolve(root::MEMORY_FILE)));
        all.sort();
        let mut roots: Vec<String> = Vec::new();
        for path in all {
            if !path.is_empty() && !roots.iter().any(|known| root::is_under(&path, known)) {
                roots.push(path);
            }
        }

        let fixed = [root::BACKUPS, root::CACHE, journal::PATH, owner::SEED].into_iter();
        let markers = root::OWNER_ONLY.map(|folder| format!("{folder}/.gitignore"));
        let archives = site.destination().to_str().and_then(|path| root.resolve(path));
        let excluded =
            fixed.map(String::from).chain(site.skill_backups()).chain(markers).chain(archives);
        let excluded = excluded.filter(|path| !path.is_empty() && !roots.contains(path));
        let excluded = excluded.map(|path| path.to_lowercase()).collect();
        Self { root, roots, excluded, limit: site.settings.limit_bytes() }
    }

    pub fn covers(&self, path: &str) -> bool {
        let is_under_root = self.roots.iter().any(|root| root::is_under(path, root));
        (is_under_root || sources::is_side_note(path)) && !self.excludes(path)
    }

    pub fn excludes(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let skipped = |name: &str| {
            SKIPPED_FOLDERS.contains(&name) || name.starts_with(files::TEMPORARY_PREFIX)
        };
        self.excluded.iter().any(|excluded| root::is_under(&path, excluded))
            || path.starts_with(machine::PREFIX)
            || path.split('/').any(skipped)
            || DATABASE_ENDINGS.iter().any(|ending| path.ends_with(ending))
            || root::is_under(&path, root::STATE) && path.ends_with("lock")
            || name::is_backup_name(root::file_name(&path))
    }

    /// What fits into an archive, and what doesn't.
    pub fn walk(&self) -> Result<Inventory> {
        let mut found = Inventory::default();
        let mut waiting: Vec<String> = self.roots.clone();
        while let Some(path) = waiting.pop() {
            let on_disk = self.root.join(&path);
            let metadata = twice(|| {
                if may_be_link(&path) { on_disk.metadata() } else { on_disk.symlink_metadata() }
            });
            match files::unless_missing(metadata) {
                Ok(None) if may_be_link(&path) && on_disk.is_symlink() => {
                    return Err(Error::not_found(t!(
                        "{path} is a link to a folder that isn't there, so no backup was made",
                        path
                    ))
                    .hint(t!("bring that folder back, or remove the link")));
                }
                Ok(None) => {}
                _ if self.excludes(&path) => {}
                Err(cause) => found.leave_out_unreadable(path, &cause),
                Ok(Some(metadata)) if metadata.is_file() => {
                    found.files.insert(path, metadata.len());
                }
                Ok(Some(metadata)) if metadata.is_dir() => {
                    waiting.extend(self.entries(path, &mut found));
                }
                Ok(Some(_)) => found.leave_out(path, t!("it is a link or a special file")),
            }
        }
        found.fit_into(self.limit);
        Ok(found)
    }

    fn entries(&self, folder: String, found: &mut Inventory) -> Vec<String> {
        let list = || fs::read_dir(self.root.join(&folder))?.collect::<std::io::Result<Vec<_>>>();
        let entries = files::unless_missing(twice(list)).unwrap_or_else(|cause| {
            found.leave_out_unreadable(folder.clone(), &cause);
            None
        });
        let mut paths = Vec::new();
        for name in entries.into_iter().flatten().map(|entry| entry.file_name()) {
            let path = format!("{folder}/{}", name.display());
            if name.to_str().is_some_and(|name| !name.contains('\\')) {
                paths.push(path);
            } else {
                found.leave_out(path, t!("other systems can't use its name; rename it"));
            }
        }
        paths
    }

    /// Why a file can't be written at `path`: it would go through a link, or take another thing's place.
    pub fn obstacle(&self, path: &str) -> Option<String> {
        if !files::can_exist(path) {
            return Some(t!("Windows allows no such name").into());
        }
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).filter(|part| !may_be_link(part)).find_map(|part| {
            let kind = self.root.join(part).symlink_metadata().ok()?.file_type();
            if kind.is_symlink() {
                Some(t!("{part} is a link", part))
            } else if part == path {
                (!kind.is_file()).then(|| t!("it is a folder or a special file now").into())
            } else {
                (!kind.is_dir()).then(|| t!("{part} is not a folder now", part))
            }
        })
    }
}

/// Whether `path` is `memory/` or `vault/`, which owners may link to synced folders.
fn may_be_link(path: &str) -> bool {
    [root::MEMORY, root::VAULT].contains(&path)
}
