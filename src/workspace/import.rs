//! Importing: telling what kind of source was named, and backing up before the first change.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{OtherSkills, Workspace};
use crate::capture::Withdrawal;
use crate::capture::exported::{self, Keeper, Tally};
use crate::chat_exports::{self, Export, not_chats};
use crate::error::IoContext;
use crate::projects::ProjectFinder;
use crate::store::lock::WriteLock;
use crate::transfer::{self, AutoMemory, FileReport, ImportSource, Outcome};
use crate::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct ImportRequest {
    /// What to import. Empty means the workspace's foreign records; several are one export's parts.
    pub sources: Vec<PathBuf>,
    /// The owner's account in a team's export.
    pub account: Option<String>,
    pub dry_run: bool,
}

/// What an import did or, in a dry run, would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub dry_run: bool,
    /// How many files were imported.
    pub imported: usize,
    pub skipped: usize,
    /// How many items are new.
    pub items: usize,
    /// How many of an export's conversations had new messages. `messages` counts those messages.
    pub conversations: usize,
    pub messages: usize,
    /// Every file of the source.
    pub files: Vec<FileReport>,
    /// The backup that was made before anything was written.
    pub backup: Option<String>,
    /// The folder that has the workspace's imported files now.
    pub originals: Option<String>,
    #[serde(flatten)]
    pub other_skills: OtherSkills,
    pub warnings: Vec<String>,
}

/// One import under way.
struct Import<'a> {
    workspace: &'a Workspace,
    now: &'a ZonedDateTime,
    report: Imported,
}

#[doc(hidden)]
impl Workspace {
    /// A dry run, like an import that finds nothing new, writes nothing at all.
    pub fn import(&self, request: &ImportRequest, now: &ZonedDateTime) -> Result<Imported> {
        self.access.require_owner(t!("import"))?;
        let ImportRequest { sources, account, dry_run } = request;
        sources.iter().try_for_each(|path| path.metadata().map(drop).cannot("import", path))?;
        let report = Imported { dry_run: *dry_run, ..Imported::default() };
        let mut import = Import { workspace: self, now, report };
        let is_chats =
            |path: &PathBuf| !transfer::is_workspace(path) && chat_exports::is_export(path);
        match &sources[..] {
            _ if sources.iter().any(is_chats) => import.chats(sources, account.as_deref())?,
            _ if account.is_some() => {
                return Err(Error::invalid(t!("--account is only for an export of Claude's")));
            }
            [] => import.files(&ImportSource::Own)?,
            [path] => match AutoMemory::at(path) {
                folders if folders.is_empty() => import.files(&ImportSource::Path(path))?,
                folders => import.auto_memory(folders)?,
            },
            _ => {
                return Err(Error::invalid(t!(
                    "only the parts of one export can be named together"
                ))
                .hint(t!("import one source at a time")));
            }
        }
        let mut report = import.report;
        let sum = |count: fn(&FileReport) -> usize| report.files.iter().map(count).sum();
        report.imported = sum(|file| usize::from(file.outcome == Outcome::Imported));
        report.skipped = report.files.len() - report.imported;
        report.items = sum(|file| file.items);
        (report.conversations, report.messages) =
            (sum(|file| file.conversations), sum(|file| file.messages));
        report.other_skills = self.other_skills(&mut report.warnings);
        Ok(report)
    }

    /// Gives each folder its project, and leaves out those of the folders that the owner excluded.
    pub(super) fn place_auto_memory(
        &self,
        folders: Vec<AutoMemory>,
        records: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<AutoMemory>> {
        let finder = ProjectFinder::new(self.root(), self.config.environment.home(), records);
        let named = self.project().filter(|_| folders.len() == 1);
        let mut placed = Vec::new();
        for memory in folders {
            let (shown, worked_in) = (memory.folder.display(), memory.worked_in());
            if worked_in.as_deref().map_or(Ok(false), |folder| self.excludes(folder))? {
                warnings.push(t!("{shown} was left out, as its project is under `exclude`", shown));
                continue;
            }
            warnings.extend((named.is_none() && worked_in.is_none()).then(|| {
                t!(
                    "{shown} is of no known project; import it with --project DIR to name one",
                    shown
                )
            }));
            let found = |folder: &Path| finder.project_of(folder, None);
            let project = named.cloned().or_else(|| worked_in.as_deref().and_then(found));
            placed.push(AutoMemory { project: project.map(|project| project.name), ..memory });
        }
        Ok(placed)
    }
}

impl Import<'_> {
    fn files(&mut self, source: &ImportSource) -> Result<()> {
        let (workspace, root, now) = (self.workspace, self.workspace.root(), self.now);
        let mut plan = transfer::plan(root, source, now)?;
        if !self.report.dry_run && !plan.is_empty() {
            let lock = workspace.lock()?;
            // Another writer may have got in before the lock.
            plan = transfer::plan(root, source, now)?;
            self.back_up_locked(&lock)?;
            let (written, kept) =
                transfer::apply(root, &lock, &mut plan, &*workspace.progress, now)?;
            plan.warnings.extend(workspace.refresh_derived(&lock, now));
            workspace.audit(now, "import", &written);
            self.report.originals = kept;
        }
        self.report.files.append(&mut plan.files);
        self.report.warnings.append(&mut plan.warnings);
        Ok(())
    }

    fn auto_memory(&mut self, folders: Vec<AutoMemory>) -> Result<()> {
        let Imported { dry_run, warnings, .. } = &mut self.report;
        let folders = self.workspace.place_auto_memory(folders, !*dry_run, warnings)?;
        self.files(&ImportSource::AutoMemory(&folders))
    }

    fn chats(&mut self, paths: &[PathBuf], account: Option<&str>) -> Result<()> {
        let (workspace, now, progress) = (self.workspace, self.now, &*self.workspace.progress);
        let mut export = Export::check(paths, account, progress)?;
        let keeper: Option<&mut dyn Keeper> = if self.report.dry_run { None } else { Some(self) };
        let mut brought = exported::bring(workspace.root(), &mut export, now, progress, keeper)?;
        if !brought.paths.is_empty() {
            workspace.audit(now, "import", &brought.paths);
        }
        self.report.warnings.append(&mut brought.warnings);
        self.report.files.extend(export.conversation_files().map(|path| {
            let Tally { conversations, messages, known } =
                brought.files.remove(path).unwrap_or_default();
            match (messages, known) {
                (0, 0) => FileReport::skipped(path, t!("it holds no messages of yours")),
                (0, _) => FileReport::skipped(path, t!("the workspace has it already")),
                _ => FileReport { conversations, messages, ..FileReport::imported(path) },
            }
        }));
        if !export.memories.is_empty() {
            self.files(&ImportSource::Claude(&export.memories))?;
        }
        let others = export.other_files().map(|path| FileReport::skipped(path, not_chats()));
        self.report.files.extend(others);
        Ok(())
    }

    fn back_up_locked(&mut self, lock: &WriteLock) -> Result<()> {
        if self.report.backup.is_none() {
            let made = self.workspace.backup_locked(lock, "before-import", self.now)?;
            self.report.warnings.extend(made.warnings);
            self.report.backup = Some(made.path);
        }
        Ok(())
    }
}

impl Keeper for Import<'_> {
    fn back_up(&mut self) -> Result<()> {
        self.back_up_locked(&self.workspace.lock()?)
    }

    fn take_back(&mut self, withdrawal: &Withdrawal) -> Result<Vec<String>> {
        self.workspace.take_back(withdrawal, self.now)
    }
}
