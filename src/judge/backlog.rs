//! Which raw messages have yet to be judged.
//!
//! It is worked out from the raw layer and a bookmark for each conversation of each day, so a crash
//! between capturing and judging loses nothing. Without the bookmarks, judging again finds only repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::{JudgedMessage, Role, builtin};
use crate::promote::note;
use crate::store::forgotten::Forgotten;
use crate::store::raw::steps::{Deed, WorkStep};
use crate::store::raw::{self, Message};
use crate::store::root::{self, Root};
use crate::store::state::State;
use crate::text::{dates, secrets};
use crate::{Result, store::files};

/// History older than this, counted back from the last run, stays raw until `--backfill`.
const RECENT_DAYS: i64 = 14;
/// How many judged messages a judge is shown before the new ones, besides the last request.
const CONTEXT: usize = 4;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Backlog {
    /// The last day on which everything recent was judged.
    caught_up: Option<Date>,
    files: BTreeMap<String, Progress>,
    /// The conversations whose last judged message was part of a role-play.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    playing: BTreeSet<String>,
}

impl State for Backlog {
    const FILE: &str = "judged.json";
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    /// The file's size and modification time when all of it had been judged.
    finished: Option<(u64, Timestamp)>,
    /// The last judged message of each conversation. Its time serves if it has since been forgotten.
    last: BTreeMap<String, (String, Timestamp)>,
}

/// A file of the raw layer, as it stood before it was read.
#[derive(Debug, Clone)]
pub(crate) struct RawFile {
    pub path: String,
    pub day: Date,
    stamp: Option<(u64, Timestamp)>,
    /// The file before it, where an exchange may have begun.
    previous: Option<String>,
}

/// A stretch of one conversation that ends in messages to judge.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub path: String,
    pub day: Date,
    /// The conversation's first message, which names its note.
    pub opening: Message,
    /// The messages, masked again, since the owner may have typed into the raw layer.
    pub messages: Vec<Message>,
    /// The index of the first new message. Earlier ones are context.
    pub first_new: usize,
    /// The IDs of the messages that were part of a role-play.
    pub in_play: BTreeSet<String>,
}

impl Backlog {
    pub fn horizon(&self, today: Date) -> Date {
        self.caught_up.map_or(today, |day| day.min(today)).saturating_sub(RECENT_DAYS.days())
    }

    pub fn note_caught_up(&mut self, today: Date) {
        self.caught_up = Some(today);
    }

    /// The files that may hold something to judge, oldest first.
    pub fn unfinished(&self, root: &Root) -> Result<Vec<RawFile>> {
        let dated = root
            .files_in(root::RAW)?
            .into_iter()
            .filter_map(|path| Some((dates::in_path(&path)?, path)));
        let mut dated: Vec<(Date, String)> = dated.collect();
        // Each machine judges what it captured, and another's files only past the horizon.
        let roll = root.roll();
        if roll.is_shared() {
            let own = roll.is_later().then(|| root.machine());
            let is_own =
                |path: &str| raw::DayFile::at(path.into()).is_none_or(|part| part.is_of(own));
            let horizon = self.caught_up.map(|day| self.horizon(day));
            dated.retain(|(day, path)| is_own(path) || Some(*day) < horizon);
        }
        // By length first, so that `DAY-2.md` follows `DAY.md`.
        dated.sort_by_key(|(day, path)| (*day, path.len()));
        let mut previous = None;
        let file = |(day, path): (Date, String)| RawFile {
            stamp: stamp(root, &path),
            previous: previous.replace(path.clone()),
            path,
            day,
        };
        let mut found: Vec<RawFile> = dated.into_iter().map(file).collect();
        found.retain(|file| {
            self.files.get(&file.path).is_none_or(|progress| progress.finished != file.stamp)
        });
        Ok(found)
    }

