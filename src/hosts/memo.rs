//! What a reader carries from one record to the next, and from one scan to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A reader's state. It is stored with a transcript's cursor, so it holds no message text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Memo {
    /// The transcript, if it is a file.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// A program, not a person, started the current turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) scripted: bool,
    /// The prompt to come is a template's text, in pi.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) expanded: bool,
    /// pi has gone back to an earlier entry, and no prompt has followed yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_branched: bool,
    /// The latest record of a chain in which each names its parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tip: Option<String>,
    /// The calls to subagents that have not been answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) delegations: Vec<String>,
    /// Whether a Codex log has no events for its messages. `None` until that has been looked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lacks_events: Option<bool>,
    /// The records just read may take earlier ones back.
    #[serde(skip)]
    pub may_rewind: bool,
}
