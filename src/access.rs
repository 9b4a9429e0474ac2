//! Profiles: who may read which files, and who may write.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::store::item::same_tag;
use crate::store::root;
use crate::{Error, Result};

pub(crate) const OWNER: &str = "owner";
pub(crate) const GUEST: &str = "guest";
const PUBLIC: &str = "public";

/// The profiles that the config defines, by name.
pub(crate) type Profiles = BTreeMap<String, Profile>;

/// A `[profiles.NAME]` table of the config.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// Files, folders or globs, relative to the workspace.
    #[serde(alias = "paths")]
    read: Vec<String>,
    /// Items with one of these tags are readable wherever they lie.
    tags: Vec<String>,
    write: bool,
}

/// One profile's rules, ready to ask.
#[derive(Debug)]
pub(crate) struct Access {
    name: String,
    paths: GlobSet,
    tags: Vec<String>,
    write: bool,
}

impl Access {
    pub fn for_profile(profiles: &Profiles, name: &str) -> Result<Self> {
        let profile = match (name, profiles.get(name)) {
            (OWNER, _) => Profile { write: true, ..Profile::default() },
            (_, Some(profile)) => profile.clone(),
            (GUEST, None) => Profile { tags: vec![PUBLIC.into()], ..Profile::default() },
            (_, None) => {
                return Err(Error::invalid(t!("there is no profile {name:?}", name)).hint(t!(
                    "use one of {profile_names}, or add it to {config}",
                    profile_names = profile_names(profiles).join(", "),
                    config = root::CONFIG
                )));
            }
        };
        let paths = compile(&profile.read).map_err(|cause| {
            Error::invalid(t!("profile {name:?} has a bad path: {cause}", name, cause))
                .hint(t!("mend it in {config}", config = root::CONFIG))
        })?;
        Ok(Self { name: name.into(), paths, tags: profile.tags, write: profile.write })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_owner(&self) -> bool {
        self.name == OWNER
    }

    /// `item_tags` is empty unless the file is an item: a `#public` in a diary opens nothing.
    pub fn may_read(&self, path: &str, item_tags: &[String]) -> bool {
        let tagged =
            || item_tags.iter().any(|tag| self.tags.iter().any(|open| same_tag(open, tag)));
        self.is_owner() || !root::is_private(path) && (self.paths.is_match(path) || tagged())
    }

    pub fn require_write(&self) -> Result<()> {
        if self.write { Ok(()) } else { Err(self.refusal(t!("write"))) }
    }

    /// Nobody changes a file that they couldn't read: the answer would give its contents away.
    pub fn require_write_to(&self, path: &str, item_tags: &[String]) -> Result<()> {
        self.require_write()?;
        if self.may_read(path, item_tags) { Ok(()) } else { Err(self.refusal(t!("write there"))) }
    }

    /// Refuses all but the owner, for work on the whole workspace. `action` completes "may not …".
    pub fn require_owner(&self, action: &str) -> Result<()> {
        if self.is_owner() { Ok(()) } else { Err(self.refusal(action)) }
    }

    fn refusal(&self, action: &str) -> Error {
        Error::denied(t!("the profile {name:?} may not {action}", action, name = self.name))
            .hint(t!("ask the owner to do it"))
    }
}

pub(crate) fn profile_names(profiles: &Profiles) -> Vec<&str> {
    let built_in = [OWNER, GUEST];
    let named = profiles.keys().map(String::as_str);
    built_in.into_iter().chain(named.filter(|name| !built_in.contains(name))).collect()
}

/// The tags that open an item to some profile other than the owner's.
pub(crate) fn opening_tags(profiles: &Profiles) -> Vec<String> {
    let named = profiles.values().flat_map(|profile| profile.tags.iter().cloned());
    named.chain([PUBLIC.into()]).collect()
}

/// Naming a folder opens all that is under it.
fn compile(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let pattern = if pattern == "." { "**" } else { pattern };
        for glob in [pattern, &format!("{pattern}/**")] {
            set.add(GlobBuilder::new(glob).literal_separator(true).build()?);
        }
    }
    set.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn access(read: &[&str], tags: &[&str]) -> Access {
        let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect::<Vec<_>>();
        Access {
            name: "team".into(),
            paths: compile(&owned(read)).unwrap(),
            tags: owned(tags),
            write: false,
        }
    }

    #[test]
    fn a_folder_opens_what_is_under_it_and_no_lookalike() {
        let team = access(&["./memory/work/", "memory/topic-*.md"], &[]);
        assert!(team.may_read("memory/work/a/b.md", &[]));
        assert!(team.may_read("memory/topic-nas.md", &[]));
        assert!(!team.may_read("memory/work-diary.md", &[]));
        assert!(!team.may_read("MEMORY.md", &[]));
    }

    #[test]
    fn a_private_folder_is_closed_whatever_the_rules() {
        let all = access(&["**"], &["public"]);
        assert!(all.may_read("vault/raw/2026-01-01.md", &[]));
        assert!(!all.may_read("vault/private/items/K-20260101-001.md", &["public".into()]));
        assert!(!all.may_read("memory/Private/diary.md", &[]));
    }
}
