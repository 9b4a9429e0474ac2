//! What OpenClaw wraps around the words in its saved chats and in the lines that it promotes.

use std::borrow::Cow;

use jiff::civil::Date;

use super::{dates, host_noise, markdown};

const SCORE: &str = "[score=";
const SOURCE: &str = " Source: memory/";
const WRAPPERS: [&str; 3] =
    ["(untrusted metadata):", "(untrusted, for context):", "⟦openclaw:ctx⟧"];
const SESSION: &str = "# Session: ";
/// Turns and lines that the host wrote, by how they start.
const HOST_LINES: [&str; 8] = [
    "A new session was started via /new",
    "Read HEARTBEAT.md if it exists",
    "When reading HEARTBEAT.md, use workspace file",
    "Current time: ",
    "To send an image back, prefer the message tool",
    "[assistant turn failed before producing content]",
    "HEARTBEAT_OK",
    "NO_REPLY",
];

/// The text with every line still in its place, but holding only what someone said.
pub(crate) fn unwrapped(text: &str) -> Cow<'_, str> {
    let is_chat = text.trim_start().starts_with(SESSION);
    if !is_chat && [SCORE, SOURCE, "(untrusted"].iter().all(|mark| !text.contains(mark)) {
        return text.into();
    }
    let mut lines: Vec<Cow<str>> = text.lines().map(without_promotion).collect();
    blank_wrappers(&mut lines);
    if is_chat {
        lines.iter_mut().for_each(unquote);
        blank_host_turns(&mut lines);
        lines.iter_mut().for_each(|line| *line = chat_line(line).into());
    }
    lines.join("\n").into()
}

/// Whether it is a conversation that the host saved, with anyone's words in it, rather than notes.
pub(crate) fn is_saved_chat(text: &str) -> bool {
    text.trim_start().starts_with(SESSION)
        && text.lines().any(|line| split_speaker(line).0.is_some())
}

/// The day of the note that a promoted line was copied from.
pub(crate) fn promoted_from(line: &str) -> Option<Date> {
    dates::in_path(split_source(line)?.1.split([':', '#']).next()?)
}

/// A promoted line's words, and the place that they were copied from.
fn split_source(line: &str) -> Option<(&str, &str)> {
    let mut line = line.trim_end();
    while let Some((before, _)) = line.strip_suffix("-->").and_then(|it| it.rsplit_once("<!--")) {
        line = before.trim_end();
    }
    let scored = line.strip_suffix(']').and_then(|line| line.rsplit_once(SCORE));
    let (text, source) = match scored.filter(|(_, tail)| tail.contains("recalls=")) {
        Some((text, tail)) => (text, tail.split_once("source=").map_or("", |(_, source)| source)),
        None => {
            line.rsplit_once(SOURCE).filter(|(_, it)| it.contains("#L") && !it.contains(' '))?
        }
    };
    Some((text.trim_end(), source))
}

/// A promoted line's own words. The host squashes several lines into one, dreaming scratch and all.
fn without_promotion(line: &str) -> Cow<'_, str> {
    let Some((text, _)) = split_source(line) else { return line.into() };
    let text = markdown::after_list_marker(text.trim_start()).unwrap_or(text);
    let mut pieces = text.split("<!-- openclaw:dreaming:").peekable();
    let mut kept = Vec::new();
    while let Some(piece) = pieces.next() {
        let (marker, after) =
            piece.split_once("-->").filter(|_| !text.starts_with(piece)).unwrap_or(("", piece));
        let next_marker =
            pieces.peek().and_then(|next| next.split_once("-->")).map_or("", |(marker, _)| marker);
        if !marker.contains(":start") && !next_marker.contains(":end") {
            kept.push(before_scratch(after).trim_matches([' ', '-', '#']));
        }
    }
    kept.retain(|piece| !piece.is_empty());
    if kept.is_empty() { "".into() } else { format!("- {}", kept.join(" ")).into() }
}

fn before_scratch(text: &str) -> &str {
    let is_scratch = text.contains("status: staged")
        || text.contains("confidence:") && text.contains("evidence:");
    let labels = ["Candidate:", "confidence:", "evidence:", "recalls:", "status: staged"];
    let starts =
        ["## Light Sleep", "## REM Sleep"].iter().chain(labels.iter().filter(|_| is_scratch));
    &text[..starts.filter_map(|start| text.find(start)).min().unwrap_or(text.len())]
}

/// Blanks each wrapper: a label and a fenced block. The speaker's name moves down to the words.
fn blank_wrappers(lines: &mut [Cow<str>]) {
    const MOST_LINES: usize = 200;
    let mut speaker = None;
    for number in 0..lines.len() {
        let opens = WRAPPERS.iter().any(|label| lines[number].trim_end().ends_with(label))
            && lines.get(number + 1).is_some_and(|line| line.starts_with("```"));
        let closes = |line: &Cow<str>| line.trim() == "```";
        let length =
            opens.then(|| lines[number + 2..].iter().take(MOST_LINES).position(closes)).flatten();
        if let Some(length) = length {
            speaker = speaker.or(split_speaker(&lines[number]).0);
            lines[number..number + 3 + length].fill("".into());
        } else if !lines[number].trim().is_empty() {
            let is_unnamed =
                split_speaker(&lines[number]).0.is_none() && !lines[number].starts_with(['`', '#']);
            if let Some(speaker) = speaker.take().filter(|_| is_unnamed) {
                lines[number] = format!("{speaker}{}", lines[number]).into();
            }
        }
    }
}

