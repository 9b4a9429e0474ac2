//! A look at what the next scan would store, for a conversation that can't wait for one.

use std::collections::HashSet;
use std::io;

use jiff::ZonedDateTime;

use super::cursors::Cursors;
use super::discover::{Search, Transcript};
use super::excluded::Excluded;
use super::lines::Lines;
use super::privacy::Withdrawal;
use super::thread::{Follower, Rules};
use super::{CaptureRequest, Host, Intake, event};
use crate::Result;
use crate::projects::ProjectFinder;
use crate::store::forgotten::Forgotten;
use crate::store::raw::Message;
use crate::store::state::State;

/// How many of the newest transcripts are opened, and how many of the wanted ones are read.
const MOST_OPENED: usize = 30;
const MOST_READ: usize = 2;
/// The most unread bytes of one transcript. More would keep the conversation waiting.
const MOST_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub(crate) struct Unread {
    pub messages: Vec<Message>,
    /// What those messages take back, of their own or of what is stored.
    pub withdrawals: Vec<Withdrawal>,
}

/// Reads the coding agents' newest transcripts whose first new message is `wanted`.
pub(crate) fn unread(
    intake: Intake,
    wanted: impl Fn(&Message) -> bool,
    now: &ZonedDateTime,
) -> Result<Unread> {
    let excluded = Excluded::new(&intake.settings.exclude, intake.environment)?;
    let projects = ProjectFinder::new(intake.root, intake.environment.home(), false);
    let found = Search::run(intake, &CaptureRequest::default())?.found;
    let cursors = Cursors::load_or_start_over(intake.root)?;
    let behind = found.iter().rev().filter(|file| !file.is_database && cursors.is_behind(file));
    let read = |file: &Transcript| -> io::Result<Option<Unread>> {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let cursor = cursors.resumable(file);
        let offset = cursor.map_or(0, |cursor| cursor.at.offset);
        if file.metadata.len().saturating_sub(offset) > MOST_BYTES {
            return Ok(None);
        }
        let rules = Rules {
            chat: Default::default(),
            owners: &file.owners,
            excluded: &excluded,
            projects: &projects,
            named: false,
            actions: false,
            conversation: event::conversation_in_name(&name),
            now,
        };
        let mut follower =
            Follower::new(cursor.map(|it| it.thread.clone()).unwrap_or_default(), rules);
        follower.thread.host = follower.thread.host.or(file.host);
        follower.resume_file(&file.path, offset)?;
        let (mut lines, mut messages) = (Lines::open(&file.path, offset)?, Vec::new());
        let mut start = offset;
        while !follower.is_unattended()
            && let Some(line) = lines.read()?
        {
            let found = follower.follow(&line.unwrap_or_default(), start);
            messages.extend(found.into_iter().map(|(_, found)| found.message));
            start = lines.offset;
            // Who may speak in OpenClaw is known only to a whole scan.
            if follower.thread.host == Some(Host::OpenClaw)
                || messages.first().is_some_and(|it| !wanted(it))
            {
                return Ok(None);
            }
        }
        let withdrawals = follower.withdrawals;
        Ok((!messages.is_empty() || !withdrawals.is_empty())
            .then_some(Unread { messages, withdrawals }))
    };
    let mut all = Unread::default();
    for one in behind.take(MOST_OPENED).filter_map(|file| read(file).ok()?).take(MOST_READ) {
        all.messages.extend(one.messages);
        all.withdrawals.extend(one.withdrawals);
    }
    let forgotten = Forgotten::load(intake.root)?;
    all.messages.retain(|message| !forgotten.has_message(&message.conversation, &message.id));
    Ok(all)
}

impl Unread {
    /// `stored` with the unread messages added and the withdrawals applied, as after a scan.
    pub fn added_to(self, mut stored: Vec<Message>) -> Vec<Message> {
        let known: HashSet<String> = stored.iter().map(Message::citation).collect();
        stored.extend(self.messages.into_iter().filter(|it| !known.contains(&it.citation())));
        stored.retain_mut(|message| self.withdrawals.iter().all(|it| it.spares(message)));
        stored
    }
}
