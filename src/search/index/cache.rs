//! The index on disk: one file for each segment, and a table that names them.
//!
//! Segments never change and the table is replaced by a rename, so readers take no lock.
//! Whatever is missing or fails its checksum is treated as never indexed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use tantivy::Directory;
use tantivy::directory::{FileSlice, MmapDirectory, OwnedBytes};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entry::FileEntry;
use super::segment::Segment;
use super::snapshot::Snapshot;
use super::stamp::Stamp;
use crate::Result;
use crate::error::IoContext;
use crate::store::files;
use crate::store::root::Root;
use crate::store::stamp::READER_VERSION;

/// Raise the number whenever the same file would be indexed differently.
const FORMAT: &str = concat!("otolith index 7, ", env!("CARGO_PKG_VERSION"));

const FOLDER: &str = ".otolith/cache/index";
const TABLE: &str = "files";
const LOCK: &str = "lock";
const STAGED: &str = "staged";
/// A segment's file is dated back to 2000, so that a write in the very same tick still shows in its stamp.
const SEGMENT_DATE: Duration = Duration::from_secs(946_684_800);

/// Up to this much text, postings are memory-mapped, which is faster. Past it they are read when
/// needed, since a server would otherwise come to hold them all in memory.
const MAPPED_TEXT_BYTES: u64 = 40 << 20;
/// A large index is written in small pieces, as Linux maps at once as much as was written at once.
const SMALL_WRITE_BYTES: usize = 64 << 10;

/// How much of an index a process keeps in memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Small,
    Large,
}

impl Size {
    pub fn of<'a>(files: impl Iterator<Item = &'a Stamp>) -> Self {
        let bytes: u64 = files.map(|stamp| stamp.bytes).sum();
        if bytes > MAPPED_TEXT_BYTES { Self::Large } else { Self::Small }
    }
}

type SavedSegments = Vec<(u64, Option<Stamp>)>;

pub(super) struct Cache {
    folder: PathBuf,
}

/// The right to change the cache. It is not the workspace's lock, so no long write holds up a search.
pub(super) struct CacheLock<'a> {
    cache: &'a Cache,
    file: File,
}

impl Cache {
    pub fn of(root: &Root) -> Self {
        Self { folder: root.join(FOLDER) }
    }

    pub fn exists(&self) -> bool {
        self.folder.exists()
    }

    pub fn table_stamp(&self) -> Option<Stamp> {
        Stamp::at(&self.folder.join(TABLE))
    }

    pub fn load(&self) -> Snapshot {
        // Taken first: if the table is replaced in between, the next writer merely reads it again.
        let origin = self.table_stamp();
        let (saved, files) = self.read_table().unwrap_or_default();
        let size = Size::of(files.iter().map(|file| &file.stamp));
        let segments = saved
            .iter()
            .filter_map(|&(id, stamp)| self.open_segment(id, stamp, size).ok())
            .map(Arc::new);
        let mut snapshot = Snapshot::new(files, segments.collect(), origin);
        // A copied cache is good, but has to be hashed at each start until its new stamps are saved.
        let restamped =
            snapshot.segments.iter().any(|segment| !saved.contains(&(segment.id, segment.stamp)));
        if let Some(file) = snapshot.files.first_mut().filter(|_| restamped) {
            file.settled = false;
        }
        snapshot
    }

    fn read_table(&self) -> Option<(SavedSegments, Vec<FileEntry>)> {
        let bytes = fs::read(self.folder.join(TABLE)).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        (*checksum == table_checksum(body)).then(|| postcard::from_bytes(body).ok())?
    }

    fn segment_path(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id:016x}.segment"))
    }

    fn open_segment(
        &self,
        id: u64,
        trusted: Option<Stamp>,
        size: Size,
    ) -> tantivy::Result<Segment> {
        let path = self.segment_path(id);
        let stamp = Stamp::of(&fs::metadata(&path)?);
        // Windows can't remove a file that is mapped or open, and so it would outlast a `forget`.
        let (bytes, file) = if cfg!(windows) {
            (OwnedBytes::new(fs::read(&path)?), None)
        } else {
            let mapped = MmapDirectory::open(&self.folder)?.open_read(&path)?.read_bytes()?;
            (mapped, Some(FileSlice::open(&path)?))
        };
        if Some(stamp) != trusted && hash_of(file.as_ref(), &bytes)? != id {
            return Err(io::Error::from(io::ErrorKind::InvalidData).into());
        }
        Segment::open(id, bytes, file.map(|file| (file, size == Size::Large)), Some(stamp))
    }

    /// Whether the mapped files are unchanged. Reading a truncated mapping would kill the process.
    pub fn still_holds(&self, snapshot: &Snapshot) -> bool {
        let unchanged =
            |segment: &Arc<Segment>| segment.stamp == Stamp::at(&self.segment_path(segment.id));
        snapshot.segments.iter().filter(|segment| segment.stamp.is_some()).all(unchanged)
    }

    /// Takes the cache's lock. `None` if another process has it and `wait` is false.
    pub fn lock(&self, root: &Root, wait: bool) -> Result<Option<CacheLock<'_>>> {
        let path = root.make_folder(FOLDER)?.join(LOCK);
        let file = if wait { Some(files::lock(&path)?) } else { files::try_lock(&path)? };
        Ok(file.map(|file| CacheLock { cache: self, file }))
    }
}

