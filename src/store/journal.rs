//! Changing many files, all or none, across a crash.
//!
//! The journal is written first. New files are then staged beside their targets, the old ones are
//! renamed aside and the new ones take their names. Marking the journal done is the moment that
//! counts: before it everything is put back, and after it the old files are dropped. Neither needs
//! any free space. Whoever takes the write lock next finishes the job.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files;
use super::root::{self, Root};
use super::state::State;
use crate::error::IoContext;
use crate::{Error, Result};

pub(crate) const PATH: &str = ".otolith/state/restore.json";

/// One file, with the hashes of what it holds before and after. `None` is no file.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FileChange {
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// What a file has besides its bytes.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Attributes {
    pub modified: Option<jiff::Timestamp>,
    mode: Option<u32>,
}

impl Attributes {
    pub fn of(metadata: &fs::Metadata) -> Self {
        #[cfg(unix)]
        let mode = Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o777);
        #[cfg(not(unix))]
        let mode = None;
        Self { modified: metadata.modified().ok().and_then(|time| time.try_into().ok()), mode }
    }

    /// Sets the file's time and mode. Errors are ignored, as some disks keep neither.
    fn give_to(self, file: &File) {
        if let Some(modified) = self.modified.and_then(|time| time.try_into().ok()) {
            let _ = file.set_modified(modified);
        }
        #[cfg(unix)]
        if let Some(mode) = self.mode {
            // An archive is untrusted: its modes must not let all write, or lock the owner out.
            let safe = mode & 0o775 | 0o400;
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(safe));
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    done: bool,
    steps: Vec<FileChange>,
}

impl State for Journal {
    const FILE: &str = "restore.json";
}

/// The three paths of one change: its target, the staged new file and the old file set aside.
struct Slot<'a> {
    step: &'a FileChange,
    target: PathBuf,
    staged: PathBuf,
    aside: PathBuf,
}

impl Slot<'_> {
    /// Whether the file is state, which hooks and ticks write unlocked. It gets no second copy.
    fn is_state(&self) -> bool {
        root::is_under(&self.step.path, root::STATE)
    }
}

/// Where the new files are written before any of them counts.
pub(crate) struct StagingFolder<'a> {
    root: &'a Root,
    slots: Vec<Slot<'a>>,
}

/// Whether a journal is waiting to be settled. One `stat`, cheap enough for every command.
pub(crate) fn is_pending(root: &Root) -> bool {
    root.join(PATH).exists()
}

/// Carries out `steps`, once `fill` has written each new file. Returns what the owner should know.
pub(crate) fn run(
    root: &Root,
    steps: Vec<FileChange>,
    fill: impl FnOnce(&StagingFolder) -> Result<()>,
) -> Result<Vec<String>> {
    let mut journal = Journal { done: false, steps };
    let outcome = journal.save(root).and_then(|()| {
        let stage = StagingFolder::new(root, &journal.steps);
        fill(&stage)?;
        stage.swap()
    });
    journal.done = true;
    match outcome.and_then(|()| journal.save(root)) {
        Ok(()) => Ok(settle(root).unwrap_or_else(|error| vec![error.to_string()])),
        // Only the sync of the last rename failed: what is on disk says done, and stands.
        Err(error) if Journal::load(root).is_ok_and(|stored| stored.done) => {
            Ok([error.to_string()].into_iter().chain(settle(root).unwrap_or_default()).collect())
        }
        Err(error) => {
            // If this fails too, the journal stays for the next command.
            let _ = settle(root);
            Err(error)
        }
    }
}

/// Finishes or undoes what a journal describes. It can be cut short and run again.
pub(super) fn settle(root: &Root) -> Result<Vec<String>> {
    let journal = Journal::load(root).map_err(|error| match error.kind() {
        crate::ErrorKind::Damaged => unusable(root),
        _ => error,
    })?;
    if journal.steps.iter().any(|step| files::plain_path(&step.path).as_ref() != Some(&step.path)) {
        return Err(unusable(root));
    }
    let stage = StagingFolder::new(root, &journal.steps);
    let kept = if journal.done { stage.drop_old()? } else { stage.undo()? };
    stage.sync()?;
    files::remove(&root.join(PATH))?;
    Ok(kept)
}

fn unusable(root: &Root) -> Error {
    Error::damaged(t!(
        "a restore was cut short, and {value} is damaged",
        value = root.join(PATH).display()
    ))
    .hint(t!("remove that file, then restore the newest before-restore backup"))
}

