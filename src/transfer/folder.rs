//! What each file of a folder holds: of this workspace, of another, or of plain Markdown.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Content, SourceFile, plain, plan};
use crate::Result;
use crate::error::IoContext;
use crate::store::item::{self, Item};
use crate::store::root::{self, Root};
use crate::store::skills;
use crate::store::{files, shelf, sources};

/// The workspace's memory folders. Its code and other files are not an import's business.
pub(super) fn of_workspace(root: &Root, warnings: &mut Vec<String>) -> Result<Vec<SourceFile>> {
    let mut found = Vec::new();
    let others = ["HEARTBEAT.md", "DREAMS.md", ".learnings"].into_iter().chain(root::CORE_FILES);
    let starts = sources::roots(root).into_iter().filter(|start| start != root::VAULT);
    for start in starts.chain(others.map(String::from)) {
        let on_disk = root.join(&start);
        for (rest, entry) in walk(&on_disk).into_iter().filter(|_| on_disk.exists()) {
            let path = format!("{start}/{rest}").trim_end_matches('/').to_string();
            let content =
                entry.map_or_else(Content::skipped, |file| in_place(&path, &file, warnings));
            found.push(SourceFile { path, content });
        }
    }
    Ok(found)
}

/// Reads a folder or file that the owner named. Nothing outside the workspace is ever changed.
pub(super) fn read(
    root: &Root,
    source: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<SourceFile>> {
    let source = fs::canonicalize(source).cannot("import", source)?;
    if fs::canonicalize(root.folder()).is_ok_and(|own| own == source) {
        return of_workspace(root, warnings);
    }
    let (roots, prefix) = (sources::roots(root), layout_prefix(&source));
    let is_workspace = prefix.is_some();
    // The first folder is left out because macOS keeps /tmp and /var under /private.
    let is_private = source.iter().skip(2).any(|name| name.eq_ignore_ascii_case("private"));
    let mut found = Vec::new();
    for (rest, entry) in walk(&source) {
        let path = if rest.is_empty() {
            source.file_name().unwrap_or_default().to_string_lossy().into()
        } else {
            rest
        };
        let content = entry.map_or_else(Content::skipped, |file| {
            let inside = file.to_str().and_then(|file| root.resolve(file));
            let is_ours = |own: &String| {
                roots
                    .iter()
                    .map(String::as_str)
                    .chain([".otolith", root::BACKUPS])
                    .any(|root| root::is_under(own, root))
            };
            match inside.filter(is_ours) {
                Some(own) => in_place(&own, &file, warnings),
                None => {
                    let path = format!("{}{path}", prefix.unwrap_or(""));
                    let content = from_elsewhere(&path, &file, is_workspace, warnings);
                    if is_private { made_private(content) } else { content }
                }
            }
        });
        found.push(SourceFile { path, content });
    }
    Ok(found)
}

/// The workspace that a folder is, or is the `memory/` of, unless that is this workspace.
pub(super) fn other_workspace(root: &Root, source: &Path) -> Option<root::Root> {
    let source = fs::canonicalize(source).ok()?;
    let folder = match layout_prefix(&source)? {
        "" => root::Root::new(source, None),
        "memory/" => root::Root::new(source.parent()?.into(), Some(source.clone())),
        _ => return None,
    };
    (!fs::canonicalize(root.folder()).is_ok_and(|own| own == folder.folder())).then_some(folder)
}

pub(crate) fn is_workspace(folder: &Path) -> bool {
    folder.is_dir() && layout_prefix(folder).is_some()
}

/// What to put before a folder's paths to make them a workspace's, unless it is plain Markdown.
fn layout_prefix(folder: &Path) -> Option<&'static str> {
    let has = |names: &[&str]| names.iter().any(|name| folder.join(name).is_dir());
    let in_memory = [
        "items/preferences",
        "items/knowledge",
        "user/preferences",
        "user/entities",
        "user/events",
        "agent/persona",
        "agent/episodic",
    ];
    let has_lobster = || !skills::module_roots(&root::Root::new(folder.into(), None)).is_empty();
    match () {
        () if folder.ends_with("memory-system") || has(&["MEMORY/long-term"]) && has(&["CORE"]) => {
            Some("memory-system/")
        }
        () if has(&[root::MEMORY, "openclaw-kk"]) || has_lobster() => Some(""),
        () if folder.ends_with(root::MEMORY) || has(&in_memory) => Some("memory/"),
        () => None,
    }
}

/// Every file by its path below `start`, or why it is passed over. A hidden folder counts as one.
pub(super) fn walk(start: &Path) -> Vec<(String, Result<PathBuf, String>)> {
    let is_tooling = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0
            && (name.starts_with('.') && name != ".learnings" || name == "node_modules")
    };
    let relative = |path: &Path| {
        let names: Vec<_> = path
            .strip_prefix(start)
            .unwrap_or(path)
            .iter()
            .map(|name| name.to_string_lossy())
            .collect();
        names.join("/")
    };
    let (mut entries, mut found) =
        (WalkDir::new(start).sort_by_file_name().into_iter(), Vec::new());
    while let Some(entry) = entries.next() {
        match entry {
            Err(error) => {
                found.push((relative(error.path().unwrap_or(start)), Err(error.to_string())))
            }
            Ok(entry) if entry.file_type().is_dir() && is_tooling(&entry) => {
                entries.skip_current_dir();
                found.push((
                    relative(entry.path()),
                    Err(t!("a folder of some tool's own files").into()),
                ));
            }
            Ok(entry) if entry.file_type().is_file() => {
                found.push((relative(entry.path()), Ok(entry.into_path())))
            }
            Ok(entry)
                if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink()) => {}
            Ok(entry) => {
                found.push((relative(entry.path()), Err(t!("a link or a special file").into())))
            }
        }
    }
    found
}

