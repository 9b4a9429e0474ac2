//! The cache of passages' vectors: one file for a model, keyed by the hash of each passage's text.
//!
//! Writers append under a lock, and readers take none. Nothing is synced: what a crash tears
//! fails its checksum, and is made again.

mod format;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::IoContext;
use crate::store::files;
use crate::store::root::Root;
use crate::{Error, Result};
use format::{Header, Quantized};

pub(super) const FOLDER: &str = ".otolith/cache/vectors";
const LOCK: &str = "lock";
const EXTENSION: &str = "vectors";
const PASSAGES_PER_TASK: usize = 4096;

/// A copy in memory of one model's file.
#[derive(Default)]
pub(super) struct Vectors {
    path: PathBuf,
    /// `None` while there is no file that can be read.
    header: Option<Header>,
    records: Vec<u8>,
    /// Where in `records` each hash's record starts.
    starts: FxHashMap<u64, usize>,
    /// By passage, where the last search found its record. Looking each up in `starts` misses the
    /// processor's cache, and takes three times as long as the arithmetic.
    last_starts: Vec<usize>,
}

impl Vectors {
    pub fn open(root: &Root, source: u64) -> Self {
        let mut vectors = Self::default();
        vectors.follow(root, source);
        vectors
    }

    /// Catches up with the file of this source, reading only what is new.
    pub fn follow(&mut self, root: &Root, source: u64) {
        self.path = root.join(FOLDER).join(format!("{source:016x}.{EXTENSION}"));
        self.refresh();
    }

    pub fn refresh(&mut self) {
        if self.read_more().is_err() {
            self.start_over(None);
        }
    }

    fn start_over(&mut self, header: Option<Header>) {
        *self = Self { path: std::mem::take(&mut self.path), header, ..Self::default() };
    }

    fn read_more(&mut self) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        let header = read_header(&mut file)?;
        let length = whole_records(&file, header)?;
        if self.header != Some(header) || length < self.records.len() {
            self.start_over(Some(header));
        }
        let known = self.records.len();
        file.seek_relative(known as i64)?;
        self.records.reserve(length - known);
        file.take((length - known) as u64).read_to_end(&mut self.records)?;
        let size = header.record_bytes();
        self.starts.reserve((length - known) / size);
        for (record, start) in self.records[known..].chunks_exact(size).zip((known..).step_by(size))
        {
            self.starts.extend(format::hash_of(record).map(|hash| (hash, start)));
        }
        Ok(())
    }

    pub fn has(&self, hash: u64) -> bool {
        self.starts.contains_key(&hash)
    }

    /// How many records there are, damaged and repeated ones included.
    pub fn record_count(&self) -> usize {
        self.header.map_or(0, |header| self.records.len() / header.record_bytes())
    }

    pub fn width(&self) -> Option<usize> {
        self.header.map(|header| header.width as usize)
    }

    pub fn floor(&self) -> Option<f32> {
        self.header.map(|header| header.floor)
    }

    /// The cosine of `query` with each passage's vector, or NaN where there is none.
    pub fn cosines(&mut self, query: &[f32], passages: &[Option<u64>]) -> Vec<f32> {
        let query = Quantized::new(query);
        let size = self.header.map_or(0, Header::record_bytes);
        let Self { records, starts, last_starts, .. } = self;
        last_starts.resize(passages.len(), usize::MAX);
        let cosine = |(hash, start): (&Option<u64>, &mut usize)| {
            let hash = (*hash)?;
            if !records.get(*start..).is_some_and(|record| format::is_for(record, hash)) {
                *start = *starts.get(&hash)?;
            }
            Some(query.cosine(&records[*start..][..size]))
        };
        let pairs = passages.par_iter().zip(last_starts).with_min_len(PASSAGES_PER_TASK);
        pairs.map(|pair| cosine(pair).unwrap_or(f32::NAN)).collect()
    }

    /// Makes the file unless a good one of this width is there, and removes those of other models.
    pub fn create(&mut self, root: &Root, width: usize, floor: f32) -> Result<()> {
        let folder = root.make_folder(FOLDER)?;
        let _lock = lock(&folder)?;
        self.refresh();
        if self.width() != Some(width) {
            contents(&folder)?.iter().try_for_each(|path| files::remove(path))?;
            let header = Header {
                generation: random().cannot("write", &self.path)?,
                width: width as u32,
                floor,
            };
            files::replace(&self.path, &header.to_bytes())?;
            self.refresh();
        }
        Ok(())
    }

    /// Adds vectors, unless the file was rewritten or removed since it was last read. That keeps
    /// out a vector whose text was forgotten while it was being made.
    pub fn append(&mut self, vectors: &[(u64, Vec<f32>)]) -> Result<bool> {
        let before = self.header;
        let written = self.write(vectors)?;
        self.refresh();
        Ok(written && self.header == before)
    }

    fn write(&self, vectors: &[(u64, Vec<f32>)]) -> Result<bool> {
        let (Some(header), Some(folder)) = (self.header, self.path.parent()) else {
            return Ok(false);
        };
        let records: Vec<u8> =
            vectors.iter().flat_map(|(hash, vector)| format::record(*hash, vector)).collect();
        if records.len() != vectors.len() * header.record_bytes() {
            return Err(Error::damaged(t!("the model's vectors are not all of one length"))
                .hint(t!("run `otolith index`")));
        }
        if !self.path.exists() {
            return Ok(false);
        }
        let _lock = lock(folder)?;
        let write = || {
            let mut file = File::options().read(true).write(true).open(&self.path)?;
            if read_header(&mut file).ok() != Some(header) {
                return Ok(false);
            }
            // Overwrite any partial record that a crash left.
            file.seek(SeekFrom::Start((Header::BYTES + whole_records(&file, header)?) as u64))?;
            file.write_all(&records).map(|()| true)
        };
        write().cannot("write", &self.path)
    }
}

