//! The index: a cache of the files' passages, checked against the files before every use.

mod cache;
mod corpus;
mod entry;
mod inverter;
pub(crate) mod labels;
mod named;
mod pack;
mod plan;
mod segment;
mod snapshot;
mod starts;
mod sweep;
mod threads;
mod update;
mod watch;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};

use rustc_hash::FxHashMap;

pub(crate) use corpus::{Corpus, Doc, Postings, Term};
pub(crate) use entry::{Dates, FileEntry, ItemFacts};
pub(crate) use segment::StoredPassage;
pub(crate) use sweep::Problem;

use self::cache::{Cache, CacheLock};
use self::snapshot::Snapshot;
use self::starts::{Starts, list};
use self::update::{QUICK_BYTES, Update};
use self::watch::Watcher;
use crate::store::root::Root;
use crate::store::shelf::Shelf;
use crate::store::stamp;
use crate::{Error, Progress, Result};

/// The workspace that is indexed, and whom to tell when that takes a while.
#[derive(Clone, Copy)]
pub(crate) struct IndexedFiles<'a> {
    pub root: &'a Root,
    pub progress: &'a dyn Progress,
}

/// What a process remembers of the index between searches.
#[derive(Default)]
pub(crate) struct Index(Mutex<State>);

#[derive(Default)]
struct State {
    last: Option<Arc<Current>>,
    watcher: Option<Watcher>,
    /// For each thread that is in a [`Moment`]: the index that it reuses, once it has loaded one.
    held: HashMap<ThreadId, Option<Arc<Current>>>,
}

impl State {
    fn start_over(&mut self) {
        self.last = None;
        self.held.values_mut().for_each(|held| *held = None);
    }
}

/// While this guard lives, its thread compares the index with the files only once.
pub(crate) struct Moment<'a>(&'a Index);

impl Drop for Moment<'_> {
    fn drop(&mut self) {
        self.0.state().held.remove(&thread::current().id());
    }
}

/// The index, as the files were a moment ago.
pub(crate) struct Current {
    snapshot: Arc<Snapshot>,
    starts: Starts,
    /// What the sweep could not list.
    pub problems: Vec<Problem>,
    /// Why the index could not be saved, if it is in memory only.
    pub unsaved: Option<Error>,
}

impl Current {
    pub fn corpus(&self, may_read: impl Fn(&FileEntry) -> bool) -> Corpus<'_> {
        Corpus::new(&self.snapshot, may_read)
    }

    /// The files' stamps, by path.
    pub fn stamps(&self) -> FxHashMap<&str, &stamp::Stamp> {
        self.snapshot.files.iter().map(|file| (file.path.as_str(), &file.stamp)).collect()
    }
}

/// The saved index, compared with the files.
pub(crate) struct Inspection {
    pub files: usize,
    pub passages: usize,
    pub bytes: u64,
    /// Files that are new, changed or gone.
    pub behind: usize,
}

impl Index {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// From now on, asks the system about changes instead of looking at every file.
    pub fn watch(&self) {
        let mut state = self.state();
        state.watcher = state.watcher.take().or_else(Watcher::new);
    }