/// Why a file is no memory, wherever its workspace is.
fn no_memory(path: &str) -> Option<&'static str> {
    match path {
        _ if skills::is_closed(path) => Some(t!("Lobster's settings or backups, not memories")),
        _ if root::is_under(path, root::INDEXES) => {
            Some(t!("an index that is generated from the items"))
        }
        _ if skills::is_boilerplate(path) => Some(t!("a template, a guide or a generated file")),
        "HEARTBEAT.md" | "AGENTS.md" | "TOOLS.md" | "BOOTSTRAP.md" => {
            Some(t!("the host's instructions, not memories"))
        }
        _ if !sources::is_searched(path) => Some(t!("not Markdown or another skill's records")),
        _ if !sources::is_reached(path.trim_start_matches(".learnings/")) => {
            Some(t!("scratch, backups or an earlier import's originals"))
        }
        _ => None,
    }
}

/// A file of this workspace. Only foreign records need anything done.
fn in_place(path: &str, file: &Path, warnings: &mut Vec<String>) -> Content {
    let reason = match no_memory(path) {
        _ if path == root::WORKING => t!("working memory, which is used where it lies"),
        Some(reason) => reason,
        None if skills::is_foreign(path) => {
            return with_text(file, |text| records(path, text, Some(path.into()), warnings));
        }
        None if skills::is_core(path) || root::CORE_FILES.contains(&path) => {
            t!("the core, which the context reads where it lies")
        }
        None if root::is_under(path, ".learnings") => {
            t!("another skill's hidden notes; import that folder by name")
        }
        None if shelf::is_item_path(path) => {
            return with_text(file, |text| match own_item(path, text) {
                Content::Items { .. } => Content::skipped(t!("already an item")),
                planted => planted,
            });
        }
        None => t!("a note that is searched where it lies"),
    };
    Content::skipped(reason)
}

fn from_elsewhere(
    path: &str,
    file: &Path,
    is_workspace: bool,
    warnings: &mut Vec<String>,
) -> Content {
    if let Some(reason) = no_memory(path).filter(|_| !(is_workspace && path == root::WORKING)) {
        return Content::skipped(reason);
    }
    if is_workspace
        && root::is_under(path, "skills")
        && !skills::is_foreign(path)
        && !skills::is_core(path)
    {
        return Content::skipped(t!("part of an installed skill"));
    }
    with_text(file, |text| match () {
        () if skills::is_foreign(path) => records(path, text, None, warnings),
        () if shelf::is_item_path(path) || item::id_in_name(root::file_name(path)).is_some() => {
            own_item(path, text)
        }
        () if is_workspace => {
            let mut lines: Vec<&str> = text.lines().collect();
            if path == skills::OVERVIEW {
                skills::blank_boilerplate(&mut lines);
            }
            note(path, lines.join("\n") + "\n")
        }
        () => Content::Items { items: plain::items(path, text), original: None },
    })
}

/// Another workspace's note keeps its path only among the memories: the core and the host's
/// instructions are never written.
pub(super) fn note(path: &str, text: String) -> Content {
    Content::Note { path: if is_note_path(path) { path.into() } else { plan::aside(path) }, text }
}

pub(super) fn is_note_path(path: &str) -> bool {
    let folders =
        [root::MEMORY_FILE, root::MEMORY, root::VAULT, "openclaw-kk/memory", "memory-system"];
    let is_placed = folders.iter().any(|folder| root::is_under(path, folder));
    path == root::WORKING
        || (is_placed || skills::is_core(path))
            && sources::is_reached(path)
            && !shelf::is_item_path(path)
            && !skills::is_foreign(path)
}

fn with_text(file: &Path, read: impl FnOnce(&str) -> Content) -> Content {
    match files::read_text(file) {
        Ok(text) => read(&text.unwrap_or_default()),
        Err(error) => Content::skipped(error),
    }
}

fn records(
    path: &str,
    text: &str,
    original: Option<String>,
    warnings: &mut Vec<String>,
) -> Content {
    skills::records(path, text).map_or_else(Content::skipped, |records| {
        let problems = records.iter().flat_map(|record| &record.problems);
        warnings.extend(problems.map(|problem| format!("{path}: {problem}")));
        Content::Items { items: records.into_iter().map(|record| record.item).collect(), original }
    })
}

fn own_item(path: &str, text: &str) -> Content {
    match item::parse(path, text).item {
        item if item.is_planted_example() => {
            Content::skipped(t!("an example that memU-lite's installer made up"))
        }
        item => Content::Items { items: vec![item], original: None },
    }
}

fn made_private(content: Content) -> Content {
    let hide = |path: &str| format!("{}/{path}", root::PRIVATE);
    match content {
        Content::Items { items, original } => {
            let items = items
                .into_iter()
                .map(|item| Item { path: hide(root::file_name(&item.path)), ..item });
            Content::Items { items: items.collect(), original }
        }
        Content::Note { path, text } => Content::Note { path: hide(&path), text },
        skipped => skipped,
    }
}
