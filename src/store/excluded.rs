//! What search leaves out: the paths that the owner excludes, and installed packages.
//!
//! Backups, exports and `forget` still reach these files.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files;
use super::root::{self, Root};

/// Folders of other people's code, whose READMEs would outnumber the notes.
const INSTALLED: [&str; 9] = [
    "__pycache__",
    "bower_components",
    "dist",
    "Pods",
    "site-packages",
    "third_party",
    "vendor",
    "venv",
    "virtualenv",
];
/// Files that mark a Python environment or a build folder, whatever the folder is named.
const MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

/// Reads the config's `exclude`, which is written as a `.gitignore` in the workspace would be.
pub(crate) fn patterns(lines: &[String]) -> Result<Option<Gitignore>, String> {
    if lines.is_empty() {
        return Ok(None);
    }
    let not_valid = |error: ignore::Error| t!("exclude is not valid: {error}", error);
    let mut builder = GitignoreBuilder::new("");
    for line in lines {
        let line = line.strip_prefix("./").map_or(line.clone(), |rest| format!("/{rest}"));
        builder.add_line(None, &line).map_err(not_valid)?;
    }
    builder.build().map(Some).map_err(not_valid)
}

/// The rules that a walk has met on its way down.
pub(crate) struct Exclusions<'a> {
    root: &'a Root,
    /// The config's `folders`. Only below them do `.gitignore` files and the built-in names count.
    named: Vec<String>,
    /// Each folder with a `.gitignore`, and its rules, from a named folder down to the current one.
    ignored: Vec<(String, Gitignore)>,
}

impl<'a> Exclusions<'a> {
    pub fn of(root: &'a Root) -> Self {
        let mut named =
            Vec::from_iter(root.more_folders().iter().filter_map(|it| root.resolve(it)));
        // `memory/` may have a `.gitignore` only to keep the notes out of git, as the vault has.
        named.retain(|folder| {
            ![root::MEMORY, root::VAULT].iter().any(|ours| root::is_under(folder, ours))
        });
        Self { root, named, ignored: Vec::new() }
    }

    /// Call before asking about a folder's entries, in a walk that goes depth first.
    pub fn enter(&mut self, folder: &str) {
        self.ignored.retain(|(above, _)| root::is_under(folder, above));
        let file = format!("{folder}/.gitignore");
        if self.is_in_named(&file)
            && let Ok(Some(text)) = files::read_text(&self.root.join(&file))
        {
            let mut builder = GitignoreBuilder::new("");
            // Git passes over a line that it can't read, too.
            text.lines().for_each(|line| drop(builder.add_line(None, line)));
            self.ignored.extend(builder.build().ok().map(|rules| (folder.into(), rules)));
        }
    }

    pub fn excludes(&self, path: &str, is_folder: bool) -> bool {
        let verdict = |rules: &Gitignore, path: &str| {
            let found = rules.matched(Path::new(path), is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        };
        let is_ours = || [root::VAULT, root::ITEMS].iter().any(|ours| root::is_under(path, ours));
        let by_config = self.root.exclude().and_then(|rules| verdict(rules, path));
        if let Some(is_excluded) = by_config {
            return is_excluded && !is_ours();
        }
        if !self.is_in_named(path) || self.named.iter().any(|named| root::is_under(named, path)) {
            return false;
        }
        let mut nearest_first = self.ignored.iter().rev();
        nearest_first
            .find_map(|(folder, rules)| verdict(rules, &path[folder.len() + 1..]))
            .unwrap_or_else(|| is_folder && self.is_installed(path))
    }

    fn is_in_named(&self, path: &str) -> bool {
        self.named.iter().any(|named| root::is_under(path, named))
    }

    fn is_installed(&self, folder: &str) -> bool {
        INSTALLED.contains(&root::file_name(folder))
            || MARKERS.iter().any(|marker| self.root.join(folder).join(marker).exists())
    }
}
