//! From a folder to its project.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::git::{Oldest, Remote, Repository};
use super::name::name;
use super::register::{self, Sighting};
use crate::hash::short_hash;
use crate::store::files;
use crate::store::place::{self, Project};
use crate::store::root::{self, Root};

pub(crate) struct ProjectFinder<'a> {
    root: &'a Root,
    home: Option<PathBuf>,
    /// Whether the projects that it finds are written to the register.
    records: bool,
    sightings: RefCell<Vec<Sighting>>,
    found: RefCell<HashMap<PathBuf, Option<Project>>>,
}

impl<'a> ProjectFinder<'a> {
    pub fn new(root: &'a Root, home: Option<PathBuf>, records: bool) -> Self {
        let (home, sightings) = (home.map(|home| real(&home)), register::load(root).into());
        Self { root, home, records, sightings, found: RefCell::default() }
    }

    /// `remote` is the address that a transcript gives, for a folder that may be gone.
    pub fn project_of(&self, folder: &Path, remote: Option<&str>) -> Option<Project> {
        let mut found = self.found.borrow_mut();
        found.entry(folder.into()).or_insert_with(|| self.find(&real(folder), remote)).clone()
    }

    /// Whether a project was ever met in this folder, which may be gone.
    pub fn has_met(&self, folder: &Path) -> bool {
        self.last_seen_at(&real(folder))
            .is_some_and(|seen| seen.folder == self.shown(&real(folder)))
    }

    pub fn project_named(&self, name: &str) -> Project {
        let is_it = |seen: &&Sighting| place::same(Some(&seen.project), Some(name));
        let known = self.sightings.borrow().iter().rfind(is_it).cloned();
        known.map_or_else(|| Project::named(name), |sighting| self.settle(sighting))
    }

    /// Where the project of this name has been worked on, on any machine.
    pub fn folders_of(&self, name: &str) -> std::collections::BTreeSet<String> {
        let project = self.project_named(name);
        let sightings = self.sightings.borrow();
        let own = sightings.iter().filter(|seen| project.owns(Some(&seen.project)));
        own.map(|seen| seen.folder.clone()).collect()
    }

    fn find(&self, folder: &Path, remote: Option<&str>) -> Option<Project> {
        let workspace = real(self.root.folder());
        // People keep their home folder in git too, and that makes no project of all that is in it.
        let is_personal = |folder: &Path| {
            folder.parent().is_none()
                || folder == workspace
                || self.home.as_ref().is_some_and(|home| home.starts_with(folder))
        };
        let mut above = folder.ancestors().take_while(|top| !is_personal(top) && top.is_absolute());
        let repository = above.find_map(|top| Some((top, Repository::at(top)?)));
        if repository.is_none() && (is_personal(folder) || folder.starts_with(&workspace)) {
            return None;
        }
        let known = (!folder.exists()).then(|| self.last_seen_at(folder)).flatten();
        let sighting = match (known, repository) {
            (Some(known), Some((top, _))) if known.folder.len() > self.shown(top).len() => known,
            (_, Some((top, repository))) => self.sight_repository(top, &repository),
            (Some(known), None) => known,
            (None, None) => self.sight_folder(folder, remote),
        };
        Some(self.settle(sighting))
    }

    /// The last sighting in a folder that is gone, such as a worktree whose work was merged.
    fn last_seen_at(&self, folder: &Path) -> Option<Sighting> {
        let (folder, sightings) = (self.shown(folder), self.sightings.borrow());
        let holding = sightings.iter().filter(|seen| {
            seen.folder == folder || seen.has_history() && root::is_under(&folder, &seen.folder)
        });
        holding.max_by_key(|seen| seen.folder.len()).cloned()
    }

