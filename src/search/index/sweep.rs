//! Lists the files that are searched, with their stamps. It is most of what a one-shot search costs.

use std::fs::{self, DirEntry, Metadata};
use std::io;

use super::stamp::Stamp;
use super::watch::Watcher;
use crate::Error;
use crate::store::root::{self, Root};
use crate::store::{files, sources};

#[derive(Debug, Clone)]
pub(super) struct Found {
    pub path: String,
    pub stamp: Stamp,
}

/// Something that could not be searched, or only in part.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub path: String,
    /// It names the path.
    pub message: String,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// Sorted by path.
    pub files: Vec<Found>,
    pub problems: Vec<Problem>,
}

struct Sweep<'a> {
    root: &'a Root,
    watcher: Option<&'a mut Watcher>,
    listing: Listing,
    folders: Vec<String>,
}

/// Afterwards `watcher` covers all that was listed.
pub(super) fn sweep(root: &Root, starts: &[String], mut watcher: Option<&mut Watcher>) -> Listing {
    if let Some(watcher) = &mut watcher {
        watcher.restart();
        watcher.watch_folder(root.folder());
        starts.iter().for_each(|start| watcher.poll(root.join(start)));
    }
    let mut sweep = Sweep { root, watcher, listing: Listing::default(), folders: Vec::new() };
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
        if metadata.is_dir() {
            self.folders.push(path.into());
        } else if on_disk.is_symlink()
            && self.root.resolve(path).is_none_or(|real| root::is_private(&real))
        {
            self.unfollowed_link(path.into());
        } else if sources::is_searched(path) {
            self.listing.files.push(Found { path: path.into(), stamp: Stamp::of(&metadata) });
        }
        Ok(())
    }

    fn folder(&mut self, folder: &str) -> io::Result<()> {
        let on_disk = self.root.join(folder);
        if let Some(watcher) = &mut self.watcher {
            watcher.watch_folder(&on_disk);
        }
        for entry in fs::read_dir(on_disk)? {
            let entry = entry?;
            let path = [folder, "/", &entry.file_name().to_string_lossy()].concat();
            if let Err(cause) = self.entry(&entry, path) {
                self.note(&format!("{folder}/{}", entry.file_name().display()), Err(cause));
            }
        }
        Ok(())
    }

    fn entry(&mut self, entry: &DirEntry, path: String) -> io::Result<()> {
        let kind = entry.file_type()?;
        if !if kind.is_dir() { sources::enters(&path) } else { sources::is_searched(&path) } {
            return Ok(());
        }
        if !path.is_ascii() && entry.file_name().to_str().is_none() {
            self.problem(path, "has a name that is not UTF-8, so it is not searched; rename it");
        } else if kind.is_dir() {
            self.folders.push(path);
        } else if !kind.is_symlink() {
            let mut metadata = entry.metadata()?;
            if let Some(watcher) = self.watcher.as_mut().filter(|_| has_other_names(&metadata)) {
                watcher.poll(entry.path());
                metadata = entry.metadata()?;
            }
            self.listing.files.push(Found { path, stamp: Stamp::of(&metadata) });
        } else if self.root.resolve(&path).is_none() {
            self.unfollowed_link(path);
        }
        Ok(())
    }

    fn unfollowed_link(&mut self, path: String) {
        self.problem(path, "is a link that search doesn't follow; put the file itself there");
    }

    fn problem(&mut self, path: String, predicate: &str) {
        self.listing.problems.push(Problem { message: format!("{path} {predicate}"), path });
    }

    /// What vanished in the meantime is simply gone.
    fn note(&mut self, path: &str, outcome: io::Result<()>) {
        if let Err(cause) = files::unless_missing(outcome) {
            let message = Error::io("read", path.as_ref(), &cause).to_string();
            self.listing.problems.push(Problem { path: path.into(), message });
        }
    }
}

/// An edit through a hard link elsewhere raises no event in this folder.
fn has_other_names(_metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_metadata) > 1;
    #[cfg(not(unix))]
    false
}
