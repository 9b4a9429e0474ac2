//! Claude's conversations, each a list of messages that name their parents, and its memories.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use serde_json::value::RawValue;

use super::conversation::{
    ExportedChat, ExportedMessage, Fields, field, fields, live_branch, parsed,
};
use crate::hosts::event::{self, Event, Prompt};
use crate::hosts::forgetting;
use crate::store::root;

pub(super) const NAME: &str = "claude-ai";

/// The tools whose results hold nothing from outside the conversation.
const OWN_TOOLS: [&str; 7] = [
    "artifacts",
    "repl",
    "create_file",
    "str_replace",
    "present_files",
    "conversation_search",
    "recent_chats",
];

pub(super) fn read(fields: &Fields, messages: &RawValue) -> Result<ExportedChat, String> {
    let id = event::label(&field(fields, "uuid")?).ok_or(t!("has no `uuid`"))?;
    let listed: Option<Vec<&RawValue>> = serde_json::from_str(messages.get())
        .map_err(|_| t!("has `chat_messages` that are not a list"))?;
    let (mut messages, mut named_parents) = (Vec::new(), Vec::new());
    for (number, message) in listed.into_iter().flatten().enumerate() {
        let message = parsed(message)?;
        messages.push(said(number, &message)?);
        named_parents.push(event::label(&message["parent_message_uuid"]));
    }
    let parents = parents(&messages, &named_parents);
    Ok(ExportedChat {
        host: NAME,
        id,
        account: event::label(&field(fields, "account")?["uuid"]),
        started: field(fields, "created_at")?,
        messages: live_branch(messages, &parents, None)?,
    })
}

/// Older exports name no parents. There, and where a parent is missing, a message follows the one
/// before it.
fn parents(messages: &[ExportedMessage], named: &[Option<String>]) -> Vec<Option<usize>> {
    let places = HashMap::<_, _>::from_iter(messages.iter().map(|said| &said.id).zip(0..));
    let place = |parent: &Option<String>| places.get(parent.as_ref()?).copied();
    let is_tree = named.iter().any(|parent| place(parent).is_some());
    let parent = |(at, parent): (usize, &Option<String>)| {
        let is_root = is_tree && *parent == named[0];
        place(parent).or(at.checked_sub(1).filter(|_| !is_root))
    };
    named.iter().enumerate().map(parent).collect()
}

fn said(number: usize, message: &Value) -> Result<ExportedMessage, String> {
    let blocks = event::parts(&message["content"]);
    // The flat text has a placeholder for each tool call, but old exports have nothing else.
    let text = match blocks {
        [] => event::text_of(&message["text"]),
        _ => event::text_of(&message["content"]),
    };
    let has_words = |block: &Value| {
        block["type"] != "injected_prompt_block"
            && block["text"].as_str().is_some_and(|words| !words.trim().is_empty())
    };
    let is_misread = text.trim().is_empty() && blocks.iter().any(has_words);
    let id = event::label(&message["uuid"]).unwrap_or_else(|| number.to_string());
    let sender = message["sender"].as_str().ok_or(t!("has a message with no sender"))?;
    let events: Vec<Event> = match &*sender.trim().to_lowercase() {
        "human" => vec![prompt(&id, text, event::parts(&message["attachments"]))],
        "assistant" => {
            let calls = blocks.iter().filter(|block| block["type"] == "tool_use");
            let is_own = |call: &Value| OWN_TOOLS.iter().any(|own| call["name"] == *own);
            let taint = calls.filter(|call| !is_own(call)).take(1).map(|_| Event::Taint);
            let results = blocks.iter().filter(|block| block["type"] == "tool_result");
            let results = results.map(|block| Event::ToolResult(event::text_of(&block["content"])));
            taint.chain(results).chain([Event::Reply(text)]).collect()
        }
        _ => Vec::new(),
    };
    let (time, forgets) = (message["created_at"].clone(), forgetting::is_call(&message["content"]));
    let is_unknown = is_misread || events.is_empty();
    Ok(ExportedMessage { id, time, is_unknown, events, forgets, is_final: false })
}

/// An attachment is wrapped as Claude Code wraps a paste, so that it is stored as a quotation.
fn prompt(id: &str, mut text: String, attachments: &[Value]) -> Event {
    let mut quotes_others = false;
    for attachment in attachments {
        let Some(content) = attachment["extracted_content"].as_str() else { continue };
        let tag = format!("pasted_content id=\"{id}\"");
        text += &format!("\n\n<{tag}>\n{content}\n</{tag}>");
        // A paste has no name of its own, and a file that has one may be anyone's.
        let name = attachment["file_name"].as_str().unwrap_or_default();
        quotes_others |= !name.is_empty() && !name.starts_with("paste");
    }
    Event::Prompt(Prompt { text, quotes_others, ..Prompt::default() })
}

/// One text that Claude wrote about the owner or one of their projects.
pub(crate) struct Remembered {
    /// Identifies the text, and is the same in each export of the account.
    pub key: String,
    /// The name of the project or the file, if it has one.
    pub subject: Option<String>,
    pub text: String,
}

/// A project's ID and name.
pub(super) fn project_name(json: &str) -> Option<(String, String)> {
    let fields = fields(json).ok()?;
    let label = |key| event::label(&field(&fields, key).ok()?);
    label("uuid").zip(label("name"))
}

pub(super) fn is_memories(value: &Value) -> bool {
    ["conversations_memory", "project_memories", "memory_files"]
        .iter()
        .any(|key| value.get(key).is_some())
}

/// Whose memories these are. In `memories/`, the file is named for the account.
pub(super) fn account_of(file: &str, memories: &Value) -> Option<String> {
    let stem = Some(root::file_stem(file)).filter(|stem| !stem.starts_with("memories"));
    event::label(&memories["account_uuid"]).or(stem.map(String::from))
}

pub(super) fn remembered(
    file: &str,
    memories: &Value,
    projects: &BTreeMap<String, String>,
) -> Vec<Remembered> {
    let of_projects = memories["project_memories"].as_object().into_iter().flatten();
    let of_projects = of_projects.map(|(id, text)| (id.as_str(), projects.get(id).cloned(), text));
    let files = event::parts(&memories["memory_files"]).iter().filter_map(|file| {
        let path = file["path"].as_str()?;
        Some((path, Some(root::file_stem(path).into()), &file["content"]))
    });
    let account = account_of(file, memories).unwrap_or_default();
    let all = [("", None, &memories["conversations_memory"])].into_iter().chain(of_projects);
    let remembered = |(key, subject, text): (&str, Option<String>, &Value)| {
        Some(Remembered { key: format!("{account} {key}"), subject, text: text.as_str()?.into() })
    };
    all.chain(files).filter_map(remembered).collect()
}
