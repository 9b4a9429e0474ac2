//! Which files to index anew, and which of them share a segment.

use super::entry::FileEntry;
use super::snapshot::Snapshot;
use super::sweep::StampedFile;

/// The most text in a segment, which bounds indexing's memory and the pause when segments merge.
const SEGMENT_BYTES: u64 = 3 << 20;
/// A segment with less text than this joins the next one that is made.
const SCRAP_BYTES: u64 = 8 << 10;

/// By segment: whether to index its remaining files again, together with `changed_bytes` of new text.
///
/// A segment is absorbed by one at least half its size, so their number stays logarithmic.
/// With `spotless`, no segment is left holding text that is no longer in the files.
pub(super) fn segments_to_redo(
    known: &Snapshot,
    kept: &[FileEntry],
    changed_bytes: u64,
    spotless: bool,
) -> Vec<bool> {
    let mut live = vec![(0, 0); known.segments.len()];
    for file in kept {
        if let Some(segment) = known.segment_of(file) {
            live[segment].0 += file.stamp.bytes;
            live[segment].1 += file.passages;
        }
    }
    let mut smallest_first: Vec<usize> = (0..live.len()).collect();
    smallest_first.sort_by_key(|&segment| live[segment]);

    let mut redo = vec![false; live.len()];
    let mut gathered = changed_bytes;
    for number in smallest_first {
        let (segment, (bytes, passages)) = (&known.segments[number], live[number]);
        // No purge could reach an unsaved segment, so its outdated text must never get to disk.
        let stained = passages < segment.passages && (spotless || segment.stamp.is_none());
        let hollow = passages < segment.passages / 2;
        let small = gathered > 0
            && bytes <= SCRAP_BYTES.max(2 * gathered)
            && gathered + bytes <= SEGMENT_BYTES;
        if stained || hollow || small {
            redo[number] = true;
            gathered += bytes;
        }
    }
    redo
}

pub(super) fn batches(files: &[StampedFile]) -> Vec<&[StampedFile]> {
    let mut bytes = files.first().map_or(0, |file| file.stamp.bytes);
    let fits = |_: &StampedFile, next: &StampedFile| {
        let fits = bytes + next.stamp.bytes <= SEGMENT_BYTES;
        bytes = if fits { bytes } else { 0 } + next.stamp.bytes;
        fits
    };
    files.chunk_by(fits).collect()
}
