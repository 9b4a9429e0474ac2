//! Checks of what otolith keeps for itself: state, permissions and leftovers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Finding, Remedy};
use crate::store::forgotten::Forgotten;
use crate::store::root::{self, Root};
use crate::store::skills;
use crate::store::state::State;
use crate::store::{files, sources};
use crate::{Error, ErrorKind, capture, context, judge, upkeep};

pub(super) fn examine(root: &Root) -> Vec<Finding> {
    let mut findings = state(root);
    findings.extend(
        Forgotten::load(root).err().map(|error| Finding::damage("state", error.to_string())),
    );
    findings.extend(links_out(root));
    findings.extend(root.more_folders().iter().filter_map(|name| unread_folder(root, name)));
    findings.extend(lobster_settings(root));
    findings.extend(writable_by_anyone(root));
    findings.extend(root::OWNER_ONLY.into_iter().filter_map(|folder| open_folder(root, folder)));
    findings.extend(root.leftovers(&sources::roots(root)).into_iter().map(|path| {
        let message = t!("{path} is left from an interrupted write", path = path.display());
        Finding::advice("leftover", message).mended_by(Remedy::Remove(path))
    }));
    findings
}

/// Any state file, whatever else it holds.
#[derive(Default, Serialize, Deserialize)]
struct Versioned {
    version: u32,
}

fn state(root: &Root) -> Vec<Finding> {
    fn typed<T: State>(root: &Root) -> (String, Option<Error>) {
        (T::path(), T::load(root).err())
    }
    let untyped = |path: String| {
        let parses = |text: Option<String>| {
            serde_json::from_str::<Versioned>(&text.unwrap_or_default()).is_ok()
        };
        let error = (!files::read_text(&root.join(&path)).is_ok_and(parses))
            .then(|| Error::damaged(t!("{path} is damaged", path)));
        (path, error)
    };
    let paths = root.files_under(root::STATE).unwrap_or_default().into_iter();
    let mut states: BTreeMap<String, Option<Error>> = paths
        .filter(|path| {
            root::has_extension(path, "json") && !crate::store::conflict_copy::is_one(path)
        })
        .map(untyped)
        .collect();
    states.extend([
        typed::<capture::Cursors>(root),
        typed::<context::Loads>(root),
        typed::<judge::backlog::Backlog>(root),
        typed::<judge::host::Loan>(root),
        typed::<judge::waiting::Waiting>(root),
        typed::<crate::llm::calls::Calls>(root),
        typed::<upkeep::tidy::Tidied>(root),
        typed::<upkeep::distill::Seen>(root),
        typed::<upkeep::merge::Folded>(root),
        typed::<upkeep::schedule::Runs>(root),
    ]);
    let finding = |(path, error): (String, Option<Error>)| match error? {
        error if error.kind() == ErrorKind::Damaged => Some(
            Finding::damage("state", t!("{path} is damaged; it can be worked out again", path))
                .mended_by(Remedy::SetAside(path)),
        ),
        error => Some(Finding::damage("state", error.to_string())),
    };
    states.into_iter().filter_map(finding).collect()
}

/// An entry of `folders` that is neither searched nor backed up.
fn unread_folder(root: &Root, name: &str) -> Option<Finding> {
    if root.resolve(name).is_some_and(|path| !path.is_empty()) {
        return None;
    }
    let message = t!(
        "`folders` in the config names {name}, which is not a folder inside the workspace, so it is neither searched nor backed up",
        name
    );
    Some(Finding::advice("folder", message))
}

/// Lobster's identity and settings. Its other files are checked with the items.
fn lobster_settings(root: &Root) -> Vec<Finding> {
    let paths =
        skills::module_roots(root).into_iter().flat_map(|folder| root.all_files_under(&folder).0);
    let paths = paths.filter(|path| {
        root::has_extension(path, "json") && (skills::is_core(path) || path.contains("/CONFIG/"))
    });
    let finding = |path: String| {
        let text = files::read_text(&root.join(&path)).ok()??;
        let error =
            jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default()).err()?;
        let line = error.line_display();
        let message =
            t!("{path} is not valid JSON at line {line}; mend it, or restore it", path, line);
        Some(Finding::damage("unreadable", message))
    };
    paths.filter_map(finding).collect()
}

fn links_out(root: &Root) -> Vec<Finding> {
    let starts = [root::MEMORY_FILE, root::MEMORY, root::VAULT, skills::MODULES_FOLDER];
    let links = starts.into_iter().chain(root::CORE_FILES).flat_map(|start| {
        let folder = root.join(start);
        let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
        entries.filter(walkdir::DirEntry::path_is_symlink).filter_map(move |link| {
            let rest = link.path().strip_prefix(&folder).ok()?;
            Some(
                format!("{start}/{}", rest.display())
                    .replace(std::path::MAIN_SEPARATOR, "/")
                    .trim_end_matches('/')
                    .to_string(),
            )
        })
    });
    let finding = |path: String| {
        let refusal = root.refuse_link_out(&path).err()?;
        Some(Finding::advice("link", refusal.to_string()))
    };
    links.filter_map(finding).collect()
}

fn open_folder(root: &Root, folder: &'static str) -> Option<Finding> {
    let path = root.join(folder);
    let fault = if !root.uses(folder) {
        return None;
    } else if files::is_open(&path) {
        t!("{folder}/ has loose permissions: other users of this machine can open it", folder)
    } else if !files::is_ignored(&path, root::git_rules(folder)) {
        t!(
            "{folder}/ lacks otolith's rules in its .gitignore, so git would take in private files",
            folder
        )
    } else {
        return None;
    };
    Some(Finding::advice("permissions", fault).mended_by(Remedy::Close(folder)))
}

/// Whoever can write memory can instruct the agent, and the config can name a command.
#[cfg(unix)]
fn writable_by_anyone(root: &Root) -> Vec<Finding> {
    use std::os::unix::fs::PermissionsExt;
    let starts = [root::MEMORY_FILE, root::MEMORY, root::VAULT, ".otolith"];
    let entries =
        starts.into_iter().flat_map(|start| walkdir::WalkDir::new(root.join(start))).flatten();
    let loose = entries.filter(|entry| !entry.path_is_symlink()).filter_map(|entry| {
        let mode = entry.path().metadata().ok()?.permissions().mode();
        let message = t!(
            "{path} has loose permissions: anyone can write to it",
            path = entry.path().display()
        );
        let remedy = Remedy::Permit(entry.into_path(), PermissionsExt::from_mode(mode & !0o022));
        (mode & 0o002 != 0).then(|| Finding::advice("permissions", message).mended_by(remedy))
    });
    loose.collect()
}

#[cfg(not(unix))]
fn writable_by_anyone(_: &Root) -> Vec<Finding> {
    Vec::new()
}
