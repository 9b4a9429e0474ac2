//! Brings a snapshot up to date with the files.

use std::sync::{Arc, Mutex, PoisonError};

use super::cache::{CacheLock, Size};
use super::entry::{self, FileEntry};
use super::segment::{Segment, SegmentWriter};
use super::snapshot::Snapshot;
use super::stamp::Stamp;
use super::sweep::{StampedFile, SweptFiles};
use super::{IndexedFiles, plan, threads};
use crate::progress::Silent;
use crate::{Error, Progress, Result};

/// Less text than this is indexed in a blink: not worth a progress bar, or waiting for another process.
pub(super) const QUICK_BYTES: u64 = 128 << 10;

pub(super) struct Update<'a> {
    source: IndexedFiles<'a>,
    /// The cache's lock. Without it, what is indexed stays in memory.
    lock: Option<&'a CacheLock<'a>>,
    clock: Option<Stamp>,
    one_thread: bool,
}

#[derive(Default)]
struct Built {
    files: Vec<FileEntry>,
    segments: Vec<Arc<Segment>>,
}

impl<'a> Update<'a> {
    pub fn new(source: IndexedFiles<'a>, lock: Option<&'a CacheLock<'a>>) -> Self {
        Self { source, lock, clock: lock.and_then(CacheLock::clock), one_thread: false }
    }

    /// Keeps a server to one thread, since it would hold a second thread's memory for good.
    pub fn for_server(self, is_server: bool) -> Self {
        Self { one_thread: is_server, ..self }
    }

    /// With `spotless`, the result holds no text that has left the files.
    pub fn apply(
        &self,
        known: &Snapshot,
        listing: &SweptFiles,
        spotless: bool,
    ) -> Result<Snapshot> {
        let (mut kept, mut changed) = (Vec::with_capacity(listing.files.len()), Vec::new());
        for (found, entry) in known.pair(listing) {
            match entry
                .and_then(|entry| entry.confirmed(self.source.root, found, self.clock.as_ref()))
            {
                Some(entry) => kept.push(entry),
                None => changed.push(found.clone()),
            }
        }
        let redo = plan::segments_to_redo(known, &kept, bytes(&changed), spotless);
        let moved =
            kept.extract_if(.., |file| known.segment_of(file).is_some_and(|segment| redo[segment]));
        changed.extend(moved.map(|file| StampedFile { path: file.path, stamp: file.stamp }));
        changed.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        let shown = known.files.is_empty() && !changed.is_empty() || bytes(&changed) > QUICK_BYTES;
        let progress = if shown { self.source.progress } else { &Silent };
        progress.begin(t!("Indexing"), changed.len() as u64);
        let size = Size::of(listing.files.iter().map(|file| &file.stamp));
        let built = self.build(&changed, size, progress);
        progress.end();

        let mut built = built
            .map_err(|cause| Error::damaged(t!("can't build the search index: {cause}", cause)))?;
        kept.append(&mut built.files);
        kept.sort_by(|a, b| a.path.cmp(&b.path));
        built.segments.extend(known.segments.iter().cloned());
        Ok(Snapshot::new(kept, built.segments, known.origin))
    }

    /// Indexes `files` on two threads at most, since each holds a segment in memory.
    fn build(
        &self,
        files: &[StampedFile],
        size: Size,
        progress: &dyn Progress,
    ) -> tantivy::Result<Built> {
        let batches = plan::batches(files);
        let queue = Mutex::new(batches.iter());
        let work = || {
            let mut built = Built::default();
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some(batch) = next() {
                self.build_segment(batch, size, progress, &mut built)?;
            }
            tantivy::Result::Ok(built)
        };
        if batches.len() < 2 || self.one_thread {
            return work();
        }
        let (built, more) = threads::both(work, work);
        let (mut built, more) = (built?, more?);
        built.files.extend(more.files);
        built.segments.extend(more.segments);
        Ok(built)
    }

    fn build_segment(
        &self,
        batch: &[StampedFile],
        size: Size,
        progress: &dyn Progress,
        built: &mut Built,
    ) -> tantivy::Result<()> {
        let mut writer = SegmentWriter::new()?;
        let start = built.files.len();
        for found in batch {
            let (mut file, rows) = entry::read(self.source.root, found, self.clock.as_ref());
            file.first = writer.passages();
            rows.iter().try_for_each(|row| writer.add(row))?;
            built.files.push(file);
            progress.advance(1);
        }
        if writer.passages() > 0 {
            let segment = writer.finish()?;
            built.files[start..].iter_mut().for_each(|file| file.segment = segment.id);
            // If this fails, saving the table tries again and reports it.
            let saved = self.lock.and_then(|lock| lock.save_segment(&segment, size).ok());
            built.segments.push(Arc::new(saved.unwrap_or(segment)));
        }
        Ok(())
    }
}

fn bytes(files: &[StampedFile]) -> u64 {
    files.iter().map(|file| file.stamp.bytes).sum()
}
