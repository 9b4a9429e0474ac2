//! Checks of what git or a sync tool left from a merge.

use super::{Finding, Remedy};
use crate::sharing;
use crate::store::conflict_copy;
use crate::store::root::Root;
use crate::text::conflicts;

pub(super) fn copies(root: &Root) -> impl Iterator<Item = Finding> {
    sharing::conflict_copies(root).into_iter().map(move |copy| {
        let path = conflict_copy::original(&copy).unwrap_or_default();
        let message = t!("{copy} is another machine's version of {path}", copy, path);
        if sharing::can_fold(root, &copy) {
            Finding::advice("conflict-copy", message).mended_by(Remedy::Settle)
        } else {
            let message =
                message + t!(", and is not searched; take what you want from it, and delete it");
            Finding::advice("conflict-copy", message)
        }
    })
}

pub(super) fn markers(path: &str, text: &str) -> Option<Finding> {
    conflicts::has_markers(text).then(|| {
        let message = t!(
            "{path} has git's conflict markers; both sides are read until you take the markers out",
            path
        );
        Finding::advice("conflict-markers", message)
    })
}
