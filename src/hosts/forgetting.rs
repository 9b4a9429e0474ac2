//! Whether a record has the agent tell otolith to forget something, in any host's spelling.

use serde_json::Value;

use super::event;

const TOOLS: [&str; 2] = ["memory_forget", "otolith_forget"];

pub(crate) fn is_call(record: &Value) -> bool {
    match record {
        Value::Array(parts) => parts.iter().any(is_call),
        Value::Object(fields) => {
            let has_arguments =
                ["input", "arguments", "args", "state"].iter().any(|key| fields.contains_key(*key));
            fields.iter().any(|(key, value)| match (key.as_str(), value.as_str()) {
                ("name" | "tool" | "id", Some(name)) => {
                    has_arguments && TOOLS.iter().any(|tool| name.ends_with(tool))
                }
                ("command" | "cmd", _) => runs_it(value),
                // Codex writes a call's arguments as JSON inside a string.
                ("arguments", Some(json)) => {
                    json.contains("forget")
                        && serde_json::from_str(json).is_ok_and(|inner| is_call(&inner))
                }
                _ => is_call(value),
            })
        }
        _ => false,
    }
}

/// Whether a command runs `otolith forget`. The program must stand first: a mention runs nothing.
fn runs_it(command: &Value) -> bool {
    let text = event::text_of(command);
    let runs = |line: &str| {
        let words = line.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let words = Vec::from_iter(words.skip_while(|word| word.contains('=') || *word == "env"));
        let program = words.first().and_then(|word| event::last_name(word));
        let is_value = |before: &str| ["--workspace", "--profile"].contains(&before);
        let verb = words.windows(2).find(|pair| !pair[1].starts_with('-') && !is_value(pair[0]));
        program.is_some_and(|name| name.trim_end_matches(".exe") == "otolith")
            && verb.is_some_and(|pair| pair[1] == "forget")
            && !words.iter().any(|word| ["--help", "-h"].contains(word))
    };
    text.contains("forget")
        && (text.split([';', '|', '&', '(', '\n']).any(runs) || command.is_array() && runs(&text))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_call_is_told_from_talk_of_one() {
        let shell = |command: Value| json!({ "content": [{ "name": "Bash", "input": { "command": command } }] });
        let calls = [
            json!({ "name": "mcp__otolith__memory_forget", "input": {} }),
            json!({ "name": "tool_call", "arguments": { "id": "otolith_forget", "args": {} } }),
            json!({ "name": "exec_command", "arguments": "{\"cmd\":\"otolith forget K-1 -y\"}" }),
            shell(json!("cd ~ && ~/bin/otolith --workspace w --json forget --text 'x' -y")),
            shell(json!(["bash", "-lc", "otolith forget K-1"])),
            shell(json!(["otolith", "forget", "K-1"])),
        ];
        calls.iter().for_each(|call| assert!(is_call(call), "{call}"));
        let talk = [
            json!({ "tools": [{ "name": "otolith_forget" }], "text": "otolith forget K-1" }),
            shell(json!("grep 'otolith forget' README.md")),
            shell(json!("otolith search forget")),
            shell(json!("otolith forget --help")),
        ];
        talk.iter().for_each(|record| assert!(!is_call(record), "{record}"));
    }
}
