//! Exporting.

use std::io::{BufWriter, Write};
use std::path::Path;

use jiff::ZonedDateTime;

use super::Workspace;
use crate::error::IoContext;
use crate::forget::elsewhere::Exports;
use crate::store::files;
use crate::store::state::State;
use crate::transfer::{self, Exported};
use crate::{Error, Result};

#[doc(hidden)]
impl Workspace {
    /// As [`Self::export`], to a new file, which a later `forget` looks into.
    pub fn export_to(&self, path: &Path, now: &ZonedDateTime) -> Result<Exported> {
        if path.exists() {
            return Err(Error::invalid(t!("{path} exists already", path = path.display()))
                .hint(t!("remove it, or name another file")));
        }
        let path = &std::path::absolute(path).cannot("write", path)?;
        // A temporary file is private to its owner, and a failure leaves no partial export.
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
