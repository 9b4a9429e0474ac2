//! How many texts a server takes at once, kept so that the next run need not find out again.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::source::{ModelChoice, ModelLocation};
use super::vectors;
use crate::store::root::Root;

/// The file lies among the vectors, so that it is removed with them.
fn path(root: &Root, source: &ModelChoice) -> PathBuf {
    root.join(&format!("{}/{:016x}.batch", vectors::FOLDER, source.id))
}

pub(super) fn recall(root: &Root, source: &ModelChoice) {
    if let ModelLocation::Remote(server) = &source.place
        && let Some(limit) =
            fs::read_to_string(path(root, source)).ok().and_then(|it| it.parse().ok())
    {
        server.batch_limit.fetch_min(limit, Ordering::Relaxed);
    }
}

/// A failure to write costs only a few requests.
pub(super) fn remember(root: &Root, source: &ModelChoice) {
    if let ModelLocation::Remote(server) = &source.place
        && let limit @ ..usize::MAX = server.batch_limit.load(Ordering::Relaxed)
    {
        let _ = fs::write(path(root, source), limit.to_string());
    }
}
