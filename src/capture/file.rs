//! Where reading stopped in a transcript file, and whether the file still leads up to there.

use std::fs::Metadata;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{digest, lines};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub offset: u64,
    pub line: u64,
    /// The file's size and time before it was read.
    size: u64,
    modified: Option<Timestamp>,
    /// A hash of the bytes at the start and before `offset`. `None` if reading can't resume there.
    check: Option<u32>,
}

impl Bookmark {
    pub fn new(path: &Path, metadata: &Metadata, offset: u64, line: u64) -> Self {
        let check = check(path, offset).ok().flatten();
        Self { offset, line, size: metadata.len(), modified: modified(metadata), check }
    }

    pub fn is_current(&self, metadata: &Metadata) -> bool {
        (self.size, self.modified) == (metadata.len(), modified(metadata))
    }

    /// Whether the file has only been added to.
    pub fn can_resume(&self, path: &Path, metadata: &Metadata) -> bool {
        metadata.len() > self.size
            && self.check.is_some()
            && self.check == check(path, self.offset).ok().flatten()
    }
}

fn modified(metadata: &Metadata) -> Option<Timestamp> {
    metadata.modified().ok()?.try_into().ok()
}

fn check(path: &Path, offset: u64) -> io::Result<Option<u32>> {
    let count = offset.min(16 << 10);
    let (start, end) =
        (lines::bytes_at(path, 0, count)?, lines::bytes_at(path, offset - count, count)?);
    Ok(lines::is_plain(&start).then(|| digest([start, end]) as u32))
}
