//! Telling when a restore brings back what the owner had forgotten.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::id_in_name;
use crate::store::raw;
use crate::store::root::{self, Root};
use crate::{Result, audit};

pub(super) struct Revived {
    forgotten: Forgotten,
    /// The archive's raw files that hold a forgotten message.
    raw_files: HashSet<String>,
}

impl Revived {
    /// Takes a damaged list of the forgotten as empty, or it would stop the restore that mends it.
    pub fn new(root: &Root) -> Self {
        Self { forgotten: Forgotten::load(root).unwrap_or_default(), raw_files: HashSet::new() }
    }

    pub fn look_at_raw(&mut self, path: &str, text: &str) {
        let mut messages = raw::parse(text).into_iter().map(|stored| stored.message);
        if messages.any(|message| self.forgotten.has_message(&message.conversation, &message.id)) {
            self.raw_files.insert(path.into());
        }
    }

    /// The `paths` that bring back forgotten text. Plain lines have no IDs, so the audit log helps.
    pub fn among<'a>(
        &self,
        root: &Root,
        created: Option<Timestamp>,
        paths: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<String>> {
        let mut entries = audit::entries(root)?;
        entries.retain(|entry| entry.operation == "forget" && Some(entry.time) >= created);
        let erased: HashSet<String> = entries.into_iter().flat_map(|entry| entry.paths).collect();
        let revives = |path: &&String| {
            let id = id_in_name(root::file_name(path));
            self.raw_files.contains(*path)
                || (erased.contains(*path) || erased.contains(&audit::veiled(path)))
                    && root::is_markdown(path)
                || id.is_some_and(|id| self.forgotten.has(&Mark::Item(id.to_string())))
        };
        Ok(paths.filter(revives).cloned().collect())
    }
}

/// The present list, followed by the archive's lines that it lacks.
pub(super) fn union(present: &str, archived: &str) -> String {
    let mut seen = HashSet::new();
    let lines = present.lines().chain(archived.lines());
    lines
        .filter(|line| !line.is_empty() && seen.insert(*line))
        .flat_map(|line| [line, "\n"])
        .collect()
}
