//! The user's one installed model. It lies outside every workspace, so no backup or repository holds it.
//!
//! A model's files are in a folder named for their hash. `installed.json` points at it and is
//! replaced last, so an install that is interrupted changes nothing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::origin::ModelOrigin;
use super::prefixes::Prefixes;
use crate::error::IoContext;
use crate::store::files;
use crate::{Environment, Error, ErrorKind, Progress, Result};

const VERSION: u32 = 1;
const POINTER: &str = "installed.json";
const LOCK: &str = "lock";
const STAGING: &str = "partial";
/// Holds what has arrived of a download, until an install succeeds.
const PARTS: &str = "downloads";

pub(crate) struct ModelShelf {
    folder: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Installed {
    version: u32,
    /// The model's name, as the user gave it.
    pub name: String,
    /// The hash of the model's files.
    pub id: String,
    pub prefixes: Prefixes,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Installed {
    pub fn damaged(&self, fault: &str) -> Error {
        Error::damaged(t!("the model {name} is damaged: {fault}", fault, name = self.name))
            .hint(t!("run `otolith model install` with its name again, or `otolith model remove`"))
    }
}

impl ModelShelf {
    pub fn of(environment: &Environment) -> Result<Self> {
        let data = environment.data_folder().ok_or_else(|| {
            Error::invalid(t!("there is no home folder to keep a model in")).hint(t!("set HOME"))
        })?;
        Ok(Self { folder: data.join("model") })
    }

    pub fn installed(&self) -> Result<Option<Installed>> {
        let path = self.folder.join(POINTER);
        let Some(text) = files::read_text(&path)? else { return Ok(None) };
        let known = |model: &Installed| {
            model.version == VERSION && model.id.bytes().all(|b| b.is_ascii_hexdigit())
        };
        let model = serde_json::from_str(&text).ok().filter(known).ok_or_else(|| {
            Error::damaged(t!("{path} is damaged, or from a newer otolith", path = path.display()))
                .hint(t!("run `otolith model install` or `otolith model remove`"))
        })?;
        Ok(Some(Installed { folder: self.folder.join(&model.id), ..model }))
    }

    /// Replaces the installed model. After an error or a crash, the old one is still in use.
    pub fn install(&self, origin: &ModelOrigin, progress: &dyn Progress) -> Result<()> {
        let _lock = self.lock()?;
        let before = self.installed().ok().flatten();
        if before.as_ref().is_some_and(|before| origin.is_in(&before.name, &before.folder)) {
            return Ok(());
        }
        let staging = self.folder.join(STAGING);
        remove_folder(&staging)?;
        let outcome = self.install_from(origin, &staging, progress);
        progress.end();
        remove_folder(&staging)?;
        self.remove_folders_but(Some(&outcome?.id))
    }

    fn install_from(
        &self,
        origin: &ModelOrigin,
        staging: &Path,
        progress: &dyn Progress,
    ) -> Result<Installed> {
        let (id, prefixes) = origin.fetch(staging, &self.folder.join(PARTS), progress)?;
        let folder = self.folder.join(&id);
        // If this model was installed before, its old copy may be damaged.
        remove_folder(&folder)?;
        fs::rename(staging, &folder).cannot("move", staging)?;
        let model = Installed { version: VERSION, name: origin.name(), id, prefixes, folder };
        let json = serde_json::to_vec_pretty(&model)
            .map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))?;
        files::replace(&self.folder.join(POINTER), &json)?;
        Ok(model)
    }

    /// Removes the model, and returns whether there was one.
    pub fn remove(&self) -> Result<bool> {
        if !self.folder.exists() {
            return Ok(false);
        }
        let _lock = self.lock()?;
        let pointer = self.folder.join(POINTER);
        let found = pointer.exists();
        files::remove(&pointer)?;
        self.remove_folders_but(None)?;
        Ok(found)
    }

    fn lock(&self) -> Result<File> {
        files::make_folder(&self.folder)?;
        files::lock(&self.folder.join(LOCK))
    }

    /// Removes only the folders that an install makes.
    fn remove_folders_but(&self, kept: Option<&str>) -> Result<()> {
        for entry in fs::read_dir(&self.folder).cannot("read", &self.folder)? {
            let name = entry.cannot("read", &self.folder)?.file_name();
            let ours = |name: &&str| {
                [STAGING, PARTS].contains(name)
                    || u64::from_str_radix(name, 16).is_ok() && name.len() == 16
            };
            if let Some(name) = name.to_str().filter(ours).filter(|name| Some(*name) != kept) {
                remove_folder(&self.folder.join(name))?;
            }
        }
        Ok(())
    }
}

fn remove_folder(folder: &Path) -> Result<()> {
    files::unless_missing(fs::remove_dir_all(folder)).map(drop).cannot("remove", folder)
}
