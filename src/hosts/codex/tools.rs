//! What Codex's tools returned, and whether it came from outside.

use serde_json::Value;

use crate::hosts::event::{self, Event, OWN_SERVER, nested};

/// What a subagent saw is in a log of its own, so its report counts as from outside.
const FROM_OUTSIDE: [&str; 4] =
    ["web_search_end", "WebSearch", "collab_waiting_end", "CollabAgentToolCall"];

pub(super) fn from_event(payload: &Value) -> Vec<Event> {
    let call = if payload["type"] == "item_completed" { &payload["item"] } else { payload };
    match call["type"].as_str().unwrap_or_default() {
        "exec_command_end" | "CommandExecution" => {
            events(event::fetches(&call["command"]), event::text_of(&call["aggregated_output"]))
        }
        "mcp_tool_call_end" | "McpToolCall" => {
            let is_ours =
                call["server"] == OWN_SERVER || call["invocation"]["server"] == OWN_SERVER;
            events(!is_ours, event::text_of(&call["result"]["content"]))
        }
        kind => events(FROM_OUTSIDE.contains(&kind), String::new()),
    }
}

/// Older logs have no events for tools.
pub(super) fn from_item(item: &Value) -> Vec<Event> {
    match item["type"].as_str().unwrap_or_default() {
        "web_search_call" => vec![Event::Taint],
        "function_call" | "custom_tool_call" | "local_shell_call" => {
            let [space, name] = ["namespace", "name"].map(|key| item[key].as_str().unwrap_or(""));
            let arguments = nested(&item["arguments"]);
            // The tool `exec` takes a script, which calls the others.
            let script = if name == "exec" { &item["input"] } else { &Value::Null };
            let commands =
                [&arguments["cmd"], &arguments["command"], &item["action"]["command"], script];
            let is_outside = event::is_outside_tool(if space.is_empty() { name } else { space });
            events(is_outside || commands.into_iter().any(event::fetches), String::new())
        }
        "function_call_output" | "custom_tool_call_output" => {
            let (output, inner) = (&item["output"], nested(&item["output"]));
            let texts = event::parts(output).iter().filter_map(|part| part["text"].as_str());
            let texts = texts.chain(inner["output"].as_str().or(output.as_str()));
            events(false, Vec::from_iter(texts).join("\n"))
        }
        _ => Vec::new(),
    }
}

fn events(from_outside: bool, result: String) -> Vec<Event> {
    let result = (!result.is_empty()).then_some(Event::ToolResult(result));
    from_outside.then_some(Event::Taint).into_iter().chain(result).collect()
}
