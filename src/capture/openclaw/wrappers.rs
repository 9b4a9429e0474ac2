//! Takes a person's words out of what older versions wrap around them.

use serde_json::Value;

use crate::capture::event::{self, Prompt, Sender};

const CONVERSATION: &str = "Conversation info (untrusted metadata):";
const SENDER: &str = "Sender (untrusted metadata):";
const FORWARDED: &str = "Forwarded message context";
/// Blocks that hold other people's words.
const QUOTES: [&str; 4] =
    ["Thread starter", "Replied message", FORWARDED, "Chat history since last reply"];
const TRAILER: &str = "\nUntrusted context (";
const QUEUE: &str = "[Queued messages while agent was busy]";
/// The host's own terminal and web chat sign with these.
const OWN_CLIENTS: [&str; 5] =
    ["openclaw-control-ui", "openclaw-tui", "gateway-client", "webchat-ui", "webchat"];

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

/// `None` if there is nothing but the host's `System:` lines.
///
/// In a row that is not `bare`, plugins and media notes may stand before the wrappers.
pub(super) fn unwrap(text: &str, bare: bool) -> Option<Prompt> {
    let mut rest = after_system_lines(text);
    if rest.is_empty() && !text.trim().is_empty() {
        return None;
    }
    if !bare && block(rest).is_none() {
        let starts =
            [CONVERSATION, SENDER].map(|heading| rest.find(&format!("\n{heading}\n```json")));
        rest = starts.into_iter().flatten().min().map_or(rest, |start| &rest[start + 1..]);
    }
    let (mut prompt, mut headings) = (Prompt::default(), Vec::new());
    // The host writes each block once, so a second is the sender's own text.
    while let Some((heading, json, after)) = block(rest).filter(|next| !headings.contains(&next.0))
    {
        note(&mut prompt, heading, json);
        headings.push(heading);
        rest = after.trim_start();
    }
    if let Some((before, _)) = rest.split_once(TRAILER).filter(|(_, after)| is_trailer(after)) {
        (rest, prompt.quotes_others) = (before, true);
    }
    let is_own_client = |sender: &mut Sender| {
        sender.id.as_ref().or(sender.name.as_ref()).is_some_and(|id| OWN_CLIENTS.contains(&&**id))
    };
    prompt.sender.take_if(is_own_client);
    prompt.text = after_time(after_system_lines(rest)).trim().to_string();
    Some(prompt)
}

fn is_trailer(after_opening: &str) -> bool {
    after_opening.lines().next().is_some_and(|line| line.ends_with("):"))
}

/// A heading, the JSON in the fence below it, and what follows.
fn block(text: &str) -> Option<(&str, &str, &str)> {
    let (heading, rest) = text.split_once('\n')?;
    let is_known = heading.ends_with(':')
        && (heading.contains("(untrusted")
            || QUOTES.iter().any(|start| heading.starts_with(start)));
    let (json, after) = rest.strip_prefix("```json\n").filter(|_| is_known)?.split_once("\n```")?;
    Some((heading, json, after))
}

fn note(prompt: &mut Prompt, heading: &str, json: &str) {
    prompt.quotes_others |= QUOTES.iter().any(|start| heading.starts_with(start));
    prompt.forwarded |= heading.starts_with(FORWARDED);
    let (id, name) = match heading {
        CONVERSATION => ("sender_id", "sender"),
        SENDER => ("id", "name"),
        _ => return,
    };
    let Ok(fields) = serde_json::from_str::<Value>(json) else {
        // Someone sent it, and there is no telling who.
        prompt.sender.get_or_insert_default();
        return;
    };
    prompt.in_group |= fields["is_group_chat"] == true;
    let id = event::label(&fields[id]);
    let name = event::label(&fields[name]).or_else(|| event::label(&fields["label"]));
    if id.is_some() || name.is_some() {
        let sender = prompt.sender.get_or_insert_default();
        sender.id = sender.id.take().or(id);
        sender.name = sender.name.take().or(name);
    }
}

/// Skips `System: [time] …` lines, and the `System:` lines that continue them.
fn after_system_lines(text: &str) -> &str {
    fn body(line: &str) -> Option<&str> {
        line.strip_prefix("System:").or_else(|| line.strip_prefix("System (untrusted):"))
    }
    let mut rest = text.trim_start();
    if body(rest).is_some_and(|body| split_time(body.trim_start()).is_some()) {
        while body(rest).is_some() {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
    }
    rest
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
