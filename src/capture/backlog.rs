//! What the cursors say is left to do. Nothing here stores a message or writes a file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::changed::Changes;
use super::cursors::{Cursors, Due, Held};
use super::discover::{Search, Transcript};
use super::thread::Thread;
use super::{CaptureRequest, Intake, Skipped};
use crate::Result;
use crate::hosts::openclaw::database::Database;
use crate::store::state::State;

/// Whether capture is keeping up.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CaptureHealth {
    /// How many transcripts can be found.
    pub transcripts: usize,
    /// How many of them changed since they were last read, or can't be read.
    pub unread: usize,
    /// Messages that wait for the owner to be known.
    pub skipped: Option<Skipped>,
    /// Whether OpenClaw answers other people with the owner's chat in view.
    pub shares_direct_messages: bool,
    pub warnings: Vec<String>,
}

pub(crate) fn health(intake: Intake) -> Result<CaptureHealth> {
    let Search { found, mut warnings, shares_direct_messages, .. } =
        Search::run(intake, &CaptureRequest::default())?;
    let cursors = Cursors::load_or_start_over(intake.root)?;
    let (mut out_of_reach, mut changes) = (Vec::new(), Changes::default());
    let mut has_due = |transcript: &Transcript| -> Result<bool> {
        if !transcript.is_database {
            return Ok(cursors.is_behind(transcript));
        }
        if let Some(tables) = transcript.tables()? {
            let mut due = tables.sessions()?;
            due.retain(|session| cursors.has_changed(transcript, session));
            out_of_reach.extend(tables.out_of_reach()?);
            changes.look_at_tables(transcript, &tables, &due)?;
            return Ok(!due.is_empty());
        }
        let database = Database::open(&transcript.path)?;
        let due = cursors.due_sessions(transcript, &database, &database.tombstones()?)?;
        out_of_reach.extend(cursors.out_of_reach(transcript, &database, &due)?);
        changes.look_at_events(transcript, &database, &due)?;
        Ok(!due.is_empty())
    };
    let is_unread = |transcript: &&Transcript| {
        has_due(transcript).inspect_err(|error| warnings.push(error.to_string())).unwrap_or(true)
    };
    let mut behind = Vec::from_iter(found.iter().filter(is_unread));
    let unread = behind.len();
    behind.retain(|transcript| !transcript.is_database);
    changes.look_at_files(&behind, &cursors);
    warnings.extend(out_of_reach.into_iter().chain(changes.warnings()));
    Ok(CaptureHealth {
        shares_direct_messages,
        transcripts: found.len(),
        unread,
        skipped: cursors.skipped(&found),
        warnings,
    })
}

impl Cursors {
    pub(super) fn is_behind(&self, file: &Transcript) -> bool {
        let cursor = self.files.get(&file.key());
        !cursor.is_some_and(|cursor| cursor.holds_for(file) && cursor.at.is_current(&file.metadata))
    }

    /// The sessions with unread events, oldest first so that a batch touches few days. The database
    /// is always queried: with a write-ahead log, file times don't tell what is committed.
    pub(super) fn due_sessions(
        &self,
        transcript: &Transcript,
        database: &Database,
        tombstoned: &BTreeSet<String>,
    ) -> Result<Vec<Due>> {
        let cursors = self.databases.get(&transcript.key());
        let mut due = Vec::new();
        for session in database.sessions()? {
            let chat = database.chat(&session)?;
            if chat.unattended || tombstoned.contains(&session) {
                continue;
            }
            let cursor = cursors.and_then(|cursors| cursors.get(&session));
            let read =
                cursor.filter(|cursor| cursor.holds_for(transcript)).map(|cursor| &cursor.at);
            let end = database.end(&session)?.filter(|end| read != Some(end));
            due.extend(end.map(|end| Due { session, chat, end }));
        }
        due.sort_by_key(|due| due.end.created);
        Ok(due)
    }

    /// A warning, if a database has unread conversations that it doesn't hold the text of.
    pub(super) fn out_of_reach(
        &self,
        transcript: &Transcript,
        database: &Database,
        due: &[Due],
    ) -> Result<Option<String>> {
        let path = transcript.path.display();
        if database.keeps_them_elsewhere()? {
            return Ok(Some(t!(
                "{path} has no table of events, so none of its conversations is captured; \
                 OpenClaw may keep them in PostgreSQL, which otolith can't read",
                path
            )));
        }
        let (cursors, forgotten) = (self.databases.get(&transcript.key()), database.tombstones()?);
        let cursor_of = |session: &String| cursors.and_then(|cursors| cursors.get(session));
        let is_hollow = |session: &String| {
            database.has_hollow_events(session, cursor_of(session).map(|cursor| &cursor.at))
        };
        let mut waiting =
            BTreeSet::from_iter(due.iter().map(|it| it.session.clone()).filter(is_hollow));
        for (session, last) in database.cold_sessions()? {
            let is_read = cursor_of(&session).is_some_and(|cursor| cursor.at.seq >= last);
            if !is_read && !forgotten.contains(&session) && !database.chat(&session)?.unattended {
                waiting.insert(session);
            }
        }
        Ok(waiting.first().map(|first| {
            let more = match waiting.len() - 1 {
                0 => String::new(),
                count => t!(", as do {count} more", count),
            };
            t!(
                "{path}: session {first} has messages in cold storage that were never captured{more}; \
                 open it in OpenClaw, which brings them back for the next scan", path, first, more
            )
        }))
    }

    /// The skipped senders, from earlier scans too, so a missing owner is reported until fixed.
    pub(super) fn skipped(&self, transcripts: &[Transcript]) -> Option<Skipped> {
        let mut strangers = BTreeMap::new();
        for (thread, _) in transcripts.iter().flat_map(|transcript| self.threads(transcript)) {
            if thread.met_owner {
                return None;
            }
            for (sender, count) in &thread.strangers {
                *strangers.entry(sender.clone()).or_default() += count;
            }
        }
        Skipped::of(strangers)
    }

    pub(super) fn held_by_named(&self, transcripts: &[Transcript]) -> Held {
        let named = transcripts.iter().filter(|transcript| transcript.named);
        let held =
            named.flat_map(|transcript| self.threads(transcript)).filter_map(|(_, held)| held);
        held.flatten().cloned().collect()
    }

    fn threads(&self, transcript: &Transcript) -> impl Iterator<Item = (&Thread, Option<&Held>)> {
        let key = transcript.key();
        let file = self.files.get(&key).map(|cursor| (&cursor.thread, cursor.held.as_ref()));
        let sessions = self.databases.get(&key).into_iter().flat_map(BTreeMap::values);
        let histories = self.tables.get(&key).into_iter().flat_map(BTreeMap::values);
        let histories = histories.map(|cursor| (&cursor.thread, cursor.held.as_ref()));
        sessions.map(|cursor| (&cursor.thread, cursor.held.as_ref())).chain(histories).chain(file)
    }
}