    fn sight_folder(&self, path: &Path, remote: Option<&str>) -> Sighting {
        let folder = self.shown(path);
        let hosted = match remote.filter(|_| !path.exists()).map(Remote::parse) {
            Some(Remote::Hosted(address)) => Some(address),
            _ => None,
        };
        let known_as = hosted.as_ref().unwrap_or(&folder);
        let (project, remote) = (name(known_as, known_as), hosted.as_deref().map(short_hash));
        Sighting { project, folder, commit: None, remote, birth: birth(path) }
    }

    fn sight_repository(&self, top: &Path, repository: &Repository) -> Sighting {
        let (folder, birth) = (self.shown(top), birth(&repository.git));
        let (mut hosted, mut source) = (None, None);
        match repository.remote() {
            Some(Remote::Hosted(address)) => hosted = Some(address),
            Some(Remote::Local(path)) => {
                let path = repository.folder().join(path);
                source = Repository::at(&path).or_else(|| Repository::bare(&path));
            }
            None => {}
        }
        let remote = hosted.as_deref().map(short_hash);
        let sightings = self.sightings.borrow();
        let is_here =
            |seen: &&Sighting| seen.folder == folder || birth.is_some() && seen.birth == birth;
        // The history is walked once. After that, finding the same commit is enough.
        let is_same =
            |seen: &&Sighting| seen.commit.as_ref().is_some_and(|id| repository.has_commit(id));
        if let Some(seen) = sightings.iter().filter(is_here).find(is_same).cloned() {
            return Sighting { folder, remote, birth, ..seen };
        }
        let is_first = |oldest: &Oldest| oldest.is_first;
        let own = repository.oldest_commit();
        let fuller = source.as_ref().filter(|_| !own.as_ref().is_some_and(is_first));
        let oldest = fuller.and_then(Repository::oldest_commit).or(own);
        let original = self.shown(source.as_ref().unwrap_or(repository).folder());
        let first = oldest.as_ref().filter(|oldest| oldest.is_first || hosted.is_none());
        let known_as = hosted.as_ref().unwrap_or(&original);
        let project = name(known_as, first.map_or(known_as, |first| &first.id));
        Sighting { project, folder, commit: oldest.map(|oldest| oldest.id), remote, birth }
    }

    /// A project that has been met before keeps the name that it was given then.
    fn settle(&self, mut sighting: Sighting) -> Project {
        let mut sightings = self.sightings.borrow_mut();
        let is_it = |seen: &&Sighting| seen.is_met_again(&sighting);
        let names = Vec::from_iter(sightings.iter().filter(is_it).map(|seen| seen.project.clone()));
        let mut project = Project::named(names.iter().min().unwrap_or(&sighting.project));
        project.ids.extend(names.iter().map(|name| place::id(name).into()));
        sighting.project.clone_from(&project.name);
        if !sightings.contains(&sighting) {
            // Looking into a workspace that isn't there must not create it.
            if self.records && self.root.folder().is_dir() {
                let _ = register::append(self.root, &sighting);
            }
            sightings.push(sighting);
        }
        project
    }

    fn shown(&self, folder: &Path) -> String {
        let in_home = self.home.as_ref().and_then(|home| folder.strip_prefix(home).ok());
        let path = in_home.map_or(files::as_written(folder), |rest| Path::new("~").join(rest));
        path.to_string_lossy().replace('\\', "/").trim_end_matches('/').into()
    }
}

/// A path with the links in its longest existing start resolved.
fn real(path: &Path) -> PathBuf {
    let mut starts = path.ancestors().filter(|start| start.is_absolute());
    let resolved = starts.find_map(|start| {
        let rest = path.strip_prefix(start).ok()?.components();
        Some(rest.fold(start.canonicalize().ok()?, |path, part| path.join(part)))
    });
    resolved.unwrap_or_else(|| path.into())
}

fn birth(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let made = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0;
    // Without an inode number, two folders that were unpacked in one moment would pass for one.
    (number != 0 && !made.is_zero()).then(|| short_hash(&format!("{number} {}", made.as_nanos())))
}
