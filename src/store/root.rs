//! The workspace's folders, and the way between paths on disk and the relative ones that users see.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;
use std::{fs, io};

use super::machine::{Machine, Roll};
use super::{conflict_copy, files};
use crate::error::IoContext;
use crate::messages::Language;
use crate::{Error, Result};

pub(crate) const MEMORY_FILE: &str = "MEMORY.md";
pub(crate) const CORE_FILES: [&str; 3] = ["IDENTITY.md", "SOUL.md", "USER.md"];
pub(crate) const MEMORY: &str = "memory";
pub(crate) const ITEMS: &str = "memory/items";
pub(crate) const SHORT_TERM: &str = "memory/short-term";
pub(crate) const WORKING: &str = "memory/working.json";
pub(crate) const INDEXES: &str = "memory/indexes";
pub(crate) const REPORTS: &str = "memory/reports";
pub(crate) const DECISIONS: &str = "memory/.decisions";
pub(crate) const VAULT: &str = "vault";
pub(crate) const RAW: &str = "vault/raw";
pub(crate) const PRIVATE: &str = "vault/private";
pub(crate) const PRIVATE_ITEMS: &str = "vault/private/items";
pub(crate) const PRIVATE_ARCHIVE: &str = "vault/private/archive";
pub(crate) const ARCHIVE: &str = "vault/archive";
pub(crate) const ARCHIVED_NOTES: &str = "vault/archive/short-term";
pub(crate) const HISTORY: &str = "vault/history";
pub(crate) const BACKUPS: &str = "backups";
pub(crate) const OWN: &str = ".otolith";
pub(crate) const CONFIG: &str = ".otolith/config.toml";
pub(crate) const STATE: &str = ".otolith/state";
pub(crate) const CACHE: &str = ".otolith/cache";
/// The state and the cache of each machine but the first, under its name.
const MACHINES: &str = ".otolith/machines";

/// Closed to other users of the machine. What otolith keeps in them stays out of git.
pub(crate) const OWNER_ONLY: [&str; 4] = [VAULT, BACKUPS, STATE, CACHE];

/// Git's rules for otolith's entries in `vault/`. The rest of that folder is the owner's.
const VAULT_RULES: [&str; 8] = [
    "/raw/",
    "/private/",
    "/archive/",
    "/history/",
    "/imported/",
    "/forgotten*.jsonl",
    "/notes/**/private/",
    ".otolith-tmp-*",
];

/// Git's rules for a folder that backups go to, which may hold other things too.
pub(crate) const BACKUP_RULES: [&str; 4] =
    ["/otolith-2*.tar.gz", "/otolith-2*.zip", "/otolith-2*.age", ".otolith-tmp-*"];

/// What git must ignore in one of the [`OWNER_ONLY`] folders.
pub(crate) fn git_rules(folder: &str) -> &'static [&'static str] {
    match folder {
        VAULT => &VAULT_RULES,
        BACKUPS => &BACKUP_RULES,
        _ => &["*"],
    }
}

/// A workspace on disk. Relative paths use `/` on every system.
#[derive(Debug, Clone)]
pub(crate) struct Root {
    folder: PathBuf,
    /// `MEMORY_DIR` may give `memory/` another name.
    memory: PathBuf,
    /// The language of the headings and labels that otolith writes.
    language: Language,
    /// More folders to search, as the config names them.
    folders: Vec<String>,
    /// What the config keeps out of search.
    exclude: Option<Arc<Gitignore>>,
    machine: Machine,
}

impl Root {
    pub fn new(folder: PathBuf, memory: Option<PathBuf>) -> Self {
        let memory = memory.unwrap_or_else(|| folder.join(MEMORY));
        Self {
            folder,
            memory,
            language: Language::default(),
            folders: Vec::new(),
            exclude: None,
            machine: Machine::default(),
        }
    }

    /// Applies the settings that concern files. `data` is the user's own data folder.
    pub fn configured(
        self,
        language: Language,
        folders: Vec<String>,
        data: Option<PathBuf>,
    ) -> Self {
        Self { language, folders, machine: Machine::kept_in(data), ..self }
    }

    pub fn excluding(self, patterns: Option<Gitignore>) -> Self {
        Self { exclude: patterns.map(Arc::new), ..self }
    }

