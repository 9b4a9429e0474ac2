//! Claude Code's records.

use serde_json::Value;

use super::Description;
use super::event::{self, Event, Record};

pub(super) const DESCRIPTION: Description = Description {
    name: "claude-code",
    title: "Claude Code",
    program: "claude",
    wiring: "Hooks and the MCP server",
    folder: |variables| {
        variables.path("CLAUDE_CONFIG_DIR").or_else(|| Some(variables.home()?.join(".claude")))
    },
    // Subagents' transcripts lie deeper.
    transcripts: &[("projects", 2)],
    wrote,
    read,
};

/// What the host adds to a prompt, or writes in the owner's name.
const HOST_TAGS: [&str; 12] = [
    "system-reminder",
    "command-name",
    "command-message",
    "command-args",
    "local-command-stdout",
    "local-command-stderr",
    "local-command-caveat",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
];

fn wrote(record: &Value) -> bool {
    match record["type"].as_str() {
        Some("user" | "assistant") => record["message"].is_object(),
        Some("message" | "session") | None => false,
        Some(_) => ["sessionId", "leafUuid", "snapshot"].iter().any(|key| !record[key].is_null()),
    }
}

fn read(record: &Value) -> Record<'_> {
    let is_aside = ["isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage"]
        .iter()
        .any(|flag| record[flag] == true);
    let events = match record["type"].as_str() {
        _ if is_aside => Vec::new(),
        Some("user") => from_user(record),
        Some("assistant") => from_assistant(&record["message"]),
        Some("attachment") => typed_mid_turn(&record["attachment"]).into_iter().collect(),
        _ => Vec::new(),
    };
    Record {
        id: event::label(&record["uuid"]),
        time: record.get("timestamp"),
        conversation: record["sessionId"].as_str(),
        project: record["cwd"].as_str().and_then(event::last_name),
        forked_from: None,
        events,
    }
}

fn from_user(record: &Value) -> Vec<Event> {
    let content = &record["message"]["content"];
    let results = event::parts(content).iter().filter(|part| part["type"] == "tool_result");
    let mut events: Vec<Event> =
        results.map(|part| Event::ToolResult(event::text_of(&part["content"]))).collect();
    let text = without_host_text(content);
    if events.is_empty() || !text.is_empty() {
        let is_notice =
            ["<task-notification>", "<teammate-message"].iter().any(|tag| text.starts_with(tag));
        events.push(if is_human(record) && !is_notice { Event::typed(text) } else { Event::Noise });
    }
    events
}

fn from_assistant(message: &Value) -> Vec<Event> {
    if message["model"] == "<synthetic>" {
        return Vec::new();
    }
    let reaches_out = |part: &Value| {
        let tool = part["name"].as_str().unwrap_or_default();
        ["Web", "web_", "mcp__"].iter().any(|start| tool.starts_with(start))
            || event::fetches(&part["input"]["command"])
    };
    let mut events = vec![Event::Reply(event::text_of(&message["content"]))];
    events
        .extend(event::parts(&message["content"]).iter().any(reaches_out).then_some(Event::Taint));
    events
}

fn typed_mid_turn(attachment: &Value) -> Option<Event> {
    let is_prompt = attachment["type"] == "queued_command"
        && attachment["commandMode"].as_str().is_none_or(|mode| mode == "prompt")
        && attachment["isMeta"] != true;
    (is_prompt && is_human(attachment))
        .then(|| Event::typed(without_host_text(&attachment["prompt"])))
}

fn is_human(record: &Value) -> bool {
    record["origin"]["kind"].as_str().is_none_or(|kind| kind == "human")
}

fn without_host_text(content: &Value) -> String {
    let text = event::without_blocks(&event::text_of(content), &HOST_TAGS);
    match text.trim() {
        "[Request interrupted by user]" | "[Request interrupted by user for tool use]" => "",
        text => text,
    }
    .to_string()
}
