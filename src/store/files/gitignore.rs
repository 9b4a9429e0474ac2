//! Keeping otolith's files out of git, in folders that may hold the owner's files too.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::read::unless_missing;
use super::write::{install, sync, temporary_in};
use crate::Result;
use crate::error::IoContext;

const NAME: &str = ".gitignore";
const HEADING: &str = "# otolith keeps these out of git. Your own rules go above this line.";

/// Whether the folder's `.gitignore` has every rule, with no later `!` that could undo one.
pub(crate) fn is_ignored(folder: &Path, rules: &[&str]) -> bool {
    let path = folder.join(NAME);
    // Git does not read a `.gitignore` that is a link.
    let is_plain = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    let bytes = is_plain.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let last: Vec<&str> = text.lines().rev().take_while(|line| !line.starts_with('!')).collect();
    last.contains(&"*") || rules.iter().all(|rule| last.contains(rule))
}

/// Adds the rules to the end of the folder's `.gitignore`, where they outrank all others.
pub(crate) fn ignore(folder: &Path, rules: &[&str]) -> Result<()> {
    if is_ignored(folder, rules) {
        return Ok(());
    }
    let path = folder.join(NAME);
    let theirs = unless_missing(fs::read(&path)).cannot("read", &path)?;
    write(folder, theirs, rules)
}

/// As [`ignore`], but the rules take the place of a lone `*`, which hides the owner's files too.
pub(crate) fn ignore_only(folder: &Path, rules: &[&str]) -> Result<()> {
    if fs::read(folder.join(NAME)).is_ok_and(|bytes| bytes == b"*\n") {
        write(folder, None, rules)
    } else {
        ignore(folder, rules)
    }
}

/// Writes `rules` after the owner's lines, which stay bytes since git accepts any encoding.
fn write(folder: &Path, theirs: Option<Vec<u8>>, rules: &[&str]) -> Result<()> {
    let ours = rules.join("\n");
    let bytes = match theirs {
        None if rules == ["*"] => b"*\n".to_vec(),
        None => format!("{HEADING}\n/{NAME}\n{ours}\n").into_bytes(),
        Some(theirs) => [theirs, format!("\n{HEADING}\n{ours}\n").into_bytes()].concat(),
    };
    let path = folder.join(NAME);
    let mut staged = temporary_in(folder).cannot("write", &path)?;
    if let Ok(old) = fs::metadata(&path) {
        let _ = staged.as_file().set_permissions(old.permissions());
    }
    staged.write_all(&bytes).and_then(|()| sync(staged.as_file())).cannot("write", &path)?;
    install(staged, &path)
}
