//! Telling, without reading any memory, whether another machine's changes have come in.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::hash::quick_hash;
use crate::store::root::{self, Root};
use crate::store::state::State;
use crate::store::{conflict_copy, sources};

/// The files as they stood when a merge was last tidied.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrivals {
    news: u64,
    files: u64,
}

impl State for Arrivals {
    const FILE: &str = "arrivals.json";
}

impl Arrivals {
    /// Whether changes have come in, from a few `stat`s that every command can afford. It misses a
    /// change that touched no log and no record.
    pub fn has_news(root: &Root) -> bool {
        root.roll().is_shared() && Self::load(root).unwrap_or_default().news != news(root)
    }

    /// Lists every file, as a search does. `None` if there is nothing new to tidy.
    pub fn look(root: &Root) -> Option<Self> {
        let (is_shared, mut paths) = (root.roll().is_shared(), listed(root));
        let is_memory = |path: &str| {
            path == root::MEMORY_FILE
                || [root::MEMORY, root::PRIVATE, root::ARCHIVE, root::HISTORY]
                    .iter()
                    .any(|folder| root::is_under(path, folder))
        };
        paths.retain(|path| conflict_copy::is_one(path) || is_shared && is_memory(path));
        let stamps = Vec::from_iter(paths.iter().map(|path| (path, stamp(&root.on_disk(path)))));
        let now = Self { news: news(root), files: quick_hash(stamps) };
        ((is_shared || !paths.is_empty()) && now != Self::load(root).unwrap_or_default())
            .then_some(now)
    }
}

/// Git and the sync tools put a new file in an old one's place, which changes its folder's time.
fn news(root: &Root) -> u64 {
    let mut paths = root.files_in(root::DECISIONS).unwrap_or_default();
    paths.retain(|path| !path.contains(root.machine()));
    paths.push(root::MEMORY.into());
    quick_hash(Vec::from_iter(paths.iter().map(|path| (path, stamp(&root.join(path))))))
}

fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

fn listed(root: &Root) -> Vec<String> {
    let folders = sources::roots(root).into_iter().chain([root::OWN.to_string()]);
    let mut paths = Vec::from_iter(folders.flat_map(|folder| root.all_files_under(&folder).0));
    // Syncthing's archive of old versions is not the workspace.
    paths.retain(|path| !path.contains("/.stversions/"));
    let top = fs::read_dir(root.folder()).into_iter().flatten().flatten();
    paths.extend(top.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| {
        let original = conflict_copy::original(name).unwrap_or_else(|| name.clone());
        original == root::MEMORY_FILE
            || root::CORE_FILES.contains(&original.as_str())
            || sources::is_side_note(&original)
    }));
    paths.sort();
    paths.dedup();
    paths
}

pub(crate) fn conflict_copies(root: &Root) -> Vec<String> {
    listed(root).into_iter().filter(|path| conflict_copy::is_one(path)).collect()
}
