//! The transcripts that hold messages in a format that no reader knows.

use std::collections::BTreeMap;

use super::cursors::{Cursors, Due};
use super::discover::Transcript;
use super::lines::Lines;
use super::openclaw::database::Database;
use crate::Result;
use crate::hosts::Host;
use crate::hosts::format::{self, Watch};
use crate::hosts::tables::{Conversations, Session};

/// How many of the newest unread conversations, and how many bytes, a check without a scan reads.
/// After a host changes its format, the newest are the ones that show it.
const MOST_CONVERSATIONS: usize = 30;
const MOST_BYTES: u64 = 64 << 20;

/// For each host, the first place that was not understood, and in how many conversations there is one.
#[derive(Default)]
pub(super) struct Changes {
    hosts: BTreeMap<Option<Host>, (String, usize)>,
}

impl Changes {
    /// Notes whether `watch` met an unknown format, and returns that. `place` is like `FILE: line`.
    pub fn note(&mut self, host: Option<Host>, place: &str, watch: &Watch) -> bool {
        let Some(number) = watch.first_lost() else { return false };
        self.hosts.entry(host).or_insert((format!("{place} {number}"), 0)).1 += 1;
        true
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.hosts.into_iter().map(|(host, (place, count))| {
            let more = match count - 1 {
                0 => String::new(),
                more => t!(", nor are messages in {more} more conversations", more),
            };
            format::changed(host, &t!("{place} is not understood{more}", place, more))
        })
    }

    /// `files` are the unread ones, oldest first. One that can't be read is left to the scan to name.
    pub fn look_at_files(&mut self, files: &[&Transcript], cursors: &Cursors) {
        let mut budget = MOST_BYTES;
        for file in files.iter().rev().take(MOST_CONVERSATIONS) {
            let cursor = cursors.resumable(file);
            let (offset, mut number) = cursor.map_or((0, 0), |it| (it.at.offset, it.at.line));
            let mut host = cursor.and_then(|cursor| cursor.thread.host).or(file.host);
            let Ok(mut lines) = Lines::open(&file.path, offset) else { continue };
            let mut watch = Watch::new(offset == 0);
            while lines.offset - offset < budget
                && let Ok(Some(line)) = lines.read()
            {
                number += 1;
                host = host.or_else(|| Host::of(line.as_ref().ok()?));
                watch.see(host, &line, number);
            }
            watch.see_end(&lines);
            budget = budget.saturating_sub(lines.offset - offset);
            self.note(host, &t!("{path}: line", path = file.path.display()), &watch);
        }
    }

    pub fn look_at_events(
        &mut self,
        file: &Transcript,
        database: &Database,
        due: &[Due],
    ) -> Result<()> {
        const LAST_EVENTS: i64 = 2000;
        for Due { session, end, .. } in due.iter().rev().take(MOST_CONVERSATIONS) {
            let mut watch = Watch::new(end.position < LAST_EVENTS);
            let positions = end.position - LAST_EVENTS..=end.position;
            database.each_event(session, Some(end), positions, |_, seq, line| {
                watch.see(Some(Host::OpenClaw), &line, seq.cast_unsigned());
                Ok(())
            })?;
            let place = t!("{path}: session {session}, event", session, path = file.path.display());
            self.note(Some(Host::OpenClaw), &place, &watch);
        }
        Ok(())
    }

    pub fn look_at_tables(
        &mut self,
        file: &Transcript,
        tables: &Conversations,
        due: &[Session],
    ) -> Result<()> {
        for Session { id, .. } in due.iter().rev().take(MOST_CONVERSATIONS) {
            let (mut watch, mut number) = (Watch::new(true), 0);
            tables.each_record(id, &mut |record, _| {
                number += 1;
                watch.see(Some(tables.host), &Ok(record), number);
                true
            })?;
            let place = t!("{path}: session {id}, message", id, path = file.path.display());
            self.note(Some(tables.host), &place, &watch);
        }
        Ok(())
    }
}
