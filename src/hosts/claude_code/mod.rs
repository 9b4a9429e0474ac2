//! Claude Code's records.

mod calls;
mod prompt;
mod rewind;
mod tools;

use serde_json::Value;

use super::event::{self, Event, Prompt, TranscriptRecord};
use super::{Description, Host, Memo, format};

pub(super) const DESCRIPTION: Description = Description {
    name: "claude-code",
    title: "Claude Code",
    program: "claude",
    wiring: "Hooks and the MCP server",
    folder: |variables| {
        variables.path("CLAUDE_CONFIG_DIR").or_else(|| Some(variables.home()?.join(".claude")))
    },
    // Subagents' transcripts lie deeper.
    transcripts: |variables| Host::ClaudeCode.within(variables, &["projects"], 2),
    tables: None,
    wrote,
    knows,
    read,
    rewound: rewind::rewound,
    is_attended: prompt::is_attended,
    is_typed: |text| prompt::words_in(text).is_some_and(|words| !words.is_empty()),
};

fn wrote(record: &Value) -> bool {
    match record["type"].as_str() {
        Some("user" | "assistant") => record["message"].is_object(),
        Some("message" | "session") | None => false,
        Some(_) => ["sessionId", "leafUuid", "snapshot"].iter().any(|key| !record[key].is_null()),
    }
}

fn knows(record: &Value) -> bool {
    match record["type"].as_str() {
        Some(role @ ("user" | "assistant")) => {
            format::is_content(&record["message"]["content"], role == "user")
        }
        // Its log of requests repeats the conversation, with all that was added for the model.
        Some(kind) if kind.starts_with("api-request") => true,
        // The rest of its bookkeeping has many kinds, and none of them holds a message with a role.
        Some(kind) if wrote(record) => {
            record["message"].is_null() && record["role"].is_null() && !format::names_speaker(kind)
        }
        _ => false,
    }
}

fn read<'a>(record: &'a Value, memo: &mut Memo) -> TranscriptRecord<'a> {
    rewind::watch(record, memo);
    let events = match record["type"].as_str() {
        _ if record["isSidechain"] == true => tools::in_sidechain(record, memo),
        _ if is_aside(record) => Vec::new(),
        Some("user") => from_user(record, memo),
        Some("assistant") => from_assistant(&record["message"], memo),
        Some("attachment") => from_queue(&record["attachment"], memo).into_iter().collect(),
        _ => Vec::new(),
    };
    TranscriptRecord {
        id: event::label(&record["uuid"]),
        time: record.get("timestamp"),
        conversation: record["sessionId"].as_str(),
        folder: record["cwd"].as_str(),
        remote: None,
        forked_from: None,
        branch: record["gitBranch"].as_str(),
        is_final: event::ends_turn(&record["message"]["stop_reason"]),
        events,
    }
}

fn is_aside(record: &Value) -> bool {
    let flags = ["isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage"];
    flags.iter().any(|flag| record[flag] == true)
}

fn results(record: &Value) -> impl Iterator<Item = &Value> {
    event::parts(&record["message"]["content"]).iter().filter(|part| part["type"] == "tool_result")
}

/// Whether a record starts a turn. Tools' results have the user's role too.
fn is_prompt(record: &Value) -> bool {
    record["type"] == "user" && !is_aside(record) && results(record).next().is_none()
}

fn from_user(record: &Value, memo: &mut Memo) -> Vec<Event> {
    let words = prompt::words_in(&event::text_of(&record["message"]["content"]));
    if is_prompt(record) {
        memo.scripted = prompt::is_scripted(record);
        let words = words.filter(|_| !memo.scripted && prompt::may_be_human(record));
        return vec![words.map_or(Event::Noise, Event::typed)];
    }
    let mut events = Vec::new();
    for result in results(record) {
        events.extend(tools::taint_of(result, &record["toolUseResult"], memo));
        events.push(Event::ToolResult(event::text_of(&result["content"])));
        events.push(calls::outcome(result));
    }
    let words = prompt::answers_in(&record["toolUseResult"]).or(words);
    events.extend(words.filter(|_| prompt::may_be_human(record)).and_then(|it| mid_turn(it, memo)));
    events
}

fn from_assistant(message: &Value, memo: &mut Memo) -> Vec<Event> {
    if message["model"] == "<synthetic>" {
        return Vec::new();
    }
    tools::note_delegations(message, memo);
    let mut events = vec![Event::Reply(event::text_of(&message["content"]))];
    events.extend(tools::reaches_out(message).then_some(Event::Taint));
    events.extend(calls::made_in(message));
    events
}

/// What arrives while the agent is working: a prompt, or the report of a task in the background.
fn from_queue(attachment: &Value, memo: &Memo) -> Option<Event> {
    if attachment["type"] != "queued_command" {
        return None;
    }
    let text = event::text_of(&attachment["prompt"]);
    let is_persons = attachment["commandMode"].as_str().is_none_or(|mode| mode == "prompt")
        && attachment["isMeta"] != true
        && prompt::may_be_human(attachment);
    match prompt::words_in(&text).filter(|_| is_persons) {
        Some(words) => mid_turn(words, memo),
        None => tools::taint_of_report(&text, memo),
    }
}

fn mid_turn(text: String, memo: &Memo) -> Option<Event> {
    (!memo.scripted && !text.is_empty())
        .then(|| Event::Prompt(Prompt { text, mid_turn: true, ..Prompt::default() }))
}
