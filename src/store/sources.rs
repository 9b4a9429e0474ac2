//! Which files of a workspace hold memory.

use super::root;
use crate::Config;

/// The files and folders that a search starts from. None lies inside another.
pub(crate) fn roots(config: &Config) -> Vec<String> {
    let mut roots: Vec<String> =
        [root::MEMORY_FILE, root::MEMORY, root::VAULT].map(String::from).into();
    let mut named: Vec<String> =
        config.settings.folders.iter().filter_map(|folder| config.root.resolve(folder)).collect();
    named.sort();
    for folder in named {
        if !folder.is_empty()
            && enters(&folder)
            && !roots.iter().any(|known| root::is_under(&folder, known))
        {
            roots.push(folder);
        }
    }
    roots
}

/// Whether a folder under a root may hold memory. Links to folders are never followed.
pub(crate) fn enters(folder: &str) -> bool {
    let name = root::file_name(folder);
    let derived = [root::INDEXES, root::BACKUPS, "memory/dreaming"].contains(&folder);
    !(derived || name.starts_with('.') || name == "node_modules")
}

/// Whether a file in a folder that was entered is searched.
pub(crate) fn is_searched(path: &str) -> bool {
    (root::is_markdown(path) || root::has_extension(path, "txt")) && !is_boilerplate(path)
}

/// Templates, guides and scratch that skills and the host leave among the memories.
pub(crate) fn is_boilerplate(path: &str) -> bool {
    let name = root::file_name(path);
    let known = ["TEMPLATE.md", "memu-lite-guide.md", "DREAMS.md"];
    name.starts_with('.') || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a search covers this path, judging by the path alone.
pub(crate) fn covers(roots: &[String], path: &str) -> bool {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    roots.iter().any(|root| root::is_under(path, root)) && folders.all(enters) && is_searched(path)
}

/// Every file that a search covers. The index has its own, faster walk.
pub(crate) fn paths(config: &Config) -> crate::Result<Vec<String>> {
    let roots = roots(config);
    let mut paths = Vec::new();
    for start in &roots {
        if config.root.join(start).is_file() {
            paths.push(start.clone());
        } else {
            paths.extend(
                config.root.files_under(start)?.into_iter().filter(|path| covers(&roots, path)),
            );
        }
    }
    Ok(paths)
}
