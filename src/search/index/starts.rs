//! Where a sweep starts, which depends on the links among the notes.

use super::sweep::{SweptFiles, sweep};
use super::watch::Watcher;
use crate::store::root::Root;
use crate::store::sources;

pub(super) struct Starts {
    paths: Vec<String>,
    links: Vec<String>,
}

impl Starts {
    fn given(root: &Root, links: Vec<String>) -> Self {
        Self { paths: sources::roots_given(root, &links), links }
    }

    /// Whether a sweep would start from the same paths, if no link has come or gone.
    pub fn hold(&self, root: &Root) -> bool {
        self.paths == sources::roots_given(root, &self.links)
    }
}

/// Sweeps the files. Finding links lists every note again, so it waits until a sweep has met one.
pub(super) fn list(root: &Root, mut watcher: Option<&mut Watcher>) -> (Starts, SweptFiles) {
    let plain = Starts::given(root, Vec::new());
    let listing = sweep(root, &plain.paths, watcher.as_deref_mut());
    if !listing.has_links {
        return (plain, listing);
    }
    let starts = Starts::given(root, sources::links(root));
    let listing =
        if starts.paths == plain.paths { listing } else { sweep(root, &starts.paths, watcher) };
    (starts, listing)
}
