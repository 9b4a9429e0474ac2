//! The workspace that is backed up, and where its backups lie.

use std::path::{Path, PathBuf};

use super::BackupSettings;
use crate::Environment;
use crate::store::root::{self, Root};
use crate::store::skills;

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub root: &'a Root,
    pub settings: &'a BackupSettings,
    pub environment: &'a Environment,
}

impl Site<'_> {
    /// Where new backups go. In the setting, `~` is the home, and a relative path starts at the workspace.
    pub(super) fn destination(self) -> PathBuf {
        let folder = self.settings.folder.as_deref().unwrap_or(root::BACKUPS);
        self.root.folder().join(self.environment.expand_home(folder))
    }

    /// Where the other skills keep backups of their own.
    pub(super) fn skill_backups(self) -> Vec<String> {
        let lobsters = skills::module_roots(self.root).into_iter();
        lobsters
            .map(|folder| format!("{folder}/SNAPSHOTS"))
            .chain(["backups/memory".into()])
            .collect()
    }

    /// A backup's path as users see it: relative to the workspace if it lies there.
    pub fn shown(self, file: &Path) -> String {
        match file.strip_prefix(self.root.folder()) {
            Ok(relative) => relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => file.display().to_string(),
        }
    }
}