    pub fn exclude(&self) -> Option<&Gitignore> {
        self.exclude.as_deref()
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn more_folders(&self) -> &[String] {
        &self.folders
    }

    /// This machine's name among those that share the workspace.
    pub fn machine(&self) -> &str {
        self.machine.name()
    }

    /// The machines that have said that they write here.
    pub fn roll(&self) -> Roll<'_> {
        Roll::new(&self.machine, self.files_in(DECISIONS).unwrap_or_default())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path on disk. A later machine has its own state and cache, as sync tools copy them.
    pub fn join(&self, relative: &str) -> PathBuf {
        let is_per_machine = is_under(relative, STATE) || is_under(relative, CACHE);
        if is_per_machine && self.machine.is_later(|| self.roll().is_later()) {
            return self.on_disk(&format!(
                "{MACHINES}/{}{}",
                self.machine(),
                &relative[OWN.len()..]
            ));
        }
        self.on_disk(relative)
    }

    /// Every other machine's cache, with its name. `first` is the machine that has the plain one.
    pub fn others_caches(&self, first: Option<String>) -> Vec<(String, PathBuf)> {
        let later = fs::read_dir(self.on_disk(MACHINES)).into_iter().flatten().flatten();
        let later = later
            .filter_map(|it| Some((it.file_name().into_string().ok()?, it.path().join("cache"))));
        let all = later.chain(first.map(|name| (name, self.on_disk(CACHE))));
        all.filter(|(_, folder)| *folder != self.join(CACHE)).collect()
    }

    /// The folder of the locks, which every process on this disk shares, whatever its machine name.
    pub fn lock_folder(&self) -> Result<PathBuf> {
        let (own, folder) = (self.make_folder(STATE)?, self.on_disk(STATE));
        if folder != own {
            files::make_folder(&folder)?;
            files::ignore(&folder, git_rules(STATE))?;
        }
        Ok(folder)
    }

    /// As [`Self::join`], for a path that may be another machine's.
    pub fn on_disk(&self, relative: &str) -> PathBuf {
        match relative.split_once('/') {
            Some((MEMORY, rest)) => self.memory.join(rest),
            None if relative == MEMORY => self.memory.clone(),
            _ => self.folder.join(relative),
        }
    }

    /// Makes a folder and its parents, closing it first if it is an owner-only one.
    pub fn make_folder(&self, relative: &str) -> Result<PathBuf> {
        if let Some(closed) = OWNER_ONLY.iter().find(|closed| is_under(relative, closed)) {
            self.guard(closed)?;
        }
        let folder = self.join(relative);
        files::make_folder(&folder)?;
        Ok(folder)
    }

    /// Makes one of the [`OWNER_ONLY`] folders, closes it, and has git ignore what is otolith's in it.
    pub fn guard(&self, folder: &str) -> Result<()> {
        let path = self.join(folder);
        files::make_folder(&path)?;
        files::close(&path);
        let ignore = if folder == VAULT { files::ignore_only } else { files::ignore };
        ignore(&path, git_rules(folder))
    }

    /// Whether otolith keeps anything in a folder. The owner may have a `vault/` or `backups/` too.
    pub fn uses(&self, folder: &str) -> bool {
        let Ok(entries) = fs::read_dir(self.join(folder)) else { return false };
        let mut names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        match folder {
            VAULT => names.any(|name| {
                name == "forgotten.jsonl" || VAULT_RULES.contains(&format!("/{name}/").as_str())
            }),
            BACKUPS => names.any(|name| name.starts_with("otolith-2")),
            _ => true,
        }
    }

    /// Makes the folders owner-only again after a clone or a copy, as even a file's name can be
    /// secret.
    ///
    /// A failure here must not stop an unrelated write; a write to that folder reports it.
    pub fn guard_all(&self) {
        [MEMORY, ITEMS].into_iter().for_each(|folder| files::close(&self.join(folder)));
        for folder in OWNER_ONLY.into_iter().filter(|folder| self.uses(folder)) {
            let _ = self.guard(folder);
        }
    }

    /// Where to write a file, with its folder made.
    pub fn prepare(&self, relative: &str) -> Result<PathBuf> {
        // A memory behind a link out of the workspace would not be found, backed up or forgotten.
        if relative == MEMORY_FILE || is_under(relative, MEMORY) || is_under(relative, VAULT) {
            let folders = relative.match_indices('/').map(|(end, _)| &relative[..end]);
            folders.chain([relative]).try_for_each(|part| self.refuse_link_out(part))?;
        }
        self.make_folder(relative.rsplit_once('/').map_or("", |(folder, _)| folder))?;
        Ok(self.join(relative))
    }

    /// The relative path of the file that `path` really is, once `..` and links are followed.
    ///
    /// `None` means that it is missing or outside. Only `memory/` and `vault/` may themselves be
    /// links to elsewhere, since owners keep them in synced folders.
    pub fn resolve(&self, path: &str) -> Option<String> {
        let real = fs::canonicalize(self.join(&path.replace('\\', "/"))).ok()?;
        [MEMORY, VAULT, ""].into_iter().find_map(|base| {
            let rest = real.strip_prefix(fs::canonicalize(self.join(base)).ok()?).ok()?;
            Some(format!("{base}/{}", with_slashes(rest)?).trim_matches('/').to_string())
        })
    }

    /// The text of a file that is inside the workspace, or `None` if there is no such file.
    pub fn read_text(&self, relative: &str) -> Result<Option<String>> {
        self.refuse_link_out(relative)?;
        files::read_text(&self.join(relative))
    }

    pub fn refuse_link_out(&self, relative: &str) -> Result<()> {
        let path = self.join(relative);
        if path.is_symlink() && path.exists() && self.resolve(relative).is_none() {
            return Err(Error::denied(t!(
                "{relative} is a link that leaves the workspace",
                relative
            ))
            .hint(t!("move what it points to into the workspace")));
        }
        Ok(())
    }

    /// The plain files at any depth under a folder, sorted. Hidden ones and links are left out.
    pub fn files_under(&self, relative: &str) -> Result<Vec<String>> {
        let (found, errors) =
            self.walk(relative, |name| !name.as_encoded_bytes().starts_with(b"."));
        errors.into_iter().next().map_or(Ok(found), Err)
    }

    /// As [`Self::files_under`], but includes hidden files except `.git`, and goes on after errors.
    pub fn all_files_under(&self, relative: &str) -> (Vec<String>, Vec<Error>) {
        self.walk(relative, |name| name != ".git")
    }

    pub fn walk(&self, relative: &str, enters: fn(&OsStr) -> bool) -> (Vec<String>, Vec<Error>) {
        let folder = self.join(relative);
        let (mut found, mut errors) = (Vec::new(), Vec::new());
        let entries = walkdir::WalkDir::new(&folder).min_depth(1).into_iter();
        for entry in entries.filter_entry(|entry| enters(entry.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let rest = entry.path().strip_prefix(&folder).ok().and_then(with_slashes);
                    found.extend(rest.map(|rest| format!("{relative}/{rest}")));
                }
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().filter(|it| it.kind() != io::ErrorKind::NotFound);
                    let path = error.path().unwrap_or(&folder);
                    errors.extend(cause.map(|cause| Error::io("read", path, cause)));
                }
            }
        }
        found.sort();
        (found, errors)
    }

    /// The temporary files that killed writers left under `folders`, or at the top. They hold
    /// text that no search sees. The caller holds the write lock, so none is in use.
    pub fn leftovers(&self, folders: &[String]) -> Vec<PathBuf> {
        let deep = folders.iter().map(|folder| walkdir::WalkDir::new(self.join(folder)));
        let walks = deep.chain([walkdir::WalkDir::new(&self.folder).max_depth(1)]);
        let entries =
            walks.flatten().flatten().filter(|entry| files::is_temporary(entry.file_name()));
        entries.map(|entry| entry.into_path()).collect()
    }

    /// The plain files directly in a folder, sorted, less hidden ones and sync tools' conflict copies.
    pub fn files_in(&self, relative: &str) -> Result<Vec<String>> {
        let folder = self.join(relative);
        let Some(entries) = files::unless_missing(fs::read_dir(&folder)).cannot("read", &folder)?
        else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for entry in entries {
            let entry = entry.cannot("read", &folder)?;
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            let name =
                entry.file_name().into_string().ok().filter(|name| {
                    is_file && !name.starts_with('.') && !conflict_copy::is_one(name)
                });
            found.extend(name.map(|name| format!("{relative}/{name}")));
        }
        found.sort();
        Ok(found)
    }
}

fn with_slashes(path: &Path) -> Option<String> {
    let names = path.components().map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Whether `path` is `folder` or lies in it.
pub(crate) fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether any folder on the path is named `private`.
pub(crate) fn is_private(path: &str) -> bool {
    path.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case("private"))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without its extension.
pub(crate) fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_markdown(path: &str) -> bool {
    has_extension(path, "md") || has_extension(path, "markdown")
}
