//! Moving memory in and out.
//!
//! An import first finds what each file of its source holds, then plans against what the workspace
//! has, and only then writes. A dry run stops after the plan.

mod apply;
mod export;
mod folder;
mod lines;
mod plain;
mod plan;

pub(crate) use apply::apply;
pub use export::Exported;
pub(crate) use export::export;
pub(crate) use plan::Plan;
pub use plan::{FileReport, Outcome};

use std::path::Path;

use crate::error::IoContext;
use crate::store::item::Item;
use crate::{Config, Result};

/// One file of an import's source.
struct Found {
    /// Relative to the source.
    path: String,
    content: Content,
}

enum Content {
    /// Each has the path that it had, or one that tells whether it is private.
    Items {
        items: Vec<Item>,
        /// The workspace's own file that they are from, which must stop being searched.
        original: Option<String>,
    },
    /// A log, a topic or any other note, and where in the workspace it belongs.
    Note {
        path: String,
        text: String,
    },
    Skipped(String),
}

impl Content {
    fn skipped(reason: impl ToString) -> Self {
        Self::Skipped(reason.to_string())
    }
}

/// What importing `source`, or else the workspace itself, would do. It writes nothing.
pub(crate) fn plan(config: &Config, source: Option<&Path>) -> Result<Plan> {
    let mut warnings = Vec::new();
    let found = match source {
        None => folder::of_workspace(config, &mut warnings)?,
        Some(source)
            if source.metadata().cannot("import", source)?.is_file()
                && lines::is_export(source)? =>
        {
            lines::read(source, &mut warnings)?
        }
        Some(source) => folder::read(config, source, &mut warnings)?,
    };
    Plan::new(config, found, warnings)
}
