//! Working from a project, and moving memories between projects.

mod identify;

use std::path::Path;

use jiff::ZonedDateTime;

use super::{Saved, Workspace};
use crate::projects::{self, ProjectFinder, ProjectSummary};
use crate::store::item::{Item, ItemFields, Kind, same_tag};
use crate::store::place::{self, Place, Project};
use crate::store::told::EVERYWHERE;
use crate::text::{markdown, preference};
use crate::{Error, Result};

/// Where a memory is to belong.
#[derive(Debug, Clone, Copy)]
pub enum Destination<'a> {
    /// A folder of a project, or the project's name.
    Project(&'a Path),
    /// No project, and told in every one.
    Everywhere,
    /// No project.
    Personal,
}

#[doc(hidden)]
impl Workspace {
    /// The workspace as a conversation held in `folder` sees it. `None` is outside any project.
    pub fn held_in(self, folder: Option<&Path>) -> Result<Self> {
        let place = folder.map_or(Ok(Place::Outside), |folder| self.place_of(folder))?;
        Ok(Self { place, ..self })
    }

    /// As [`Self::held_in`], for a folder or a project's name that the owner typed.
    pub fn in_project(self, named: &Path) -> Result<Self> {
        Ok(Self { place: self.place_named(named)?, ..self })
    }

    /// The project that it was opened in.
    pub fn project(&self) -> Option<&Project> {
        self.place.project()
    }

    /// Every project, for `status`.
    pub fn projects(&self) -> Result<Vec<ProjectSummary>> {
        self.access.require_owner(t!("list the projects"))?;
        projects::census(self.root(), &self.shelf()?.items)
    }

    /// Saves what an agent heard. It belongs to the project, unless it is about how to answer or the
    /// agent says that it holds `everywhere`.
    pub fn add_heard(
        &self,
        new: &ItemFields,
        everywhere: bool,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        new.check()?;
        let (mut new, text) = (new.clone(), new.text.as_deref().unwrap_or_default());
        let is_preference = new
            .kind
            .map_or_else(|| preference::is_worded_as_one(text), |kind| kind == Kind::Preference);
        if everywhere && is_preference && new.replaces.is_none() {
            new.tags.get_or_insert_default().push(EVERYWHERE.into());
        }
        let stays = !(everywhere || is_preference && preference::is_about_answers(text));
        self.add_to(self.project().filter(|_| stays), &new, now)
    }

    /// Moves a memory to another project or to none. It is recorded like any edit, so `undo` works.
    pub fn move_memory(&self, id: &str, to: Destination, now: &ZonedDateTime) -> Result<Saved> {
        self.access.require_owner(t!("move memories"))?;
        self.catch_up(now);
        let project = match to {
            Destination::Project(named) => self.place_named(named)?.project().cloned(),
            Destination::Everywhere | Destination::Personal => None,
        };
        let is_everywhere = matches!(to, Destination::Everywhere);
        let lock = self.lock()?;
        let mut memory = self.memory(&self.shelf()?, id)?;
        if memory.is_entry() && is_everywhere {
            memory = self.lift(&lock, &memory, now)?;
        }
        let change = |memory: &mut Item| {
            memory.project = project.as_ref().map(|project| project.name.clone());
            memory.tags.retain(|tag| !same_tag(tag, EVERYWHERE));
            memory.add_tags(is_everywhere.then(|| EVERYWHERE.to_string()));
        };
        let revised = self.revise(&lock, now, |reviser| reviser.change(&memory, None, change))?;
        let (Item { id, path, .. }, mut warnings) = (revised.memory, revised.warnings);
        warnings.extend(memory.is_guess().then(|| {
            t!("{id} is a guess, so it is not told; `otolith edit {id} --confidence high` makes it sure", id)
        }));
        warnings.extend(self.refresh_derived(&lock, now));
        self.audit(now, "move", [&path]);
        Ok(Saved { id, path, duplicate: false, masked: false, warnings })
    }

    /// The project of a new item. An item that replaces `old` takes `old`'s project.
    pub(super) fn project_for(
        &self,
        own: Option<&Project>,
        old: Option<&Item>,
    ) -> Result<Option<String>> {
        let Some(old) = old else { return Ok(own.map(|project| project.name.clone())) };
        match (self.project(), &old.project) {
            (Some(here), Some(other)) if !here.owns(Some(other)) => Err(Error::conflict(t!(
                "{id} belongs to another project, {other}",
                other,
                id = old.id
            ))
            .hint(t!("save this one without `replaces`"))),
            _ => Ok(old.project.clone()),
        }
    }

    pub(super) fn finder(&self, records: bool) -> ProjectFinder<'_> {
        ProjectFinder::new(self.root(), self.config.environment.home(), records)
    }

    fn place_of(&self, folder: &Path) -> Result<Place> {
        let records = self.access.is_owner() && !self.excludes(folder)?;
        Ok(self
            .finder(records)
            .project_of(folder, None)
            .map_or(Place::Outside, |it| self.place_in(it)))
    }

    pub(super) fn place_in(&self, project: Project) -> Place {
        Place::In(Project { sharing: self.config.settings.projects, ..project })
    }

    fn place_named(&self, named: &Path) -> Result<Place> {
        let folder =
            std::path::absolute(self.config.environment.expand_home(named)).unwrap_or_default();
        if folder.is_dir() || self.finder(false).has_met(&folder) {
            return self.place_of(&folder);
        }
        let (typed, all) = (named.to_string_lossy(), self.projects()?);
        let names = || all.iter().map(|project| project.name.as_str());
        let mut meant = Vec::from_iter(names().filter(|name| *name == typed));
        if meant.is_empty() {
            meant.extend(names().filter(|name| place::short_name(name) == typed));
        }
        let typed = markdown::shorten(&typed, 200);
        match meant[..] {
            [name] => Ok(self.place_in(self.finder(false).project_named(name))),
            [] => Err(Error::not_found(t!(
                "{typed:?} is neither a folder nor a project's name",
                typed
            ))
            .hint(t!("`otolith status` lists the projects"))),
            _ => Err(Error::conflict(t!(
                "{typed:?} may mean {meant}",
                typed,
                meant = meant.join(" or ")
            ))
            .hint(t!("give the whole name, or the folder"))),
        }
    }
}