    /// What there is to judge in a file, in the order that it was said.
    pub fn runs(&self, root: &Root, file: &RawFile) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        let mut previous = None;
        for (conversation, messages) in conversations(root, &file.path)? {
            let last =
                self.files.get(&file.path).and_then(|progress| progress.last.get(&conversation));
            let judged = last.map_or(0, |(id, time)| {
                let by_time =
                    || messages.iter().take_while(|message| message.time <= *time).count();
                messages
                    .iter()
                    .position(|message| message.id == *id)
                    .map_or_else(by_time, |at| at + 1)
            });
            if judged == messages.len() {
                continue;
            }
            let mut all = Vec::new();
            if let Some(path) =
                file.previous.as_ref().filter(|_| lacks_context(&messages[..judged]))
            {
                // A file that can't be read is reported when its own turn comes.
                let earlier =
                    previous.get_or_insert_with(|| conversations(root, path).unwrap_or_default());
                all = earlier.remove(&conversation).unwrap_or_default();
            }
            let (mut start, judged) = (all.len(), all.len() + judged);
            all.extend(messages);
            let mut playing = self.playing.contains(&conversation);
            for sitting in
                all[start..].chunk_by(|before, message| !note::starts_anew(before, message))
            {
                let (first, end) = (start.max(judged), start + sitting.len());
                if first < end {
                    let in_play = in_play(&all[first..end], &mut playing);
                    runs.push(Run::new(file, &sitting[0], &all[..end], first, in_play));
                }
                start = end;
            }
        }
        // A conversation's own runs stay in the file's order, which the bookmarks rely on.
        let mut latest: BTreeMap<String, Timestamp> = BTreeMap::new();
        let mut keyed: Vec<(Timestamp, Run)> = Vec::new();
        for run in runs {
            let time = latest.entry(run.opening.conversation.clone()).or_insert(Timestamp::MIN);
            *time = run.new_messages()[0].time.max(*time);
            keyed.push((*time, run));
        }
        keyed.sort_by_key(|(time, _)| *time);
        Ok(keyed.into_iter().map(|(_, run)| run).collect())
    }

    pub fn note_judged(&mut self, run: &Run) {
        let last = run
            .messages
            .last()
            .map(|last| (last.conversation.clone(), (last.id.clone(), last.time)));
        self.files.entry(run.path.clone()).or_default().last.extend(last);
        if run.messages.last().is_some_and(|last| run.in_play.contains(&last.id)) {
            self.playing.insert(run.opening.conversation.clone());
        } else {
            self.playing.remove(&run.opening.conversation);
        }
    }

    pub fn note_finished(&mut self, file: &RawFile) {
        self.files.entry(file.path.clone()).or_default().finished = file.stamp;
    }
}

/// Marks as private each message that was made private, or forgotten, since the runs were read.
pub(crate) fn reread<'a>(root: &Root, runs: impl Iterator<Item = &'a mut Run>) -> Result<()> {
    let forgotten = Forgotten::load(root)?;
    let (mut read, mut private) = (BTreeSet::new(), BTreeSet::new());
    for run in runs {
        if read.insert(run.path.clone())
            && let Some(file) = files::read(&root.join(&run.path))?
        {
            let stored = raw::parse(&file.text).into_iter().map(|stored| stored.message);
            private
                .extend(stored.filter(|message| message.private).map(|message| message.citation()));
        }
        for message in &mut run.messages {
            message.private |= private.contains(&message.citation())
                || forgotten.has_message(&message.conversation, &message.id);
        }
    }
    Ok(())
}

fn conversations(root: &Root, path: &str) -> Result<BTreeMap<String, Vec<Message>>> {
    let text = files::read(&root.join(path))?.map(|file| file.text).unwrap_or_default();
    let mut conversations: BTreeMap<String, Vec<Message>> = BTreeMap::new();
    for raw::StoredMessage { message, .. } in raw::parse(&text) {
        if message.role != Role::Actions {
            conversations.entry(message.conversation.clone()).or_default().push(message);
        } else if is_work(&message) {
            // Actions are never judged. They only give their count of results to the request.
            let earlier = conversations.get_mut(&message.conversation).into_iter().flatten();
            let request =
                earlier.rev().find(|it| it.role == Role::Owner && it.time <= message.time);
            request.into_iter().for_each(|request| request.results = message.results.max(1));
        }
    }
    Ok(conversations)
}

