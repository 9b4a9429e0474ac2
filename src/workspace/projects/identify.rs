//! Format 1 named a project after its folder. Where a transcript still says which folder that was,
//! its messages and memories get the project that the folder belongs to.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::Workspace;
use crate::promote::UPKEEP;
use crate::revise::Reviser;
use crate::store::daily_log::entries;
use crate::store::decisions::Author;
use crate::store::lock::WriteLock;
use crate::store::shelf::Shelf;
use crate::store::{files, place, raw};
use crate::{Result, capture};

impl Workspace {
    /// Assigns the projects, and returns warnings. The raw layer changes last, so that the same
    /// work is found again after a crash.
    pub(in crate::workspace) fn identify_projects(
        &self,
        lock: &WriteLock,
        now: &ZonedDateTime,
    ) -> Result<Vec<String>> {
        let (root, is_bare) = (self.root(), |name: &str| place::id(name) == name);
        let marked = raw::conversations_in_projects(root)?.into_keys();
        let unplaced =
            BTreeSet::from_iter(marked.filter(|(name, _)| is_bare(name)).map(|(_, id)| id));
        if unplaced.is_empty() {
            return Ok(Vec::new());
        }
        let (finder, mut projects) = (self.finder(true), BTreeMap::new());
        for (conversation, (folder, remote)) in capture::folders_of(self.intake(), &unplaced) {
            if !self.excludes(&folder)? {
                let project = finder.project_of(&folder, remote.as_deref());
                projects.insert(conversation, project.map(|project| project.name));
            }
        }
        if projects.is_empty() {
            return Ok(Vec::new());
        }
        let reviser = Reviser::new(root, lock, Author::new(UPKEEP, now));
        let logged = entries::load(root, Date::MIN..=Date::MAX)?;
        for memory in logged.iter().chain(&Shelf::load(root)?.items) {
            let project =
                memory.cites.first().and_then(|cite| projects.get(&raw::conversation_of(cite)));
            if let Some(project) =
                project.filter(|_| memory.project.as_deref().is_some_and(is_bare))
            {
                reviser.apply(memory, None, |memory| memory.project.clone_from(project))?;
            }
        }
        let choose =
            |it: &raw::Message| projects.get(&it.conversation).unwrap_or(&it.project).clone();
        for part in raw::parts(root)? {
            // A file that isn't text keeps its old names, and must not hold up the upgrade.
            match files::update(&root.join(&part.path), |text| {
                Ok(Some(raw::with_projects(text, choose)))
            }) {
                Err(error) if error.kind() == crate::ErrorKind::Io => return Err(error),
                _ => {}
            }
        }
        Ok(self.refresh_derived(lock, now))
    }
}
