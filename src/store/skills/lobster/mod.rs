//! Lobster Memory System: `memory-system/`, with JSON of any shape.

mod records;
mod settings;

pub(super) use records::records;
pub use settings::ProposedProfile;
pub(crate) use settings::{proposed_profiles, registry};

use crate::store::item::Kind;
use crate::store::root::{self, Root};

pub(crate) const FOLDER: &str = "memory-system";
/// Unpacked straight into a workspace on Windows or macOS, its `MEMORY/` is `memory/`.
pub(crate) const IN_MEMORY: [&str; 2] = ["memory/long-term", root::SHORT_TERM];

/// Lobster's folders, which lie in the workspace or beside the installed skill.
pub(crate) fn roots(root: &Root) -> Vec<String> {
    let skills = std::fs::read_dir(root.join("skills")).into_iter().flatten().flatten();
    let beside =
        skills.filter_map(|skill| Some(format!("skills/{}/{FOLDER}", skill.file_name().to_str()?)));
    let mut roots: Vec<String> = [FOLDER.to_string()].into_iter().chain(beside).collect();
    roots.retain(|folder| super::is_real_folder(root, folder));
    roots.sort();
    roots
}

/// The name directly under `memory-system/` that a path goes through.
fn module(path: &str) -> Option<&str> {
    let path = match path.strip_prefix("skills/") {
        Some(in_skills) => in_skills.split_once('/')?.1,
        None => path,
    };
    path.strip_prefix(FOLDER)?.strip_prefix('/')?.split('/').next()
}

fn is_in(path: &str, modules: &[&str]) -> bool {
    module(path).is_some_and(|found| modules.iter().any(|name| name.eq_ignore_ascii_case(found)))
}

/// Whether `path` is one of Lobster's settings, which may hold keys, or its machinery. Neither is
/// searched or shown.
pub(crate) fn is_closed(path: &str) -> bool {
    let name = || root::file_name(path).to_ascii_lowercase();
    is_in(path, &["CONFIG", "SKILLS", "SNAPSHOTS", "scripts"])
        || is_lobsters(path)
            && ["session-tracker.json", "backup-log.txt", "channels.json"].contains(&&*name())
}

fn is_lobsters(path: &str) -> bool {
    module(path).is_some() || IN_MEMORY.iter().any(|folder| root::is_under(path, folder))
}

/// Whether `path` holds identity, personality or rules: read like the core files, never imported.
pub(crate) fn is_core(path: &str) -> bool {
    is_in(path, &["CORE"])
}

pub(crate) fn is_searched_json(path: &str) -> bool {
    root::has_extension(path, "json")
        && (is_in(path, &["CORE", "MEMORY"]) || module(path).is_none() && is_lobsters(path))
        && !is_closed(path)
}

pub(super) fn holds_records(path: &str) -> bool {
    is_searched_json(path) && !is_core(path)
}

fn kind_of(path: &str) -> Kind {
    let name = root::file_stem(path).to_lowercase();
    match () {
        () if path.contains("/short-term/") => Kind::Event,
        () if is_core(path) || name.contains("rules") => Kind::Persona,
        () if ["people", "contacts"].contains(&&*name) => Kind::Relationship,
        () => Kind::named(&name).unwrap_or(Kind::Knowledge),
    }
}
