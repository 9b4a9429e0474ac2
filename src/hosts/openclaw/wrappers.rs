//! Takes a person's words out of what older versions wrap around them.

use serde_json::Value;

use super::{envelope, notes};
use crate::hosts::event::{self, Prompt, Sender};
use crate::text::host_noise;

const CONVERSATION: &str = "Conversation info";
const SENDER: &str = "Sender";
const FORWARDED: &str = "Forwarded message context";
/// Blocks that hold other people's words.
const QUOTES: [&str; 6] = [
    "Thread starter",
    "Replied message",
    "Reply target",
    "Reply chain",
    FORWARDED,
    "Chat history since last reply",
];
/// How a heading ends: as it was written, and after `openclaw doctor --fix` has rewritten it.
const ENDINGS: [&str; 2] = [" (untrusted metadata):", ": ⟦openclaw:ctx⟧"];
const TRAILERS: [&str; 2] = ["\nUntrusted context (", "\nContext: "];
const QUEUE: &str = "[Queued messages while agent was busy]";
const OVERFLOW: &str = "[Queue overflow]";
/// The host's own terminal, web chat and apps sign with these.
#[rustfmt::skip]
const OWN_CLIENTS: &[&str] = &[
    "cli", "gateway-client", "webchat", "webchat-ui", "openclaw-control-ui", "openclaw-tui",
    "openclaw-macos", "openclaw-linux", "openclaw-ios", "openclaw-watchos", "openclaw-android",
];

pub(super) fn is_from_queue(text: &str) -> bool {
    [QUEUE, OVERFLOW].iter().any(|mark| after_system_lines(text).starts_with(mark))
}

/// The host joins the messages that arrive during a turn into one, each in its own wrappers.
pub(super) fn queued(text: &str) -> Vec<&str> {
    let messages = text.split("\n---\nQueued #").skip(1);
    let messages: Vec<&str> = messages.filter_map(|part| Some(part.split_once('\n')?.1)).collect();
    if after_system_lines(text).starts_with(QUEUE) && !messages.is_empty() {
        messages
    } else {
        vec![text]
    }
}

/// A person's prompt without its wrappers. `None` if there is nothing but the host's notices.
///
/// In a row that is not `bare`, plugins and media notes may stand before the wrappers.
pub(super) fn unwrap(text: &str, bare: bool) -> Option<Prompt> {
    let mut rest = after_system_lines(text);
    if rest.is_empty() && !text.trim().is_empty() {
        return None;
    }
    let notices = &text[..text.len() - rest.len()];
    rest = after_time(rest).trim_start();
    if !bare && block(rest).is_none() {
        let starts = [CONVERSATION, SENDER]
            .map(|label| ENDINGS.map(|ending| rest.find(&format!("\n{label}{ending}\n```json"))));
        let first = starts.into_iter().flatten().flatten().min();
        rest = first.map_or(rest, |start| &rest[start + 1..]);
    }
    let (mut prompt, mut headings) = (Prompt::default(), Vec::new());
    // The host writes each block once, so a second is the sender's own text.
    while let Some((heading, json, after)) = block(rest).filter(|next| !headings.contains(&next.0))
    {
        note(&mut prompt, heading, json);
        headings.push(heading);
        rest = after.trim_start();
    }
    let trailers = TRAILERS.iter().flat_map(|opening| rest.match_indices(opening));
    if let Some(end) = trailers.map(|(at, _)| at).filter(|&at| is_trailer(&rest[at + 1..])).min() {
        (rest, prompt.quotes_others) = (&rest[..end], true);
    }
    let is_own_client = |sender: &mut Sender| {
        sender.id.as_ref().or(sender.name.as_ref()).is_some_and(|id| OWN_CLIENTS.contains(&&**id))
    };
    prompt.sender.take_if(is_own_client);
    prompt.text = after_time(after_system_lines(rest)).trim().to_string();
    if !bare {
        envelope::open(&mut prompt, notices);
    }
    notes::remove(&mut prompt).then_some(prompt)
}

fn is_trailer(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    line.ends_with(if line.starts_with("Context") { ENDINGS[1] } else { "):" })
}

