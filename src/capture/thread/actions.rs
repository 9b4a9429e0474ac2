//! Turns an exchange's tool calls into one message.
//!
//! A scan that ends within the exchange stores the list so far. The next reads its records again,
//! and offers the longer list under the same ID.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Addressee, Follower, KeptMessage, bounded};
use crate::capture::digest;
use crate::capture::work::Work;
use crate::hosts::Host;
use crate::hosts::event::{self, Event, TranscriptRecord};
use crate::hosts::lines::Lines;
use crate::store::raw::steps::{self, Deed, WorkStep};
use crate::store::raw::{Message, Role};
use crate::text::discretion::{Discretion, without_private};
use crate::text::secrets::holds_identity_number;

/// The first call of the exchange that is under way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Begun {
    position: u64,
    id: String,
    time: Timestamp,
    dated: bool,
}

impl Follower<'_> {
    /// Where the records start that [`Self::recall_work`] needs again.
    pub fn work_since(&self) -> Option<u64> {
        self.thread.begun.as_ref().filter(|_| self.rules.actions).map(|begun| begun.position)
    }

    pub fn recall_work(&mut self, line: &Value) {
        let events = self.thread.host.map(|host| host.read(line).events).unwrap_or_default();
        events.iter().for_each(|event| self.work.note(event));
    }

    /// Reads again what it needs of the records before `offset`.
    pub fn resume_file(&mut self, path: &Path, offset: u64) -> io::Result<()> {
        self.thread.memo.path = Some(path.into());
        for at in self.to_recall() {
            Lines::open(path, at)?.read()?.iter().flatten().for_each(|line| self.recall(line, at));
        }
        if let Some(since) = self.work_since() {
            let mut lines = Lines::open(path, since)?;
            while lines.offset < offset
                && let Some(line) = lines.read()?
            {
                self.recall_work(&line.unwrap_or_default());
            }
        }
        Ok(())
    }

    /// Notes the record's branch. A detached checkout is on none.
    pub(super) fn note_branch(&mut self, record: &TranscriptRecord, position: u64) {
        let Some(name) = record.branch else { return };
        let branch = (!["", "HEAD"].contains(&name)).then(|| bounded(name));
        if branch != self.branch {
            (self.thread.branch_at, self.branch) = (branch.is_some().then_some(position), branch);
        }
    }

    /// Returns the exchange's list if `event` ends it. `is_last` says whether a reply would.
    pub(super) fn follow_work(
        &mut self,
        event: &Event,
        record: &TranscriptRecord,
        is_last: bool,
        position: u64,
    ) -> Option<(Host, KeptMessage)> {
        if let Event::Call { id, .. } = event
            && self.thread.begun.is_none()
            && self.rules.actions
            && self.answers_owner()
        {
            self.begin(id, record, position);
        }
        self.thread.begun.as_ref()?;
        self.work.note(event);
        match event {
            Event::Reply(text) if is_last && !text.trim().is_empty() => {}
            Event::Prompt(_) | Event::Noise | Event::Reset => self.work.settle(),
            _ => return None,
        }
        let found = self.work_so_far();
        (self.thread.begun, self.work) = (None, Work::default());
        found
    }

    fn begin(&mut self, call: &str, record: &TranscriptRecord, position: u64) {
        let id = record.id.as_deref().map(bounded).unwrap_or_else(|| {
            let place = record.time.map_or(position.to_string(), Value::to_string);
            format!("{:016x}", digest([call, &place]) as u64)
        });
        let time = self.thread.time.unwrap_or_else(|| self.rules.now.timestamp());
        let begun = Begun { position, id: format!("{id}.did"), time, dated: record.time.is_some() };
        self.thread.confidence.note_kept(&begun.id, time);
        self.thread.begun = Some(begun);
    }

    /// The exchange's list of actions so far. `None` if nothing was done that may be kept.
    pub fn work_so_far(&self) -> Option<(Host, KeptMessage)> {
        let (host, begun) = (self.thread.host?, self.thread.begun.as_ref()?);
        let (mut discretion, _) = self.thread.confidence.answer("", &self.echoes);
        if discretion == Discretion::Unrecorded || !self.answers_owner() {
            return None;
        }
        let mut masked = false;
        let steps = self.work.steps().into_iter().filter_map(|WorkStep { deed, text }| {
            let text = if deed == Deed::Changed { self.shown_path(&text)? } else { &text };
            let text = event::without_blocks(text, &event::OWN_TAGS);
            let (echoed, text) =
                self.thread.confidence.answer(&without_private(&text), &self.echoes);
            let (text, has_secret, _) = self.cleaner.clean(&text)?;
            (discretion, masked) = (discretion.max(echoed), masked || has_secret);
            Some(WorkStep { deed, text })
        });
        let text = steps::render(&Vec::from_iter(steps));
        let message = Message {
            host: host.name().into(),
            conversation: self.conversation_at(Some(begun.time)).into(),
            id: begun.id.clone(),
            role: Role::Actions,
            time: begun.time,
            project: self.thread.project.clone(),
            branch: None,
            tainted: self.thread.turn == Addressee::Tainted,
            private: discretion == Discretion::Private || holds_identity_number(&text),
            is_final: None,
            results: self.work.seen,
            text: text.trim_end().into(),
        };
        let (dated, position) = (begun.dated, begun.position);
        (!text.is_empty())
            .then_some((host, KeptMessage { message, masked, dated, cut: false, position }))
    }

    /// A path, relative to the conversation's folder if inside it. `None` in an excluded folder.
    fn shown_path<'p>(&self, path: &'p str) -> Option<&'p str> {
        let home = self.thread.first_folder.as_deref();
        let within = home.and_then(|home| path.strip_prefix(home)?.strip_prefix(['/', '\\']));
        (!self.rules.excluded.has(Path::new(path))).then_some(within.unwrap_or(path))
    }
}
