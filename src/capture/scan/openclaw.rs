//! Reading OpenClaw's database, a session at a time, from where the last scan stopped.

use super::{ConversationScan, Scan};
use crate::Result;
use crate::capture::cursors::Due;
use crate::capture::discover::Transcript;
use crate::hosts::Host;
use crate::hosts::openclaw::database::Database;

impl Scan<'_> {
    pub(super) fn read_database(&mut self, transcript: &Transcript) -> Result<()> {
        const LONG_JOB_EVENTS: u64 = 2000;
        let database = Database::open(&transcript.path)?;
        let tombstoned = &mut self.writer.captured.tombstoned;
        tombstoned.extend(database.tombstones()?);
        let due = self.cursors.due_sessions(transcript, &database, tombstoned)?;
        let out_of_reach = self.cursors.out_of_reach(transcript, &database, &due)?;
        self.writer.captured.warnings.extend(out_of_reach);
        if let Some(cursors) =
            self.cursors.databases.get_mut(&transcript.key()).filter(|_| !due.is_empty())
        {
            let (sessions, cold) = (database.sessions()?, database.cold_sessions()?);
            cursors.retain(|id, _| sessions.binary_search(id).is_ok() || cold.contains_key(id));
        }
        self.begin(
            due.iter().map(|due| due.end.position.unsigned_abs() + 1).sum(),
            LONG_JOB_EVENTS,
        );
        for due in due {
            let outcome = self.read_session(transcript, &database, due);
            self.tolerate(transcript, outcome)?;
        }
        Ok(())
    }

    fn read_session(
        &mut self,
        transcript: &Transcript,
        database: &Database,
        Due { session, chat, end }: Due,
    ) -> Result<()> {
        let session = session.as_str();
        let key = transcript.key();
        let mut cursor =
            self.cursors.databases.get(&key).and_then(|sessions| sessions.get(session));
        cursor = cursor.filter(|cursor| cursor.holds_for(transcript) && !cursor.thread.counted);
        if let Some(earlier) = cursor
            && !database.continues(session, &earlier.at, &end)?
        {
            cursor = None;
        }
        let is_hollow = database.has_hollow_events(session, cursor.map(|cursor| &cursor.at));
        let first = cursor.map_or(0, |cursor| cursor.at.position + 1);
        let mut reading = ConversationScan::new(cursor, self.rules(transcript, session, chat));
        reading.follower.thread.start_as(Host::OpenClaw, session);
        for at in reading.follower.to_recall() {
            let position = at.cast_signed();
            database.each_event(session, Some(&end), position..=position, |_, _, line| {
                line.iter().for_each(|line| reading.follower.recall(line, at));
                Ok(())
            })?;
        }
        if let Some(since) = reading.follower.work_since() {
            database.each_event(
                session,
                Some(&end),
                since.cast_signed()..=first - 1,
                |_, _, line| {
                    line.iter().for_each(|line| reading.follower.recall_work(line));
                    Ok(())
                },
            )?;
        }
        self.progress.advance(first.unsigned_abs());
        database.each_event(session, Some(&end), first..=end.position, |position, seq, line| {
            self.progress.advance(1);
            self.take(&mut reading, line, position.cast_unsigned(), seq.cast_unsigned())
        })?;
        self.take_work_so_far(&mut reading)?;
        let place =
            t!("{path}: session {session}, event", session, path = transcript.path.display());
        let cursor = self.finish(reading, end, &place);
        // The cursor must not pass an event whose text is yet to come back.
        if let Some(cursor) = cursor.filter(|_| !is_hollow) {
            self.cursors.databases.entry(key).or_default().insert(session.into(), cursor);
        }
        Ok(())
    }
}
