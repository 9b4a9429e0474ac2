//! Reading the hosts that change their rows in place.
//!
//! No place in such a history can be trusted to stay, so a session that has changed is followed
//! from its start, and the writer leaves out what is stored.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{ConversationScan, Scan};
use crate::Result;
use crate::capture::cursors::SessionStamp;
use crate::capture::discover::Transcript;
use crate::capture::event::{self, Chat};
use crate::capture::privacy::Withdrawal;
use crate::capture::thread::{KeptMessage, Rules};
use crate::hosts::Host;
use crate::hosts::tables::{Conversations, RowFate, Session};

/// A record this much older than the last one read is not offered again, so a message that was
/// deleted from the raw layer stays out. A chat's messages may arrive out of order.
const SETTLED: SignedDuration = SignedDuration::from_hours(24);
const LONG_JOB_SESSIONS: u64 = 50;

/// What one reading of a session has met so far.
#[derive(Default)]
struct History {
    standings: Vec<RowFate>,
    /// The latest time that the last reading met, and the time before which nothing is offered.
    earlier: Option<(Timestamp, Timestamp)>,
    latest: Option<Timestamp>,
    /// The time of the latest record that is still there from the last reading.
    surviving: Option<Timestamp>,
    undone: Option<Withdrawal>,
}

impl History {
    fn is_settled(&self, time: Option<Timestamp>) -> bool {
        self.earlier.zip(time).is_some_and(|((_, settled), time)| time < settled)
    }

    /// The messages of `found` that are to be stored.
    fn sift(&mut self, mut found: Vec<(Host, KeptMessage)>) -> Vec<(Host, KeptMessage)> {
        found.retain(|(_, KeptMessage { message, position, .. })| {
            let standing = self.standings[*position as usize];
            match &mut self.undone {
                _ if standing != RowFate::Undone => {}
                Some(undone) => undone.add(message),
                None => self.undone = Some(Withdrawal::of(message)),
            }
            standing == RowFate::Live && !self.is_settled(Some(message.time))
        });
        found
    }

    /// The last turns that the host took back by deleting them. If the host also rewrites whole
    /// histories, a history with no old record left is taken for a rewrite instead.
    fn deleted(&self, session: &str, may_be_rewritten: bool) -> Option<Withdrawal> {
        let (last, _) = self.earlier.filter(|(last, _)| self.surviving < Some(*last))?;
        let after = self.surviving.or((!may_be_rewritten).then_some(Timestamp::UNIX_EPOCH))?;
        self.latest?;
        Some(Withdrawal::within(session, (after + SignedDuration::from_nanos(1), last)))
    }
}

impl Scan<'_> {
    pub(super) fn read_tables(&mut self, file: &Transcript, tables: &Conversations) -> Result<()> {
        self.writer.captured.warnings.extend(tables.out_of_reach()?);
        let mut sessions = tables.sessions()?;
        if let Some(cursors) = self.cursors.tables.get_mut(&file.key()) {
            let present = HashSet::<&str>::from_iter(sessions.iter().map(|it| it.id.as_str()));
            cursors.retain(|id, _| present.contains(id.as_str()));
        }
        sessions.retain(|session| self.cursors.has_changed(file, session));
        self.begin(sessions.len() as u64, LONG_JOB_SESSIONS);
        for session in sessions {
            let outcome = self.read_history(file, tables, session);
            self.tolerate(file, outcome)?;
            self.progress.advance(1);
        }
        Ok(())
    }

    fn read_history(
        &mut self,
        file: &Transcript,
        tables: &Conversations,
        Session { id, stamp, .. }: Session,
    ) -> Result<()> {
        let cursor = self.cursors.tables.get(&file.key()).and_then(|all| all.get(&id)).cloned();
        let earlier = cursor.as_ref().map(|cursor| cursor.at.clone()).unwrap_or_default();
        let cursor = cursor.filter(|cursor| cursor.holds_for(file));
        // A database has everyone's chats in it, so naming it vouches for none.
        let rules = Rules { named: false, ..self.rules(file, &id, Chat::default()) };
        let mut reading = ConversationScan::new::<SessionStamp>(None, rules);
        reading.follower.thread.start_as(tables.host, &id);
        reading.resumed = cursor.is_some();
        let held = cursor.and_then(|cursor| cursor.held);
        reading.held = held.or(file.named.then(Default::default));
        let settled = |last| if reading.resumed { last - SETTLED } else { Timestamp::MIN };
        let mut history = History {
            earlier: earlier.latest.map(|last| (last, settled(last))),
            ..History::default()
        };

        let mut outcome = Ok(());
        tables.each_record(&id, &mut |record, standing| {
            outcome = self.take_row(&mut reading, &mut history, tables.host, record, standing);
            outcome.is_ok() && !reading.follower.is_unattended()
        })?;
        outcome?;
        let work = Vec::from_iter(reading.follower.work_so_far());
        self.offer(&mut reading, history.sift(work))?;

        let undone = history.standings.iter().filter(|it| **it == RowFate::Undone).count();
        if let Some(withdrawal) = history.undone.take() {
            self.writer.withdraw(&withdrawal);
            self.withdrawals.extend((undone != earlier.undone).then_some(withdrawal));
        }
        let is_whole = !reading.follower.is_unattended();
        let at = SessionStamp { stamp, latest: history.latest.or(earlier.latest), undone };
        let place = t!("{path}: session {id}, message", id, path = file.path.display());
        if let Some(mut cursor) = self.finish(reading, at, &place) {
            let deleted = history.deleted(&id, tables.may_be_rewritten());
            self.withdrawals.extend(deleted.filter(|_| is_whole));
            cursor.keep_only_senders();
            self.cursors.tables.entry(file.key()).or_default().insert(id, cursor);
        }
        Ok(())
    }

    fn take_row(
        &mut self,
        reading: &mut ConversationScan,
        history: &mut History,
        host: Host,
        record: Value,
        standing: RowFate,
    ) -> Result<()> {
        let time =
            host.read(&record).time.and_then(|it| event::parse_time(it, self.now.time_zone()));
        history.latest = history.latest.max(time);
        let survives = |time: &Timestamp| history.earlier.is_some_and(|(last, _)| *time <= last);
        history.surviving = history.surviving.max(time.filter(survives));
        if standing == RowFate::Repeated {
            return Ok(());
        }
        let (position, known) = (history.standings.len() as u64, self.withdrawals.len());
        history.standings.push(standing);
        let found = self.follow(reading, Ok(record), position, position + 1)?;
        // An old record's withdrawals were carried out already, and the owner may have undone them.
        if history.is_settled(time) {
            self.withdrawals.truncate(known);
        }
        self.offer(reading, history.sift(found))
    }
}
