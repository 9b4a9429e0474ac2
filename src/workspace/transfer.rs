//! Importing and exporting.

use std::io::{BufWriter, Write};
use std::path::Path;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{OtherSkills, Workspace};
use crate::error::IoContext;
use crate::forget::elsewhere::Exports;
use crate::store::files;
use crate::store::state::State;
use crate::transfer::{self, Exported, FileReport, Outcome, Plan};
use crate::{Error, Result};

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
        let mut plan = transfer::plan(self.root(), source)?;
        let (mut backup, mut originals) = (None, None);
        if !dry_run && !plan.is_empty() {
            let lock = self.lock()?;
            // Another writer may have got in before the lock.
            plan = transfer::plan(self.root(), source)?;
            let made = self.backup_locked(&lock, "before-import", now)?;
            let (written, kept) =
                transfer::apply(self.root(), &lock, &mut plan, &*self.progress, now)?;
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

    /// As [`Self::export`], to a new file, which a later `forget` looks into.
    pub fn export_to(&self, path: &Path, now: &ZonedDateTime) -> Result<Exported> {
        if path.exists() {
            return Err(Error::invalid(format!("{} exists already", path.display()))
                .hint("remove it, or name another file"));
        }
        let path = &std::path::absolute(path).cannot("write", path)?;
        // A temporary file is its owner's alone, and a failure leaves no half of an export.
        let mut file =
            tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)).cannot("write", path)?;
        let exported = self.export(&mut BufWriter::new(&mut file), now)?;
        files::sync(file.as_file()).cannot("write", path)?;
        file.persist_noclobber(path).map_err(std::io::Error::from).cannot("write", path)?;
        if let Ok(mut exports) = Exports::load_or_start_over(self.root())
            && self.root().folder().is_dir()
        {
            exports.files.insert(path.clone());
            // A workspace on a read-only disk can still be exported.
            let _ = exports.save(self.root());
        }
        Ok(exported)
    }

    /// Writes all that this profile may read to `out`, with secrets masked.
    pub fn export(&self, out: &mut dyn Write, now: &ZonedDateTime) -> Result<Exported> {
        let shelf = self.shelf()?;
        let warnings = shelf.warnings();
        let mut exported = transfer::export(self.root(), &self.access, shelf.items, out)?;
        exported.warnings.extend(warnings);
        self.audit(now, "export", &exported.paths);
        Ok(exported)
    }
}
