//! Lists the files that are searched, with their stamps. It is most of what a one-shot search costs.

use std::fs::{self, DirEntry, Metadata};
use std::io;

use super::stamp::Stamp;
use super::threads::both;
use super::watch::Watcher;
use crate::Error;
use crate::store::excluded::Exclusions;
use crate::store::root::{self, Root};
use crate::store::{files, sources};

/// Starting a thread costs about as much as a `stat` of this many files.
const WORTH_A_THREAD: usize = 200;

#[derive(Debug, Clone)]
pub(super) struct StampedFile {
    pub path: String,
    pub stamp: Stamp,
}

/// Something that could not be searched, or only in part.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub path: String,
    /// The message, which names the path.
    pub message: String,
}

#[derive(Debug, Default)]
pub(super) struct SweptFiles {
    /// Sorted by path.
    pub files: Vec<StampedFile>,
    pub problems: Vec<Problem>,
    pub has_links: bool,
}

struct Sweep<'a> {
    root: &'a Root,
    starts: &'a [String],
    watcher: Option<&'a mut Watcher>,
    exclusions: Exclusions<'a>,
    listing: SweptFiles,
    folders: Vec<String>,
}

/// Lists the files under `starts`. Afterwards `watcher` covers all that was listed.
pub(super) fn sweep(
    root: &Root,
    starts: &[String],
    mut watcher: Option<&mut Watcher>,
) -> SweptFiles {
    if let Some(watcher) = &mut watcher {
        watcher.restart();
        watcher.watch_folder(root.folder());
        // The config says what is excluded, so it is watched too.
        watcher.poll(root.join(root::CONFIG));
        starts.iter().for_each(|start| watcher.poll(root.join(start)));
    }
    let mut sweep = Sweep {
        root,
        starts,
        watcher,
        exclusions: Exclusions::of(root),
        listing: SweptFiles::default(),
        folders: Vec::new(),
    };
    for start in starts {
        let outcome = sweep.start(start);
        sweep.note(start, outcome);
    }
    while let Some(folder) = sweep.folders.pop() {
        let outcome = sweep.folder(&folder);
        sweep.note(&folder, outcome);
    }
    sweep.listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    sweep.listing.problems.sort_by(|a, b| a.path.cmp(&b.path));
    sweep.listing
}

impl Sweep<'_> {
    fn start(&mut self, path: &str) -> io::Result<()> {
        let on_disk = self.root.join(path);
        let metadata = fs::metadata(&on_disk)?;
        if self.exclusions.excludes(path, metadata.is_dir()) {
            return Ok(());
        }
        if metadata.is_dir() {
            self.folders.push(path.into());
        } else if on_disk.is_symlink()
            && self.root.resolve(path).is_none_or(|real| root::is_private(&real))
        {
            self.unfollowed_link(path.into());
        } else if sources::is_searched(path) {
            self.listing.files.push(StampedFile { path: path.into(), stamp: Stamp::of(&metadata) });
        }
        Ok(())
    }

    fn folder(&mut self, folder: &str) -> io::Result<()> {
        let on_disk = self.root.join(folder);
        if let Some(watcher) = &mut self.watcher {
            watcher.watch_folder(&on_disk);
        }
        self.exclusions.enter(folder);
        let mut plain = Vec::new();
        for entry in fs::read_dir(on_disk)? {
            plain.extend(self.sort_out(folder, entry?)?);
        }
        let stats = stat_all(&plain);
        self.listing.files.reserve(plain.len());
        for ((path, entry), stat) in plain.into_iter().zip(stats) {
            match self.stamp(&entry, stat) {
                Ok(stamp) => self.listing.files.push(StampedFile { path, stamp }),
                Err(cause) => self.note(&path, Err(cause)),
            }
        }
        Ok(())
    }

    /// Returns the entry if it is a file to search. Queues folders, and notes problems.
    fn sort_out(
        &mut self,
        folder: &str,
        entry: DirEntry,
    ) -> io::Result<Option<(String, DirEntry)>> {
        let Some(kind) = files::unless_missing(entry.file_type())? else { return Ok(None) };
        self.listing.has_links |= kind.is_symlink();
        let name = entry.file_name();
        let path = [folder, "/", &name.to_string_lossy()].concat();
        let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
        let wanted = if is_folder { sources::enters(&path) } else { sources::is_searched(&path) };
        if !wanted || self.exclusions.excludes(&path, is_folder) {
            return Ok(None);
        }
        if name.to_str().is_none() {
            self.problem(
                path,
                t!("has a name that is not UTF-8, so it is not searched; rename it"),
            );
        } else if kind.is_dir() {
            self.folders.push(path);
        } else if !kind.is_symlink() {
            return Ok(Some((path, entry)));
        } else if !self
            .root
            .resolve(&path)
            .is_some_and(|real| self.starts.iter().any(|start| root::is_under(&real, start)))
        {
            self.unfollowed_link(path);
        }
        Ok(None)
    }

    fn stamp(&mut self, entry: &DirEntry, stat: io::Result<Stat>) -> io::Result<Stamp> {
        let stat = stat?;
        let Some(watcher) = self.watcher.as_mut().filter(|_| stat.has_other_names) else {
            return Ok(stat.stamp);
        };
        watcher.poll(entry.path());
        Ok(Stamp::of(&entry.metadata()?))
    }

    fn unfollowed_link(&mut self, path: String) {
        self.problem(path, t!("is a link that search doesn't follow; put what it points to there"));
    }

    fn problem(&mut self, path: String, predicate: &str) {
        self.listing.problems.push(Problem { message: format!("{path} {predicate}"), path });
    }

    /// Notes an error as a problem, unless the path merely vanished meanwhile.
    fn note(&mut self, path: &str, outcome: io::Result<()>) {
        if let Err(cause) = files::unless_missing(outcome) {
            let message = Error::io("read", path.as_ref(), &cause).to_string();
            self.listing.problems.push(Problem { path: path.into(), message });
        }
    }
}

struct Stat {
    stamp: Stamp,
    /// Whether the file has other hard links, an edit through which raises no event in this folder.
    has_other_names: bool,
}

impl Stat {
    fn of(metadata: Metadata) -> Self {
        #[cfg(unix)]
        let has_other_names = std::os::unix::fs::MetadataExt::nlink(&metadata) > 1;
        #[cfg(not(unix))]
        let has_other_names = false;
        Self { stamp: Stamp::of(&metadata), has_other_names }
    }
}

fn stat_all(entries: &[(String, DirEntry)]) -> impl Iterator<Item = io::Result<Stat>> + use<> {
    let stat = |entries: &[(String, DirEntry)]| {
        Vec::from_iter(entries.iter().map(|(_, entry)| entry.metadata().map(Stat::of)))
    };
    let (first, second) = if entries.len() < WORTH_A_THREAD {
        (stat(entries), Vec::new())
    } else {
        let (first, second) = entries.split_at(entries.len() / 2);
        both(|| stat(first), || stat(second))
    };
    first.into_iter().chain(second)
}
