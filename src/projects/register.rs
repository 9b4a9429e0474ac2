//! `memory/.projects/`: where each project has been met, and by what it is known again.
//!
//! Each machine appends to a file of its own, so the files travel with the memory and never conflict.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::store::files;
use crate::store::lock::WriteLock;
use crate::store::place::Project;
use crate::store::root::Root;

const FOLDER: &str = "memory/.projects";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub project: String,
    /// The folder, with `~` for the home, so that a synced folder is one project on every machine.
    pub folder: String,
    /// The repository's first commit, or the oldest that could be reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// A hash of its remote's host and path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// A hash of the folder's inode number and time of creation, both of which a rename keeps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub birth: Option<String>,
}

impl Sighting {
    pub fn has_history(&self) -> bool {
        self.commit.is_some() || self.remote.is_some()
    }

    /// Whether `now` is this project again. Another repository may since have taken its folder.
    pub fn is_met_again(&self, now: &Self) -> bool {
        let shares = |own: &Option<String>, other: &Option<String>| own.is_some() && own == other;
        shares(&self.commit, &now.commit)
            || shares(&self.remote, &now.remote)
            || shares(&self.birth, &now.birth)
            || self.folder == now.folder && !self.has_history()
    }
}

/// Every machine's sightings. Unreadable ones are skipped: a project gets the same name again.
pub(super) fn load(root: &Root) -> Vec<Sighting> {
    let paths = root.files_in(FOLDER).unwrap_or_default();
    let texts = Vec::from_iter(paths.iter().filter_map(|path| files::read(&root.join(path)).ok()?));
    let lines = texts.iter().flat_map(|file| file.text.lines());
    lines.filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// Appends with no lock, so that no conversation waits to start. A line written twice does no harm.
pub(super) fn append(root: &Root, sighting: &Sighting) -> Result<()> {
    let line = serde_json::to_string(sighting).unwrap_or_default();
    files::append(&root.prepare(&format!("{FOLDER}/{}.jsonl", root.machine()))?, &(line + "\n"))
}

pub(crate) fn remove(root: &Root, _: &WriteLock, project: &Project) -> Result<()> {
    let stays = |line: &&str| {
        !serde_json::from_str::<Sighting>(line).is_ok_and(|it| project.owns(Some(&it.project)))
    };
    for path in root.files_in(FOLDER)? {
        let without = |text: &str| Ok(Some(text.split_inclusive('\n').filter(stays).collect()));
        files::update(&root.join(&path), without)?;
    }
    Ok(())
}
