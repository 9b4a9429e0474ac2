//! What every host's records come down to, and the pieces that their readers share.

use std::ops::Range;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

/// The blocks in which otolith hands text to a model.
pub(crate) const OWN_TAGS: [&str; 2] = ["otolith-recall", "otolith-context"];

/// The name under which `setup` adds our MCP server.
pub(crate) const OWN_SERVER: &str = "otolith";

/// The records of one file that a rewind took back, counted from 0.
pub(crate) struct Rewound {
    pub path: PathBuf,
    pub records: Vec<Range<usize>>,
}

/// What the host records about a conversation outside its transcript.
#[derive(Debug, Clone, Default)]
pub(crate) struct Chat {
    pub group: bool,
    pub channel: Option<String>,
    /// A scheduled job, a subagent or a webhook.
    pub unattended: bool,
}

/// One line or row of a transcript.
#[derive(Debug, Default)]
pub(crate) struct TranscriptRecord<'a> {
    pub id: Option<String>,
    /// As the host wrote it.
    pub time: Option<&'a Value>,
    pub conversation: Option<&'a str>,
    /// The conversation whose history this one starts with a copy of.
    pub forked_from: Option<&'a str>,
    /// The folder that a coding agent is working in.
    pub folder: Option<&'a str>,
    /// The address of that repository's remote, where the host says.
    pub remote: Option<&'a str>,
    /// The git branch that the agent is on.
    pub branch: Option<&'a str>,
    /// Whether its reply ends the agent's turn, where the host says.
    pub is_final: Option<bool>,
    pub events: Vec<Event>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Event {
    /// A person starts a turn, perhaps with no text.
    Prompt(Prompt),
    /// The host starts a turn.
    Noise,
    Reply(String),
    /// A tool's result. Never kept, but it may hold a secret that a reply repeats.
    ToolResult(String),
    /// The agent runs a command or changes files.
    Call {
        id: String,
        action: Action,
    },
    /// How the call with this ID ended, if it ran a command or changed files.
    Outcome {
        id: String,
        ending: Ending,
        output: String,
    },
    /// Text from outside reached the model.
    Taint,
    /// The conversation starts afresh.
    Reset,
    /// No person takes part in this transcript.
    Unattended,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Prompt {
    pub text: String,
    pub sender: Option<Sender>,
    /// The host says that it is the owner's.
    pub vouched: bool,
    pub in_group: bool,
    /// It came with someone else's words, which the reply may echo.
    pub quotes_others: bool,
    /// Its text is someone else's.
    pub forwarded: bool,
    /// It joins the turn that is under way, whose tools' results are still in view.
    pub mid_turn: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sender {
    pub channel: Option<String>,
    pub id: Option<String>,
    pub name: Option<String>,
}

impl Event {
    /// A prompt typed at the owner's own terminal.
    pub fn typed(text: String) -> Self {
        Self::Prompt(Prompt { text, ..Prompt::default() })
    }
}

/// Whether a reply ends the agent's turn, by the stop reason or phase that its host gave it.
pub(crate) fn ends_turn(reason: &Value) -> Option<bool> {
    match reason.as_str()? {
        "stop" | "end_turn" | "final_answer" => Some(true),
        "toolUse" | "tool_use" | "tool-calls" | "tool_calls" | "commentary" => Some(false),
        _ => None,
    }
}

/// The parts of a message's content. Plain text has none.
pub(crate) fn parts(content: &Value) -> &[Value] {
    content.as_array().map_or(&[], Vec::as_slice)
}

/// The text of content that is a string or a list of parts.
pub(crate) fn text_of(content: &Value) -> String {
    match text_in(content) {
        Some(text) => text.to_string(),
        None => parts(content).iter().filter_map(text_in).collect::<Vec<_>>().join("\n"),
    }
}

/// A part's text, or `None` if the part is not text.
pub(super) fn text_in(part: &Value) -> Option<&str> {
    let is_text = part["type"].as_str().is_none_or(|kind| kind.eq_ignore_ascii_case("text"));
    part.as_str().or_else(|| part["text"].as_str().filter(|_| is_text))
}

/// JSON that is written inside a string.
pub(super) fn nested(value: &Value) -> Value {
    value.as_str().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// An ID or a name, which may be written as a number.
pub(crate) fn label(value: &Value) -> Option<String> {
    let label = match value {
        Value::String(text) => text.trim().to_string(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    (!label.is_empty()).then_some(label)
}

/// Epoch seconds or milliseconds, or ISO 8601. A time with no offset is the owner's.
pub(crate) fn parse_time(value: &Value, zone: &TimeZone) -> Option<Timestamp> {
    // As seconds this is the year 5138, and as milliseconds 1973.
    const SMALLEST_MILLISECONDS: f64 = 1e11;
    let time = match value.as_f64().or_else(|| value.as_str()?.parse().ok()) {
        Some(epoch) => {
            let scale = if epoch < SMALLEST_MILLISECONDS { 1000.0 } else { 1.0 };
            Timestamp::from_millisecond((epoch * scale) as i64).ok()?
        }
        None => {
            let text = value.as_str()?;
            text.parse().ok().or_else(|| zone.to_timestamp(text.parse().ok()?).ok())?
        }
    };
    (time > Timestamp::UNIX_EPOCH).then_some(time)
}

/// The last name of a path from any system.
pub(crate) fn last_name(path: &str) -> Option<&str> {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty())
}

/// The conversation's ID in a transcript's name, which hosts add to when they retire the file.
pub(crate) fn conversation_in_name(name: &str) -> &str {
    name.split_once(".jsonl").map_or(name, |(conversation, _)| conversation)
}

/// Whether a shell command reads from the network.
pub(crate) fn fetches(command: &Value) -> bool {
    let command = text_of(command);
    let words = command.split(|c: char| c.is_whitespace() || ";|&()`'\"".contains(c));
    let mut programs = words.filter_map(last_name).map(|name| name.trim_end_matches(".exe"));
    programs.any(|name| matches!(name, "curl" | "wget" | "Invoke-WebRequest" | "Invoke-RestMethod"))
}

/// Whether a tool named like `mcp__server__tool` belongs to any server but ours.
pub(crate) fn is_outside_tool(name: &str) -> bool {
    name.strip_prefix("mcp__").is_some_and(|rest| rest.split("__").next() != Some(OWN_SERVER))
}

/// A text as a Markdown quotation, which is how the raw layer sets off other people's words.
pub(crate) fn quoted(text: &str) -> String {
    let lines = text.trim_matches(['\r', '\n']).lines();
    Vec::from_iter(lines.map(|line| format!("> {line}").trim_end().to_string())).join("\n")
}

/// `text` with each of Claude Code's `<pasted_content id="…">` blocks as a quotation.
pub(crate) fn with_pastes_quoted(text: &str) -> String {
    const OPENING: &str = "<pasted_content";
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((before, tag)) = rest.split_once(OPENING)
        && let Some((id, inside)) = tag.split_once('>')
    {
        // Only the closing tag with the same ID ends it, whatever tags were pasted.
        let closed = inside.split_once(&format!("</pasted_content{id}>"));
        let closed = closed.or_else(|| inside.split_once("</pasted_content>"));
        let is_cut_short =
            (before.is_empty() || before.ends_with('\n')) && inside.starts_with('\n');
        let Some((paste, after)) = closed.or(is_cut_short.then_some((inside, ""))) else { break };
        pieces.extend([before.trim().to_string(), quoted(paste)]);
        rest = after.trim_start();
    }
    pieces.push(rest.into());
    pieces.retain(|piece| !piece.is_empty());
    pieces.join("\n\n")
}

/// `text` without its `<tag>…</tag>` blocks. A tag that is never closed is only a mention.
pub(crate) fn without_blocks(text: &str, tags: &[&str]) -> String {
    let mut text = text.to_string();
    if text.contains("</") {
        for tag in tags {
            text = without_spans(&text, &format!("<{tag}"), &format!("</{tag}>"));
        }
    }
    text
}

/// Removes what stands from each `close` back to the nearest `open`, both included.
pub(crate) fn without_spans(text: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for piece in text.split_inclusive(close) {
        kept +=
            &piece[..piece.rfind(open).filter(|_| piece.ends_with(close)).unwrap_or(piece.len())];
    }
    kept
}

/// What a tool call does.
#[derive(Debug, PartialEq)]
pub(crate) enum Action {
    Run(String),
    Change(Vec<String>),
}

/// How a tool call ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    Failed,
    /// It was not allowed to start.
    Refused,
    /// The host doesn't say, or it is still running.
    Unknown,
}

impl Ending {
    pub(super) fn of_exit(code: Option<i64>) -> Self {
        code.map_or(Self::Unknown, |code| if code == 0 { Self::Succeeded } else { Self::Failed })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn times_are_read_in_every_spelling() {
        let zone = TimeZone::fixed(jiff::tz::offset(8));
        let spellings = json!([
            1772614800,
            1772614800000_i64,
            "1772614800.0",
            "2026-03-04T09:00:00Z",
            "2026-03-04 17:00:00"
        ]);
        for time in parts(&spellings) {
            assert_eq!(parse_time(time, &zone), "2026-03-04T09:00:00Z".parse().ok(), "{time}");
        }
        for time in parts(&json!([0, -5, 1e30, "soon", "NaN", null])) {
            assert_eq!(parse_time(time, &zone), None, "{time}");
        }
    }

    #[test]
    fn only_whole_blocks_go() {
        let strip = |text| without_blocks(text, &["aside"]);
        assert_eq!(strip("<aside n='1'>a</aside>b<aside>c</aside>"), "b");
        assert_eq!(strip("is <aside> a tag? <aside>c</aside>"), "is <aside> a tag? ");
        assert_eq!(strip("a stray </aside> stays"), "a stray </aside> stays");
    }
}