/// Erases every model's vectors, but for those of the texts with these hashes.
pub(super) fn keep_only(root: &Root, live: &FxHashSet<u64>) -> Result<()> {
    let folder = root.join(FOLDER);
    if !folder.is_dir() {
        return Ok(());
    }
    let _lock = lock(&folder)?;
    for path in contents(&folder)? {
        // With no room for a copy, losing the cache beats keeping what was forgotten.
        if live.is_empty() || rewrite(&path, live).is_none() {
            files::remove(&path)?;
        }
    }
    Ok(())
}

fn rewrite(path: &Path, live: &FxHashSet<u64>) -> Option<()> {
    path.extension().filter(|extension| *extension == EXTENSION)?;
    let mut old = Vectors { path: path.into(), ..Vectors::default() };
    old.refresh();
    let header = Header { generation: random().ok()?, ..old.header? };
    let mut kept: Vec<usize> =
        live.iter().filter_map(|hash| old.starts.get(hash).copied()).collect();
    // Keep the records in their old order, which is the order in which a search reads them.
    kept.sort_unstable();
    let mut bytes = header.to_bytes();
    kept.into_iter()
        .for_each(|start| bytes.extend_from_slice(&old.records[start..][..header.record_bytes()]));
    files::replace(path, &bytes).ok()
}

/// Every file but the lock, what a crash left included.
fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths: io::Result<Vec<PathBuf>> =
        fs::read_dir(folder).and_then(|all| all.map(|e| Ok(e?.path())).collect());
    Ok(paths.cannot("read", folder)?.into_iter().filter(|path| !path.ends_with(LOCK)).collect())
}

fn lock(folder: &Path) -> Result<File> {
    files::lock(&folder.join(LOCK))
}

fn read_header(file: &mut File) -> io::Result<Header> {
    let mut bytes = [0; Header::BYTES];
    file.read_exact(&mut bytes)?;
    Header::parse(&bytes).ok_or(io::ErrorKind::InvalidData.into())
}

/// The length in bytes of the file's whole records.
fn whole_records(file: &File, header: Header) -> io::Result<usize> {
    let length = (file.metadata()?.len() as usize).saturating_sub(Header::BYTES);
    Ok(length - length % header.record_bytes())
}

fn random() -> io::Result<u64> {
    getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()))
}
