//! Why vectors could not be made, kept because the worker that found out has no terminal.

use std::fs;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::source::ModelChoice;
use super::{is_resting, vectors};
use crate::store::files;
use crate::store::root::Root;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct ModelFailure {
    source: u64,
    time: Timestamp,
    pub message: String,
}

/// The file lies among the vectors and is erased with them: a server's reason may quote a passage.
fn path() -> String {
    format!("{}/failure.json", vectors::FOLDER)
}

impl ModelFailure {
    /// The failure of the last attempt with this source, if it failed.
    pub fn last(root: &Root, source: &ModelChoice) -> Option<Self> {
        let failure: Self = serde_json::from_slice(&fs::read(root.join(&path())).ok()?).ok()?;
        (failure.source == source.id).then_some(failure)
    }

    pub fn is_recent(&self, now: Timestamp) -> bool {
        is_resting(self.time, now)
    }

    /// Notes how an attempt ended.
    pub fn record(
        root: &Root,
        source: &ModelChoice,
        error: Option<&Error>,
        time: Timestamp,
    ) -> Result<()> {
        match error.filter(|_| root.folder().is_dir()) {
            Some(error) => {
                let failure = Self { source: source.id, time, message: error.to_string() };
                files::replace(
                    &root.prepare(&path())?,
                    &serde_json::to_vec(&failure).unwrap_or_default(),
                )
            }
            None => files::remove(&root.join(&path())),
        }
    }
}
