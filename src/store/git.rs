//! Having git keep both sides of the files that two machines write, so that a merge needs nobody.

use std::fs;
use std::path::Path;

use super::files;
use super::root::{self, Root};

const HEADING: &str = "# otolith: keep both sides of a merge, which it then tidies.";
const MEMORY_PATTERNS: [&str; 10] = [
    "/????-??-??.md",
    "/topic-*.md",
    "/improvement_log.md",
    "/MEMORY.md",
    "/working.json",
    "/items/**/*.md",
    "/short-term/*.md",
    "/indexes/*.md",
    "/reports/*.md",
    "/.decisions/*.jsonl",
];

pub(crate) fn carries_memory(root: &Root) -> bool {
    is_in_repository(&root.join(root::MEMORY))
}

pub(super) fn merge_memory_by_union(root: &Root) {
    merge_by_union(&root.join(root::MEMORY), &MEMORY_PATTERNS);
}

pub(super) fn merge_memory_file_by_union(root: &Root) {
    merge_by_union(root.folder(), &["/MEMORY.md"]);
}

pub(crate) fn is_in_repository(folder: &Path) -> bool {
    let real = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
    real.ancestors().any(|folder| folder.join(".git").exists())
}

/// Adds `merge=union` for each pattern that has no merge rule yet. Errors must not stop a write.
fn merge_by_union(folder: &Path, patterns: &[&str]) {
    let path = folder.join(".gitattributes");
    if !is_in_repository(folder) || path.is_symlink() {
        return;
    }
    let Ok(text) = files::read_text(&path).map(Option::unwrap_or_default) else { return };
    let is_ruled = |pattern: &str| {
        text.lines().any(|line| {
            let mut words = line.split_whitespace();
            let covers = |own: &str| {
                own.trim_start_matches('/') == pattern.trim_start_matches('/')
                    || own.strip_prefix('*').is_some_and(|ending| pattern.ends_with(ending))
            };
            words.next().is_some_and(covers) && words.any(|word| word.contains("merge"))
        })
    };
    let missing = patterns.iter().filter(|pattern| !is_ruled(pattern));
    let rules = String::from_iter(missing.map(|pattern| format!("{pattern} merge=union\n")));
    if !rules.is_empty() {
        let _ = files::append(&path, &format!("{HEADING}\n{rules}"));
    }
}
