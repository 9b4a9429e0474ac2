//! The index at one moment: a table of files, and the segments that hold their passages.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::entry::FileEntry;
use super::segment::Segment;
use super::stamp::Stamp;
use super::sweep::SweptFiles;

/// In `Numbering::file_of`, marks a passage of a file that has since changed or gone.
pub(super) const NO_FILE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Snapshot {
    /// Sorted by path.
    pub(super) files: Vec<FileEntry>,
    pub(super) segments: Vec<Arc<Segment>>,
    /// The stamp of the saved table that this snapshot was read from or grew out of.
    pub(super) origin: Option<Stamp>,
    layout: OnceLock<Numbering>,
}

/// All segments' passages, numbered end to end.
pub(super) struct Numbering {
    /// The number of each segment's first passage.
    pub bases: Vec<u32>,
    /// By segment: whether the table still points at all of it.
    pub whole: Vec<bool>,
    /// Each file's passages.
    pub docs: Vec<Range<u32>>,
    /// Each passage's file.
    pub file_of: Vec<u32>,
    pub lengths: Vec<u16>,
}

impl Snapshot {
    /// Drops the segments that no file is in, and the files whose segment is missing.
    pub(super) fn new(
        mut files: Vec<FileEntry>,
        mut segments: Vec<Arc<Segment>>,
        origin: Option<Stamp>,
    ) -> Self {
        segments.sort_by_key(|segment| segment.id);
        let mut used = vec![false; segments.len()];
        files.retain(|file| {
            let found = position(&segments, file).filter(|_| file.passages > 0);
            found.inspect(|&found| used[found] = true).is_some() || file.passages == 0
        });
        let mut used = used.into_iter();
        segments.retain(|_| used.next() == Some(true));
        Self { files, segments, origin, layout: OnceLock::new() }
    }

    pub(super) fn segment_of(&self, file: &FileEntry) -> Option<usize> {
        position(&self.segments, file).filter(|_| file.passages > 0)
    }

    /// Whether the stamps alone prove that nothing changed.
    pub(super) fn is_current(&self, listing: &SweptFiles) -> bool {
        self.files.len() == listing.files.len()
            && self.files.iter().zip(&listing.files).all(|(known, found)| known.is_same(found))
    }

    /// Each file of the listing, with what is known of it.
    pub(super) fn pair<'a>(
        &'a self,
        listing: &'a SweptFiles,
    ) -> impl Iterator<Item = (&'a super::sweep::StampedFile, Option<&'a FileEntry>)> {
        let mut known = self.files.iter().peekable();
        listing.files.iter().map(move |found| {
            while known.next_if(|known| known.path < found.path).is_some() {}
            (found, known.next_if(|known| known.path == found.path))
        })
    }

    pub(super) fn layout(&self) -> &Numbering {
        self.layout.get_or_init(|| Numbering::of(self))
    }
}

fn position(segments: &[Arc<Segment>], file: &FileEntry) -> Option<usize> {
    segments.binary_search_by_key(&file.segment, |segment| segment.id).ok()
}

impl Numbering {
    fn of(snapshot: &Snapshot) -> Self {
        let total = snapshot.segments.iter().map(|segment| segment.passages as usize).sum();
        let (mut bases, mut lengths) = (Vec::new(), Vec::with_capacity(total));
        for segment in &snapshot.segments {
            bases.push(lengths.len() as u32);
            segment.append_lengths(&mut lengths);
        }
        let mut unclaimed: Vec<u32> =
            snapshot.segments.iter().map(|segment| segment.passages).collect();
        let mut file_of = vec![NO_FILE; total];
        let mut docs = Vec::with_capacity(snapshot.files.len());
        for (number, file) in snapshot.files.iter().enumerate() {
            let start = snapshot.segment_of(file).map_or(0, |segment| {
                unclaimed[segment] -= file.passages;
                bases[segment] + file.first
            });
            file_of[start as usize..][..file.passages as usize].fill(number as u32);
            docs.push(start..start + file.passages);
        }
        Self {
            bases,
            whole: unclaimed.iter().map(|&count| count == 0).collect(),
            docs,
            file_of,
            lengths,
        }
    }
}
