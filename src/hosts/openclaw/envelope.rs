//! How the oldest versions, and some channels still, name a sender inside the message's own text.

use crate::hosts::event::{self, Prompt, Sender};
use crate::text::dates;

#[rustfmt::skip]
const CHANNELS: &[&str] = &[
    "Telegram", "WhatsApp", "Discord", "Slack", "Signal", "iMessage", "BlueBubbles", "Feishu", "Matrix",
    "Mattermost", "Teams", "LINE", "Zalo", "Google Chat", "Nextcloud Talk", "Nostr", "IRC", "Twitch", WEB_CHAT,
];
/// The host's own page, where the owner types.
const WEB_CHAT: &str = "WebChat";
const LONGEST_ENVELOPE: usize = 200;
/// Lines that the host adds, by how they start.
const HOST_LINES: [&str; 3] =
    ["[message_id: ", "[media attached", "To send an image back, prefer the message tool"];
const MEDIA: [&str; 5] = ["image", "audio", "video", "document", "sticker"];
const HISTORY: (&str, &str) =
    ("[Chat messages since your last reply", "[Current message - respond to this]");
const QUOTES: [(&str, &str); 2] = [("[Replying to ", "[/Replying]"), ("[Quoting ", "[/Quoting]")];

/// Takes the sender, and whatever else the host added, out of the prompt's text. `notices` are the
/// `System:` lines that stood before it.
pub(super) fn open(prompt: &mut Prompt, notices: &str) {
    let text = Vec::from_iter(prompt.text.lines().filter(|line| !is_hosts(line))).join("\n");
    let mut text = text.trim();
    if text.starts_with(HISTORY.0) {
        (prompt.in_group, prompt.quotes_others) = (true, true);
        let parts = Vec::from_iter(text.split(HISTORY.1));
        // Anyone in the group can type the mark, and then there is no telling who spoke.
        let [_, current] = parts[..] else { return };
        text = current.trim_start();
    }
    let captioned =
        ["[Audio]\n", "[Image]\n", "[Video]\n"].iter().find_map(|kind| text.strip_prefix(kind));
    if let Some(rest) = captioned {
        // What a model saw in a picture is not the sender's word.
        let (caption, seen) = rest.split_once("\nDescription:\n").unwrap_or((rest, ""));
        text = caption.trim_start_matches("User text:\n");
        prompt.quotes_others |= !seen.is_empty();
    }
    let mut sender = None;
    if let Some((channel, from, body)) = split(text) {
        let id = from.split_whitespace().find_map(id_in);
        let is_group = id.is_some_and(|id| id.starts_with('-'))
            || ["Slack", "Discord", "Mattermost", "IRC"].contains(&channel) && from.contains(" #")
            || from.contains("@g.us");
        let (id, body) = if is_group { speaker(body).unwrap_or((None, body)) } else { (id, body) };
        prompt.in_group |= is_group;
        (sender, text) = ((channel != WEB_CHAT).then(|| named(channel, id)), body);
    }
    if captioned.is_some() {
        text =
            text.trim_start_matches("<media:audio>").trim_start().trim_start_matches("Transcript:");
    }
    if let Some((_, words)) =
        text.strip_prefix("[Forwarded from ").and_then(|it| it.split_once('\n'))
    {
        (text, prompt.forwarded, prompt.quotes_others) = (words, true, true);
    }
    prompt.sender = prompt.sender.take().or(sender).or_else(|| announced(notices, text));
    // Feishu puts the sender in front of the words as well.
    let names = prompt.sender.iter().flat_map(|sender| [&sender.id, &sender.name]).flatten();
    let bare = names.into_iter().find_map(|name| text.strip_prefix(name)?.strip_prefix(": "));
    let text = bare.unwrap_or(text);
    let own = QUOTES
        .iter()
        .fold(text.to_string(), |text, (from, to)| event::without_spans(&text, from, to));
    prompt.quotes_others |= own.len() < text.len();
    prompt.text = own.trim().to_string();
}

/// Whether a line starts with an envelope, or with the history that may stand before one.
pub(super) fn opens(line: &str) -> bool {
    line.starts_with(HISTORY.0) || split(line).is_some()
}

pub(super) fn is_hosts(line: &str) -> bool {
    let media = line.strip_prefix("<media:").and_then(|rest| rest.split_once('>'));
    HOST_LINES.iter().any(|start| line.starts_with(start))
        || media.is_some_and(|(kind, _)| MEDIA.contains(&kind))
}

/// `[Telegram Ada id:111 +2m 2026-03-05 10:04 UTC] Hello`: the channel, the rest of the brackets, the
/// words. A name may hold a `]`, and an owner's own `[Slack thread of 2026-03-05]` has no time of day.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.strip_prefix('[')?;
    let (channel, rest) = CHANNELS.iter().find_map(|channel| {
        Some((*channel, text.strip_prefix(channel).filter(|rest| rest.starts_with(' '))?))
    })?;
    let has_time = |from: &str| {
        let has_clock =
            |word: &str| word.contains(':') && word.starts_with(|c: char| c.is_ascii_digit());
        from.split(' ').any(has_clock) && dates::find(from).is_some()
    };
    let line = rest[..rest.floor_char_boundary(LONGEST_ENVELOPE)].lines().next()?;
    let (end, _) = line.match_indices(']').find(|(end, _)| has_time(&line[..*end]))?;
    Some((channel, &rest[..end], rest[end + 1..].trim_start()))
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
    Sender {
        channel: Some(channel.to_lowercase().replace(' ', "")),
        id: id.map(String::from),
        name: None,
    }
}
