//! Codex's commands and patches. Newer logs have each as an event too, under the same ID.

use serde_json::Value;

use crate::hosts::calls;
use crate::hosts::event::{self, Action, Ending, Event, nested};

/// The call and outcome in an event, which is all that a script that calls tools leaves.
pub(super) fn from_event(payload: &Value) -> Vec<Event> {
    let done = if payload["type"] == "item_completed" { &payload["item"] } else { payload };
    let id = done.get("call_id").unwrap_or(&done["id"]);
    let call = match done["type"].as_str().unwrap_or_default() {
        "exec_command_end" | "CommandExecution" => calls::call(id, "shell", done),
        "patch_apply_end" | "FileChange" => {
            done["changes"].as_object().map(|changes| Event::Call {
                id: event::label(id).unwrap_or_default(),
                action: Action::Change(changes.keys().cloned().collect()),
            })
        }
        _ => return Vec::new(),
    };
    let ending = match done["status"].as_str() {
        Some("declined") => Ending::Refused,
        Some("failed") => Ending::Failed,
        _ if done["success"] == false => Ending::Failed,
        _ => Ending::of_exit(done["exit_code"].as_i64()),
    };
    let outcome = calls::outcome(id, ending, &event::text_of(&done["aggregated_output"]));
    call.into_iter().chain([outcome]).collect()
}

pub(super) fn from_item(item: &Value) -> Option<Event> {
    let (id, tool) = (&item["call_id"], item["name"].as_str().unwrap_or_default());
    match item["type"].as_str()? {
        "function_call" => calls::call(id, tool, &nested(&item["arguments"])),
        "custom_tool_call" => calls::call(id, tool, &item["input"]),
        "local_shell_call" => calls::call(id, "shell", &item["action"]),
        "function_call_output" | "custom_tool_call_output" => Some(outcome(id, &item["output"])),
        _ => None,
    }
}

/// The exit code is in JSON around the output, or in a few lines above it.
fn outcome(id: &Value, output: &Value) -> Event {
    let inner = nested(output);
    if let Some(text) = inner["output"].as_str() {
        return calls::outcome(id, Ending::of_exit(inner["metadata"]["exit_code"].as_i64()), text);
    }
    let text = event::text_of(output);
    if let Some((header, text)) = text.split_once("\nOutput:") {
        let code = header.lines().find_map(|line| {
            let code = line.strip_prefix("Process exited with code ");
            code.or(line.strip_prefix("Exit code: "))?.trim().parse().ok()
        });
        return calls::outcome(id, Ending::of_exit(code), text);
    }
    // Codex writes its own message when a call never got as far as an exit code.
    let opening = text.split([':', '\n']).next().unwrap_or_default();
    let ending = match () {
        () if opening.contains("rejected") => Ending::Refused,
        () if opening.contains("failed") || opening == "error" => Ending::Failed,
        () => Ending::Unknown,
    };
    // Its sandbox reports a command's own words far into a long line.
    let said = text.split_once("stderr: ").map(|(_, said)| {
        let quoted = said.strip_prefix(r#"StreamOutput { text: \""#);
        quoted.and_then(|quoted| quoted.split('\\').next()).unwrap_or(said)
    });
    calls::outcome(id, ending, said.filter(|said| !said.trim().is_empty()).unwrap_or(&text))
}
