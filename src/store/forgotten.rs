//! What was forgotten, by ID alone, so that no scan or judge brings it back.
//!
//! It lies in `vault/` rather than with the state files, because it can't be worked out again.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::root::Root;
use super::{files, raw};
use crate::{Error, Result};

pub(crate) const PATH: &str = "vault/forgotten.jsonl";
const VERSION: u32 = 1;
/// An ID this long is unique by itself, and hosts copy it into resumed and forked conversations.
pub(crate) const UNIQUE_ID_LENGTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Mark {
    /// A raw message, by its citation.
    Message(String),
    /// Every message of a conversation, by the host's ID for it.
    Conversation(String),
    /// An item's ID, which is then not given out again.
    Item(String),
    /// A memory that the owner turned down, by a hash of its text.
    Dropped(String),
}

impl Mark {
    pub fn dropped(text: &str) -> Self {
        Self::Dropped(crate::hash::short_hash(&crate::migrate::fingerprint::fingerprint(text)))
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    #[serde(flatten)]
    mark: Mark,
}

#[derive(Debug, Default)]
pub(crate) struct Forgotten {
    marks: HashSet<Mark>,
    unique_ids: HashSet<String>,
}

impl Forgotten {
    /// A line that a crash cut short is passed over: its `forget` was never acknowledged.
    pub fn load(root: &Root) -> Result<Self> {
        let mut forgotten = Self::default();
        let text = files::read_text(&root.join(PATH))?.unwrap_or_default();
        for Line { version, mark } in
            text.lines().filter_map(|line| serde_json::from_str(line).ok())
        {
            if version > VERSION {
                return Err(Error::conflict(format!("{PATH} is from a newer otolith"))
                    .hint("upgrade otolith"));
            }
            forgotten.insert(mark);
        }
        Ok(forgotten)
    }

    pub fn has(&self, mark: &Mark) -> bool {
        self.marks.contains(mark)
    }

    pub fn has_message(&self, conversation: &str, id: &str) -> bool {
        !self.marks.is_empty()
            && (self.has(&Mark::Message(raw::citation(conversation, id)))
                || self.has(&Mark::Conversation(conversation.into()))
                || self.unique_ids.contains(id))
    }

    pub fn item_ids(&self) -> impl Iterator<Item = &str> {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Item(id) = mark { Some(id.as_str()) } else { None })
    }

    /// Appends the marks that are new. After `Ok` they are synced.
    pub fn record(
        &mut self,
        root: &Root,
        _: &WriteLock,
        marks: impl IntoIterator<Item = Mark>,
    ) -> Result<()> {
        let mut lines = String::new();
        for mark in marks.into_iter().filter(|mark| self.insert(mark.clone())) {
            let line = serde_json::to_string(&Line { version: VERSION, mark });
            lines += &(line.map_err(|cause| Error::invalid(cause.to_string()))? + "\n");
        }
        if lines.is_empty() { Ok(()) } else { files::append(&root.prepare(PATH)?, &lines) }
    }

    fn insert(&mut self, mark: Mark) -> bool {
        if let Mark::Message(citation) = &mark {
            let id = citation.rsplit('/').next().filter(|id| id.len() >= UNIQUE_ID_LENGTH);
            self.unique_ids.extend(id.map(String::from));
        }
        self.marks.insert(mark)
    }
}
