//! What Hermes writes in the user's role, and which of it a person said.

use crate::hosts::event::{self, Prompt};
use crate::hosts::speaker;

pub(super) enum Opening {
    Person(Prompt),
    /// Hermes starts a turn of its own.
    Host,
    /// Hermes adds to the turn that is under way.
    Aside,
}

const SUMMARIES: [&str; 3] = ["[CONTEXT COMPACTION", "[CONTEXT SUMMARY", "[PRIOR CONTEXT"];
const ASIDES: [&str; 4] = [
    "[System: ",
    "[Your active task list",
    "[Continuing toward your standing goal",
    "You've reached the maximum number of tool-calling iterations",
];
const OWN_TURNS: [&str; 8] = [
    "[IMPORTANT: ",
    "[SYSTEM: ",
    "[ASYNC DELEGATION",
    "[Continuing toward this kanban task",
    "[Cron delivery",
    "[Session was just handed off",
    "Review the conversation above and ",
    KANBAN,
];
/// The prompt of a worker that the task board started, which is otherwise a session at a terminal.
pub(super) const KANBAN: &str = "work kanban task ";
/// Paragraphs in brackets that stand before a person's words.
const NOTES: [&str; 7] = [
    "[System note: ",
    "[Note: model was just switched",
    "[Triggering message id",
    "[Replying to",
    "[The user sent a",
    "[The user attached a",
    "[If you need a closer look",
];
const SKILL: &str = "[IMPORTANT: The user has invoked the ";

pub(super) fn is_summary(text: &str) -> bool {
    opens_with(text.trim_start(), &SUMMARIES)
}

pub(super) fn read(text: &str) -> Opening {
    let (mut text, mut quotes_others) = (text.trim(), false);
    // The history of a channel or a thread comes first.
    if let Some((_, own)) = text.rsplit_once("\n\n[New message]\n") {
        (text, quotes_others) = (own, true);
    }
    while opens_with(text, &NOTES) {
        quotes_others |= text.starts_with("[Replying to: ") || text.starts_with("[The user ");
        // A quoted message may have brackets of its own.
        let closing = if text.starts_with("[Replying to") { "\"]\n\n" } else { "]\n" };
        text = text.split_once(closing).map_or("", |(_, rest)| rest.trim_start());
    }
    if is_summary(text) || opens_with(text, &ASIDES) {
        return Opening::Aside;
    }
    if text.starts_with(SKILL) {
        text = beside_skill(text);
    } else if opens_with(text, &OWN_TURNS) || speaker::is_notice(text) {
        return Opening::Host;
    }
    // `@file:` and `@url:` add what they name below the message.
    for heading in ["\n\n--- Context Warnings ---\n", "\n\n--- Attached Context ---\n"] {
        if let Some((own, _)) = text.split_once(heading) {
            (text, quotes_others) = (own, true);
        }
    }
    // Nothing marks where a document ends and its caption begins.
    let forwarded = text.starts_with("[Content of ");
    let text = if forwarded { event::quoted(text) } else { text.into() };
    Opening::Person(Prompt { text, quotes_others, forwarded, ..Prompt::default() })
}

/// What was typed after a skill's name. Hermes sends the whole skill with it.
fn beside_skill(text: &str) -> &str {
    let single = text.rsplit_once("instruction alongside the skill invocation: ");
    let typed = single.or_else(|| text.split_once("\nUser instruction: ")).map_or("", |it| it.1);
    let ends = ["\n\n[Runtime note:", "\n\n[Loaded as part of the "];
    ends.iter().fold(typed, |typed, end| typed.split_once(end).map_or(typed, |it| it.0))
}

fn opens_with(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| text.starts_with(opening))
}
