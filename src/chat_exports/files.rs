//! Finding an export's JSON files in folders, zips and the zips inside those.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::names::{self, Holds};
use super::stream::{self, Element, damaged};
use crate::error::IoContext;
use crate::{Error, Progress, Result};

/// How deep zips may nest. OpenAI's privacy portal uses two, and someone may pack that once more.
const NESTING: usize = 3;
/// How many times its size a zip may unpack to. Chats give about 10, and one repeated byte 1,000.
const GROWTH: u64 = 600;
/// Any zip may unpack to this much.
const HARMLESS_BYTES: u64 = 64 << 20;

/// One JSON file.
pub(super) struct Member {
    /// Its path from the export's top, through any zips.
    pub name: String,
    pub holds: Holds,
    size: u64,
    place: FileLocation,
}

#[derive(Clone)]
enum FileLocation {
    Disk(PathBuf),
    Zipped { zip: usize, entry: usize },
}

/// A file that is yet to be looked at, with its size.
type UnreadFile = (String, u64, FileLocation);

#[derive(Default)]
pub(super) struct Files {
    pub read: Vec<Member>,
    /// The names of the pictures, settings and all else.
    pub unread: Vec<String>,
    zips: Vec<ZipArchive<BufReader<File>>>,
    /// How much more the zip on disk that is being listed may unpack to.
    allowance: u64,
}

impl Files {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Self::default();
        for path in paths {
            let metadata = path.metadata().cannot("import", path)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let (size, place) = (metadata.len(), FileLocation::Disk(path.clone()));
            if !metadata.is_file() {
                let listed = names::files_in(path).into_iter().map(|(name, file)| {
                    Ok((
                        name,
                        file.metadata().cannot("read", &file)?.len(),
                        FileLocation::Disk(file),
                    ))
                });
                files.take_all(listed.collect::<Result<_>>()?, 0)?;
            } else if names::is_zip(&name) || names::starts_as_zip(path) {
                files.open_zip((name, size, place), 0)?;
            } else if let Some(holds) = Holds::by_name(&name).or_else(|| Holds::by_content(path)) {
                files.read.push(Member { name, holds, size, place });
            } else {
                files.unread.push(name);
            }
        }
        match files.unread.iter().find(|name| names::is_manifest(name)) {
            Some(name) if files.read.is_empty() => {
                Err(Error::invalid(t!("{name} only lists the parts of Claude's export", name))
                    .hint(t!("download the zips that it links to, and import those")))
            }
            _ => Ok(files),
        }
    }

    /// Sorts out the listed files. Beside conversations, an unnumbered zip is a skipped upload.
    fn take_all(&mut self, mut listed: Vec<UnreadFile>, depth: usize) -> Result<()> {
        listed.sort_by(|a, b| a.0.cmp(&b.0));
        let has_chats = listed.iter().any(|(name, ..)| names::has_chats(name));
        for (name, size, place) in listed {
            if let Some(holds) = Holds::by_name(&name) {
                self.spend(&name, size, &place)?;
                self.read.push(Member { name, holds, size, place });
            } else if names::is_numbered_zip(&name) || names::is_zip(&name) && !has_chats {
                self.spend(&name, size, &place)?;
                self.open_zip((name, size, place), depth)?;
            } else {
                self.unread.push(name);
            }
        }
        Ok(())
    }

    fn spend(&mut self, name: &str, size: u64, place: &FileLocation) -> Result<()> {
        if let FileLocation::Zipped { .. } = place {
            self.allowance = self.allowance.checked_sub(size).ok_or_else(|| {
                Error::invalid(t!(
                    "{name} would unpack to over {growth} times the size of its zip, as a zip \
                     bomb does, so nothing was imported",
                    name,
                    growth = GROWTH
                ))
                .hint(t!("if you trust it, unpack it and import the folder"))
            })?;
        }
        Ok(())
    }

    fn open_zip(&mut self, (name, size, place): UnreadFile, depth: usize) -> Result<()> {
        if depth == NESTING {
            return Err(Error::invalid(t!(
                "{name} lies inside {nesting} other zips, so nothing was imported",
                name,
                nesting = NESTING
            ))
            .hint(t!("if you trust it, unpack it and import the folder")));
        }
        let file = match &place {
            FileLocation::Disk(path) => {
                self.allowance = size.saturating_mul(GROWTH).max(HARMLESS_BYTES);
                File::open(path).cannot("read", path)?
            }
            FileLocation::Zipped { .. } => self.unpacked(&name, size, &place)?,
        };
        let not_whole =
            |cause: &dyn Display| damaged(&name, t!("not a whole zip ({cause})", cause));
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| not_whole(&cause))?;
        // A zip that lost its end would otherwise pass for the last whole zip inside it.
        if zip.offset() > 0 {
            return Err(not_whole(&t!("its list of files is missing")));
        }
        let mut listed = Vec::new();
        for entry in 0..zip.len() {
            let data = zip.by_index_data(entry).map_err(|cause| not_whole(&cause))?;
            let inner = data.name().map_err(|cause| not_whole(&cause))?.replace('\\', "/");
            let place = FileLocation::Zipped { zip: self.zips.len(), entry };
            if !inner.ends_with('/') {
                listed.push((format!("{name}/{inner}"), data.size(), place));
            }
        }
        self.zips.push(zip);
        self.take_all(listed, depth + 1)
    }

    /// Copies a nested zip to a temporary file, since a zip is read from its end.
    fn unpacked(&mut self, name: &str, size: u64, place: &FileLocation) -> Result<File> {
        let failed = |cause: io::Error| Error::io("unpack", Path::new(name), &cause);
        let mut file = tempfile::tempfile().map_err(failed)?;
        match io::copy(&mut open(&mut self.zips, name, size, place)?, &mut file) {
            Ok(_) => Ok(file),
            Err(cause) if cause.raw_os_error().is_some() => Err(failed(cause)),
            Err(cause) => Err(damaged(name, cause)),
        }
    }

    pub fn bytes_of(&self, wanted: impl Fn(Holds) -> bool) -> u64 {
        self.read.iter().filter(|file| wanted(file.holds)).map(|file| file.size).sum()
    }

    /// Streams the elements of each `wanted` file. Progress is counted in bytes.
    pub fn each_element(
        &mut self,
        wanted: impl Fn(Holds) -> bool,
        progress: &dyn Progress,
        mut take: impl FnMut(&Member, Element) -> Result<()>,
    ) -> Result<()> {
        for file in self.read.iter().filter(|file| wanted(file.holds)) {
            let bytes = open(&mut self.zips, &file.name, file.size, &file.place)?;
            stream::each_element(&file.name, bytes, progress, |element| take(file, element))?;
        }
        Ok(())
    }
}

fn open<'a>(
    zips: &'a mut [ZipArchive<BufReader<File>>],
    name: &str,
    size: u64,
    place: &FileLocation,
) -> Result<Box<dyn Read + 'a>> {
    Ok(match place {
        FileLocation::Disk(path) => Box::new(File::open(path).cannot("read", path)?),
        FileLocation::Zipped { zip, entry } => {
            let contents = zips[*zip].by_index(*entry).map_err(|cause| damaged(name, cause))?;
            // The zip may understate the size. One extra byte lets the reader reach the checksum.
            Box::new(contents.take(size.saturating_add(1)))
        }
    })
}
