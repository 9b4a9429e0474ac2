//! One scan: reads what changed in each transcript, then stores the cursors.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use super::backlog::Due;
use super::confidence::Withdrawal;
use super::cursors::{Cursor, Cursors, Held};
use super::discover::{Search, Transcript};
use super::excluded::Excluded;
use super::file::Bookmark;
use super::lines::{Line, Lines};
use super::openclaw::database::Database;
use super::openclaw::sessions;
use super::thread::{Chat, Follower, Found, Rules, Thread};
use super::writer::Writer;
use super::{CaptureRequest, Captured, Host, Intake, event, rewind};
use crate::error::IoContext;
use crate::projects::Finder;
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
    let projects = Finder::new(intake.root, intake.environment.home(), true);
    let mut scan = Scan {
        writer: Writer::new(intake.root, now),
        changed: false,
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
    Ok(Captured {
        transcripts: found.len(),
        named: scan.cursors.held_by_named(&found),
        skipped: scan.cursors.skipped(&found),
        ..scan.writer.captured
    })
}

struct Scan<'a> {
    writer: Writer<'a>,
    cursors: Cursors,
    changed: bool,
    /// What each folder's `sessions.json` lists.
    chats: HashMap<PathBuf, HashMap<String, Chat>>,
    /// Whether the error on its way up is the workspace's, rather than one transcript's.
    fatal: bool,
    excluded: &'a Excluded,
    projects: &'a Finder<'a>,
    actions: bool,
    withdrawals: Vec<Withdrawal>,
    now: &'a ZonedDateTime,
    progress: &'a dyn Progress,
}

/// The reading of one conversation.
struct Reading<'a> {
    follower: Follower<'a>,
    /// Whether it goes on from a cursor.
    resumed: bool,
    held: Option<Held>,
    owners: u32,
    /// The first bad record, what is wrong with it, and how many there are.
    flaws: Option<(u64, &'static str, usize)>,
}

impl<'a> Reading<'a> {
    fn new<At>(from: Option<&Cursor<At>>, rules: Rules<'a>) -> Self {
        let held = from.and_then(|cursor| cursor.held.clone()).unwrap_or_default();
        Self {
            resumed: from.is_some(),
            held: rules.named.then_some(held),
            owners: rules.owners.fingerprint(),
            flaws: None,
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
            let outcome = self.read_database(database);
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
            self.progress.begin("Reading transcripts", steps)
        } else {
            self.progress.end()
        }
    }

    /// A transcript that was only found never stops the rest. Its cursor stays where it was.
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
        let mut reading = Reading::new(cursor, self.rules(file, conversation, chat.clone()));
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
        self.progress.advance(file.metadata.len() - shown);
        let Thread { host, memo, .. } = &reading.follower.thread;
        if let Some(host) = host.filter(|_| memo.may_rewind) {
            let rules = || self.rules(file, conversation, chat.clone());
            let withdrawals = rewind::taken_back(host, path, rules)?;
            self.withdrawals.extend(withdrawals);
        }
        let at = Bookmark::new(path, &file.metadata, lines.offset, number);
        let cursor = self.finish(reading, at, &format!("{}: line", path.display()));
        self.cursors.files.insert(key, cursor);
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

    fn read_database(&mut self, transcript: &Transcript) -> Result<()> {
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
        let mut reading = Reading::new(cursor, self.rules(transcript, session, chat));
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
        let place = format!("{}: session {session}, event", transcript.path.display());
        let cursor = self.finish(reading, end, &place);
        // The cursor must not pass an event whose text is yet to come back.
        if !is_hollow {
            self.cursors.databases.entry(key).or_default().insert(session.into(), cursor);
        }
        Ok(())
    }

    /// `number` is how a warning names the record.
    fn take(
        &mut self,
        reading: &mut Reading,
        line: Line,
        position: u64,
        number: u64,
    ) -> Result<()> {
        let record = match line {
            Ok(record) => record,
            Err(flaw) => {
                reading.flaws.get_or_insert((number, flaw, 0)).2 += 1;
                return Ok(());
            }
        };
        let mut found = reading.follower.follow(&record, position);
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
        self.offer(reading, found)
    }

    /// The transcript ends within an exchange, or its host doesn't say that the exchange is over.
    fn take_work_so_far(&mut self, reading: &mut Reading) -> Result<()> {
        let found = reading.follower.work_so_far();
        self.offer(reading, Vec::from_iter(found))
    }

    fn offer(&mut self, reading: &mut Reading, found: Vec<(Host, Found)>) -> Result<()> {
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

    fn finish<At>(&mut self, reading: Reading, at: At, place: &str) -> Cursor<At> {
        if let Some((number, flaw, count)) = reading.flaws {
            let more =
                if count > 1 { format!(", as were {} more", count - 1) } else { String::new() };
            self.writer
                .captured
                .warnings
                .push(format!("{place} {number} {flaw} and was skipped{more}"));
        }
        self.changed = true;
        Cursor { at, thread: reading.follower.thread, owners: reading.owners, held: reading.held }
    }

    /// Only once the messages are synced: a cursor must never be ahead of the raw layer.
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
        let _lock = WriteLock::acquire(root)?;
        self.cursors.save(root)
    }
}
