//! Making a backup.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use super::archive::{Writer, too_large};
use super::contents::{MANIFEST, Manifest, VERSION};
use super::keys::{Opener, Seal};
use super::scope::Scope;
use super::{Contents, Format, folder};
use crate::error::IoContext;
use crate::store::files::{self, Hasher};
use crate::store::lock::WriteLock;
use crate::{Config, Error, Progress, Result};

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
}

pub(crate) struct Snapshot<'a> {
    pub config: &'a Config,
    /// Lower-case words with `-` between, for the file's name.
    pub reason: Option<&'a str>,
    pub format: Format,
    pub seal: Option<Seal>,
    pub progress: &'a dyn Progress,
    pub now: &'a ZonedDateTime,
}

impl Snapshot<'_> {
    /// The archive gets its name only once it has passed its checks, so a crash leaves no half of one.
    pub fn take(&self, lock: &WriteLock) -> Result<BackupMade> {
        let folder = folder::prepare(self.config, lock)?;
        let scope = Scope::of(self.config);
        let found = scope.walk()?;
        let staged = files::temporary_in(&folder).cannot("write a backup in", &folder)?;
        self.progress.begin("Backing up", found.files.len() as u64);
        let written = self.write(staged.as_file(), &folder, scope.roots, &found.files);
        self.progress.end();
        written?;

        let no_key = Opener::default();
        let opener = self.seal.as_ref().map_or(&no_key, |seal| &seal.opener);
        let files = Contents::verify(self.config, staged.path(), opener)?.file_count();
        let sealed = if self.seal.is_some() { files::hash(staged.path())? } else { None };
        let name =
            folder::next_name(self.config, self.reason, self.format, sealed.as_deref(), self.now)?;
        let path = folder.join(name);
        let bytes = staged.as_file().metadata().cannot("read", &path)?.len();
        files::install_new(staged, &path)?;
        let path = folder::shown(self.config, &path);
        Ok(BackupMade { path, files, bytes, encrypted: sealed.is_some(), warnings: found.warnings })
    }

    fn write(
        &self,
        file: &File,
        folder: &Path,
        roots: Vec<String>,
        paths: &[String],
    ) -> Result<()> {
        let failed = |cause| Error::io("write a backup in", folder, &cause);
        let mut output = BufWriter::with_capacity(256 << 10, file);
        match &self.seal {
            Some(seal) => {
                let mut sealed = seal.encryptor()?.wrap_output(&mut output).map_err(failed)?;
                self.pack(&mut sealed, folder, roots, paths)?;
                sealed.finish().map_err(failed)?;
            }
            None => self.pack(&mut output, folder, roots, paths)?,
        }
        output.flush().and_then(|()| files::sync(file)).map_err(failed)
    }

    fn pack(
        &self,
        output: &mut dyn Write,
        folder: &Path,
        roots: Vec<String>,
        paths: &[String],
    ) -> Result<()> {
        let failed = |cause| Error::io("write a backup in", folder, &cause);
        let limit = self.config.settings.backup.limit_bytes();
        let mut archive = Writer::new(self.format, output);
        let mut sha256 = BTreeMap::new();
        let mut total = 0;
        for name in paths {
            let path = self.config.root.join(name);
            let Some((size, modified, contents)) =
                files::unless_missing(open(&path)).cannot("read", &path)?
            else {
                continue;
            };
            total += size;
            if total > limit {
                return Err(too_large(format!("with {name}, the backup would hold"), limit));
            }
            let modified =
                modified.map(|time| time.to_zoned_datetime(self.now.time_zone().clone()));
            let mut contents = Hasher::new(contents);
            archive
                .add(name, size, modified.as_ref().unwrap_or(self.now), &mut contents)
                .map_err(failed)?;
            if contents.length() != size {
                return Err(Error::conflict(format!("{name} shrank while it was being backed up"))
                    .hint("try again"));
            }
            sha256.insert(name.clone(), contents.hash());
            self.progress.advance(1);
        }
        let manifest = Manifest { version: VERSION, created: self.now.timestamp(), roots, sha256 };
        let json = serde_json::to_vec_pretty(&manifest).map_err(|cause| failed(cause.into()))?;
        archive.add(MANIFEST, json.len() as u64, self.now, &json[..]).map_err(failed)?;
        archive.finish().map(drop).map_err(failed)
    }
}

/// A file's size, time and contents. What is appended from here on is for the next backup.
fn open(path: &Path) -> io::Result<(u64, Option<Timestamp>, impl Read + use<>)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let mut start = Vec::new();
    let read = (&file).take(READ_AHEAD).read_to_end(&mut start)? as u64;
    let size = if read < READ_AHEAD { read } else { metadata.len() };
    let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
    Ok((size, modified, io::Cursor::new(start).chain(file).take(size)))
}
