//! What a conversation should start with.

mod budget;
mod bullets;
mod clutter;
mod gather;
mod loads;
mod place;
mod standing;
pub(crate) mod stopped;

use serde::Serialize;

pub use budget::Omission;
pub(crate) use budget::{Section, fit};
pub(crate) use gather::Gatherer;
pub(crate) use loads::Loads;
pub(crate) use place::memories_for;
pub(crate) use standing::EarlierContext;

use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// How much a context holds.
    #[non_exhaustive]
    pub enum Mode as "mode" {
        /// Everything that fits.
        Full = "full",
        /// Identity, preferences, open tasks, working memory and today's log.
        Light = "light",
    }
}

impl Mode {
    /// Both budgets fit within the 10,000 characters that Claude Code and Codex take from a hook.
    pub(crate) fn default_budget(self) -> usize {
        match self {
            Self::Full => 9000,
            Self::Light => 4000,
        }
    }
}

/// What [`Workspace::context`](crate::Workspace::context) should give.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ContextRequest {
    /// A query whose best hits are added.
    pub query: Option<String>,
    /// The most bytes that the text may have.
    pub budget: Option<usize>,
    /// By default the day's first is full, and later ones are light.
    pub mode: Option<Mode>,
    /// Who is asking. Each host, under each profile, gets its own first full context of the day.
    pub host: Option<String>,
    /// Leaves out the core files and `MEMORY.md`, for a host that puts them in the prompt itself.
    pub without_host_files: bool,
    /// With `without_host_files`: the host may leave `MEMORY.md` out, so give its items.
    #[doc(hidden)]
    pub memory_file_unseen: bool,
    /// The conversation that it is for, which has a thread of its own if it was resumed.
    #[doc(hidden)]
    pub conversation: Option<String>,
}

/// The start-up context.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Context {
    /// Which kind this is.
    pub mode: Mode,
    /// Markdown, within the budget, with secrets masked. Its last line says what was left out.
    pub text: String,
    /// What did not fit.
    pub omitted: Vec<Omission>,
    /// The files that could not be read.
    pub warnings: Vec<String>,
}
