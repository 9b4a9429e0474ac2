//! How far each transcript has been read. Losing this costs time, and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Host;
use super::discover::Transcript;
use super::file::Bookmark;
use super::openclaw::database::EventPosition;
use super::thread::Thread;
use crate::hosts::event::Chat;
use crate::hosts::tables::Session;
use crate::store::state::State;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cursors {
    pub hosts: BTreeMap<Host, LastCapture>,
    /// The cursors of files, by path.
    pub(super) files: BTreeMap<String, Cursor<Bookmark>>,
    /// The cursors of OpenClaw's databases, by path and then by session.
    pub(super) databases: BTreeMap<String, BTreeMap<String, Cursor<EventPosition>>>,
    /// As `databases`, for the hosts that change their rows in place.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) tables: BTreeMap<String, BTreeMap<String, Cursor<SessionStamp>>>,
}

/// A session of a database with events that have not been read.
pub(super) struct Due {
    pub session: String,
    pub chat: Chat,
    pub end: EventPosition,
}

/// How a session stood when it was last read from its start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SessionStamp {
    pub stamp: String,
    /// The time of its latest record.
    pub latest: Option<Timestamp>,
    /// How many of its records had been taken back.
    pub undone: usize,
}

impl State for Cursors {
    const FILE: &str = "cursors.json";
}

impl Cursors {
    /// Whether a session that a person may be in has changed since it was read.
    pub(super) fn has_changed(&self, file: &Transcript, session: &Session) -> bool {
        let cursor = self.tables.get(&file.key()).and_then(|all| all.get(&session.id));
        session.attended
            && !cursor
                .is_some_and(|cursor| cursor.holds_for(file) && cursor.at.stamp == session.stamp)
    }

    /// The file's cursor, if reading can go on from there.
    pub(super) fn resumable(&self, file: &Transcript) -> Option<&Cursor<Bookmark>> {
        self.files.get(&file.key()).filter(|cursor| {
            cursor.holds_for(file)
                && !cursor.thread.counted
                && cursor.at.can_resume(&file.path, &file.metadata)
        })
    }
}

/// When a host last gave a new message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastCapture {
    /// The time of that scan.
    pub captured: Timestamp,
    /// The time of the host's latest message.
    pub newest: Timestamp,
}

/// The raw days and conversations that a transcript's messages are stored under.
pub(super) type Held = BTreeSet<(Date, String)>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Cursor<At> {
    pub at: At,
    pub thread: Thread,
    /// The fingerprint of the owners that it was read with.
    pub owners: u32,
    /// Where its messages are stored. Set only if it was read whole as a file the owner named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Held>,
}

impl<At> Cursor<At> {
    /// Drops all of the thread but who spoke, for a conversation that is never resumed.
    pub fn keep_only_senders(&mut self) {
        let Thread { passed_over, met_owner, strangers, .. } = std::mem::take(&mut self.thread);
        let thread = &mut self.thread;
        (thread.passed_over, thread.met_owner, thread.strangers) =
            (passed_over, met_owner, strangers);
    }

    /// Whether what lies before the cursor would come out the same if it were read now.
    pub fn holds_for(&self, transcript: &Transcript) -> bool {
        (self.held.is_some() || !transcript.named)
            && (!self.thread.passed_over || self.owners == transcript.owners.fingerprint())
    }
}
