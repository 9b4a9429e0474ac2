//! Whom Hermes is talking to. Its hook and its transcripts both go by what is decided here.

use std::path::{Path, PathBuf};

use super::database;
use crate::Environment;
use crate::hosts::{Host, tables};

/// Hermes's names for its own front ends, which only someone at this machine can type in.
const LOCAL: [&str; 5] = ["cli", "tui", "desktop", "acp", "local"];
/// These have no person at the other end, whatever sender they name.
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

/// What Hermes tells a hook about the turn that is starting.
pub struct HermesTurn<'a> {
    pub platform: &'a str,
    pub sender: Option<&'a str>,
    /// Only our plugin sends it.
    pub session_key: Option<&'a str>,
    pub session: Option<&'a str>,
    pub folder: Option<&'a Path>,
}

impl HermesTurn<'_> {
    /// The database knows a resumed conversation's folder, and the kind of chat where no key is given.
    pub fn audience(&self, environment: &Environment) -> Audience {
        let stored = Host::Hermes.databases(environment).first().and_then(|path| {
            let connection = tables::snapshot(path).ok()?;
            Some(database::audience(&database::lineage(&connection, self.session?).ok()?))
        });
        let stored_type = matches!(stored, Some(Audience::Direct { .. })).then_some("dm");
        let chat_type = self.session_key.and_then(in_key).map(|it| it.1).or(stored_type);
        match (Audience::of(self.platform, self.sender, chat_type, None), stored) {
            (Audience::Local(_), Some(Audience::Local(Some(folder)))) => {
                Audience::Local(Some(folder))
            }
            (Audience::Local(_), _) => Audience::Local(self.folder.map(PathBuf::from)),
            (audience, _) => audience,
        }
    }
}
