//! Makes a message's text fit to store: without our own blocks, masked, and within the limit.

use std::collections::VecDeque;

use crate::hosts::event::{self, Action, Event, OWN_TAGS, Prompt};
use crate::limits;
use crate::text::markdown;
use crate::text::secrets::{self, SecretRequest};

const MOST_SECRETS: usize = 256;
/// How much of a tool's result is searched for secrets.
const RESULT_BYTES: usize = 8 << 10;

/// Knows the latest secrets of one conversation, since a repeat without its label looks ordinary.
#[derive(Default)]
pub(super) struct Cleaner {
    secrets: VecDeque<String>,
    /// The secret that the latest prompt asked for, and that any reply to it may give.
    asked_by_prompt: Option<SecretRequest>,
    /// The secret that the replies since then asked for, and that the next prompt may give.
    asked_by_reply: Option<SecretRequest>,
    /// The secrets in the latest message. A PIN is masked there, but is too short to seek later.
    answers: Vec<String>,
}

impl Cleaner {
    /// Learns an event's secrets. Returns whether a later scan must reread the event, because it
    /// held a new secret, asked for one or answered.
    pub fn learn_secrets(&mut self, event: &Event) -> bool {
        let text = match event {
            Event::Prompt(Prompt { text, .. }) | Event::Reply(text) => text,
            Event::ToolResult(text) | Event::Call { action: Action::Run(text), .. } => {
                &text[..text.floor_char_boundary(RESULT_BYTES)]
            }
            _ => return false,
        };
        let bears_on_question = self.follow_questions(event, text);
        let mut values = secrets::values(text);
        values.extend(self.answers.iter().filter(|it| secrets::is_distinctive(it)).cloned());
        values.retain(|value| !self.secrets.contains(value));
        let learnt = !values.is_empty();
        values.into_iter().for_each(|value| push_bounded(&mut self.secrets, value));
        learnt || bears_on_question
    }

    fn follow_questions(&mut self, event: &Event, text: &str) -> bool {
        if matches!(event, Event::ToolResult(_) | Event::Call { .. }) {
            return false;
        }
        let text = event::without_blocks(text, &OWN_TAGS);
        let asks = SecretRequest::ending(&text);
        let (answered, closes) = if matches!(event, Event::Prompt(_)) {
            let own = std::mem::replace(&mut self.asked_by_prompt, asks);
            let answered = self.asked_by_reply.take();
            (answered, own.or(answered).is_some())
        } else {
            self.asked_by_reply = asks.or(self.asked_by_reply);
            (self.asked_by_prompt, false)
        };
        self.answers = answered.map(|question| question.answers(&text)).unwrap_or_default();
        asks.is_some() || closes
    }

    /// The text to store, whether it was masked and whether it was cut. `None` if nothing is left.
    pub fn clean(&self, text: &str) -> Option<(String, bool, bool)> {
        let text = markdown::tidy(&event::without_blocks(text, &OWN_TAGS));
        let known = self.secrets.iter().chain(&self.answers);
        let repeated: Vec<String> = known.filter(|value| text.contains(*value)).cloned().collect();
        let masked = secrets::mask_known(&text, &repeated);
        // Quote pastes only after masking, which knows some secrets by how their lines start.
        let text = event::with_pastes_quoted(&masked.text);
        let mut kept = text[..text.floor_char_boundary(limits::MESSAGE_BYTES)].to_string();
        let cut = kept.len() < text.len();
        if cut {
            kept += &format!(
                "\n\n[cut here: a message keeps its first {} MiB]",
                limits::MESSAGE_BYTES >> 20
            );
        }
        (!kept.is_empty()).then_some((kept, masked.count > 0, cut))
    }
}

/// Appends a value, and drops the oldest once there are `MOST_SECRETS`.
pub(super) fn push_bounded<T>(latest: &mut VecDeque<T>, value: T) {
    if latest.len() == MOST_SECRETS {
        latest.pop_front();
    }
    latest.push_back(value);
}
