//! How the oldest versions, and some channels still, name a sender inside the message's own text.

use crate::capture::event::{Prompt, Sender};
use crate::text::dates;

#[rustfmt::skip]
const CHANNELS: &[&str] = &[
    "Telegram", "WhatsApp", "Discord", "Slack", "Signal", "iMessage", "BlueBubbles", "Feishu", "Matrix",
    "Mattermost", "Teams", "LINE", "Zalo",
];
const LONGEST_ENVELOPE: usize = 200;
/// Lines that the host adds, by how they start.
const HOST_LINES: [&str; 4] = [
    "[message_id: ",
    "[media attached",
    "To send an image back, prefer the message tool",
    "<media:",
];

/// Takes the sender, and whatever else the host added, out of the prompt's text. `notices` are the
/// `System:` lines that stood before it.
pub(super) fn open(prompt: &mut Prompt, notices: &str) {
    let is_hosts = |line: &str| HOST_LINES.iter().any(|start| line.starts_with(start));
    let text = Vec::from_iter(prompt.text.lines().filter(|line| !is_hosts(line))).join("\n");
    let mut text = text.trim();
    let mut sender = None;
    if let Some((channel, from, body)) = split(text) {
        let id = from.split_whitespace().find_map(id_in);
        let is_group = id.is_some_and(|id| id.starts_with('-'))
            || from.contains(" #")
            || from.contains("@g.us");
        let (id, body) = if is_group { speaker(body).unwrap_or((None, body)) } else { (id, body) };
        prompt.in_group |= is_group;
        (sender, text) = (Some(named(channel, id)), body);
    }
    prompt.sender = prompt.sender.take().or(sender).or_else(|| announced(notices, text));
    // Feishu puts the sender in front of the words as well.
    let names = prompt.sender.iter().flat_map(|sender| [&sender.id, &sender.name]).flatten();
    let bare = names.into_iter().find_map(|name| text.strip_prefix(name)?.strip_prefix(": "));
    prompt.text = bare.unwrap_or(text).trim().to_string();
}

/// `[Telegram Ada id:111 +2m 2026-03-05 10:04 UTC] Hello`: the channel, the rest of the brackets, the words.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (inside, body) = text.strip_prefix('[')?.split_once(']')?;
    let (channel, from) = inside.split_once(' ').filter(|_| inside.len() < LONGEST_ENVELOPE)?;
    let is_one = CHANNELS.contains(&channel) && dates::find(from).is_some();
    is_one.then_some((channel, from, body.trim_start()))
}

/// `id:111`, or a telephone number. `+2m` is the time since the last message.
fn id_in(word: &str) -> Option<&str> {
    let is_phone = |digits: &str| digits.len() > 6 && digits.bytes().all(|b| b.is_ascii_digit());
    word.strip_prefix("id:").or(word.strip_prefix('+').is_some_and(is_phone).then_some(word))
}

/// In a group, `Bob (222): Hello`.
fn speaker(body: &str) -> Option<(Option<&str>, &str)> {
    let (label, words) = body.split_once("): ").filter(|(label, _)| !label.contains('\n'))?;
    Some((Some(label.rsplit_once('(')?.1), words))
}

/// `System: [time] Feishu[default] DM from ou_222: Hello`, if that is how the text starts.
fn announced(notices: &str, text: &str) -> Option<Sender> {
    notices.lines().rev().find_map(|line| {
        let (before, rest) = line.split_once(" DM from ")?;
        let (id, preview) = rest.split_once(": ")?;
        let channel = before.rsplit(' ').next()?.split('[').next()?;
        let start = preview.split_whitespace().next()?;
        text.starts_with(&start[..start.floor_char_boundary(24)]).then(|| named(channel, Some(id)))
    })
}

fn named(channel: &str, id: Option<&str>) -> Sender {
    Sender { channel: Some(channel.to_lowercase()), id: id.map(String::from), name: None }
}
