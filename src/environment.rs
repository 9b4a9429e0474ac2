//! The caller's environment variables, handed over as a value.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use crate::messages::Language;

/// A copy of the variables that say where hosts keep their files, and that hold keys.
#[derive(Clone, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// The locale's language.
    #[doc(hidden)]
    pub fn language(&self) -> Language {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(|name| self.get(name));
        locale.and_then(Language::named).unwrap_or_default()
    }

    /// An empty variable counts as unset, as it does for most shells' users.
    fn raw(&self, name: &str) -> Option<&OsStr> {
        self.0.get(&key(name.into())).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    #[doc(hidden)]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.raw(name)?.to_str()
    }

    /// Every variable, for a program that is started on the owner's behalf.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    /// A variable that names a file or folder.
    #[doc(hidden)]
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.raw(name).map(|value| self.expand_home(value))
    }

    /// On Windows only some shells set `HOME`, and the hosts keep their files in the profile.
    #[doc(hidden)]
    pub fn home(&self) -> Option<PathBuf> {
        let profile = self.raw("USERPROFILE").filter(|_| cfg!(windows));
        profile.or(self.raw("HOME")).or(self.raw("USERPROFILE")).map(PathBuf::from)
    }

    /// What to start for a name. Windows itself finds an `.exe`, but not the `.cmd` that npm installs.
    pub(crate) fn program(&self, name: &str) -> PathBuf {
        let path = self.expand_home(name);
        let search = self.raw("PATH").filter(|_| cfg!(windows) && path.components().count() == 1);
        let folders = search.into_iter().flat_map(std::env::split_paths);
        folders
            .filter(|folder| folder.is_absolute())
            .flat_map(|folder| {
                ["exe", "cmd", "bat"].map(|end| folder.join(format!("{name}.{end}")))
            })
            .find(|program| program.is_file())
            .unwrap_or(path)
    }

    /// The folder for what otolith keeps on this machine alone, outside every workspace.
    #[doc(hidden)]
    pub fn data_folder(&self) -> Option<PathBuf> {
        let named = self.path(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" });
        let data = named
            .filter(|data| data.is_absolute())
            .or_else(|| Some(self.home()?.join(".local").join("share")))?;
        Some(data.join("otolith"))
    }

    /// Config files and MCP clients pass `~` on with no shell to expand it.
    #[doc(hidden)]
    pub fn expand_home(&self, path: impl Into<PathBuf>) -> PathBuf {
        let path = path.into();
        match (path.strip_prefix("~"), self.home()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path,
        }
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (key(name.into()), value.into())).collect())
    }
}

/// Windows ignores the case of a variable's name, and itself sets `Path`.
fn key(name: OsString) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}

/// Names only: the values include keys.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
