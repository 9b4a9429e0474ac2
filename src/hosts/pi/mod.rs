//! The entries of pi's session files.

mod rewind;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::event::{self, Ending, Event, TranscriptRecord};
use super::lines::Lines;
use super::{Description, Host, Memo, calls, format, speaker};
use crate::Environment;
use crate::store::files;

pub(super) const DESCRIPTION: Description = Description {
    name: "pi",
    title: "pi",
    program: "pi",
    wiring: "An extension, which also adds the MCP server",
    folder: |variables| {
        variables.path("PI_CODING_AGENT_DIR").or_else(|| Some(variables.home()?.join(".pi/agent")))
    },
    transcripts,
    tables: None,
    // OpenClaw's older entries have the same shape, so only the whole file tells.
    wrote: |_| false,
    knows,
    read,
    rewound: rewind::rewound,
    // Our extension calls the hook only for a person's prompts.
    is_attended: |_| true,
    is_typed: |text| !speaker::is_notice(text),
};

/// Any other tool is a server's or an extension's, or runs a script that may call one.
const LOCAL_TOOLS: [&str; 9] =
    ["bash", "edit", "find", "grep", "ls", "powershell", "read", "tool_search", "write"];
/// A file shows who wrote it within this many entries.
const FIRST_ENTRIES: usize = 200;

/// Each project has a folder of sessions, and subagents' lie deeper.
fn transcripts(environment: &Environment) -> Vec<(PathBuf, usize)> {
    let Some(home) = Host::Pi.folder(environment) else { return Vec::new() };
    let settings = files::read_text(&home.join("settings.json")).ok().flatten();
    let settings: Value = serde_json::from_str(&settings.unwrap_or_default()).unwrap_or_default();
    let set = settings["sessionDir"].as_str().map(|folder| environment.expand_home(folder));
    let moved = environment.path("PI_CODING_AGENT_SESSION_DIR").into_iter().chain(set);
    let moved = moved.filter(|folder| folder.is_absolute()).map(|folder| (folder, 1));
    moved.chain([(home.join("sessions"), 2)]).collect()
}

/// Whether a file is pi's and not OpenClaw's, where anyone may be speaking. In doubt, it is not.
pub(crate) fn wrote_file(path: &Path) -> bool {
    let Ok(lines) = Lines::open(path, 0) else { return false };
    let mut entries = lines.records().filter(|entry| !entry.is_null()).take(FIRST_ENTRIES);
    let header = entries.next().unwrap_or_default();
    let Some(folder) = header["cwd"].as_str().filter(|_| header["type"] == "session") else {
        return false;
    };
    let name = |up| path.ancestors().nth(up).and_then(Path::file_name).and_then(|it| it.to_str());
    if name(1).is_some_and(|name| name.starts_with("--") && name.ends_with("--")) {
        return true;
    }
    if name(3) == Some("agents") || folder.contains(".openclaw") {
        return false;
    }
    // pi puts the time before a session's ID, and its IDs are UUIDs of version 7.
    let mut has_sign = name(0).is_some_and(|name| name.contains("Z_"))
        || header["id"].as_str().and_then(|id| id.get(13..15)) == Some("-7");
    for entry in entries {
        let message = &entry["message"];
        if !message["__openclaw"].is_null()
            || event::text_of(&message["content"]).contains("(untrusted metadata)")
        {
            return false;
        }
        has_sign |= message["sections"].is_object() || entry["type"] == "custom_message";
    }
    has_sign
}

fn knows(entry: &Value) -> bool {
    const BOOKKEEPING: [&str; 7] = [
        "branch_summary",
        "compaction",
        "context_edit",
        "custom",
        "custom_message",
        "label",
        "session_info",
    ];
    let message = &entry["message"];
    match (entry["type"].as_str(), message["role"].as_str()) {
        (Some("message"), Some(role @ ("user" | "assistant"))) => {
            format::is_content(&message["content"], role == "user")
        }
        (Some("message"), Some(role)) => {
            ["system", "toolResult", "bashExecution", "custom", "hookMessage"].contains(&role)
        }
        (kind, _) => kind.is_some_and(|kind| kind == "session" || BOOKKEEPING.contains(&kind)),
    }
}

fn read<'a>(entry: &'a Value, memo: &mut Memo) -> TranscriptRecord<'a> {
    let (message, time) = (&entry["message"], entry.get("timestamp"));
    if entry["type"] == "session" {
        let (conversation, folder) = (entry["id"].as_str(), entry["cwd"].as_str());
        return TranscriptRecord { conversation, folder, time, ..TranscriptRecord::default() };
    }
    rewind::watch(entry, memo);
    // Our extension marks the prompt that follows.
    if entry["type"] == "custom" && entry["customType"] == speaker::MARK {
        memo.scripted = entry["data"] == speaker::SCRIPTED;
        memo.expanded = entry["data"] == speaker::EXPANDED;
    }
    let text = event::text_of(&message["content"]);
    let events = match message["role"].as_str().filter(|_| entry["type"] == "message") {
        Some("user") => vec![from_user(&text, memo)],
        Some("assistant") => from_assistant(message, text),
        Some("toolResult") => vec![outcome(message, &text), Event::ToolResult(text)],
        Some("bashExecution") => vec![Event::ToolResult(event::text_of(&message["output"]))],
        _ => Vec::new(),
    };
    // A fork copies entries as they are. A short ID is unique only together with its time.
    let id = event::label(&entry["id"]).map(|id| match time.and_then(Value::as_str) {
        Some(time) => format!("{id}-{}", time.replace(':', "-")),
        None => id,
    });
    TranscriptRecord {
        id,
        time,
        events,
        is_final: event::ends_turn(&message["stopReason"]),
        ..TranscriptRecord::default()
    }
}

fn from_user(text: &str, memo: &mut Memo) -> Event {
    let (scripted, expanded) =
        (std::mem::take(&mut memo.scripted), std::mem::take(&mut memo.expanded));
    // pi puts a skill's text, and each file named with `@`, in front of what was typed.
    let text = event::without_spans(text, "<skill name=\"", "</skill>");
    let text = event::without_spans(&text, "<file name=\"", "</file>");
    match text.trim() {
        text if scripted || speaker::is_notice(text) => Event::Noise,
        text if expanded => Event::typed(event::quoted(text)),
        text => Event::typed(text.into()),
    }
}

fn from_assistant(message: &Value, text: String) -> Vec<Event> {
    if matches!(message["stopReason"].as_str(), Some("error" | "aborted")) {
        return Vec::new();
    }
    let mut events = vec![Event::Reply(text)];
    for call in event::parts(&message["content"]).iter().filter(|it| it["type"] == "toolCall") {
        let (tool, arguments) = (call["name"].as_str().unwrap_or_default(), &call["arguments"]);
        let is_ours = tool.starts_with("mcp__") && !event::is_outside_tool(tool);
        let is_outside =
            !is_ours && !LOCAL_TOOLS.contains(&tool) || event::fetches(&arguments["command"]);
        events.extend(is_outside.then_some(Event::Taint));
        events.extend(calls::call(&call["id"], tool, arguments));
    }
    events
}

fn outcome(result: &Value, text: &str) -> Event {
    let ending = if result["isError"] == true { Ending::Failed } else { Ending::Succeeded };
    let output = text.rsplit_once("Command exited with code ").map_or(text, |it| it.0);
    calls::outcome(&result["toolCallId"], ending, output)
}
