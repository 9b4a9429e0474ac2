//! ChatGPT's conversations: a tree of nodes by ID, of which `current_node` ends the live branch.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::conversation::{ExportedChat, ExportedMessage, Fields, field, live_branch, parsed};
use crate::hosts::event::{self, Event};

pub(super) const NAME: &str = "chatgpt";

/// The tools whose results hold nothing from outside the conversation.
const OWN_TOOLS: [&str; 5] = ["bio", "canmore", "dalle", "image_gen", "python"];
/// Where a reply lists its sources. Newer exports leave the tools' own messages out.
const SOURCES: [&str; 2] = ["citations", "search_result_groups"];

/// The page draws citations, links and names from marks between private-use characters.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r" ?\x{e200}([^\x{e200}\x{e201}]*)\x{e201}|【[^【】†]*†[^【】]*】|[\x{e200}-\x{e206}]";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Deserialize)]
struct Node<'a> {
    parent: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

pub(super) fn read(fields: &Fields, mapping: &RawValue) -> Result<ExportedChat, String> {
    let nodes: Option<IndexMap<String, Node>> = serde_json::from_str(mapping.get())
        .map_err(|_| t!("has a `mapping` that is not a tree of messages"))?;
    let nodes = nodes.unwrap_or_default();
    let place = |id: Option<&str>| nodes.get_index_of(id?);
    let parents = Vec::from_iter(nodes.values().map(|node| place(node.parent.as_deref())));
    let messages = nodes.iter().map(|(id, node)| match node.message {
        Some(message) => said(id, &parsed(message)?),
        None => Ok(ExportedMessage { id: id.clone(), ..ExportedMessage::default() }),
    });
    let current = place(field(fields, "current_node")?.as_str());
    let messages = live_branch(messages.collect::<Result<_, _>>()?, &parents, current)?;

    let named = [field(fields, "conversation_id")?, field(fields, "id")?];
    let first = || messages.iter().find(|said| !said.events.is_empty()).map(|it| it.id.clone());
    let id = named.iter().find_map(event::label).or_else(first).unwrap_or_default();
    let times = [field(fields, "create_time")?, field(fields, "update_time")?];
    let started = times.into_iter().find(|time| !time.is_null()).unwrap_or_default();
    Ok(ExportedChat { host: NAME, id, account: None, started, messages })
}

fn said(id: &str, message: &Value) -> Result<ExportedMessage, String> {
    let (content, metadata) = (&message["content"], &message["metadata"]);
    let role = message["author"]["role"].as_str().ok_or(t!("has a message with no author"))?;
    let role = &*role.trim().to_lowercase();
    let is_text =
        matches!(content["content_type"].as_str(), Some("text" | "multimodal_text") | None);
    let is_hidden = metadata["is_visually_hidden_from_conversation"] == true
        || content["content_type"] == "user_editable_context";
    let is_unknown = !is_hidden
        && if role == "user" { !is_text } else { !["assistant", "system", "tool"].contains(&role) };
    let is_shown = is_text
        && !is_hidden
        && message["recipient"].as_str().is_none_or(|recipient| recipient == "all");
    let has_parts = content.is_null() || content.is_object() && content["parts"].is_array();
    if is_shown && matches!(role, "user" | "assistant") && !has_parts {
        return Err(t!("has a message whose content is not a list of parts").into());
    }
    let mut events = Vec::new();
    match role {
        "tool" => {
            let tool = message["author"]["name"].as_str().unwrap_or_default();
            events.extend(
                (!OWN_TOOLS.iter().any(|own| tool.starts_with(own))).then_some(Event::Taint),
            );
            events.push(Event::ToolResult(text_of(content)));
        }
        "user" if is_shown => events.push(Event::typed(text_of(content))),
        "assistant" if is_shown => {
            let text = text_of(content);
            let cites = text.contains("cite\u{e202}")
                || SOURCES.iter().any(|key| !event::parts(&metadata[key]).is_empty());
            events.extend(cites.then_some(Event::Taint));
            events.push(Event::Reply(without_marks(&text)));
        }
        _ => {}
    }
    Ok(ExportedMessage {
        id: id.into(),
        time: message["create_time"].clone(),
        events,
        is_unknown,
        ..ExportedMessage::default()
    })
}

/// A part is a string, a picture, or what was said aloud with its `text`.
fn text_of(content: &Value) -> String {
    let parts = event::parts(&content["parts"]).iter();
    let texts = parts.filter_map(|part| part.as_str().or(part["text"].as_str()));
    Vec::from_iter(texts.chain(content["text"].as_str())).join("\n")
}

/// A name or a link keeps the words that the page shows for it.
fn without_marks(text: &str) -> String {
    let shown = |mark: &Captures| {
        let mut pieces = mark.get(1)?.as_str().split('\u{e202}');
        let words = match (pieces.next()?, pieces.next()?) {
            ("url" | "link_title" | "video", words) => words.to_string(),
            (kind, list) if kind.ends_with("entity") => {
                event::label(&serde_json::from_str::<Value>(list).ok()?[1])?
            }
            _ => return None,
        };
        Some(if mark[0].starts_with(' ') { format!(" {words}") } else { words })
    };
    MARK.replace_all(text, |mark: &Captures| shown(mark).unwrap_or_default()).into_owned()
}
