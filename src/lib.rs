//! Long-term memory for AI agents: Markdown that its owner keeps, and a fast search over it.
//!
//! [`Workspace`] is the way in. The library never prints, reads the environment or looks at the
//! clock: the caller hands it a [`Config`] and the time.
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
    Excerpt, ItemFilter, ItemList, Judged, Link, Noted, Saved, ScanRequest, Scanned, Span,
    Workspace,
};

#[doc(hidden)]
pub mod internal;
