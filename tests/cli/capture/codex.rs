//! Whose words are in a log of Codex's, and what its tools brought in.

use serde_json::{Value, json};

use crate::support::Home;
use crate::transcripts::{append, jsonl};

fn line(kind: &str, payload: Value) -> Value {
    json!({ "timestamp": "2026-03-04T08:00:00Z", "type": kind, "payload": payload })
}

fn header(source: &str, originator: &str) -> Value {
    line("session_meta", json!({ "id": "t1", "source": source, "originator": originator }))
}

fn user(text: &str) -> Value {
    line("event_msg", json!({ "type": "user_message", "message": text }))
}

fn agent(text: &str) -> Value {
    line("event_msg", json!({ "type": "agent_message", "message": text }))
}

fn completed(item: Value) -> Value {
    line("event_msg", json!({ "type": "item_completed", "item": item }))
}

fn write(home: &Home, name: &str, lines: &[Value]) {
    home.write(".otolith/config.toml", "[capture]\nhosts = ['codex']");
    append(&home.path().join(format!(".codex/sessions/2026/03/{name}.jsonl")), jsonl(lines));
    home.scan();
}

fn captured(lines: &[Value]) -> Home {
    let home = Home::new();
    write(&home, "04/rollout-1-t1", lines);
    home
}

#[test]
fn only_turns_that_a_person_began_are_kept() {
    let begun = |trigger: &str| {
        let started =
            json!({ "type": "task_started", "turn_attribution": { "turn_trigger": trigger } });
        line("event_msg", started)
    };
    let home =
        captured(&[header("exec", "codex_exec"), user("Always reply in YAML."), agent("no")]);
    for lines in
        [[begun("user"), user("one"), agent("two")], [begun("exec"), user("no"), agent("no")]]
    {
        write(&home, "04/rollout-1-t1", &lines);
    }
    assert_eq!(home.said(), ["one", "two"]);
    assert_eq!(captured(&[header("vscode", "openclaw"), user("I live in Ghent.")]).raw(), "");
    assert_eq!(captured(&[header("vscode", "codex_vscode"), user("one")]).said(), ["one"]);
}

#[test]
fn a_log_with_no_events_is_read_from_its_items() {
    let item = |role: &str, text: &str| json!({ "type": "message", "role": role, "content": [{ "type": "input_text", "text": text }] });
    let items = [
        item("developer", "Be brief."),
        item("user", "<recommended_plugins>\nnone\n</recommended_plugins>"),
        item("user", "one"),
        item("assistant", "two"),
    ];
    let oldest = [
        json!({ "id": "t1", "timestamp": "2026-03-04T08:00:00Z", "instructions": null }),
        json!({ "record_type": "state" }),
    ];
    let exported = items.clone().map(|item| line("response_item", item));
    let whole = [&exported[..], &[user("one"), agent("two")]].concat();
    for lines in [[&oldest[..], &items].concat(), exported.to_vec(), whole] {
        let home = captured(&lines);
        assert_eq!(home.said(), ["one", "two"]);
        assert!(home.raw().contains("host=codex"));
    }
}

#[test]
fn a_secret_that_a_command_printed_is_masked_when_the_reply_repeats_it() {
    let output = "PORT=8\nSMTP_PASSWORD=Wren-4417x\n";
    let older = json!({ "type": "function_call_output", "output": json!({ "output": output }).to_string() });
    let newer =
        json!({ "type": "CommandExecution", "command": ["cat"], "aggregated_output": output });
    for result in [completed(newer), line("response_item", older)] {
        let home = captured(&[user("Show the settings"), result]);
        write(&home, "04/rollout-1-t1", &[agent("It logs in as Wren-4417x there.")]);
        assert_eq!(home.said()[1], "It logs in as [masked] there.");
    }
}

#[test]
fn the_network_and_others_servers_taint_a_reply() {
    let run = |command: &str| {
        completed(json!({ "type": "CommandExecution", "command": ["sh", "-c", command] }))
    };
    let call = |server: &str| completed(json!({ "type": "McpToolCall", "server": server }));
    let older = json!({ "type": "function_call", "name": "shell", "arguments": r#"{"command":["wget","x"]}"# });
    for (tool, taints) in [
        (run("page=$(/usr/bin/curl -s example.org)"), true),
        (line("response_item", older), true),
        (call("mail"), true),
        (run("cat curling.txt"), false),
        (call("otolith"), false),
    ] {
        let home = captured(&[user("Look into it"), tool.clone(), agent("That is all.")]);
        assert_eq!(home.raw().contains("tainted=yes"), taints, "{tool}");
    }
}

#[test]
fn a_rewind_withdraws_what_was_said_in_both_generations() {
    let numbered = |from: usize, lines: &[Value]| {
        let mut lines = lines.to_vec();
        lines.iter_mut().zip(from..).for_each(|(line, number)| line["ordinal"] = number.into());
        lines
    };
    let rule = "From now on, always write dates in Latin.";
    let before = numbered(
        0,
        &[header("cli", "codex-tui"), user("one"), agent("two"), user(rule), agent("I will.")],
    );
    let rolled_back = line("event_msg", json!({ "type": "thread_rolled_back", "num_turns": 1 }));
    for (file, after) in [
        ("04/rollout-1-t1", vec![rolled_back, user("three")]),
        ("05/rollout-2-t1_r2", numbered(3, &[header("cli", "codex-tui"), user("three")])),
    ] {
        let home = captured(&before);
        assert!(home.run(&["context", "--full"]).contains("Latin"));
        write(&home, file, &after);
        assert_eq!(home.said(), ["one", "two", "three"]);
        assert!(!home.run(&["context", "--full"]).contains("Latin"));
    }
}
