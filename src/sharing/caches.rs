//! Other machines' caches, which a sync tool brings here with whatever text they had indexed.

use crate::Result;

use crate::store::files;
use crate::store::forgotten::Erased;
use crate::store::root::Root;

/// Removes every other machine's cache, for a `forget`. Those machines build them again.
pub(crate) fn remove_others_caches(root: &Root) -> Result<()> {
    remove(root, |_| true)
}

/// Removes the caches that were built before their machine heard of a `forget`.
pub(super) fn remove_outdated(root: &Root) -> Result<()> {
    remove(root, |machine| Erased::is_behind_on(root, machine))
}

fn remove(root: &Root, goes: impl Fn(&str) -> bool) -> Result<()> {
    for (machine, folder) in root.others_caches(root.roll().first) {
        // The folders, locks and rules for git stay, since the other machine may be using them.
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        let holds_text = |entry: &walkdir::DirEntry| {
            entry.file_type().is_file()
                && entry.file_name() != ".gitignore"
                && entry.file_name() != "lock"
        };
        if goes(&machine) {
            entries.filter(holds_text).try_for_each(|entry| files::remove(entry.path()))?;
        }
    }
    Ok(())
}
