//! This machine's settings for one workspace, kept where neither git nor a sync tool sees them.
//!
//! The file has a random name, which the workspace remembers, so the settings follow a workspace
//! that is moved or restored elsewhere. The workspace's path is noted beside the file, so the
//! settings are also found after the state is deleted.

use std::fs;
use std::path::{Path, PathBuf};

use super::files;
use super::root::{self, Root};
use crate::{Environment, Error, Result};

const NAME_FILE: &str = ".otolith/state/machine-config";
const NAME_BYTES: usize = 16;

fn folder(environment: &Environment) -> Option<PathBuf> {
    Some(environment.data_folder()?.join("workspaces"))
}

/// The settings file, if this workspace has one.
pub(crate) fn find(root: &Root, environment: &Environment) -> Option<PathBuf> {
    let folder = folder(environment)?;
    let by_name = remembered_name(root).map(|name| folder.join(name).with_extension("toml"));
    by_name.filter(|file| file.exists()).or_else(|| {
        let place = place(root);
        let notes = fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.path());
        notes
            .filter(|note| note.extension().is_some_and(|extension| extension == "path"))
            .filter(|note| fs::read(note).is_ok_and(|noted| noted == place))
            .map(|note| note.with_extension("toml"))
            .filter(|file| file.exists())
            .min()
    })
}

/// Brings both ways of finding the file up to date.
pub(crate) fn link(root: &Root, file: &Path) -> Result<()> {
    let (note, place) = (file.with_extension("path"), place(root));
    if fs::read(&note).ok().as_ref() != Some(&place) {
        files::replace(&note, &place)?;
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    if remembered_name(root).is_none() && root.join(root::STATE).is_dir() {
        files::replace(&root.prepare(NAME_FILE)?, name.as_bytes())?;
    }
    Ok(())
}

/// Changes the file's text as [`files::update`] does, and returns where it is.
pub(crate) fn update(
    root: &Root,
    environment: &Environment,
    change: impl FnMut(&str) -> Result<Option<String>>,
) -> Result<PathBuf> {
    let (_only_writer, file) = locked(root, environment)?;
    files::update(&file, change)?;
    Ok(file)
}

/// The path of another file that belongs with the settings, and the lock to hold while changing it.
pub(crate) fn beside(
    root: &Root,
    environment: &Environment,
    extension: &str,
) -> Result<(fs::File, PathBuf)> {
    let (lock, file) = locked(root, environment)?;
    // The other file is found by way of the settings file, so that must exist.
    if !file.exists() {
        files::create(&file, b"")?;
    }
    Ok((lock, file.with_extension(extension)))
}

fn locked(root: &Root, environment: &Environment) -> Result<(fs::File, PathBuf)> {
    let folder = folder(environment).ok_or_else(|| {
        Error::invalid(t!("there is no home folder to keep this machine's settings in"))
            .hint(t!("set HOME"))
    })?;
    files::make_folder(&folder)?;
    files::close(&folder);
    let lock = files::lock(&folder.join("lock"))?;
    let file = match find(root, environment) {
        Some(file) => file,
        None => {
            folder.join(remembered_name(root).map_or_else(new_name, Ok)?).with_extension("toml")
        }
    };
    // The links come first, so that a crash leaves no settings that can't be found.
    root.make_folder(root::STATE)?;
    link(root, &file)?;
    Ok((lock, file))
}

/// A restored archive may hold any text here, so only a name that can't be a path is taken.
fn remembered_name(root: &Root) -> Option<String> {
    let name = files::read_text(&root.join(NAME_FILE)).ok()??;
    hex::decode(&name).is_ok_and(|bytes| bytes.len() == NAME_BYTES).then_some(name)
}

fn new_name() -> Result<String> {
    let mut bytes = [0; NAME_BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::invalid(t!("the system gave no random numbers: {cause}", cause)))?;
    Ok(hex::encode(bytes))
}

fn place(root: &Root) -> Vec<u8> {
    let real = fs::canonicalize(root.folder()).unwrap_or_else(|_| root.folder().into());
    real.into_os_string().into_encoded_bytes()
}
