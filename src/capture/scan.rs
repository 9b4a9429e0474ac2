//! One scan: reads what changed in each transcript, then stores the cursors.

mod openclaw;
mod tables;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use super::changed::Changes;
use super::cursors::{Cursor, Cursors, Held};
use super::discover::{Search, Transcript};
use super::excluded::Excluded;
use super::file::Bookmark;
use super::lines::{JsonLine, Lines};
use super::privacy::Withdrawal;

use super::openclaw::sessions;
use super::thread::{Chat, Follower, KeptMessage, Rules, Thread};
use super::writer::RawWriter;
use super::{CaptureRequest, Captured, Host, Intake, event, rewind};
use crate::error::IoContext;
use crate::hosts::format::Watch;
use crate::projects::ProjectFinder;
use crate::store::lock::{JobLock, WriteLock};
use crate::store::root::Root;
use crate::store::state::State;
use crate::{Error, Progress, Result};

/// Below this many bytes, a progress bar would only flicker.
const LONG_JOB: u64 = 1 << 20;

/// `take_back` is given what the owner withdrew after it was stored, and returns its warnings.
pub(crate) fn run(
    intake: Intake,
    request: &CaptureRequest,
    now: &ZonedDateTime,
    progress: &dyn Progress,
    take_back: impl Fn(&Withdrawal) -> Result<Vec<String>>,
) -> Result<Captured> {
    let excluded = Excluded::new(&intake.settings.exclude, intake.environment)?;
    let Search { found, warnings, .. } = Search::run(intake, request)?;
    if found.is_empty() {
        return Ok(Captured { warnings, ..Captured::default() });
    }
    // A second scan waits, so that when it returns its messages are stored too.
    let _alone = JobLock::acquire(intake.root, "capture")?;
    let cursors = Cursors::load_or_start_over(intake.root)?;
    let projects = ProjectFinder::new(intake.root, intake.environment.home(), true);
    let mut scan = Scan {
        writer: RawWriter::new(intake.root, now),
        changed: false,
        changes: Changes::default(),
        chats: HashMap::new(),
        fatal: false,
        excluded: &excluded,
        projects: &projects,
        actions: intake.settings.actions.unwrap_or(true),
        withdrawals: Vec::new(),
        cursors,
        now,
        progress,
    };
    scan.writer.captured.warnings = warnings;
    let outcome = scan.read_all(&found).and_then(|()| scan.writer.flush());
    progress.end();
    outcome?;
    // Before the cursors move, so that after a crash the request is read again.
    for withdrawal in &scan.withdrawals {
        scan.writer.captured.warnings.extend(take_back(withdrawal)?);
    }
    scan.save(intake.root)?;
    scan.writer.captured.warnings.extend(scan.changes.warnings());
    Ok(Captured {
        transcripts: found.len(),
        named: scan.cursors.held_by_named(&found),
        skipped: scan.cursors.skipped(&found),
        ..scan.writer.captured
    })
}

struct Scan<'a> {
    writer: RawWriter<'a>,
    cursors: Cursors,
    changed: bool,
    /// The conversations in a format that no reader knows.
    changes: Changes,
    /// What each folder's `sessions.json` lists.
    chats: HashMap<PathBuf, HashMap<String, Chat>>,
    /// Whether the error being returned is the workspace's, rather than one transcript's.
    fatal: bool,
    excluded: &'a Excluded,
    projects: &'a ProjectFinder<'a>,
    actions: bool,
    withdrawals: Vec<Withdrawal>,
    now: &'a ZonedDateTime,
    progress: &'a dyn Progress,
}

/// The reading of one conversation.
struct ConversationScan<'a> {
    follower: Follower<'a>,
    /// Whether it goes on from a cursor.
    resumed: bool,
    held: Option<Held>,
    owners: u32,
    /// The first bad record, what is wrong with it, and how many there are.
    flaws: Option<(u64, &'static str, usize)>,
    watch: Watch,
}

