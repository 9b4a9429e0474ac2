//! Finding what is wrong with a workspace, and mending what is safe to mend.

mod items;
mod merges;
mod notes;
mod storage;
mod tracked;

use std::path::PathBuf;

use jiff::civil::Date;
use serde::Serialize;

use crate::Result;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::{Shelf, write};
use crate::store::{files, memory_file};
use crate::text::vocabulary::vocabulary;

vocabulary! {
    pub enum Severity as "severity" {
        /// Something stored can't be used as it is.
        Damage = "damage",
        /// All works, but could be safer or tidier.
        Advice = "advice",
    }
}

/// One thing that `doctor` found.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// Which check found it, such as `duplicate-id`.
    pub check: &'static str,
    /// What is wrong, where, and what to do if `--fix` won't.
    pub message: String,
    pub fixable: bool,
    #[serde(skip)]
    remedy: Option<Remedy>,
}

#[derive(Debug, Clone)]
enum Remedy {
    /// The tidying of merges, which follows all other mending.
    Settle,
    Renumber(Box<Item>),
    /// Renames a file of state, which is then worked out again.
    SetAside(String),
    RefreshBlock,
    Close(&'static str),
    #[cfg(unix)]
    Permit(PathBuf, std::fs::Permissions),
    Remove(PathBuf),
}

impl Finding {
    pub(crate) fn damage(check: &'static str, message: String) -> Self {
        Self { severity: Severity::Damage, check, message, fixable: false, remedy: None }
    }

    pub(crate) fn advice(check: &'static str, message: String) -> Self {
        Self { severity: Severity::Advice, ..Self::damage(check, message) }
    }

    fn mended_by(self, remedy: Remedy) -> Self {
        Self { fixable: true, remedy: Some(remedy), ..self }
    }

    /// Applies the remedy. None loses a memory or touches someone else's line, except an item's ID.
    pub(crate) fn mend(&self, root: &Root, lock: &WriteLock, today: Date) -> Result<()> {
        match &self.remedy {
            None | Some(Remedy::Settle) => Ok(()),
            Some(Remedy::Renumber(item)) => {
                Catalog::discard(root)?;
                let id =
                    Catalog::open(root, lock)?.next_id(item.kind, item.date.unwrap_or(today))?;
                write::change(root, lock, &item.path, None, |item| item.id.clone_from(&id))
                    .map(drop)
            }
            Some(Remedy::SetAside(path)) => {
                let aside = root.join(&format!("{path}.damaged"));
                files::remove(&aside).and_then(|()| files::rename(&root.join(path), &aside))
            }
            Some(Remedy::RefreshBlock) => memory_file::refresh(root, lock, today).map(drop),
            Some(Remedy::Close(folder)) => root.guard(folder),
            #[cfg(unix)]
            Some(Remedy::Permit(path, permissions)) => {
                std::fs::set_permissions(path, permissions.clone())
                    .map_err(|cause| crate::Error::io("close", path, &cause))
            }
            Some(Remedy::Remove(path)) => files::remove(path),
        }
    }
}

/// Runs the checks that need only the files. A check that fails to run is itself a finding.
pub(crate) fn examine(root: &Root, today: Date) -> Vec<Finding> {
    let mut findings = storage::examine(root);
    findings.extend(tracked::examine(root));
    findings.extend(merges::copies(root));
    let of_memory = Shelf::load(root)
        .and_then(|shelf| Ok([items::examine(&shelf), notes::examine(root, &shelf.items, today)?]));
    match of_memory {
        Ok(found) => findings.extend(found.into_iter().flatten()),
        Err(error) => findings.push(Finding::damage("unreadable", error.to_string())),
    }
    findings
}
