//! Makes a message's text fit to store: without our own blocks, masked, and within the limit.

use std::collections::VecDeque;

use crate::hosts::event::{self, Event, OWN_TAGS, Prompt};
use crate::limits;
use crate::text::{markdown, secrets};

const MOST_SECRETS: usize = 256;
/// How much of a tool's result is searched for secrets.
const RESULT_BYTES: usize = 8 << 10;

/// Knows the latest secrets of one conversation, since a repeat without its label looks ordinary.
#[derive(Default)]
pub(super) struct Cleaner {
    secrets: VecDeque<String>,
}

impl Cleaner {
    /// Whether it held any that are new.
    pub fn learn_secrets(&mut self, event: &Event) -> bool {
        let text = match event {
            Event::Prompt(Prompt { text, .. }) | Event::Reply(text) => text,
            Event::ToolResult(text) => &text[..text.floor_char_boundary(RESULT_BYTES)],
            _ => return false,
        };
        let mut values = secrets::values(text);
        values.retain(|value| !self.secrets.contains(value));
        let learnt = !values.is_empty();
        values.into_iter().for_each(|value| push_bounded(&mut self.secrets, value));
        learnt
    }

    /// The text to store, whether it was masked and whether it was cut. `None` if nothing is left.
    pub fn clean(&self, text: &str) -> Option<(String, bool, bool)> {
        let text = markdown::tidy(&event::without_blocks(text, &OWN_TAGS));
        let repeated: Vec<String> =
            self.secrets.iter().filter(|value| text.contains(*value)).cloned().collect();
        let masked = secrets::mask_known(&text, &repeated);
        let mut kept =
            masked.text[..masked.text.floor_char_boundary(limits::MESSAGE_BYTES)].to_string();
        let cut = kept.len() < masked.text.len();
        if cut {
            kept += &format!(
                "\n\n[cut here: a message keeps its first {} MiB]",
                limits::MESSAGE_BYTES >> 20
            );
        }
        (!kept.is_empty()).then_some((kept, masked.count > 0, cut))
    }
}

/// Keeps as many as there can be secrets.
pub(super) fn push_bounded<T>(latest: &mut VecDeque<T>, value: T) {
    if latest.len() == MOST_SECRETS {
        latest.pop_front();
    }
    latest.push_back(value);
}