impl<'a> ConversationScan<'a> {
    fn new<At>(from: Option<&Cursor<At>>, rules: Rules<'a>) -> Self {
        let held = from.and_then(|cursor| cursor.held.clone()).unwrap_or_default();
        Self {
            resumed: from.is_some(),
            held: rules.named.then_some(held),
            owners: rules.owners.fingerprint(),
            flaws: None,
            watch: Watch::new(from.is_none()),
            follower: Follower::new(
                from.map(|cursor| cursor.thread.clone()).unwrap_or_default(),
                rules,
            ),
        }
    }
}

impl<'a> Scan<'a> {
    fn read_all(&mut self, transcripts: &'a [Transcript]) -> Result<()> {
        let (databases, mut files): (Vec<_>, Vec<_>) =
            transcripts.iter().partition(|t| t.is_database);
        for database in databases {
            let outcome = database.tables().and_then(|tables| match tables {
                Some(tables) => self.read_tables(database, &tables),
                None => self.read_database(database),
            });
            self.tolerate(database, outcome)?;
        }
        files.retain(|file| self.cursors.is_behind(file));
        self.begin(files.iter().map(|file| file.metadata.len()).sum(), LONG_JOB);
        for file in files {
            let outcome = self.read_file(file);
            self.tolerate(file, outcome)?;
        }
        Ok(())
    }

    fn begin(&self, steps: u64, long: u64) {
        if steps > long {
            self.progress.begin(t!("Reading transcripts"), steps)
        } else {
            self.progress.end()
        }
    }

