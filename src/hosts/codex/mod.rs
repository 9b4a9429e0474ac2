//! Codex's records, of every generation.
//!
//! Messages come from `event_msg` lines. `response_item` lines repeat them, mixed with injected
//! context, and are read only in a log that has no such events: the oldest, and some exports.

mod calls;
mod rewind;
mod tools;

use serde_json::Value;

use super::event::{self, Event, TranscriptRecord};
use super::lines::Lines;
use super::speaker::{self, Occasion};
use super::{Description, Host, Memo, format};

pub(super) const DESCRIPTION: Description = Description {
    name: "codex",
    title: "Codex",
    program: "codex",
    wiring: "Hooks and the MCP server",
    folder: |variables| {
        variables.path("CODEX_HOME").or_else(|| Some(variables.home()?.join(".codex")))
    },
    transcripts: |variables| Host::Codex.within(variables, &["sessions", "archived_sessions"], 4),
    tables: None,
    wrote,
    knows,
    read,
    rewound: rewind::rewound,
    is_attended,
    is_typed: |text| !speaker::is_notice(text),
};

fn wrote(record: &Value) -> bool {
    let kinds = ["session_meta", "event_msg", "response_item", "turn_context"];
    record["payload"].is_object() && kinds.iter().any(|kind| record["type"] == *kind)
        || is_oldest_header(record)
        || record["record_type"].is_string()
}

fn knows(line: &Value) -> bool {
    let (payload, item) = (&line["payload"], item_in(line));
    match line["type"].as_str() {
        Some("session_meta" | "turn_context" | "compacted") => true,
        Some("event_msg") => match message_in(payload) {
            Some((is_users, content)) => format::is_content(content, is_users),
            None => {
                let kind = payload["item"]["type"].as_str().or(payload["type"].as_str());
                kind.is_some_and(|kind| !format::names_speaker(kind))
            }
        },
        _ if item["type"] == "message" => {
            let is_plain = |part: &Value| part["text"].is_string() || part["type"] == "input_image";
            item["role"].is_string()
                && item["content"].as_array().is_some_and(|it| it.iter().all(is_plain))
        }
        Some("response_item") => item["role"].is_null(),
        _ => is_oldest_header(line),
    }
}

fn is_oldest_header(record: &Value) -> bool {
    record["type"].is_null() && record["id"].is_string() && record.get("instructions").is_some()
}

/// What was sent to or from the model. The oldest logs have it on a line by itself.
fn item_in(line: &Value) -> &Value {
    if line["type"] == "response_item" { &line["payload"] } else { line }
}

fn read<'a>(line: &'a Value, memo: &mut Memo) -> TranscriptRecord<'a> {
    let payload = &line["payload"];
    let mut record =
        TranscriptRecord { time: line.get("timestamp"), ..TranscriptRecord::default() };
    record.is_final =
        event::ends_turn(&payload["item"]["phase"]).or(event::ends_turn(&payload["phase"]));
    rewind::watch(line, memo);
    match line["type"].as_str() {
        Some("session_meta") => {
            record.conversation = payload["id"].as_str();
            record.folder = payload["cwd"].as_str();
            record.remote = payload["git"]["repository_url"].as_str();
            record.branch = payload["git"]["branch"].as_str();
            record.events.extend(is_inner(payload).then_some(Event::Unattended));
            memo.scripted = is_scripted(payload);
        }
        Some("turn_context") => record.folder = payload["cwd"].as_str(),
        Some("event_msg") => {
            // A conversation can be resumed by a script, and a script's by a person.
            match payload["turn_attribution"]["turn_trigger"].as_str() {
                Some("exec") => memo.scripted = true,
                Some("user") => memo.scripted = false,
                _ => {}
            }
            record.id = event::label(&payload["item"]["id"]);
            record.events.extend(match message_in(payload) {
                Some((is_users, content)) => {
                    memo.lacks_events = memo.lacks_events.or(is_users.then_some(false));
                    let is_read = memo.lacks_events != Some(true);
                    Vec::from_iter(is_read.then(|| said(is_users, event::text_of(content), memo)))
                }
                None => tools::from_event(payload)
                    .into_iter()
                    .chain(calls::from_event(payload))
                    .collect(),
            });
        }
        _ if is_oldest_header(line) => record.conversation = line["id"].as_str(),
        _ if item_in(line)["type"] == "message" => {
            record.events.extend(from_message_item(item_in(line), memo));
        }
        _ => {
            record.events = tools::from_item(item_in(line));
            record.events.extend(calls::from_item(item_in(line)));
        }
    }
    record
}

