//! Small versioned JSON files under `.otolith/state/`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files;
use super::root::{self, Root};
use crate::{Error, Result};

/// A state file. A change of shape that old files don't fit raises `VERSION` and adds a migration.
pub(crate) trait State: Serialize + DeserializeOwned + Default {
    /// The file's name, such as `cursors.json`.
    const FILE: &str;
    const VERSION: u32 = 1;

    fn path() -> String {
        format!("{}/{}", root::STATE, Self::FILE)
    }

    /// Loads the file, or else the default. Bad JSON is `Damaged`, a newer version `Conflict`.
    fn load(root: &Root) -> Result<Self> {
        let Some(text) = files::read_text(&root.join(&Self::path()))? else {
            return Ok(Self::default());
        };
        let damaged = |cause: serde_json::Error| {
            Error::damaged(t!("{path} is damaged: {cause}", cause, path = Self::path()))
                .hint(t!("run `otolith doctor --fix`"))
        };
        let Header { version } = serde_json::from_str(&text).map_err(damaged)?;
        if version > Self::VERSION {
            return Err(Error::conflict(t!(
                "{path} has version {version}, from a newer otolith",
                version,
                path = Self::path()
            ))
            .hint(t!("upgrade otolith")));
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    /// For state that can be worked out again, where starting over beats stopping.
    fn load_or_start_over(root: &Root) -> Result<Self> {
        match Self::load(root) {
            Err(error) if error.kind() == crate::ErrorKind::Damaged => Ok(Self::default()),
            other => other,
        }
    }

    /// Atomic and synced. The caller holds whichever lock guards this file.
    fn save(&self, root: &Root) -> Result<()> {
        let mut json =
            serde_json::to_vec_pretty(&Versioned { version: Self::VERSION, state: self }).map_err(
                |cause| {
                    Error::invalid(t!("can't write {path}: {cause}", cause, path = Self::path()))
                },
            )?;
        json.push(b'\n');
        files::replace(&root.prepare(&Self::path())?, &json)
    }
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    state: &'a T,
}
