//! Claude Code's commands and edits.

use serde_json::Value;

use crate::hosts::calls;
use crate::hosts::event::{self, Ending, Event};

/// How a result opens when the owner, a rule, a hook or Claude Code itself stopped the call.
const REFUSALS: [&str; 5] = [
    "The user doesn't want",
    "Permission to use",
    "Permission for this",
    "PreToolUse:",
    "<tool_use_error>",
];

pub(super) fn made_in(message: &Value) -> impl Iterator<Item = Event> {
    let parts = event::parts(&message["content"]).iter();
    parts.filter_map(|part| calls::call(&part["id"], part["name"].as_str()?, &part["input"]))
}

pub(super) fn outcome(result: &Value) -> Event {
    let text = event::without_blocks(&event::text_of(&result["content"]), &["system-reminder"]);
    let after_code =
        text.strip_prefix("Exit code ").map(|rest| rest.trim_start_matches(|c| c != '\n'));
    let ending = match result["is_error"].as_bool() {
        _ if REFUSALS.iter().any(|opening| text.starts_with(opening)) => Ending::Refused,
        Some(true) => Ending::Failed,
        Some(false) => Ending::Succeeded,
        None => Ending::Unknown,
    };
    calls::outcome(&result["tool_use_id"], ending, after_code.unwrap_or(&text))
}
