//! Private files that git already tracks, which no `.gitignore` takes back.

use std::process::{Command, Stdio};

use super::Finding;
use crate::store::root::{self, Root};

/// Reports tracked private files. They are not mended, as only the owner changes their repository.
pub(super) fn examine(root: &Root) -> Vec<Finding> {
    if !crate::store::git::is_in_repository(root.folder()) {
        return Vec::new();
    }
    let finding = |folder| {
        let files = tracked(root, folder)?;
        let mut entries: Vec<&str> =
            files.split_terminator('\0').filter_map(|path| path.split('/').next()).collect();
        entries.dedup();
        let paths: Vec<String> = entries.iter().map(|entry| format!("{folder}/{entry}")).collect();
        let paths = shlex::try_join(paths.iter().map(String::as_str)).ok()?;
        let command = format!("`git rm -r --cached {paths}`");
        let message = t!(
            "git tracks private files in {folder}/; {command} stops that, though earlier commits keep them",
            folder,
            command
        );
        (!entries.is_empty()).then(|| Finding::advice("git", message))
    };
    root::OWNER_ONLY.into_iter().filter(|folder| root.uses(folder)).filter_map(finding).collect()
}

/// The tracked files that otolith's rules cover, from the folder. `None` if git can't be run.
fn tracked(root: &Root, folder: &str) -> Option<String> {
    let patterns = root::git_rules(folder).iter().map(|rule| {
        // Git's arguments spell a rule differently from its `.gitignore`.
        rule.strip_prefix('/').map_or(rule.to_string(), |rule| {
            format!(":(glob){rule}{}", if rule.ends_with('/') { "**" } else { "" })
        })
    });
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--"]).args(patterns);
    let output = git.current_dir(root.join(folder)).stdin(Stdio::null()).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