    /// Makes a transcript's error a warning, unless the owner named the file. Its cursor stays.
    fn tolerate(&mut self, transcript: &Transcript, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if !self.fatal && !transcript.named => self.warn(&error),
            outcome => outcome?,
        }
        Ok(())
    }

    fn warn(&mut self, error: &Error) {
        self.writer.captured.warnings.push(error.to_string());
    }

    fn rules<'r>(&self, transcript: &'r Transcript, conversation: &'r str, chat: Chat) -> Rules<'r>
    where
        'a: 'r,
    {
        Rules {
            chat,
            owners: &transcript.owners,
            excluded: self.excluded,
            projects: self.projects,
            named: transcript.named,
            actions: self.actions,
            conversation,
            now: self.now,
        }
    }

    fn read_file(&mut self, file: &Transcript) -> Result<()> {
        let (path, key) = (&file.path, file.key());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let conversation = event::conversation_in_name(&name);
        let chat = self.chat_of(path, conversation);
        let cursor = self.cursors.resumable(file);
        let (offset, mut number) =
            cursor.map_or((0, 0), |cursor| (cursor.at.offset, cursor.at.line));
        let mut reading =
            ConversationScan::new(cursor, self.rules(file, conversation, chat.clone()));
        reading.follower.thread.host = reading.follower.thread.host.or(file.host);
        reading.follower.resume_file(path, offset).cannot("read", path)?;
        let mut lines = Lines::open(path, offset).cannot("read", path)?;
        let (mut start, mut shown) = (offset, 0);
        while !reading.follower.is_unattended()
            && let Some(line) = lines.read().cannot("read", path)?
        {
            number += 1;
            self.take(&mut reading, line, start, number)?;
            start = lines.offset;
            let done = start.min(file.metadata.len());
            self.progress.advance(done - std::mem::replace(&mut shown, done));
        }
        self.take_work_so_far(&mut reading)?;
        reading.watch.see_end(&lines);
        self.progress.advance(file.metadata.len() - shown);
        let Thread { host, memo, .. } = &reading.follower.thread;
        if let Some(host) = host.filter(|_| memo.may_rewind) {
            let rules = || self.rules(file, conversation, chat.clone());
            let withdrawals = rewind::taken_back(host, path, rules)?;
            self.withdrawals.extend(withdrawals);
        }
        let at = Bookmark::new(path, &file.metadata, lines.offset, number);
        let cursor = self.finish(reading, at, &t!("{path}: line", path = path.display()));
        self.cursors.files.extend(cursor.map(|cursor| (key, cursor)));
        Ok(())
    }

    fn chat_of(&mut self, path: &Path, conversation: &str) -> Chat {
        let folder = path.parent().unwrap_or(path);
        if !self.chats.contains_key(folder) {
            let listed = sessions::listed_in(folder).inspect_err(|error| self.warn(error));
            self.chats.insert(folder.into(), listed.unwrap_or_default());
        }
        self.chats[folder].get(conversation).cloned().unwrap_or_default()
    }

    /// `number` is how a warning names the record.
    fn take(
        &mut self,
        reading: &mut ConversationScan,
        line: JsonLine,
        position: u64,
        number: u64,
    ) -> Result<()> {
        let found = self.follow(reading, line, position, number)?;
        self.offer(reading, found)
    }

    /// The messages that a record gives, with what it takes back already noted.
    fn follow(
        &mut self,
        reading: &mut ConversationScan,
        line: JsonLine,
        position: u64,
        number: u64,
    ) -> Result<Vec<(Host, KeptMessage)>> {
        let mut found = match &line {
            Ok(record) => reading.follower.follow(record, position),
            Err(flaw) => {
                reading.flaws.get_or_insert((number, flaw, 0)).2 += 1;
                Vec::new()
            }
        };
        reading.watch.see(reading.follower.thread.host, &line, number);
        if let Some((_, last)) = found.last()
            && self.writer.tells_of_forgetting(&last.message)?
        {
            reading.follower.strike_exchange();
            found.clear();
        }
        for withdrawal in reading.follower.withdrawals.drain(..) {
            self.writer.withdraw(&withdrawal);
            self.withdrawals.push(withdrawal);
        }
        Ok(found)
    }

    /// Offers the actions of an unfinished exchange, or of one whose end the host doesn't mark.
    fn take_work_so_far(&mut self, reading: &mut ConversationScan) -> Result<()> {
        let found = reading.follower.work_so_far();
        self.offer(reading, Vec::from_iter(found))
    }

    fn offer(
        &mut self,
        reading: &mut ConversationScan,
        found: Vec<(Host, KeptMessage)>,
    ) -> Result<()> {
        for (host, found) in found {
            let conversation = found.message.conversation.clone();
            if !self.writer.captured.tombstoned.contains(&conversation) {
                let day = self
                    .writer
                    .offer(host, found, reading.resumed)
                    .inspect_err(|_| self.fatal = true)?;
                if let Some(held) = &mut reading.held {
                    held.insert((day, conversation));
                }
            }
        }
        Ok(())
    }

    /// The new cursor, or `None` if a message was not understood, since no cursor may pass one.
    fn finish<At>(&mut self, reading: ConversationScan, at: At, place: &str) -> Option<Cursor<At>> {
        if let Some((number, flaw, count)) = reading.flaws {
            let more = if count > 1 {
                t!(", as were {value} more", value = count - 1)
            } else {
                String::new()
            };
            self.writer.captured.warnings.push(t!(
                "{place} {number} {flaw} and was skipped{more}",
                place,
                number,
                flaw,
                more
            ));
        }
        let ConversationScan { follower: Follower { thread, .. }, owners, held, watch, .. } =
            reading;
        let is_understood = !self.changes.note(thread.host, place, &watch);
        self.changed |= is_understood;
        is_understood.then_some(Cursor { at, thread, owners, held })
    }

    /// Saves the cursors. Sync the messages first: no cursor may be ahead of the raw layer.
    fn save(&mut self, root: &Root) -> Result<()> {
        if !self.changed && self.writer.hosts.is_empty() {
            return Ok(());
        }
        for (host, last) in &self.writer.hosts {
            let known = self.cursors.hosts.entry(*host).or_insert(*last);
            (known.captured, known.newest) = (last.captured, known.newest.max(last.newest));
        }
        self.cursors.files.retain(|path, _| Path::new(path).exists());
        self.cursors.databases.retain(|path, _| Path::new(path).exists());
        self.cursors.tables.retain(|path, _| Path::new(path).exists());
        let _lock = WriteLock::acquire(root)?;
        self.cursors.save(root)
    }
}