/// Whether a session is a subagent's or OpenClaw's, where anyone in a chat may be speaking.
fn is_inner(session: &Value) -> bool {
    let source = &session["source"];
    ["subagent", "internal"].iter().any(|kind| source == kind || source.get(kind).is_some())
        || session["originator"].as_str().is_some_and(|client| client.starts_with("openclaw"))
}

/// The SDK runs `codex exec`, while editors and the desktop app use the app server.
fn is_scripted(session: &Value) -> bool {
    matches!(session["source"].as_str(), Some("exec" | "mcp"))
}

/// Codex writes the start of a turn before it runs a hook, so the transcript says who began it.
fn is_attended(occasion: Occasion) -> bool {
    let mut memo = Memo { lacks_events: Some(false), ..Memo::default() };
    let is_inner = |line: &Value, memo: &mut Memo| read(line, memo).events == [Event::Unattended];
    if occasion.first_records().next().is_some_and(|header| is_inner(&header, &mut memo)) {
        return false;
    }
    for line in occasion.last_records().filter(|line| line["payload"]["type"] == "task_started") {
        read(&line, &mut memo);
    }
    !memo.scripted
}

/// Whether an event is the user's message or the agent's, and its content.
fn message_in(payload: &Value) -> Option<(bool, &Value)> {
    let (kind, content) = match payload["type"].as_str()? {
        "item_completed" => (payload["item"]["type"].as_str()?, &payload["item"]["content"]),
        kind => (kind, &payload["message"]),
    };
    match kind {
        "user_message" | "UserMessage" => Some((true, content)),
        "agent_message" | "AgentMessage" => Some((false, content)),
        _ => None,
    }
}

fn said(is_users: bool, text: String, memo: &Memo) -> Event {
    match is_users {
        false => Event::Reply(text),
        true if memo.scripted || speaker::is_notice(&text) => Event::Noise,
        true => Event::typed(request_in(&text).into()),
    }
}

fn from_message_item(item: &Value, memo: &mut Memo) -> Option<Event> {
    let is_users = item["role"] == "user";
    if !is_users && item["role"] != "assistant" || memo.lacks_events == Some(false) {
        return None;
    }
    let text = Some(words_of(item)).filter(|text| !text.is_empty())?;
    memo.lacks_events = memo.lacks_events.or_else(|| lacks_events(memo));
    (memo.lacks_events == Some(true)).then(|| said(is_users, text, memo))
}

/// An item's text without the context that Codex injects in the user's role, each piece of which
/// is a notice or one whole element.
fn words_of(item: &Value) -> String {
    let is_element = |text: &str| {
        let name = text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
        name.is_some_and(|name| text.ends_with(&format!("</{name}>")))
    };
    let is_injected = |text: &str| {
        speaker::is_notice(text)
            || is_element(text)
            || text.starts_with("<image")
            || text == "</image>"
    };
    let texts = event::parts(&item["content"]).iter().filter_map(|part| part["text"].as_str());
    let texts = texts.filter(|text| item["role"] != "user" || !is_injected(text.trim()));
    Vec::from_iter(texts).join("\n")
}

/// Whether the log has no message events. It looks ahead, as a prompt's event follows its item.
/// `None` while a running Codex, which numbers its lines, may be about to write the first.
fn lacks_events(memo: &Memo) -> Option<bool> {
    let Some(path) = &memo.path else { return Some(true) };
    let mut is_settled = false;
    for line in Lines::open(path, 0).ok()?.records() {
        if message_in(&line["payload"]).is_some_and(|(is_users, _)| is_users) {
            return Some(false);
        }
        is_settled |= line["ordinal"].is_null() || item_in(&line)["role"] == "assistant";
    }
    is_settled.then_some(true)
}

/// The editor extension puts the open files and the selected text before what was typed.
fn request_in(text: &str) -> &str {
    let is_wrapped = ["# Context from my IDE setup", "# Files mentioned by the user"]
        .iter()
        .any(|opening| text.trim_start().starts_with(opening));
    let request = text.rsplit_once("\n## My request").and_then(|(_, rest)| rest.split_once(':'));
    request.filter(|_| is_wrapped).map_or(text, |(_, request)| request.trim())
}