/// Newer versions save each turn as a JSON string, in which `\n` would run into the next word.
fn unquote(line: &mut Cow<str>) {
    if let (Some(speaker), text) = split_speaker(line)
        && let Ok(text) = serde_json::from_str::<String>(text)
    {
        *line = format!("{speaker}{}", markdown::one_line(&text)).into();
    }
}

/// Blanks the host's prompts, and the notes that it quotes at a start. The agent's replies stay.
fn blank_host_turns(lines: &mut [Cow<str>]) {
    for turn in lines.chunk_by_mut(|_, next| split_speaker(next).0.is_none()) {
        if turn[0].strip_prefix("user: ").is_some_and(|text| host_noise::is_prompt(text, false)) {
            let quoted = turn.iter().rposition(|line| line.trim() == "END_QUOTED_NOTES");
            let end = quoted.map_or(turn.len(), |last| last + 1);
            turn[..end].fill("".into());
        }
    }
}

fn split_speaker(line: &str) -> (Option<&'static str>, &str) {
    let named = ["user: ", "assistant: "].into_iter().find(|speaker| line.starts_with(speaker));
    (named, &line[named.map_or(0, str::len)..])
}

fn chat_line(line: &str) -> String {
    let (speaker, text) = split_speaker(line);
    let text = text.strip_prefix("[[reply_to_current]]").unwrap_or(text);
    let stamped = text.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let is_time = |stamp: &str| stamp.contains(':') && dates::parse(stamp).is_ok();
    let text = stamped.filter(|(stamp, _)| is_time(stamp)).map_or(text, |(_, text)| text);
    let is_header = [
        "- **Session Key**",
        "- **Session ID**",
        "- **Source**",
        "- **Reason**",
        "## Conversation Summary",
    ]
    .iter()
    .any(|header| line.starts_with(header));
    match (line.strip_prefix(SESSION), speaker) {
        (Some(time), _) => format!("# {}", time.trim_end_matches(" UTC")),
        _ if is_header
            || text.trim().is_empty()
            || HOST_LINES.iter().any(|own| text.starts_with(own)) =>
        {
            String::new()
        }
        (_, Some(speaker)) => format!("{speaker}{}", text.trim_start()),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAIL: &str = "[score=0.841 recalls=0 avg=0.620 source=memory/2026-02-03-0900.md:4-4]";

    #[test]
    fn a_saved_chat_keeps_its_words_on_their_lines() {
        let text = "# Session: 2026-02-03 09:00:00 UTC\n- **Session ID**: 77\nuser: Sender (untrusted metadata):\n\
                    ```json\n{\"id\": \"ui\"}\n```\n\n[Tue 2026-02-03 17:57 GMT+8] Oil the hinge\nassistant: HEARTBEAT_OK\nassistant: Done";
        assert_eq!(
            unwrapped(text),
            "# 2026-02-03 09:00:00\n\n\n\n\n\n\nuser: Oil the hinge\n\nassistant: Done"
        );
    }

    #[test]
    fn quoted_turns_are_read_and_the_hosts_own_are_not() {
        let text = "# Session: 2026-02-03\nuser: [Startup context loaded by runtime]\n- old news\nEND_QUOTED_NOTES\n\
                    user: \"[cron:7 tick] Go\"\nassistant: \"Done.\\n\\nClocks go back.\"\nassistant: \"NO_REPLY\"";
        assert_eq!(unwrapped(text), "# 2026-02-03\n\n\n\n\nassistant: Done. Clocks go back.\n");
    }

    #[test]
    fn a_promoted_line_is_known_before_comments_and_by_either_tail() {
        for tail in [TAIL, "Source: memory/2026-02-03.md#L4-L6"] {
            let line =
                format!("- The well is dry {tail} <!-- trigger: well --> <!-- project: x -->");
            assert_eq!(unwrapped(&line), "- The well is dry");
            assert_eq!(promoted_from(&line), Some(jiff::civil::date(2026, 2, 3)));
        }
    }

    #[test]
    fn a_promoted_line_loses_its_tail_and_its_scratch() {
        let kept = |text: &str| unwrapped(&format!("- {text} {TAIL}")).into_owned();
        assert_eq!(kept("The well is dry"), "- The well is dry");
        assert_eq!(kept("- status: staged - Candidate: rain - confidence: 0.00"), "");
        assert_eq!(
            kept(
                "Dug ## Light Sleep <!-- openclaw:dreaming:light:start --> - musing <!-- openclaw:dreaming:light:end --> - Filled"
            ),
            "- Dug Filled"
        );
        assert_eq!(kept("musing <!-- openclaw:dreaming:rem:end --> - Filled"), "- Filled");
        assert_eq!(promoted_from(&format!("- x {TAIL}")), Some(jiff::civil::date(2026, 2, 3)));
    }
}
