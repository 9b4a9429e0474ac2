//! Whom Hermes is talking to. Its hook and its transcripts both go by what is decided here.

use std::path::PathBuf;

use crate::Environment;

/// Hermes's names for its own front ends, which only someone at this machine can type in.
const LOCAL: [&str; 5] = ["cli", "tui", "desktop", "acp", "local"];
/// The sources that have no person at the other end, whatever sender they name.
const AUTOMATED: [&str; 7] =
    ["cron", "subagent", "curator", "tool", "webhook", "msgraph_webhook", "homeassistant"];

#[derive(Debug, Clone, PartialEq)]
pub enum Audience {
    /// The owner at this machine, perhaps in a folder.
    Local(Option<PathBuf>),
    /// One person in a direct chat, who may or may not be the owner.
    Direct { channel: String, sender: String },
    /// A group, a job, a subagent, a program, or someone who has no ID.
    Other,
}

impl Audience {
    pub(super) fn of(
        source: &str,
        sender: Option<&str>,
        chat_type: Option<&str>,
        folder: Option<&str>,
    ) -> Self {
        let source = source.trim().to_ascii_lowercase();
        let is_direct = matches!(chat_type, Some("dm" | "direct" | "private"));
        match sender.filter(|sender| !sender.is_empty()) {
            _ if AUTOMATED.contains(&source.as_str()) => Self::Other,
            _ if LOCAL.contains(&source.as_str()) && (is_direct || chat_type.is_none()) => {
                Self::Local(folder.map(PathBuf::from))
            }
            Some(sender) if is_direct => Self::Direct { channel: source, sender: sender.into() },
            _ => Self::Other,
        }
    }
}

/// The platform and the kind of chat in a key such as `agent:main:telegram:group:-100`.
pub(super) fn in_key(key: &str) -> Option<(&str, &str)> {
    let mut names = key.strip_prefix("agent:")?.split(':').skip(1);
    names.next().zip(names.next())
}

/// A program that runs `hermes chat` names itself with `--source`, and the task board names the task.
pub(super) fn may_be_person(environment: &Environment) -> bool {
    environment.get("HERMES_KANBAN_TASK").is_none()
        && environment.get("HERMES_SESSION_SOURCE").is_none_or(|source| LOCAL.contains(&source))
}
