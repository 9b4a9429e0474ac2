//! What one conversation has in view, kept between the hooks that serve it.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use serde::{Deserialize, Serialize};

use super::clauses;
use crate::hash::quick_hash;
use crate::store::root::{self, Root};
use crate::text::discretion::{
    Discretion, Earlier, Later, PrivacyRequest, split_private, without_private,
};

const VERSION: u32 = 1;
/// The most marks kept of each kind. A host compacts, which resets the ledger, well before this.
const MOST_MARKS: usize = 8000;
const MOST_CONVERSATIONS: usize = 200;
/// How much of a text's end is noted: a paste can be far larger than anything worth recalling.
const TEXT_BYTES: usize = 256 << 10;

/// What a conversation has seen, as hashes and IDs only, so `forget` has nothing to erase here.
///
/// Losing it costs a repeated line. So it is never synced, and a failure to save it is no error.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    version: u32,
    /// The start-up context and earlier recalls.
    given: Marks,
    /// The conversation's own messages, which capture soon puts in the index.
    said: Marks,
    /// Whether this exchange is off the record, and for how long the next ones are.
    #[serde(default)]
    unrecorded: (bool, Later),
    /// How many of `said` came before this exchange.
    #[serde(default)]
    before_exchange: usize,
    /// The host's ID for the conversation.
    #[serde(skip)]
    pub conversation: Option<String>,
    /// The IDs of the memories whose saving the owner has been shown.
    #[serde(default)]
    pub shown: BTreeSet<String>,
}

impl Ledger {
    pub fn load(root: &Root, conversation: &str) -> Self {
        let bytes = fs::read(root.join(&path(conversation))).unwrap_or_default();
        let ledger = serde_json::from_slice::<Self>(&bytes).ok();
        ledger.filter(|ledger| ledger.version == VERSION).unwrap_or_default()
    }

    pub fn save(mut self, root: &Root, conversation: &str) {
        self.version = VERSION;
        // Looking into a workspace that isn't there must not create it.
        if root.folder().is_dir()
            && let Ok(path) = root.prepare(&path(conversation))
            && let Ok(json) = serde_json::to_vec(&self)
        {
            let _ = fs::write(path, json);
        }
    }

    pub fn discard(root: &Root, conversation: &str) {
        let _ = fs::remove_file(root.join(&path(conversation)));
    }

    /// Deletes the ledgers of all but the most recently active conversations.
    pub fn prune(root: &Root) {
        let mut paths = root.files_in(&folder()).unwrap_or_default();
        paths.sort_by_cached_key(|path| fs::metadata(root.join(path)).ok()?.modified().ok());
        for path in paths.iter().rev().skip(MOST_CONVERSATIONS) {
            let _ = fs::remove_file(root.join(path));
        }
    }

    pub fn note_given(&mut self, text: &str) {
        self.given.add(text);
    }

    /// Notes a prompt unless it is off the record, since a short text can be guessed from its hash.
    pub fn note_prompt(&mut self, prompt: &str) {
        let request = PrivacyRequest::in_text(&without_private(prompt));
        let asks = request.discretion == Discretion::Unrecorded;
        let held = if request.resumes { Later::Nothing } else { self.unrecorded.1 };
        let later = match held {
            Later::Conversation | Later::UntilEnded => held,
            _ if asks => request.later,
            _ => Later::Nothing,
        };
        match request.earlier {
            Earlier::Exchange if asks => self.said.order.truncate(self.before_exchange),
            Earlier::Conversation if asks => self.said.order.clear(),
            _ => {}
        }
        self.before_exchange = self.said.order.len();
        self.said.add(&without_private(prompt));
        if asks || held != Later::Nothing {
            self.said.order.truncate(self.before_exchange);
        }
        self.unrecorded =
            (asks || held != Later::Nothing || split_private(prompt).is_some(), later);
    }

    pub fn note_said(&mut self, text: &str) {
        if !self.unrecorded.0 {
            self.said.add(&without_private(text));
        }
    }

    pub fn is_unspoken(&self) -> bool {
        self.said.order.is_empty()
    }

    pub fn was_given(&self, text: &str) -> bool {
        self.given.hold(text)
    }

    pub fn was_said(&self, text: &str) -> bool {
        self.said.hold(text)
    }
}

fn folder() -> String {
    format!("{}/recall", root::STATE)
}

/// A conversation's name comes from outside, so it is never part of a path.
fn path(conversation: &str) -> String {
    format!("{}/{:016x}.json", folder(), quick_hash(conversation))
}

/// A set that remembers its order, so that the oldest can go when it is stored.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
struct Marks {
    order: Vec<u64>,
    set: HashSet<u64>,
}

impl Marks {
    fn add(&mut self, text: &str) {
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(TEXT_BYTES))..];
        self.order.extend(clauses::marks(end).filter(|mark| self.set.insert(*mark)));
    }

    fn hold(&self, text: &str) -> bool {
        // A snippet that was cut starts or ends within a clause.
        let marks: Vec<bool> = clauses::marks(text).map(|mark| self.set.contains(&mark)).collect();
        let cuts = usize::from(text.starts_with('…')) + usize::from(text.ends_with('…'));
        let missing = marks.iter().filter(|held| !**held).count();
        missing == 0 || missing <= (2 * cuts).min(marks.len() / 2)
    }
}

impl From<Vec<u64>> for Marks {
    fn from(order: Vec<u64>) -> Self {
        Self { set: order.iter().copied().collect(), order }
    }
}

impl From<Marks> for Vec<u64> {
    fn from(mut marks: Marks) -> Self {
        marks.order.split_off(marks.order.len().saturating_sub(MOST_MARKS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_conversations_are_pruned() {
        let workspace = tempfile::tempdir().unwrap();
        let root = Root::new(workspace.path().into(), None);
        for number in 0..MOST_CONVERSATIONS + 5 {
            Ledger::default().save(&root, &format!("../{number}"));
        }
        Ledger::prune(&root);
        assert_eq!(root.files_in(&folder()).unwrap().len(), MOST_CONVERSATIONS);
    }
}
