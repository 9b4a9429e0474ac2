//! What there is to recall, and what an import could add, for the end of `setup`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
use crate::Result;
use crate::hosts::Host;
use crate::store::raw::{self, Role};
use crate::store::{files, root, shelf, sources};
use crate::transfer::{self, AutoMemory, ImportSource};

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Holdings {
    /// How many conversations the raw layer has. `hosts` counts them by host.
    pub conversations: usize,
    pub hosts: BTreeMap<String, usize>,
    pub messages: usize,
    pub items: usize,
    /// Logs, topics and other files.
    pub notes: usize,
    pub importable: Vec<Importable>,
}

/// Claude Code's memories that the workspace lacks.
#[derive(Debug, Clone, Serialize)]
pub struct Importable {
    /// The path to pass to `import`.
    pub path: PathBuf,
    pub items: usize,
}

#[doc(hidden)]
impl Workspace {
    /// Counts what the workspace holds, and writes nothing.
    pub fn holdings(&self, now: &ZonedDateTime) -> Result<Holdings> {
        self.access.require_owner(t!("see what was captured"))?;
        let root = self.root();
        let mut holdings = Holdings { items: self.shelf()?.items.len(), ..Holdings::default() };
        let mut conversations = BTreeSet::new();
        for part in raw::parts(root)? {
            let text = files::read(&root.join(&part.path))?.map(|file| file.text);
            for stored in raw::parse_where(&text.unwrap_or_default(), |it| it.role != Role::Actions)
            {
                conversations.insert((stored.message.host, stored.message.conversation));
                holdings.messages += 1;
            }
        }
        holdings.conversations = conversations.len();
        conversations
            .into_iter()
            .for_each(|(host, _)| *holdings.hosts.entry(host).or_default() += 1);
        for start in sources::roots(root) {
            let is_file = root.join(&start).is_file();
            let paths = if is_file { vec![start] } else { root.files_under(&start)? };
            let is_note = |path: &&String| {
                root::is_markdown(path)
                    && sources::is_searched(path)
                    && sources::is_reached(path)
                    && !shelf::is_item_path(path)
                    && !root::is_under(path, root::RAW)
            };
            holdings.notes += paths.iter().filter(is_note).count();
        }
        holdings.importable = self.importable(now)?;
        Ok(holdings)
    }

    fn importable(&self, now: &ZonedDateTime) -> Result<Vec<Importable>> {
        let environment = &self.config.environment;
        let Some(home) = Host::ClaudeCode.folder(environment) else { return Ok(Vec::new()) };
        let settings = files::read_text(&home.join("settings.json")).ok().flatten();
        let settings: serde_json::Value =
            serde_json::from_str(&settings.unwrap_or_default()).unwrap_or_default();
        let moved = settings["autoMemoryDirectory"].as_str().map(|it| environment.expand_home(it));
        let mut importable = Vec::new();
        for path in [home.join("projects")].into_iter().chain(moved) {
            let folders = self.place_auto_memory(AutoMemory::at(&path), false, &mut Vec::new())?;
            let path = match &folders[..] {
                [] => continue,
                [only] => only.folder.clone(),
                _ => path,
            };
            let plan = transfer::plan(self.root(), &ImportSource::AutoMemory(&folders), now)?;
            let items = plan.files.iter().map(|file| file.items).sum();
            importable.extend((items > 0).then_some(Importable { path, items }));
        }
        Ok(importable)
    }
}