    /// Starts a [`Moment`], for a read-only job of several steps. `None` if this thread is in one.
    pub fn moment(&self) -> Option<Moment<'_>> {
        let is_new = !self.is_in_a_moment();
        is_new.then(|| self.state().held.insert(thread::current().id(), None)).map(|_| Moment(self))
    }

    pub fn is_in_a_moment(&self) -> bool {
        self.state().held.contains_key(&thread::current().id())
    }

    /// The index with every edit that ended before this call. An unwritable cache is no error.
    pub fn current(&self, source: IndexedFiles) -> Result<Arc<Current>> {
        let State { last, watcher, held } = &mut *self.state();
        let held = held.get_mut(&thread::current().id());
        if let Some(Some(held)) = held {
            return Ok(Arc::clone(held));
        }
        let (cache, is_quiet) =
            (Cache::of(source.root), watcher.as_mut().is_some_and(Watcher::is_quiet));
        // Taken, so that after an error or a panic the next call starts afresh.
        let current = match last.take().filter(|known| cache.still_holds(&known.snapshot)) {
            Some(known) if is_quiet && known.starts.hold(source.root) => known,
            known => {
                let known = known.map(|known| Arc::clone(&known.snapshot));
                Arc::new(refresh(source, &cache, known, watcher)?)
            }
        };
        held.into_iter().for_each(|held| *held = Some(Arc::clone(&current)));
        Ok(Arc::clone(last.insert(current)))
    }

    /// Indexes every file anew, whatever its stamp. Drops the item cache too, as it trusts stamps.
    pub fn rebuild(&self, source: IndexedFiles) -> Result<Arc<Current>> {
        let _ = Shelf::discard_cache(source.root);
        let cache = Cache::of(source.root);
        let mut state = self.state();
        state.start_over();
        let State { last, watcher, .. } = &mut *state;
        let (lock, unsaved) = split(cache.lock(source.root, true));
        let (starts, listing) = list(source.root, watcher.as_mut());
        let mut snapshot = Update::new(source, lock.as_ref()).for_server(watcher.is_some()).apply(
            &Snapshot::default(),
            &listing,
            true,
        )?;
        let unsaved = unsaved.or_else(|| publish(lock.as_ref()?, &mut snapshot).err());
        let current =
            Current { snapshot: Arc::new(snapshot), starts, problems: listing.problems, unsaved };
        Ok(Arc::clone(last.insert(Arc::new(current))))
    }

    /// Rewrites the index. After `Ok`, it holds no text that has left the workspace's files.
    pub fn purge(&self, source: IndexedFiles) -> Result<()> {
        let cache = Cache::of(source.root);
        let mut state = self.state();
        state.start_over();
        if !cache.exists() {
            return Ok(());
        }
        let Some(lock) = cache.lock(source.root, true)? else {
            unreachable!("it waits for the lock")
        };
        let listing = list(source.root, None).1;
        let rewrite = || {
            let mut snapshot =
                Update::new(source, Some(&lock)).apply(&cache.load(), &listing, true)?;
            lock.save(&mut snapshot)?;
            lock.tidy(&snapshot)
        };
        rewrite().or_else(|_| lock.clear())
    }

    /// Compares the saved index with the files, and changes nothing.
    pub fn inspect(root: &Root) -> Inspection {
        let saved = Cache::of(root).load();
        let listing = list(root, None).1;
        let (mut listed, mut same) = (0, 0);
        for (found, known) in saved.pair(&listing) {
            listed += usize::from(known.is_some());
            same +=
                usize::from(known.and_then(|known| known.confirmed(root, found, None)).is_some());
        }
        Inspection {
            files: saved.files.len(),
            passages: saved.files.iter().map(|file| file.passages as usize).sum(),
            bytes: saved.segments.iter().map(|segment| segment.bytes.len() as u64).sum(),
            behind: (listing.files.len() - same) + (saved.files.len() - listed),
        }
    }
}

fn refresh(
    source: IndexedFiles,
    cache: &Cache,
    known: Option<Arc<Snapshot>>,
    watcher: &mut Option<Watcher>,
) -> Result<Current> {
    let mut list = || list(source.root, watcher.as_mut());
    let (mut known, (mut starts, mut listing)) = match known {
        Some(known) => (known, list()),
        None => load_beside(cache, &mut list),
    };
    if known.is_current(&listing) {
        return Ok(Current { snapshot: known, starts, problems: listing.problems, unsaved: None });
    }
    // Indexing a small change in memory is quicker than waiting for another process's lock.
    let unknown = known
        .pair(&listing)
        .filter(|(found, entry)| !entry.is_some_and(|entry| entry.is_same(found)));
    let wait = unknown.map(|(found, _)| found.stamp.bytes).sum::<u64>() > QUICK_BYTES;
    let (lock, unsaved) = split(cache.lock(source.root, wait));
    if lock.is_some() && cache.table_stamp() != known.origin {
        (known, (starts, listing)) = load_beside(cache, &mut list);
    }
    let mut snapshot = Update::new(source, lock.as_ref())
        .for_server(watcher.is_some())
        .apply(&known, &listing, false)?;
    let is_news = snapshot.files != known.files
        || snapshot.segments.iter().any(|segment| segment.stamp.is_none());
    let unsaved =
        unsaved.or_else(|| publish(lock.as_ref().filter(|_| is_news)?, &mut snapshot).err());
    Ok(Current { snapshot: Arc::new(snapshot), starts, problems: listing.problems, unsaved })
}

/// Opens the saved index on another thread while the files are listed on this one.
fn load_beside<T>(cache: &Cache, list: impl FnOnce() -> T) -> (Arc<Snapshot>, T) {
    let load = || {
        let snapshot = cache.load();
        snapshot.layout();
        Arc::new(snapshot)
    };
    let (listing, snapshot) = threads::both(list, load);
    (snapshot, listing)
}

fn publish(lock: &CacheLock, snapshot: &mut Snapshot) -> Result<()> {
    lock.save(snapshot)?;
    // What can't be removed now is tried again at the next save.
    let _ = lock.tidy(snapshot);
    Ok(())
}

fn split<T>(outcome: Result<Option<T>>) -> (Option<T>, Option<Error>) {
    outcome.map_or_else(|error| (None, Some(error)), |value| (value, None))
}
