//! Which raw messages have yet to be judged.
//!
//! It is worked out from the raw layer and a bookmark for each conversation of each day, so a crash
//! between capturing and judging loses nothing. Without the bookmarks, judging again finds only repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::Turn;
use crate::promote::note;
use crate::store::forgotten::Forgotten;
use crate::store::raw::{self, Message};
use crate::store::root::{self, Root};
use crate::store::state::State;
use crate::text::{dates, secrets};
use crate::{Result, store::files};

/// History older than this, counted back from the last run, stays raw until `--backfill`.
const RECENT_DAYS: i64 = 14;
/// Judged messages that a judge is shown before the new ones.
const CONTEXT: usize = 4;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Backlog {
    /// The last day on which everything recent was judged.
    caught_up: Option<Date>,
    files: BTreeMap<String, Progress>,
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
}

/// A stretch of one conversation that ends in messages to judge.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub path: String,
    pub day: Date,
    /// The conversation's first message, which names its note.
    pub opening: Message,
    /// Masked again, since the owner may have typed into the raw layer.
    pub messages: Vec<Message>,
    /// Those before it are context.
    pub first_new: usize,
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
        let mut found: Vec<RawFile> =
            dated.map(|(day, path)| RawFile { stamp: stamp(root, &path), path, day }).collect();
        found.retain(|file| {
            self.files.get(&file.path).is_none_or(|progress| progress.finished != file.stamp)
        });
        // By length first, so that `DAY-2.md` follows `DAY.md`.
        found.sort_by_key(|file| (file.day, file.path.len()));
        Ok(found)
    }

    /// What there is to judge in a file, in the order that it was said.
    pub fn runs(&self, root: &Root, file: &RawFile) -> Result<Vec<Run>> {
        let text = files::read(&root.join(&file.path))?.map(|file| file.text).unwrap_or_default();
        let mut conversations: BTreeMap<String, Vec<Message>> = BTreeMap::new();
        for raw::Stored { message, .. } in raw::parse(&text) {
            conversations.entry(message.conversation.clone()).or_default().push(message);
        }
        let mut runs = Vec::new();
        for (conversation, messages) in conversations {
            let last =
                self.files.get(&file.path).and_then(|progress| progress.last.get(&conversation));
            let mut judged = last.map_or(0, |(id, time)| {
                let by_time =
                    || messages.iter().take_while(|message| message.time <= *time).count();
                messages
                    .iter()
                    .position(|message| message.id == *id)
                    .map_or_else(by_time, |at| at + 1)
            });
            for sitting in messages.chunk_by(|before, message| !note::starts_anew(before, message))
            {
                runs.extend((judged < sitting.len()).then(|| Run::new(file, sitting, judged)));
                judged = judged.saturating_sub(sitting.len());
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
    }

    pub fn note_finished(&mut self, file: &RawFile) {
        self.files.entry(file.path.clone()).or_default().finished = file.stamp;
    }
}

/// Takes for private each message that was made so, or forgotten, since the runs were read.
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

fn stamp(root: &Root, path: &str) -> Option<(u64, Timestamp)> {
    let metadata = fs::metadata(root.join(path)).ok()?;
    Some((metadata.len(), metadata.modified().ok()?.try_into().ok()?))
}

impl Run {
    fn new(file: &RawFile, sitting: &[Message], judged: usize) -> Self {
        let start = judged.saturating_sub(CONTEXT);
        let masked = |message: &Message| Message {
            text: secrets::mask(&message.text).text.into_owned(),
            ..message.clone()
        };
        Self {
            path: file.path.clone(),
            day: file.day,
            opening: Message { text: String::new(), ..sitting[0].clone() },
            messages: sitting[start..].iter().map(masked).collect(),
            first_new: judged - start,
        }
    }

    pub fn new_messages(&self) -> &[Message] {
        &self.messages[self.first_new..]
    }

    pub fn turns(&self) -> Vec<Turn<'_>> {
        self.messages
            .iter()
            .map(|message| Turn { role: message.role, text: &message.text, date: self.day })
            .collect()
    }

    /// The part of it whose new messages are `count` of this one's, after `skip` of them.
    pub fn part(&self, skip: usize, count: usize) -> Self {
        let first = self.first_new + skip;
        let start = first.saturating_sub(CONTEXT);
        Self {
            path: self.path.clone(),
            day: self.day,
            opening: self.opening.clone(),
            messages: self.messages[start..first + count].to_vec(),
            first_new: first - start,
        }
    }

    pub fn is_among(&self, named: &BTreeSet<(Date, String)>) -> bool {
        named.contains(&(self.day, self.opening.conversation.clone()))
    }
}
