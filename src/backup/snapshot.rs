//! Making a backup.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::archive::Writer;
use super::contents::{MANIFEST, Manifest, VERSION};
use super::inventory::{Inventory, twice};
use super::keys::{Opener, Seal};
use super::scope::BackupScope;
use super::{Contents, Format, Site, folder};
use crate::error::IoContext;
use crate::store::files::{self, Hasher};
use crate::store::journal::Attributes;
use crate::store::lock::WriteLock;
use crate::{Error, Progress, Result};

/// Up to this size a file is read before its length is recorded, so it may change meanwhile.
const READ_AHEAD: u64 = 1 << 20;

/// A backup that was written, read back and synced.
#[derive(Debug, Clone, Serialize)]
pub struct BackupMade {
    /// Relative to the workspace if it lies there.
    pub path: String,
    pub files: usize,
    pub bytes: u64,
    pub encrypted: bool,
    /// What was left out.
    pub warnings: Vec<String>,
    #[serde(skip)]
    left_out: Vec<String>,
}

impl BackupMade {
    /// Refuses to go on with changing or deleting a file of which this backup has no copy.
    pub(crate) fn require_copy_of(&self, path: &str) -> Result<()> {
        if self.left_out.iter().any(|left_out| crate::store::root::is_under(path, left_out)) {
            return Err(Error::conflict(t!(
                "{path} could not be backed up, so nothing was changed",
                path
            ))
            .hint(t!("run `otolith backup` to see why")));
        }
        Ok(())
    }
}

/// The large file, if any, that shrank or failed part way, and so spoilt the archive.
type Spoiler = Option<String>;

pub(crate) struct Snapshot<'a> {
    pub site: Site<'a>,
    /// Lower-case words with `-` between, for the file's name.
    pub reason: Option<&'a str>,
    pub format: Format,
    pub seal: Option<Seal>,
    pub progress: &'a dyn Progress,
    pub now: &'a ZonedDateTime,
}

impl Snapshot<'_> {
    /// Makes the backup. It is named only after its checks, so a crash leaves no partial one.
    pub fn take(&self, lock: &WriteLock) -> Result<BackupMade> {
        let destination = folder::prepare(self.site, lock)?;
        let folder = &destination.folder;
        let failed = |cause| Error::io("write a backup in", folder, &cause);
        let scope = BackupScope::of(self.site);
        let mut found = scope.walk()?;
        let staged = loop {
            let staged = tempfile::Builder::new()
                .prefix(&destination.temporary_prefix())
                .tempfile_in(folder)
                .map_err(failed)?;
            self.progress.begin(t!("Backing up"), found.files.len() as u64);
            let written = self.write(staged.as_file(), folder, &scope.roots, &mut found);
            self.progress.end();
            match written? {
                Some(spoiler) => found.leave_out(spoiler, t!("it could not be read to its end")),
                None => break staged,
            }
        };

        let no_key = Opener::default();
        let opener = self.seal.as_ref().map_or(&no_key, |seal| &seal.opener);
        let contents = Contents::verify(self.site, staged.path(), opener)?;
        let sealed = if self.seal.is_some() { files::hash(staged.path())? } else { None };
        let label = destination.label(self.reason, sealed.as_ref().and(Some(&contents)));
        let name = folder::next_name(self.site, &label, self.format, sealed.as_deref(), self.now)?;
        let path = folder.join(name);
        let bytes = staged.as_file().metadata().cannot("read", &path)?.len();
        files::install_new(staged, &path)?;
        Ok(BackupMade {
            path: self.site.shown(&path),
            files: contents.file_count(),
            bytes,
            encrypted: sealed.is_some(),
            warnings: found.warnings(),
            left_out: contents.left_out,
        })
    }

    fn write(
        &self,
        file: &File,
        folder: &Path,
        roots: &[String],
        found: &mut Inventory,
    ) -> Result<Spoiler> {
        let failed = |cause| Error::io("write a backup in", folder, &cause);
        let mut output = BufWriter::with_capacity(256 << 10, file);
        let spoiler = match &self.seal {
            Some(seal) => {
                let mut sealed = seal.encryptor()?.wrap_output(&mut output).map_err(failed)?;
                let spoiler = self.pack(&mut sealed, roots, found).map_err(failed)?;
                sealed.finish().map_err(failed)?;
                spoiler
            }
            None => self.pack(&mut output, roots, found).map_err(failed)?,
        };
        output.flush().and_then(|()| files::sync(file)).map_err(failed)?;
        Ok(spoiler)
    }

    fn pack(
        &self,
        output: &mut dyn Write,
        roots: &[String],
        found: &mut Inventory,
    ) -> io::Result<Spoiler> {
        let mut archive = Writer::new(self.format, output);
        let mut manifest = Manifest {
            version: VERSION,
            created: self.now.timestamp(),
            roots: roots.to_vec(),
            sha256: BTreeMap::new(),
            attributes: BTreeMap::new(),
            left_out: Vec::new(),
        };
        for name in found.files.keys().cloned().collect::<Vec<_>>() {
            let path = self.site.root.join(&name);
            let (size, attributes, contents) = match files::unless_missing(twice(|| open(&path))) {
                Ok(Some(opened)) => opened,
                Ok(None) => continue,
                Err(cause) => {
                    found.leave_out_unreadable(name, &cause);
                    continue;
                }
            };
            let modified = attributes
                .modified
                .map(|time| time.to_zoned_datetime(self.now.time_zone().clone()));
            let mut contents = Hasher::new(contents);
            archive.add(&name, size, modified.as_ref().unwrap_or(self.now), &mut contents)?;
            if contents.length() != size {
                return Ok(Some(name));
            }
            manifest.sha256.insert(name.clone(), contents.hash());
            manifest.attributes.insert(name, attributes);
            self.progress.advance(1);
        }
        manifest.left_out = found.left_out.keys().cloned().collect();
        let json = serde_json::to_vec(&manifest)?;
        archive.add(MANIFEST, json.len() as u64, self.now, &json[..])?;
        archive.finish().map(|_| None)
    }
}

/// A file's size, attributes and contents. What is appended from here on is for the next backup.
fn open(path: &Path) -> io::Result<(u64, Attributes, impl Read + use<>)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let mut start = Vec::new();
    let read = (&file).take(READ_AHEAD).read_to_end(&mut start)? as u64;
    let size = if read < READ_AHEAD { read } else { metadata.len() };
    Ok((
        size,
        Attributes::of(&metadata),
        io::Cursor::new(start).chain(EndsAtError(file)).take(size),
    ))
}

/// Makes a file that fails look short, so that the failure is not taken for the archive's.
struct EndsAtError(File);

impl Read for EndsAtError {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.read(buffer).or_else(|_| self.0.read(buffer)).unwrap_or(0))
    }
}
