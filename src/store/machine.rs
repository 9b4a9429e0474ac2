//! This machine's identity: a random name, kept in the user's own data folder, and its rank among others.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files;

/// Starts the path of the file by which a machine says that it writes here.
pub(crate) const PREFIX: &str = "memory/.decisions/machine.";
pub(super) const FIRST: &str = "first";
pub(super) const LATER: &str = "later";
/// The name of a machine that has nowhere to store its own.
const NAMELESS: &str = "00000000";

/// This machine's name and rank, each read or made on first use.
#[derive(Debug, Clone, Default)]
pub(super) struct Machine {
    data: Option<PathBuf>,
    name: Arc<OnceLock<String>>,
    is_later: Arc<OnceLock<bool>>,
}

impl Machine {
    pub fn kept_in(data: Option<PathBuf>) -> Self {
        Self { data, ..Self::default() }
    }

    /// Whether another machine came first. Asked only once, so that no job's state moves midway.
    pub fn is_later(&self, ask: impl FnOnce() -> bool) -> bool {
        *self.is_later.get_or_init(ask)
    }

    pub fn name(&self) -> &str {
        self.name.get_or_init(|| {
            self.data.as_deref().and_then(read_or_make).unwrap_or_else(|| NAMELESS.into())
        })
    }
}

fn read_or_make(data: &Path) -> Option<String> {
    let file = data.join("machine");
    if !file.exists() {
        // If another process gets in first, its name is the one that is read.
        let name = format!("{:08x}\n", crate::hash::random() >> 32);
        let _ = files::make_folder(data).and_then(|()| files::create(&file, name.as_bytes()));
    }
    let name = files::read_text(&file).ok()??.trim().to_string();
    (name.len() == NAMELESS.len() && name.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(name)
}

/// The machines that write to the workspace.
#[derive(Debug)]
pub(crate) struct Roll<'a> {
    own: &'a Machine,
    pub names: Vec<String>,
    /// The machine that keeps the plain file names and IDs. Machines agree on it once they sync.
    pub first: Option<String>,
}

impl<'a> Roll<'a> {
    /// `paths` are the files of `memory/.decisions/`.
    pub(super) fn new(own: &'a Machine, paths: Vec<String>) -> Self {
        let mut roll = Self { own, names: Vec::new(), first: None };
        for path in paths {
            let Some((name, rank)) = path.strip_prefix(PREFIX).and_then(|it| it.split_once('.'))
            else {
                continue;
            };
            roll.names.push(name.into());
            if rank == FIRST {
                roll.first.get_or_insert(name.into());
            }
        }
        roll
    }

    /// Whether this machine knows of an earlier one, and so has names and IDs of its own.
    pub fn is_later(&self) -> bool {
        !self.names.is_empty() && self.first.as_deref() != Some(self.own.name())
    }

    pub fn is_shared(&self) -> bool {
        self.names.iter().any(|name| name != self.own.name())
    }
}
