//! Which files of a workspace hold memory.

use super::root::{self, Root};
use super::skills;
use crate::Result;

/// The files and folders that a search starts from. None lies inside another.
pub(crate) fn roots(root: &Root) -> Vec<String> {
    roots_given(root, &links(root))
}

/// As [`roots`], for a caller that knows the [`links`] already.
pub(crate) fn roots_given(root: &Root, links: &[String]) -> Vec<String> {
    let mut roots: Vec<String> =
        [root::MEMORY_FILE, root::MEMORY, root::VAULT].map(String::from).into();
    let mut named: Vec<String> =
        root.more_folders().iter().filter_map(|folder| root.resolve(folder)).collect();
    named.extend(skills::roots(root));
    named.extend(side_notes(root));
    named.extend(targets(root, links));
    named.sort();
    for folder in named {
        if !folder.is_empty()
            && folders_of(&folder).chain([&*folder]).all(enters)
            && !roots.iter().any(|known| root::is_under(&folder, known))
        {
            roots.push(folder);
        }
    }
    roots
}

/// The targets of those `links` that stay inside the workspace. Each is read under its own path.
pub(crate) fn targets(root: &Root, links: &[String]) -> Vec<String> {
    let targets = links.iter().filter_map(|link| root.resolve(link));
    targets
        .filter(|target| !target.is_empty() && folders_of(target).chain([&**target]).all(enters))
        .collect()
}

/// The symbolic links among the notes.
pub(crate) fn links(root: &Root) -> Vec<String> {
    let (mut folders, mut links) = (vec![root::MEMORY.to_string()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let Some(kind) = entry.file_type().ok().filter(|kind| !kind.is_file()) else {
                continue;
            };
            let path = format!("{folder}/{}", entry.file_name().display());
            // These two folders are large, and hold only what otolith puts there.
            if enters(&path) && ![root::ITEMS, root::SHORT_TERM].contains(&path.as_str()) {
                if kind.is_symlink() { &mut links } else { &mut folders }.push(path);
            }
        }
    }
    links
}

/// What people split off `MEMORY.md`, such as `MEMORY-people.md`, and its older name `memory.md`.
pub(crate) fn side_notes(root: &Root) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(root.folder()).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    // Where the disk ignores case, `memory.md` is `MEMORY.md` itself.
    let is_main = |name: &str| {
        name.eq_ignore_ascii_case(root::MEMORY_FILE) && root.join(root::MEMORY_FILE).exists()
    };
    names.filter(move |name| is_side_note(name) && !is_main(name))
}

pub(crate) fn is_side_note(path: &str) -> bool {
    let rest = path.strip_prefix("MEMORY").filter(|rest| rest.starts_with(['-', '_']));
    path == "memory.md" || rest.is_some() && !path.contains('/') && root::is_markdown(path)
}

/// Whether a folder under a root may hold memory.
pub(crate) fn enters(folder: &str) -> bool {
    let name = root::file_name(folder);
    let derived =
        [root::INDEXES, root::BACKUPS, "memory/dreaming", skills::IMPORTED].contains(&folder);
    !(derived || skills::is_closed(folder) || name.starts_with('.') || name == "node_modules")
}

/// Whether a file in a folder that was entered is searched.
pub(crate) fn is_searched(path: &str) -> bool {
    let is_text = root::is_markdown(path) || root::has_extension(path, "txt");
    (is_text && !skills::is_closed(path) || skills::is_searched_json(path))
        && !skills::is_boilerplate(path)
}

/// Whether a search covers this path, judging by the path alone.
pub(crate) fn covers(roots: &[String], path: &str) -> bool {
    roots.iter().any(|root| root::is_under(path, root)) && is_reached(path)
}

/// Whether a search would cover this path, if it lay under a root.
pub(crate) fn is_reached(path: &str) -> bool {
    folders_of(path).all(enters) && is_searched(path)
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// Every file that a search covers. The index has its own, faster walk.
pub(crate) fn paths(root: &Root) -> Result<Vec<String>> {
    let roots = roots(root);
    let mut paths = Vec::new();
    for start in &roots {
        if root.join(start).is_file() {
            paths.push(start.clone());
        } else {
            paths.extend(root.files_under(start)?.into_iter().filter(|path| covers(&roots, path)));
        }
    }
    Ok(paths)
}

/// Every file that holds records in another skill's format.
pub(crate) fn foreign_paths(root: &Root) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for folder in skills::record_folders(root) {
        if root.join(&folder).is_dir() {
            paths.extend(root.files_under(&folder)?);
        }
    }
    paths.retain(|path| skills::is_foreign(path) && is_reached(path));
    Ok(paths)
}

/// The files of every `CORE/` of Lobster's.
pub(crate) fn core_paths(root: &Root) -> Vec<String> {
    let files = skills::module_roots(root)
        .into_iter()
        .flat_map(|folder| root.files_under(&folder).unwrap_or_default());
    files.filter(|path| skills::is_core(path) && is_reached(path)).collect()
}

/// The files that can hold a memory's text, but are JSON or are not searched.
pub(crate) fn files_to_erase_from(root: &Root) -> Result<Vec<String>> {
    let mut paths = [foreign_paths(root)?, core_paths(root)].concat();
    paths.retain(|path| root::has_extension(path, "json"));
    paths.extend(root.files_under(skills::IMPORTED)?);
    paths.extend(Some(skills::LAST_WRITE.to_string()).filter(|path| root.join(path).is_file()));
    Ok(paths)
}
