//! Where a memory belongs, and where a conversation is held.
//!
//! A project's name, such as `ledger-3f2a1c`, ends in its ID. The words before that are for people
//! to read, and two machines may have chosen different ones.

use std::collections::BTreeSet;

use super::skills;
use super::{raw, root};

pub(crate) const ID_DIGITS: usize = 6;

/// `[projects]` in the config: what of the owner's own life reaches a project.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sharing {
    pub core_files: bool,
    pub personal_chat: bool,
    pub private_items: bool,
}

/// A repository with its worktrees and clones, or else a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    /// What its new memories and messages are marked with.
    pub(crate) name: String,
    /// Several IDs, if the project was registered twice before the two were known to be one.
    pub(crate) ids: BTreeSet<String>,
    pub(crate) sharing: Sharing,
}

impl Project {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ids: BTreeSet::from([id(name).into()]),
            sharing: Sharing::default(),
        }
    }

    /// Whether a memory or message that is marked with `project` belongs to this one.
    pub(crate) fn owns(&self, project: Option<&str>) -> bool {
        project.is_some_and(|name| self.ids.contains(id(name)))
    }

    /// Whether a file may be found or read from within this project.
    pub(crate) fn may_open(&self, path: &str) -> bool {
        (self.sharing.private_items || !root::is_private(path))
            && (self.sharing.core_files || !is_core(path))
    }

    /// Whether a raw message may be found or read from within this project.
    pub(crate) fn may_hear(&self, is_in_a_project: bool, is_private: bool) -> bool {
        (self.sharing.private_items || !is_private)
            && (self.sharing.personal_chat || is_in_a_project)
    }
}

/// Whether a file says who the personal agent and its owner are.
pub(crate) fn is_core(path: &str) -> bool {
    root::CORE_FILES.iter().any(|core| core.eq_ignore_ascii_case(path)) || skills::is_core(path)
}

/// Where memory is being asked from.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Place {
    /// A command that names no project, and so acts on all of memory.
    #[default]
    Anywhere,
    /// A conversation in no project.
    Outside,
    In(Project),
}

impl Place {
    pub fn project(&self) -> Option<&Project> {
        if let Self::In(project) = self { Some(project) } else { None }
    }

    /// Whether a list that keeps to this place has what is marked with `project`.
    pub fn admits(&self, project: Option<&str>) -> bool {
        *self == Self::Anywhere || self.owns(project)
    }

    /// Whether a memory or message that is marked with `project` belongs to this place.
    pub fn owns(&self, project: Option<&str>) -> bool {
        self.project().map_or(project.is_none(), |own| own.owns(project))
    }
}

/// Whether two memories or messages belong to one project, or both to none.
pub(crate) fn same(a: Option<&str>, b: Option<&str>) -> bool {
    a.map(id) == b.map(id)
}

/// The ID in a project's name. A name without one, such as a hand-typed one, is its own ID.
pub(crate) fn id(name: &str) -> &str {
    split(name).map_or(name, |(_, id)| id)
}

/// What people call a project: the repository's or the folder's own name.
pub(crate) fn short_name(name: &str) -> &str {
    root::file_name(split(name).map_or(name, |(words, _)| words))
}

fn split(name: &str) -> Option<(&str, &str)> {
    let is_id = |id: &str| id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.rsplit_once('-').filter(|(_, id)| is_id(id))
}

/// A raw file's text with the lines that `project` may not see blanked, so that line numbers hold.
pub(crate) fn as_heard_in(project: &Project, text: &str) -> String {
    let mut is_heard = vec![project.may_hear(false, false); text.lines().count()];
    for stored in raw::parse(text) {
        is_heard[stored.lines]
            .fill(project.may_hear(stored.message.project.is_some(), stored.message.private));
    }
    text.split_inclusive('\n')
        .zip(is_heard)
        .map(|(line, is_heard)| if is_heard { line } else { "\n" })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_id_says_which_project_is_meant() {
        assert!(same(Some("kiln-0a1b2c"), Some("kiln-copy-0a1b2c")) && same(None, None));
        assert!(!same(Some("kiln-0a1b2c"), Some("kiln-9a1b2c")));
        assert!(!same(Some("kiln-0a1b2c"), Some("kiln")) && !same(Some("kiln"), None));
        assert_eq!(["mill/api-0a1b2c", "tide-table"].map(short_name), ["api", "tide-table"]);
    }
}
