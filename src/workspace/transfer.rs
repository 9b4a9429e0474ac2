//! Importing and exporting.

use std::io::Write;
use std::path::Path;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{OtherSkills, Workspace};
use crate::Result;
use crate::transfer::{self, Exported, FileReport, Outcome, Plan};

/// What an import did or, in a dry run, would do.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub dry_run: bool,
    /// How many files were.
    pub imported: usize,
    pub skipped: usize,
    /// How many new ones.
    pub items: usize,
    /// Every file of the source.
    pub files: Vec<FileReport>,
    /// Made before anything was written.
    pub backup: Option<String>,
    /// The folder that has the workspace's imported files now.
    pub originals: Option<String>,
    #[serde(flatten)]
    pub other_skills: OtherSkills,
    pub warnings: Vec<String>,
}

#[doc(hidden)]
impl Workspace {
    /// Brings in a folder or an export or, with no `source`, this workspace's foreign records.
    ///
    /// A dry run, like an import that finds nothing new, writes nothing at all.
    pub fn import(
        &self,
        source: Option<&Path>,
        dry_run: bool,
        now: &ZonedDateTime,
    ) -> Result<Imported> {
        self.access.require_owner("import")?;
        let mut plan = transfer::plan(&self.config, source)?;
        let (mut backup, mut originals) = (None, None);
        if !dry_run && !plan.is_empty() {
            let lock = self.lock()?;
            // Another writer may have got in before the lock.
            plan = transfer::plan(&self.config, source)?;
            let made = self.backup_locked(&lock, "before-import", now)?;
            let (written, kept) =
                transfer::apply(&self.config, &lock, &mut plan, &*self.progress, now)?;
            plan.warnings.extend(made.warnings.into_iter().chain(self.refresh_derived(&lock, now)));
            self.audit(now, "import", &written);
            (backup, originals) = (Some(made.path), kept);
        }
        let Plan { files, mut warnings, .. } = plan;
        let imported = files.iter().filter(|file| file.outcome == Outcome::Imported).count();
        Ok(Imported {
            dry_run,
            imported,
            skipped: files.len() - imported,
            items: files.iter().map(|file| file.items).sum(),
            files,
            backup,
            originals,
            other_skills: self.other_skills(&mut warnings),
            warnings,
        })
    }

    /// Writes all that this profile may read to `out`, with secrets masked.
    pub fn export(&self, out: &mut dyn Write, now: &ZonedDateTime) -> Result<Exported> {
        let shelf = self.shelf()?;
        let warnings = shelf.warnings();
        let mut exported = transfer::export(&self.config, &self.access, shelf.items, out)?;
        exported.warnings.extend(warnings);
        self.audit(now, "export", &exported.paths);
        Ok(exported)
    }
}
