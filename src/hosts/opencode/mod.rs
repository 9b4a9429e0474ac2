//! OpenCode's messages, each with its parts.

mod database;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::event::{self, Ending, Event, OWN_SERVER, TranscriptRecord};
use super::{Description, calls, speaker};

pub(super) const DESCRIPTION: Description = Description {
    name: "opencode",
    title: "OpenCode",
    program: "opencode",
    wiring: "A plugin, which also adds the MCP server",
    folder: |variables| {
        let base = variables.path("XDG_CONFIG_HOME");
        Some(base.or_else(|| Some(variables.home()?.join(".config")))?.join("opencode"))
    },
    // Early versions kept a file for each session in this folder.
    transcripts: |variables| {
        Vec::from_iter(database::folder(variables).map(|data| (data.join("storage/session"), 2)))
    },
    tables: Some(&database::TABLES),
    wrote: |_| false,
    knows,
    read: |message, _| read(message),
    rewound: |_| Ok(Vec::new()),
    // Our plugin calls the hook only for a person's prompts.
    is_attended: |_| true,
    is_typed: |text| !is_notice(text),
};

/// Any other tool is a server's or a plugin's, reads the web, or is a subagent that may have.
const LOCAL_TOOLS: [&str; 17] = [
    "apply_patch",
    "bash",
    "edit",
    "glob",
    "grep",
    "invalid",
    "list",
    "lsp",
    "multiedit",
    "plan_enter",
    "plan_exit",
    "question",
    "read",
    "skill",
    "todoread",
    "todowrite",
    "write",
];

fn knows(message: &Value) -> bool {
    let (info, parts) = (&message["info"], event::parts(&message["parts"]));
    let is_known = |part: &Value| match part["type"].as_str() {
        Some("text" | "reasoning") => part["text"].is_string(),
        Some("file" | "agent" | "subtask" | "compaction") => true,
        Some(_) => info["role"] == "assistant" && part["text"].is_null(),
        None => false,
    };
    parts.iter().all(is_known)
        && match info["role"].as_str() {
            // A prompt's parts are written just after its message, so the last may have none yet.
            Some("user") => !parts.is_empty() || message["isLast"] == true,
            Some("assistant") => info["time"].is_object(),
            _ => false,
        }
}

fn read(message: &Value) -> TranscriptRecord<'_> {
    let (info, parts) = (&message["info"], event::parts(&message["parts"]));
    let has_calls = parts.iter().any(|part| part["type"] == "tool");
    TranscriptRecord {
        id: event::label(&message["id"]),
        time: message.get("time"),
        folder: message["cwd"].as_str(),
        // Some providers say "stop" beside a tool call, and OpenCode goes on.
        is_final: if has_calls { Some(false) } else { event::ends_turn(&info["finish"]) },
        events: match info["role"].as_str() {
            Some("user") => Vec::from_iter(from_user(parts, message["isFromShell"] == true)),
            _ => from_assistant(info, parts),
        },
        ..TranscriptRecord::default()
    }
}

/// The text parts, except those that OpenCode marks as its own or as kept from the model.
fn spoken(parts: &[Value]) -> impl Iterator<Item = (&Value, &str)> {
    let is_spoken = |part: &&Value| {
        part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true
    };
    parts.iter().filter(is_spoken).filter_map(|part| Some((part, part["text"].as_str()?)))
}

fn from_user(parts: &[Value], is_from_shell: bool) -> Option<Event> {
    // A compaction in the middle of a turn doesn't change whose turn it is.
    let is_compaction = |part: &Value| {
        part["type"] == "compaction" || part["metadata"]["compaction_continue"] == true
    };
    if parts.iter().any(is_compaction) {
        return None;
    }
    let mut texts = Vec::new();
    for (part, text) in spoken(parts) {
        texts.push(match part["metadata"][speaker::MARK].as_str() {
            Some(speaker::SCRIPTED) => return Some(Event::Noise),
            Some(speaker::EXPANDED) => event::quoted(text),
            _ if is_notice(text) => return Some(Event::Noise),
            _ if is_from_shell => unquoted(text),
            _ => text.into(),
        });
    }
    let is_persons = !texts.is_empty() || parts.iter().any(|part| part["type"] == "file");
    Some(if is_persons { Event::typed(texts.join("\n\n")) } else { Event::Noise })
}

/// Also knows the template of `/init`, which has no mark if our plugin was not installed.
fn is_notice(text: &str) -> bool {
    speaker::is_notice(text) || text.starts_with("Create or update `AGENTS.md` for this repo")
}

/// `opencode run` puts quotation marks around an argument that has a space in it.
fn unquoted(text: &str) -> String {
    static ARGUMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^"((?:\\"|[^"])*)"(\n|$)"#).expect("a valid pattern"));
    let unquote = |found: &regex::Captures| found[1].replace("\\\"", "\"") + &found[2];
    ARGUMENT.replace(text, unquote).into()
}

fn from_assistant(info: &Value, parts: &[Value]) -> Vec<Event> {
    let is_whole = !info["time"]["completed"].is_null() && info["error"].is_null();
    let text = Vec::from_iter(spoken(parts).map(|(_, text)| text)).join("\n\n");
    let reply = (is_whole && info["summary"] != true).then_some(Event::Reply(text));
    let tools = parts.iter().filter(|part| part["type"] == "tool");
    reply.into_iter().chain(tools.flat_map(from_tool)).collect()
}

fn from_tool(part: &Value) -> impl Iterator<Item = Event> {
    let (tool, state) = (part["tool"].as_str().unwrap_or_default(), &part["state"]);
    let is_ours = tool.strip_prefix(OWN_SERVER).is_some_and(|rest| rest.starts_with("_memory_"));
    let is_outside =
        !is_ours && !LOCAL_TOOLS.contains(&tool) || event::fetches(&state["input"]["command"]);
    let output = state["output"].as_str().or(state["error"].as_str()).unwrap_or_default();
    let ending = match state["status"].as_str() {
        Some("completed") => Some(Ending::of_exit(state["metadata"]["exit"].as_i64())),
        Some("error") if output.starts_with("The user ") => Some(Ending::Refused),
        Some("error") => Some(Ending::Failed),
        _ => None,
    };
    [
        is_outside.then_some(Event::Taint),
        calls::call(&part["callID"], tool, &state["input"]),
        ending.map(|_| Event::ToolResult(output.into())),
        ending.map(|ending| calls::outcome(&part["callID"], ending, output)),
    ]
    .into_iter()
    .flatten()
}
