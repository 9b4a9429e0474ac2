//! OpenClaw's commands and edits.

use serde_json::Value;

use crate::hosts::calls;
use crate::hosts::event::{self, Ending, Event};

pub(super) fn made_in(message: &Value) -> impl Iterator<Item = Event> {
    event::parts(&message["content"]).iter().filter_map(|part| {
        let (tool, arguments) = match (part["name"].as_str()?, &part["arguments"]) {
            ("tool_call", wrapper) => (wrapper["id"].as_str()?, &wrapper["args"]),
            direct => direct,
        };
        calls::call(&part["id"], tool.rsplit(':').next()?, arguments)
    })
}

/// A command that exits with a code other than 0 is no error of the tool's.
pub(super) fn outcome(message: &Value, text: &str) -> Event {
    let (details, closing) = (&message["details"], text.rsplit_once("Command exited with code "));
    let closing = closing.filter(|(_, code)| !code.trim_end().contains('\n'));
    let ending = match details["status"].as_str() {
        Some("approval-pending" | "approval-unavailable") => Ending::Refused,
        Some("failed" | "error") => Ending::Failed,
        _ if message["isError"] == true => Ending::Failed,
        _ if closing.is_some_and(|(_, code)| !code.starts_with('0')) => Ending::Failed,
        _ => Ending::of_exit(details["exitCode"].as_i64()),
    };
    let output = closing.map_or(text, |(output, _)| output.trim_end_matches('('));
    calls::outcome(&message["toolCallId"], ending, output)
}
