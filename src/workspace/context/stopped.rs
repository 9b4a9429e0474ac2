//! Where the last conversation stopped, for the start-up context and for a prompt that asks.

use jiff::{SignedDuration, ZonedDateTime};

use crate::context::Section;
use crate::context::stopped::{self, Asks};
use crate::store::raw::Message;
use crate::workspace::Workspace;
use crate::{Result, capture};

/// What a conversation said within this time is still in view, and not what "last time" means.
const JUST_NOW: SignedDuration = SignedDuration::from_hours(1);

impl Workspace {
    /// The section for a conversation that starts in a project. A resumed or compacted conversation
    /// gets its own thread.
    pub(super) fn stopped_at_start(
        &self,
        own: Option<&str>,
        now: &ZonedDateTime,
    ) -> Result<Option<Section>> {
        if self.place.project().is_none() {
            return Ok(None);
        }
        self.stopped(own, |_| true, now)
    }

    /// The section for a prompt that asks for it. In mid-conversation, "continue" doesn't ask.
    pub(in crate::workspace) fn stopped_for(
        &self,
        prompt: &str,
        own: Option<&str>,
        is_first: bool,
        now: &ZonedDateTime,
    ) -> Result<Option<Section>> {
        let is_in_view = |message: &Message| {
            Some(message.conversation.as_str()) == own
                && now.timestamp().duration_since(message.time) < JUST_NOW
        };
        match Asks::in_prompt(prompt) {
            Some(_) if is_first => self.stopped(own, |_| true, now),
            Some(Asks::Recap) => self.stopped(None, |message| !is_in_view(message), now),
            _ => Ok(None),
        }
    }

    fn stopped(
        &self,
        own: Option<&str>,
        is_due: impl Fn(&Message) -> bool,
        now: &ZonedDateTime,
    ) -> Result<Option<Section>> {
        if !self.access.is_owner() {
            return Ok(None);
        }
        let is_here = |message: &Message| {
            self.place.project().is_none_or(|project| project.owns(message.project.as_deref()))
        };
        let may_read = |path: &str| self.access.may_read(path, &[]);
        let stored = stopped::latest(self.root(), now.date(), may_read, is_here)?;
        // A transcript that can't be read is for `scan` to report.
        let unread = capture::unread(self.intake(), is_here, now).unwrap_or_default();
        let mut messages = unread.added_to(stored);
        messages.retain(is_due);
        let memories = stopped::LaterMemories::of(self.root(), &messages)?;
        Ok(stopped::section(messages, &memories, own, now.time_zone(), self.config.language))
    }
}