/// A heading, what stands below it, and what follows.
fn block(text: &str) -> Option<(&str, &str, &str)> {
    let (heading, rest) = text.split_once('\n')?;
    let is_marked = heading.ends_with(ENDINGS[1]);
    let is_known = is_marked
        || heading.ends_with(':')
            && (heading.contains("(untrusted")
                || QUOTES.iter().any(|start| heading.starts_with(start)));
    let (body, after) = match rest.strip_prefix("```json\n") {
        Some(fenced) if is_known => fenced.split_once("\n```")?,
        // Chat history may be plain lines.
        None if is_marked => rest.split_once("\n\n")?,
        _ => return None,
    };
    Some((heading, body, after))
}

fn note(prompt: &mut Prompt, heading: &str, json: &str) {
    prompt.quotes_others |=
        QUOTES.iter().any(|start| heading.starts_with(start)) || heading.contains("chronological");
    prompt.forwarded |= heading.starts_with(FORWARDED);
    let (id, name) = match ENDINGS.iter().find_map(|ending| heading.strip_suffix(ending)) {
        Some(CONVERSATION) => ("sender_id", "sender"),
        Some(SENDER) => ("id", "name"),
        _ => return,
    };
    let Ok(fields) = serde_json::from_str::<Value>(json) else {
        // Someone sent it, and there is no telling who.
        prompt.sender.get_or_insert_default();
        return;
    };
    prompt.in_group |= fields["is_group_chat"] == true;
    let nested = &fields["sender"];
    let id = [&fields[id], &nested["id"]].into_iter().find_map(event::label);
    let names = [&fields[name], &fields["label"], &nested["name"], &nested["username"]];
    let name = names.into_iter().find_map(event::label);
    if id.is_some() || name.is_some() {
        let sender = prompt.sender.get_or_insert_default();
        sender.id = sender.id.take().or(id);
        sender.name = sender.name.take().or(name);
    }
}

/// Skips `System: [time] …` notices. A blank line ends them, but one may hold blank lines too, so
/// they reach to the first paragraph that is plainly the start of a message, if there is one.
fn after_system_lines(text: &str) -> &str {
    fn body(line: &str) -> Option<&str> {
        line.strip_prefix("System:").or_else(|| line.strip_prefix("System (untrusted):"))
    }
    let is_notice = |line: &str| body(line).is_some_and(|it| split_time(it.trim_start()).is_some());
    let text = text.trim_start();
    if !is_notice(text) {
        return text;
    }
    let mut after_notices = None;
    for (end, _) in text.match_indices("\n\n") {
        let rest = &text[end + 2..];
        if body(rest).is_some() {
            after_notices.take_if(|_| is_notice(rest));
        } else if opens_message(rest) {
            return rest;
        } else {
            after_notices.get_or_insert(rest);
        }
    }
    after_notices.unwrap_or_default().trim_start()
}

fn opens_message(text: &str) -> bool {
    let heading = text.lines().next().unwrap_or_default();
    ENDINGS.iter().any(|ending| heading.ends_with(ending))
        || heading == QUEUE
        || after_time(heading).len() < heading.len()
        || envelope::opens(heading)
        || host_noise::is_prompt(heading, true)
}

/// Skips `[Fri 2026-12-25 12:02 UTC] `. A time in any other form is the sender's.
fn after_time(text: &str) -> &str {
    const DAYS: [&str; 7] = ["Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "];
    let is_stamp = |time: &str| {
        let date = DAYS.iter().find_map(|day| time.strip_prefix(day)?.get(..10));
        date.is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
    };
    split_time(text).filter(|(time, _)| is_stamp(time)).map_or(text, |(_, after)| after)
}

/// The inside of a leading `[…]` that holds a time of day, and what follows it.
fn split_time(text: &str) -> Option<(&str, &str)> {
    let (inside, after) = text.strip_prefix('[')?.split_once(']')?;
    let has_clock = |around: &[u8]| matches!(around, [b'0'..=b'9', b':', b'0'..=b'9']);
    (inside.len() < 60 && inside.as_bytes().windows(3).any(has_clock)).then_some((inside, after))
}
