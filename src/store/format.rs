//! The number of the workspace's format.
//!
//! It has a file of its own, which git carries, since people overwrite the config. The config's
//! `version` is only there to make an otolith of format 1 refuse the workspace.

use toml_edit::DocumentMut;

use super::files;
use super::lock::WriteLock;
use super::root::{self, Root};
use crate::{Error, Result};

pub(crate) const PATH: &str = ".otolith/format";
pub(crate) const CURRENT: u32 = 2;

/// Whether the workspace says that it has this format. A later one is an error.
pub(crate) fn is_current(root: &Root) -> Result<bool> {
    let text = files::read(&root.join(PATH))?.map(|file| file.text).unwrap_or_default();
    match text.trim().parse::<u32>() {
        Ok(number) if number > CURRENT => Err(Error::conflict(t!(
            "the workspace has format {number}, from a newer otolith",
            number
        ))
        .hint(t!("upgrade otolith"))),
        number => Ok(number == Ok(CURRENT)),
    }
}

/// Sets the config's `version`, and no other byte of it. A missing config becomes `template`.
pub(crate) fn shut_out_older(root: &Root, _: &WriteLock, template: &str) -> Result<()> {
    let path = root.prepare(root::CONFIG)?;
    // A config that another tool manages must not stop every write.
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Ok(());
    }
    let raise = |text: &str| {
        let mut config = text.parse::<DocumentMut>().ok()?;
        let Some(version) = config.get_mut("version").and_then(|item| item.as_value_mut()) else {
            return Some(format!("version = {CURRENT}\n{text}"));
        };
        let comments = version.decor().clone();
        *version = i64::from(CURRENT).into();
        *version.decor_mut() = comments;
        Some(config.to_string())
    };
    files::update(&path, |text| {
        Ok(if text.is_empty() { Some(template.into()) } else { raise(text) })
    })
    .map(drop)
}