impl<'a> StagingFolder<'a> {
    fn new(root: &'a Root, steps: &'a [FileChange]) -> Self {
        let slot = |(number, step): (usize, &'a FileChange)| {
            let target = root.join(&step.path);
            let beside =
                |role| target.with_file_name(format!("{}{role}-{number}", files::TEMPORARY_PREFIX));
            Slot { step, staged: beside("new"), aside: beside("old"), target }
        };
        Self { root, slots: steps.iter().enumerate().map(slot).collect() }
    }

    /// The number and path of each file that has to be written.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let steps = self.slots.iter().map(|slot| slot.step).enumerate();
        steps
            .filter(|(_, step)| step.new.is_some())
            .map(|(number, step)| (number, step.path.as_str()))
    }

    pub fn write(
        &self,
        number: usize,
        attributes: Attributes,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let Slot { step, target, staged, .. } = &self.slots[number];
        self.root.prepare(&step.path)?;
        let file = files::owner_only()
            .write(true)
            .create_new(true)
            .open(staged)
            .cannot("write", target)?;
        fill(&file)?;
        if let Ok(old) = fs::metadata(target) {
            let _ = file.set_permissions(old.permissions());
        }
        attributes.give_to(&file);
        files::sync(&file).cannot("write", target)
    }

    /// Swaps the files. Old names are freed first, for disks where `A.md` and `a.md` are one file.
    fn swap(&self) -> Result<()> {
        for slot in self.slots.iter().filter(|slot| slot.step.old.is_some()) {
            files::unless_missing(rename(&slot.target, &slot.aside))
                .cannot("replace", &slot.target)?;
        }
        self.sync()?;
        for slot in self.slots.iter().filter(|slot| slot.step.new.is_some()) {
            if slot.target.exists() && !slot.is_state() {
                keep_beside(&slot.target, slot)?;
            }
            rename(&slot.staged, &slot.target).cannot("write", &slot.target)?;
        }
        self.sync()
    }

    fn undo(&self) -> Result<Vec<String>> {
        let mut kept = Vec::new();
        for slot in &self.slots {
            if exists(&slot.aside)? {
                kept.extend(drop_unless_edited(&slot.target, &slot.step.new, slot)?);
            } else if slot.step.old.is_none()
                && exists(&slot.target)?
                && files::hash(&slot.target)? == slot.step.new
            {
                fs::remove_file(&slot.target).cannot("remove", &slot.target)?;
            }
            if exists(&slot.staged)? {
                fs::remove_file(&slot.staged).cannot("remove", &slot.staged)?;
            }
        }
        for slot in &self.slots {
            if exists(&slot.aside)? {
                rename(&slot.aside, &slot.target).cannot("put back", &slot.target)?;
            }
        }
        Ok(kept)
    }

    fn drop_old(&self) -> Result<Vec<String>> {
        let dropped =
            self.slots.iter().map(|slot| drop_unless_edited(&slot.aside, &slot.step.old, slot));
        dropped.filter_map(Result::transpose).collect()
    }

    fn sync(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        let targets = self.slots.iter().map(|slot| slot.target.as_path());
        let mut one_a_folder = targets.filter(|target| {
            target.parent().is_some_and(|folder| seen.insert(folder) && folder.is_dir())
        });
        one_a_folder.try_for_each(files::sync_parent)
    }
}

fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    files::patiently(|| fs::rename(from, to))
}

fn exists(path: &Path) -> Result<bool> {
    match path.try_exists() {
        // An impossible path may be why the restore failed, and must not stop the undo.
        Err(error)
            if matches!(
                error.kind(),
                std::io::ErrorKind::NotADirectory
                    | std::io::ErrorKind::InvalidFilename
                    | std::io::ErrorKind::InvalidInput
            ) =>
        {
            Ok(false)
        }
        other => other.cannot("read", path),
    }
}

/// Removes `file`, or keeps it under a new name if another program wrote to it: no backup has that.
fn drop_unless_edited(
    file: &Path,
    expected: &Option<String>,
    slot: &Slot,
) -> Result<Option<String>> {
    match files::hash(file)? {
        None => Ok(None),
        found if found == *expected || slot.is_state() => {
            fs::remove_file(file).cannot("remove", file).map(|()| None)
        }
        _ => keep_beside(file, slot).map(Some),
    }
}

fn keep_beside(file: &Path, slot: &Slot) -> Result<String> {
    let name = root::file_name(&slot.step.path);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut turn = 1;
    loop {
        let name = format!("{stem}.during-restore-{turn}{extension}");
        let free = slot.target.with_file_name(&name);
        if !exists(&free)? {
            rename(file, &free).cannot("keep", &free)?;
            let path = &slot.step.path;
            return Ok(t!(
                "another program wrote to {path} meanwhile; its version is beside it as {name}",
                path,
                name
            ));
        }
        turn += 1;
    }
}
