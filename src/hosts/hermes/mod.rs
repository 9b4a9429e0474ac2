//! Hermes Agent's messages.

mod audience;
mod database;
mod prompt;
mod turn;

use serde_json::Value;

pub use self::audience::Audience;
use self::prompt::Opening;
pub use self::turn::HermesTurn;
use super::event::{self, Ending, Event, Sender, TranscriptRecord};
use super::{Description, Host, calls, format};

pub(super) const DESCRIPTION: Description = Description {
    name: "hermes",
    title: "Hermes Agent",
    program: "hermes",
    wiring: "A plugin",
    folder: |variables| {
        variables.path("HERMES_HOME").or_else(|| match cfg!(windows) {
            true => Some(variables.path("LOCALAPPDATA")?.join("hermes")),
            false => Some(variables.home()?.join(".hermes")),
        })
    },
    // Early versions kept a file for each session there.
    transcripts: |variables| Host::Hermes.within(variables, &["sessions"], 1),
    tables: Some(&database::TABLES),
    wrote: |_| false,
    knows,
    read: |message, _| read(message),
    rewound: |_| Ok(Vec::new()),
    is_attended: |occasion| audience::may_be_person(occasion.environment),
    is_typed: |text| matches!(prompt::read(text), Opening::Person(_)),
};

/// The role of the record that opens each session.
const HEADER: &str = "session_meta";

fn knows(message: &Value) -> bool {
    let content = &message["content"];
    match message["role"].as_str() {
        Some("user") => format::is_content(content, true),
        Some("assistant") => content.is_null() || format::is_content(content, false),
        role => matches!(role, Some("tool" | "system" | HEADER)),
    }
}

fn read(message: &Value) -> TranscriptRecord<'_> {
    let text = event::text_of(&message["content"]);
    let has_calls = !event::parts(&message["tool_calls"]).is_empty();
    TranscriptRecord {
        // Hermes renumbers the rows when it rewrites a history, so the ID is left to be made.
        time: message.get("timestamp"),
        folder: message["cwd"].as_str(),
        branch: message["git_branch"].as_str(),
        is_final: if has_calls { Some(false) } else { event::ends_turn(&message["finish_reason"]) },
        events: match message["role"].as_str() {
            Some("user") => Vec::from_iter(from_user(message, &text)),
            Some("assistant") => from_assistant(message, text),
            Some("tool") => from_tool(message, text),
            // Until someone speaks, a reply is not known to answer the owner.
            Some(HEADER) if message["timestamp"].is_null() => vec![Event::Noise],
            _ => Vec::new(),
        },
        ..TranscriptRecord::default()
    }
}

fn from_user(message: &Value, text: &str) -> Option<Event> {
    match prompt::read(text) {
        // Hermes stores what it only overheard in the user's role.
        _ if message["observed"] == 1 => Some(Event::Noise),
        Opening::Person(mut prompt) => {
            prompt.sender = event::label(&message["channel"]).map(|channel| Sender {
                channel: Some(channel),
                id: event::label(&message["sender"]),
                name: None,
            });
            Some(Event::Prompt(prompt))
        }
        Opening::Host => Some(Event::Noise),
        Opening::Aside => None,
    }
}

fn from_assistant(message: &Value, text: String) -> Vec<Event> {
    let mut events = Vec::from_iter((!prompt::is_summary(&text)).then_some(Event::Reply(text)));
    for call in event::parts(&message["tool_calls"]) {
        let function = call.get("function").unwrap_or(call);
        let (tool, arguments) = (function["name"].as_str().unwrap_or(""), &function["arguments"]);
        let arguments =
            &if arguments.is_string() { event::nested(arguments) } else { arguments.clone() };
        let is_outside = reaches_out(tool) || event::fetches(&arguments["command"]);
        events.extend(is_outside.then_some(Event::Taint));
        events.extend(calls::call(&call["id"], tool, arguments));
    }
    events
}

/// What a subagent saw is in a session of its own, so its report counts as from outside.
fn reaches_out(tool: &str) -> bool {
    ["web_", "browser_", "mcp_", "x_search", "delegate_task"].iter().any(|it| tool.starts_with(it))
        && !tool.trim_start_matches("mcp").trim_start_matches('_').starts_with("otolith_")
}

/// A result is mostly JSON, and Hermes may add a hint after it.
fn from_tool(message: &Value, text: String) -> Vec<Event> {
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let result = values.next().and_then(Result::ok).unwrap_or_default();
    let fields = ["output", "content", "error"].map(|key| result[key].as_str());
    let output = fields.into_iter().flatten().find(|it| !it.is_empty()).unwrap_or(&text);
    let has_failed = result["error"].as_str().is_some_and(|error| !error.is_empty());
    let ending = match result["status"].as_str() {
        Some("blocked" | "approval_required" | "pending_approval") => Ending::Refused,
        _ if has_failed => Ending::Failed,
        _ => Ending::of_exit(result["exit_code"].as_i64()),
    };
    let is_outside = text.starts_with("<untrusted_tool_result")
        || message["tool_name"].as_str().is_some_and(reaches_out);
    let outcome = calls::outcome(&message["tool_call_id"], ending, output);
    let events = [Event::ToolResult(output.into()), outcome];
    is_outside.then_some(Event::Taint).into_iter().chain(events).collect()
}
