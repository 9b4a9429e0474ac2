//! The projects that a workspace holds anything of.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::civil::Date;
use serde::Serialize;

use super::register;
use crate::Result;
use crate::store::daily_log::entries;
use crate::store::item::Item;
use crate::store::root::Root;
use crate::store::{place, raw};

/// What is kept of one project.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ProjectSummary {
    pub name: String,
    /// The folders where the project has been worked on, on any machine.
    pub folders: BTreeSet<String>,
    /// How many items and log entries it has.
    pub memories: usize,
    pub conversations: usize,
    /// The day of its latest memory or conversation.
    pub last: Option<Date>,
}

/// Every project, the most recently worked on first. `items` are all of the workspace's.
pub(crate) fn census(root: &Root, items: &[Item]) -> Result<Vec<ProjectSummary>> {
    let mut by_id = BTreeMap::<String, ProjectSummary>::new();
    let mut count = |name: &str, day: Option<Date>, memories: usize, conversations: usize| {
        let summary = by_id.entry(place::id(name).into()).or_default();
        (summary.name, summary.last) = (name.into(), summary.last.max(day));
        summary.memories += memories;
        summary.conversations += conversations;
    };
    let lifted = HashSet::<&str>::from_iter(items.iter().filter_map(Item::entry_id));
    let logged = entries::load(root, Date::MIN..=Date::MAX)?;
    for memory in logged.iter().filter(|entry| !lifted.contains(entry.id.as_str())).chain(items) {
        memory.project.iter().for_each(|name| count(name, memory.date, 1, 0));
    }
    for ((name, _), day) in raw::conversations_in_projects(root)? {
        count(&name, Some(day), 0, 1);
    }
    for sighting in register::load(root) {
        if let Some(summary) = by_id.get_mut(place::id(&sighting.project)) {
            summary.folders.insert(sighting.folder);
        }
    }
    let mut projects = Vec::from_iter(by_id.into_values());
    projects.sort_by(|a, b| (b.last, &a.name).cmp(&(a.last, &b.name)));
    Ok(projects)
}
