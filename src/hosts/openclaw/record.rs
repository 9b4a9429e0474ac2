//! OpenClaw's events. An upgrade moves old lines into the database as they were, so the marks of
//! both formats are looked for in both.

use serde_json::Value;

use super::{calls, wrappers};
use crate::hosts::event::{self, Event, Sender, TranscriptRecord};
use crate::hosts::{format, speaker};
use crate::text::host_noise;

const NETWORK_TOOLS: [&str; 4] = ["web_fetch", "web_search", "x_search", "browser"];
const INTERNAL_CONTEXT: (&str, &str) =
    ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>");

pub fn wrote(line: &Value) -> bool {
    line["type"] == "session" || message_in(line).is_some()
}

pub fn knows(line: &Value) -> bool {
    let Some(message) = message_in(line) else {
        let kinds =
            ["session", "compaction", "custom", "custom_message", "branch_summary", "reset"];
        return kinds.iter().any(|kind| line["type"] == *kind);
    };
    match message["role"].as_str().unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "assistant" if message.get("content").is_some_and(Value::is_null) => true,
        role @ ("user" | "assistant") => format::is_content(&message["content"], role == "user"),
        role => !format::names_speaker(role),
    }
}

pub fn read(line: &Value) -> TranscriptRecord<'_> {
    let times =
        [&line["timestamp"], &line["message"]["timestamp"], &line["ts"], &line["message"]["ts"]];
    let mut record = TranscriptRecord {
        id: event::label(&line["id"]).or_else(|| event::label(&line["message"]["id"])),
        time: times.into_iter().find(|time| !time.is_null()),
        ..TranscriptRecord::default()
    };
    if let Some(message) = message_in(line) {
        record.events = from_message(message);
        record.is_final = event::ends_turn(&message["stopReason"]);
    } else if line["type"] == "session" {
        let parent = line["parentSession"].as_str().and_then(event::last_name);
        record.conversation = line["id"].as_str();
        record.forked_from = parent.map(event::conversation_in_name);
    } else if line["type"] == "reset" {
        record.events.push(Event::Reset);
    }
    record
}

pub fn is_typed(text: &str) -> bool {
    from_user(&Value::Null, text).iter().any(|event| matches!(event, Event::Prompt(_)))
}

/// A message may stand on its line with nothing around it.
fn message_in(line: &Value) -> Option<&Value> {
    let is_message = line["type"].as_str().is_none_or(|kind| kind == "message");
    [&line["message"], line].into_iter().find(|message| is_message && message["role"].is_string())
}

fn from_message(message: &Value) -> Vec<Event> {
    let text = event::text_of(&message["content"]);
    let role = message["role"].as_str().unwrap_or_default().trim().to_ascii_lowercase();
    match role.as_str() {
        "user" => from_user(message, &text),
        "assistant" => from_assistant(message, &text),
        "system" => Vec::new(),
        _ => from_tool(message, text),
    }
}

fn from_user(message: &Value, text: &str) -> Vec<Event> {
    if message["provenance"]["kind"].as_str().is_some_and(|kind| kind != "external_user") {
        return vec![Event::Noise];
    }
    let text = text.replace("\r\n", "\n");
    let text = event::without_blocks(&text, &event::OWN_TAGS);
    let spoken = event::without_spans(&text, INTERNAL_CONTEXT.0, INTERNAL_CONTEXT.1);
    // Context on a row of its own belongs to the turn that is under way.
    if spoken.trim().is_empty() && spoken.len() < text.len() {
        return Vec::new();
    }
    let marks = &message["__openclaw"];
    let bare = !marks["senderIsOwner"].is_null() || !marks["senderId"].is_null();
    // A row that the host put together from its queue names no sender, though it had one.
    let is_anyones = marks["senderIsOwner"] == false && wrappers::is_from_queue(&spoken);
    let read = |text| prompt(text, marks, bare, is_anyones).unwrap_or(Event::Noise);
    wrappers::queued(&spoken).into_iter().map(read).collect()
}

fn prompt(text: &str, marks: &Value, bare: bool, is_anyones: bool) -> Option<Event> {
    let mut prompt = wrappers::unwrap(text, bare)?;
    let (id, name) = (event::label(&marks["senderId"]), event::label(&marks["senderName"]));
    // Anyone can type a wrapper, so the host's own marks come first.
    if id.is_some() || name.is_some() || is_anyones {
        prompt.sender = Some(Sender { id, name, channel: None });
    }
    if let Some(sender) = &mut prompt.sender {
        sender.channel = event::label(&marks["transport"]["channel"]).or(sender.channel.take());
    }
    prompt.vouched = marks["senderIsOwner"] == true;
    let is_notice = host_noise::is_prompt(&prompt.text, prompt.sender.is_some())
        || speaker::is_notice(&prompt.text);
    (!is_notice).then_some(Event::Prompt(prompt))
}

fn from_assistant(message: &Value, text: &str) -> Vec<Event> {
    let marks = &message["__openclaw"];
    let failed = matches!(message["stopReason"].as_str(), Some("error" | "aborted"));
    let echoed = message["provider"] == "openclaw"
        && matches!(message["model"].as_str(), Some("delivery-mirror" | "gateway-injected"));
    let announced = marks["runId"].as_str().is_some_and(|run| run.starts_with("announce:"));
    if failed || echoed || announced {
        return Vec::new();
    }
    let mut events = Vec::from_iter((marks["turnTainted"] == true).then_some(Event::Taint));
    events.push(Event::Reply(host_noise::spoken(text).to_string()));
    let calls_out = event::parts(&message["content"]).iter().any(|call| {
        // Most tools are called through a wrapper, with their name among its arguments.
        is_network_tool(&call["name"])
            || is_network_tool(&call["arguments"]["id"])
            || event::fetches(&call["arguments"]["command"])
            || event::fetches(&call["arguments"]["args"]["command"])
    });
    events.extend(calls_out.then_some(Event::Taint));
    events.extend(calls::made_in(message));
    events
}

fn from_tool(message: &Value, text: String) -> Vec<Event> {
    let from_outside = message["__openclaw"]["resultContentSource"] == "network"
        || is_network_tool(&message["toolName"])
        || text.contains(host_noise::UNTRUSTED);
    let outcome = calls::outcome(message, &text);
    from_outside
        .then_some(Event::Taint)
        .into_iter()
        .chain([Event::ToolResult(text), outcome])
        .collect()
}

fn is_network_tool(name: &Value) -> bool {
    let name = name.as_str().and_then(|name| name.rsplit(':').next());
    name.is_some_and(|name| NETWORK_TOOLS.contains(&name))
}