impl CacheLock<'_> {
    pub fn clock(&self) -> Option<Stamp> {
        Stamp::clock(&self.file)
    }

    /// Writes a segment, and gives it back mapped from its file so that its memory is freed.
    pub fn save_segment(&self, segment: &Segment, size: Size) -> Result<Segment> {
        let path = self.cache.segment_path(segment.id);
        let write = || {
            let mut staged =
                tempfile::Builder::new().prefix(STAGED).tempfile_in(&self.cache.folder)?;
            let step = if size == Size::Large { SMALL_WRITE_BYTES } else { usize::MAX };
            segment.bytes.chunks(step).try_for_each(|chunk| staged.write_all(chunk))?;
            staged.as_file().set_modified(UNIX_EPOCH + SEGMENT_DATE)?;
            // Its stamp will vouch for its bytes, so they must reach the disk before the table does.
            crate::store::files::sync(staged.as_file())?;
            files::persist(staged, &path)?;
            self.cache.open_segment(segment.id, Stamp::at(&path), size).map_err(io::Error::other)
        };
        write().cannot("write", &path)
    }

    /// Saves new segments, then the table. An error leaves the old table; a crash may leave a
    /// damaged one, which fails its checksum.
    pub fn save(&self, snapshot: &mut Snapshot) -> Result<()> {
        let size = Size::of(snapshot.files.iter().map(|file| &file.stamp));
        for segment in snapshot.segments.iter_mut().filter(|segment| segment.stamp.is_none()) {
            *segment = Arc::new(self.save_segment(segment, size)?);
        }
        let saved: SavedSegments =
            snapshot.segments.iter().map(|segment| (segment.id, segment.stamp)).collect();
        let path = self.cache.folder.join(TABLE);
        let write = || {
            let mut bytes =
                postcard::to_stdvec(&(saved, &snapshot.files)).map_err(io::Error::other)?;
            bytes.extend(table_checksum(&bytes));
            let mut staged =
                tempfile::Builder::new().prefix(STAGED).tempfile_in(&self.cache.folder)?;
            staged.write_all(&bytes)?;
            files::persist(staged, &path)?;
            Ok(())
        };
        write().cannot("write", &path)?;
        snapshot.origin = self.cache.table_stamp();
        Ok(())
    }

    /// Removes every file that `snapshot` doesn't use: old segments, and what a crash left.
    pub fn tidy(&self, snapshot: &Snapshot) -> Result<()> {
        let folder = &self.cache.folder;
        let mut kept = vec![folder.join(TABLE), folder.join(LOCK)];
        kept.extend(snapshot.segments.iter().map(|segment| self.cache.segment_path(segment.id)));
        let mut outcome = Ok(());
        for entry in fs::read_dir(folder).cannot("read", folder)? {
            let path = entry.cannot("read", folder)?.path();
            if !kept.contains(&path) {
                outcome = outcome.and(
                    files::unless_missing(fs::remove_file(&path)).map(drop).cannot("remove", &path),
                );
            }
        }
        outcome
    }

    /// Removes the whole index, which needs no free space.
    pub fn clear(&self) -> Result<()> {
        files::remove(&self.cache.folder.join(TABLE))?;
        self.tidy(&Snapshot::default())
    }
}

/// Hashes the file rather than the mapped bytes if it can, since mapped pages stay in memory.
fn hash_of(file: Option<&FileSlice>, bytes: &[u8]) -> io::Result<u64> {
    file.map_or_else(|| Ok(xxh3_64(bytes)), |file| Ok(xxh3_64(&file.read_bytes()?)))
}

/// Seeded with the format, so that another version's table fails like a damaged one.
fn table_checksum(body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, xxh3_64_with_seed(FORMAT.as_bytes(), READER_VERSION.into()))
        .to_le_bytes()
}
