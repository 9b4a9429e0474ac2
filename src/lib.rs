//! Long-term memory for AI agents: Markdown that its owner keeps, and a fast search over it.
//!
//! [`Workspace`] is the way in. The library never prints, reads the environment or looks at the
//! clock: the caller hands it a [`Config`] and the time.
//!
//! ```
//! use otolith::{Config, ContextRequest, Environment, ItemFields, Kind, SearchRequest, Workspace};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let workspace = Workspace::open(Config::load(folder.path(), Environment::default())?)?;
//! let now = "2026-03-04T09:00:00+01:00[Europe/Berlin]".parse()?;
//!
//! let mut fields = ItemFields::new("Give temperatures in Fahrenheit");
//! fields.kind = Some(Kind::Preference);
//! let saved = workspace.add(&fields, &now)?;
//! workspace.edit(&saved.id, &ItemFields::new("Give temperatures in Celsius"), &now)?;
//!
//! let found = workspace.search(&SearchRequest::new("which temperature scale?"), &now)?;
//! assert_eq!(found.results[0].snippet, "Give temperatures in Celsius");
//!
//! // A preference is told at the start of every conversation, until it is dropped.
//! let told = || workspace.context(&ContextRequest::default(), &now);
//! assert!(told()?.text.contains("Celsius"));
//! workspace.drop_memory(&saved.id, &now)?;
//! assert!(!told()?.text.contains("Celsius"));
//! # Ok(())
//! # }
//! ```
//!
//! What is documented here keeps working in later releases. Hidden items serve the `otolith`
//! binary and are no part of that promise.

#[macro_use]
mod messages;

mod access;
mod agenda;
mod audit;
mod backup;
mod capture;
mod chat_exports;
mod config;
mod context;
mod doctor;
mod environment;
mod error;
mod forget;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod hash;
mod hosts;
mod judge;
mod limits;
mod llm;
mod meaning;
mod migrate;
mod net;
mod pages;
mod progress;
mod projects;
mod promote;
mod recall;
mod revise;
mod search;
mod sharing;
mod store;
mod text;
mod tokens;
mod transfer;
mod upkeep;
mod workspace;

pub use agenda::{Agenda, Coming};
pub use capture::{Captured, Skipped};
pub use config::Config;
pub use context::{Context, ContextRequest, Mode, Omission};
pub use environment::Environment;
pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use messages::Messages;
pub use progress::Progress;
pub use promote::Memory;
pub use search::{Hit, Retired, SearchRequest, SearchResults};
pub use store::daily_log::Category;
pub use store::item::{Confidence, Every, Item, ItemFields, Kind, Status};
pub use workspace::{
    Dropped, Excerpt, ItemFilter, ItemList, Judged, Link, Noted, Saved, ScanRequest, Scanned, Span,
    Workspace,
};

#[doc(hidden)]
pub mod internal;
