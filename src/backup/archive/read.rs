//! Reading an archive that anyone may have made.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::too_large;
use crate::backup::Site;
use crate::backup::keys::{self, Opener};
use crate::backup::refusal::{damaged, refused};
use crate::error::IoContext;
use crate::store::files::{self, Hasher};
use crate::{Result, limits};

/// The most header bytes between two files of a tar. The `tar` crate reads long names whole.
const HEADER_BYTES: u64 = 1 << 20;
/// What each member of a zip counts against the limit, so that empty ones can't go on for ever.
const MEMBER_OVERHEAD: u64 = 512;

/// An archive on disk.
pub(in crate::backup) struct Source<'a> {
    pub site: Site<'a>,
    pub path: &'a Path,
    opener: &'a Opener,
    limit: u64,
}

/// A plain file in an archive. Its name is relative, has no `..`, and comes only once.
pub(in crate::backup) struct Member<'a> {
    pub name: String,
    pub size: u64,
    contents: &'a mut dyn Read,
    archive: &'a Path,
}

type Visit<'a> = &'a mut dyn FnMut(Member) -> Result<()>;

impl<'a> Source<'a> {
    pub fn new(site: Site<'a>, path: &'a Path, opener: &'a Opener) -> Self {
        Self { site, path, opener, limit: site.settings.limit_bytes() }
    }

    /// Visits each file in order. The format is told from the bytes, not the name.
    pub fn each(&self, mut visit: impl FnMut(Member) -> Result<()>) -> Result<()> {
        let mut file = BufReader::new(File::open(self.path).cannot("read", self.path)?);
        if self.start_of(&mut file)?.starts_with(keys::MAGIC) {
            self.unpack(self.opener.decrypt(file, self.path)?, &mut visit)
        } else {
            self.unpack(file, &mut visit)
        }
    }

    fn start_of(&self, input: &mut (impl Read + Seek)) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        let read = input.take(keys::MAGIC.len() as u64).read_to_end(&mut start);
        read.and_then(|_| input.rewind()).map_err(|cause| damaged(self.path, cause))?;
        Ok(start)
    }

    fn unpack(&self, mut input: impl Read + Seek, visit: Visit) -> Result<()> {
        match self.start_of(&mut input)?[..] {
            [0x1f, 0x8b, ..] => self.unpack_tar(MultiGzDecoder::new(input), visit),
            [b'P', b'K', ..] => self.unpack_zip(input, visit),
            _ => Err(refused(self.path, t!("it is not a tar.gz, zip or age file"))),
        }
    }

    fn unpack_tar(&self, input: impl Read, visit: Visit) -> Result<()> {
        let broken = |cause| damaged(self.path, cause);
        let allowance = Cell::new(HEADER_BYTES);
        let mut tar = tar::Archive::new(Metered { input, allowance: &allowance });
        let mut tally = Allowance::new(self);
        for entry in tar.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            let (kind, size) = (entry.header().entry_type(), entry.size());
            tally.spend(size.saturating_add(HEADER_BYTES - allowance.get()))?;
            allowance.set(size);
            if !kind.is_pax_global_extensions() {
                let name = String::from_utf8(entry.path_bytes().into_owned())
                    .map_err(|_| refused(self.path, t!("a name in it is not UTF-8")))?;
                if let Some(name) = tally.admit(&name, kind.is_dir(), kind.is_file())? {
                    visit(Member { name, size, contents: &mut entry, archive: self.path })?;
                }
            }
            io::copy(&mut entry, &mut io::sink()).map_err(broken)?;
            allowance.set(HEADER_BYTES);
        }
        // The checksum of gzip comes after the end of the tar.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop).map_err(broken)
    }

    fn unpack_zip(&self, input: impl Read + Seek, visit: Visit) -> Result<()> {
        let broken = |cause| damaged(self.path, cause);
        let mut zip = zip::ZipArchive::new(input).map_err(broken)?;
        if zip.has_duplicate_names() {
            return Err(refused(self.path, t!("it holds a file twice")));
        }
        let mut tally = Allowance::new(self);
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(broken)?;
            tally.spend(entry.size().saturating_add(MEMBER_OVERHEAD))?;
            let name = entry.name().map_err(broken)?;
            let is_folder = name.ends_with(['/', '\\']);
            let name = tally.admit(&name, is_folder, !entry.is_symlink())?;
            files.extend(name.map(|name| (index, name, entry.size())));
        }
        for (index, name, size) in files {
            let contents = &mut zip.by_index(index).map_err(broken)?;
            visit(Member { name, size, contents, archive: self.path })?;
        }
        Ok(())
    }
}

impl Member<'_> {
    /// Hands over the contents piece by piece, and returns their hash.
    pub fn stream(self, mut receive: impl FnMut(&[u8]) -> Result<()>) -> Result<String> {
        let mut contents = Hasher::new(self.contents.take(self.size.saturating_add(1)));
        let mut buffer = [0; 16 << 10];
        loop {
            match contents.read(&mut buffer).map_err(|cause| damaged(self.archive, cause))? {
                0 if contents.length() == self.size => return Ok(contents.hash()),
                0 => {
                    return Err(damaged(
                        self.archive,
                        t!("{name} has the wrong size", name = self.name),
                    ));
                }
                length => receive(&buffer[..length])?,
            }
        }
    }

    /// The contents and their hash, for a file of the size that the workspace's own may have.
    pub fn whole(self) -> Result<(Vec<u8>, String)> {
        if self.size > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(refused(
                self.archive,
                t!("{name} is over {limit} MiB", limit, name = self.name),
            ));
        }
        let mut bytes = Vec::new();
        let hash = self.stream(|piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok((bytes, hash))
    }
}

/// How much of its limits an archive has used.
struct Allowance<'a> {
    source: &'a Source<'a>,
    bytes: u64,
    name_bytes: usize,
    names: HashSet<String>,
}

impl<'a> Allowance<'a> {
    fn new(source: &'a Source) -> Self {
        Self { source, bytes: 0, name_bytes: 0, names: HashSet::new() }
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes <= self.source.limit {
            return Ok(());
        }
        Err(too_large(
            t!("{path} unpacks to", path = self.source.path.display()),
            self.source.limit,
        ))
    }

    /// A file's clean name, or `None` for a folder.
    fn admit(&mut self, name: &str, is_folder: bool, is_file: bool) -> Result<Option<String>> {
        let refuse = |why: &str| {
            let name = crate::text::markdown::shorten(name, 200);
            Err(refused(self.source.path, format!("{name} {why}")))
        };
        let Some(clean) = files::relative_path(name) else {
            return refuse(t!("reaches outside the workspace"));
        };
        if is_folder {
            return Ok(None);
        }
        self.name_bytes += name.len();
        if !is_file {
            refuse(t!("is a link or a special file"))
        } else if self.names.len() > limits::BACKUP_FILES {
            refuse(&t!(
                "is past the limit of {backup_files} files",
                backup_files = limits::BACKUP_FILES
            ))
        } else if self.name_bytes as u64 > limits::FILE_BYTES {
            refuse(t!("is past the limit on the total length of names"))
        } else if !self.names.insert(clean.clone()) {
            refuse(t!("is in it twice"))
        } else {
            Ok(Some(clean))
        }
    }
}

/// A reader that fails once it has read more than its allowance.
struct Metered<'a, R> {
    input: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other(t!("a header is too long")))?);
        Ok(length)
    }
}
