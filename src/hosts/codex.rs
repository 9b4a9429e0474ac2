//! Codex's records, of both generations.
//!
//! Messages come from `event_msg` lines alone: `response_item` lines repeat them, mixed with
//! injected context.

use serde_json::Value;

use super::Description;
use super::event::{self, Event, Record};

pub(super) const DESCRIPTION: Description = Description {
    name: "codex",
    title: "Codex",
    program: "codex",
    wiring: "Hooks and the MCP server",
    folder: |variables| {
        variables.path("CODEX_HOME").or_else(|| Some(variables.home()?.join(".codex")))
    },
    transcripts: &[("sessions", 4), ("archived_sessions", 4)],
    wrote,
    read,
};

fn wrote(record: &Value) -> bool {
    let kinds = ["session_meta", "event_msg", "response_item", "turn_context"];
    record["payload"].is_object() && kinds.iter().any(|kind| record["type"] == *kind)
}

fn read(line: &Value) -> Record<'_> {
    let payload = &line["payload"];
    let mut record = Record { time: line.get("timestamp"), ..Record::default() };
    match line["type"].as_str() {
        Some("session_meta") => {
            record.conversation = payload["id"].as_str();
            record.project = payload["cwd"].as_str().and_then(event::last_name);
            record.events.extend(is_unattended(&payload["source"]).then_some(Event::Unattended));
        }
        Some("event_msg") => {
            record.id = event::label(&payload["item"]["id"]);
            record.events.extend(from_event(payload));
        }
        Some("response_item") if payload["type"] == "web_search_call" => {
            record.events.push(Event::Taint);
        }
        _ => {}
    }
    record
}

fn is_unattended(source: &Value) -> bool {
    ["subagent", "internal"].iter().any(|kind| source == kind || source.get(kind).is_some())
}

/// The editor extension puts the open files and the selected text before what was typed.
fn request_in(text: &str) -> &str {
    let is_wrapped = ["# Context from my IDE setup", "# Files mentioned by the user"]
        .iter()
        .any(|opening| text.trim_start().starts_with(opening));
    let request = text.rsplit_once("\n## My request").and_then(|(_, rest)| rest.split_once(':'));
    request.filter(|_| is_wrapped).map_or(text, |(_, request)| request.trim())
}

fn from_event(payload: &Value) -> Option<Event> {
    let (kind, text) = match payload["type"].as_str()? {
        "item_completed" => (payload["item"]["type"].as_str()?, &payload["item"]["content"]),
        kind => (kind, &payload["message"]),
    };
    match kind {
        "user_message" | "UserMessage" => {
            Some(Event::typed(request_in(&event::text_of(text)).into()))
        }
        "agent_message" | "AgentMessage" => Some(Event::Reply(event::text_of(text))),
        "web_search_end" | "WebSearch" | "mcp_tool_call_end" | "McpToolCall" => Some(Event::Taint),
        _ => None,
    }
}