/// Whether the actions were real work. Writing a note is not, nor are commands outside a project.
fn is_work(actions: &Message) -> bool {
    let mut steps = actions.text.lines().filter_map(WorkStep::parse);
    steps.any(|step| match step.deed {
        Deed::Changed => !root::is_markdown(&step.text),
        Deed::Committed => true,
        Deed::Ran | Deed::Error => actions.project.is_some() && !step.only_looks(),
    })
}

fn lacks_context(earlier: &[Message]) -> bool {
    earlier.len() < CONTEXT || earlier.iter().all(|message| message.role != Role::Owner)
}

/// The last few messages and, however long the agent has been at work, the request before them.
fn context(earlier: &[Message]) -> impl Iterator<Item = &Message> {
    let (older, last) = earlier.split_at(earlier.len().saturating_sub(CONTEXT));
    let is_owners = |message: &&Message| message.role == Role::Owner;
    let request =
        older.iter().rfind(is_owners).filter(|_| !last.iter().any(|message| is_owners(&message)));
    request.into_iter().chain(last)
}

/// The IDs of the messages that are part of a role-play. `playing` is carried from run to run.
fn in_play(messages: &[Message], playing: &mut bool) -> BTreeSet<String> {
    let is_in_play = |message: &&Message| {
        if message.role == Role::Owner {
            *playing = builtin::curtain(&message.text).unwrap_or(*playing);
        }
        *playing
    };
    messages.iter().filter(is_in_play).map(|message| message.id.clone()).collect()
}

fn stamp(root: &Root, path: &str) -> Option<(u64, Timestamp)> {
    let metadata = fs::metadata(root.join(path)).ok()?;
    Some((metadata.len(), metadata.modified().ok()?.try_into().ok()?))
}

impl Run {
    /// `messages[first..]` are the new ones.
    fn new(
        file: &RawFile,
        opening: &Message,
        messages: &[Message],
        first: usize,
        in_play: BTreeSet<String>,
    ) -> Self {
        let (earlier, new) = messages.split_at(first);
        let masked = |message: &Message| Message {
            text: secrets::mask(&message.text).text.into_owned(),
            ..message.clone()
        };
        Self {
            path: file.path.clone(),
            day: file.day,
            opening: Message { text: String::new(), ..opening.clone() },
            messages: context(earlier).chain(new).map(masked).collect(),
            first_new: context(earlier).count(),
            in_play,
        }
    }

    pub fn new_messages(&self) -> &[Message] {
        &self.messages[self.first_new..]
    }

    pub fn turns(&self) -> Vec<JudgedMessage<'_>> {
        self.messages
            .iter()
            .map(|message| JudgedMessage {
                is_final: message.is_final,
                led_to_work: message.results > 0,
                in_play: self.in_play.contains(&message.id),
                ..JudgedMessage::new(message.role, &message.text)
            })
            .collect()
    }

    /// The part of the run with `count` of its new messages, after skipping `skip`.
    pub fn part(&self, skip: usize, count: usize) -> Self {
        let (earlier, later) = self.messages.split_at(self.first_new + skip);
        let ids = later[..count].iter().map(|message| &message.id);
        Self {
            path: self.path.clone(),
            day: self.day,
            opening: self.opening.clone(),
            messages: context(earlier).chain(&later[..count]).cloned().collect(),
            first_new: context(earlier).count(),
            in_play: ids.filter(|id| self.in_play.contains(*id)).cloned().collect(),
        }
    }

    pub fn is_among(&self, named: &BTreeSet<(Date, String)>) -> bool {
        named.contains(&(self.day, self.opening.conversation.clone()))
    }
}
