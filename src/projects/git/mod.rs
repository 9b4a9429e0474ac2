//! What tells one git repository from another, read from its files. Git itself is never run: it may
//! not be installed, and a repository's config can make it start other programs.

mod objects;
mod remote;

use std::path::{Path, PathBuf};

use objects::Objects;
pub(super) use remote::Remote;

use crate::store::files;

/// A longer history is not followed to its start, so that no hook waits for it.
const MOST_COMMITS: usize = 20_000;
/// A branch such as `gh-pages` has a first commit of its own, so the main one is preferred.
const TIPS: [&str; 4] =
    ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "HEAD"];

pub(super) struct Repository {
    /// The folder that all of its worktrees share.
    pub git: PathBuf,
}

/// The oldest commit that could be reached.
pub(super) struct Oldest {
    pub id: String,
    /// False in a shallow clone, or a very long history.
    pub is_first: bool,
}

impl Repository {
    /// The repository whose work tree, or one of whose worktrees, starts at `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let entry = top.join(".git");
        if entry.is_dir() {
            return Self::bare(&entry);
        }
        let own = top.join(read(&entry)?.strip_prefix("gitdir:")?.trim());
        Self::bare(&own.join(read(&own.join("commondir")).as_deref().unwrap_or(".").trim()))
    }

    pub fn bare(git: &Path) -> Option<Self> {
        Some(Self { git: git.canonicalize().ok().filter(|git| git.join("HEAD").exists())? })
    }

    /// The main work tree, or the repository itself if it has none.
    pub fn folder(&self) -> &Path {
        let is_hidden =
            self.git.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        self.git.parent().filter(|_| is_hidden).unwrap_or(&self.git)
    }

    pub fn remote(&self) -> Option<Remote> {
        Remote::in_config(&read(&self.git.join("config"))?)
    }

    pub fn has_commit(&self, id: &str) -> bool {
        Objects::open(&self.git).read(id).is_some()
    }

    /// The oldest commit that can be reached by following each commit's first parent.
    pub fn oldest_commit(&self) -> Option<Oldest> {
        let objects = Objects::open(&self.git);
        let mut id = TIPS.iter().find_map(|name| self.resolve(name, 3))?;
        let mut commit = objects.read(&id)?;
        for _ in 0..MOST_COMMITS {
            let text = String::from_utf8_lossy(&commit).into_owned();
            let Some(parent) = text.lines().nth(1).and_then(|line| line.strip_prefix("parent "))
            else {
                return Some(Oldest { id, is_first: true });
            };
            let Some(older) = objects.read(parent) else { break };
            (id, commit) = (parent.into(), older);
        }
        Some(Oldest { id, is_first: false })
    }

    fn resolve(&self, name: &str, links: usize) -> Option<String> {
        let packed = || {
            let list = read(&self.git.join("packed-refs"))?;
            list.lines().find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.into()))
        };
        let value = read(&self.git.join(name)).or_else(packed)?;
        match value.trim().strip_prefix("ref: ") {
            Some(target) => self.resolve(target, links.checked_sub(1)?),
            None => Some(value.trim().into()),
        }
    }
}

fn read(path: &Path) -> Option<String> {
    Some(files::read(path).ok()??.text)
}
