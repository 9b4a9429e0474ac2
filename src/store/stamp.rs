//! What the file system says about a file, to tell without reading it whether it changed.

use std::fs::{self, File, Metadata};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Raise this when the same file would give other passages or another item, so that caches rebuild.
pub(crate) const READER_VERSION: u32 = 27;

const SECOND: i64 = 1_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub bytes: u64,
    modified: i64,
    /// The inode's change time, which programs can't set back as they can `modified`.
    changed: i64,
    inode: u64,
    device: u64,
}

impl Stamp {
    /// The stamp of a file whose metadata can't be read. It is never settled.
    pub const UNKNOWN: Self =
        Self { bytes: 0, modified: 0, changed: i64::MAX, inode: 0, device: 0 };

    /// Touches an empty file to read the file system's own clock, which stamps are compared with.
    pub fn clock(file: &File) -> Option<Self> {
        // Changing the length needs no free space, and unlike writing nothing it always counts as a change.
        file.set_len(1).and_then(|()| file.set_len(0)).ok()?;
        file.metadata().ok().as_ref().map(Self::of)
    }

    /// In nanoseconds since 1970.
    pub fn modified(&self) -> i64 {
        self.modified
    }

    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let time =
            |seconds: i64, nanoseconds| seconds.wrapping_mul(SECOND).wrapping_add(nanoseconds);
        Self {
            bytes: metadata.len(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            device: metadata.dev(),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let nanoseconds = |time: std::io::Result<std::time::SystemTime>| {
            let since = time.ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            since.map_or(0, |since| since.as_nanos() as i64)
        };
        let modified = nanoseconds(metadata.modified());
        // A file that replaces another is the nearest that Windows has to a new inode.
        let inode = nanoseconds(metadata.created()) as u64;
        Self { bytes: metadata.len(), modified, changed: modified, inode, device: 0 }
    }

    /// Whether any later edit must change this stamp. `clock` was taken before the file was read.
    ///
    /// File times tick coarsely, so a second edit within one tick leaves no trace (git's "racily
    /// clean" entries). Another disk may tick as slowly as FAT does.
    pub fn is_settled(&self, clock: &Self) -> bool {
        let tick =
            if self.device == clock.device && self.changed % SECOND != 0 { 0 } else { 2 * SECOND };
        self.changed.saturating_add(tick) < clock.changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_from_the_clocks_own_tick_is_not_settled() {
        let at = |changed, device| Stamp { bytes: 1, modified: 0, changed, inode: 1, device };
        let clock = at(9 * SECOND + 500, 1);
        assert!(at(9 * SECOND + 499, 1).is_settled(&clock));
        assert!(!at(9 * SECOND + 500, 1).is_settled(&clock));
        assert!(!at(8 * SECOND, 1).is_settled(&clock), "whole seconds mean a coarse disk");
        assert!(!at(9 * SECOND + 499, 2).is_settled(&clock));
        assert!(at(7 * SECOND + 499, 2).is_settled(&clock));
    }
}
