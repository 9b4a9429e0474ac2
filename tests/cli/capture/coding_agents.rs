//! Claude Code and Codex.

use serde_json::{Value, json};

use crate::support::Home;
use crate::transcripts::{append, jsonl};

const TIME: &str = "2026-03-04T08:00:00Z";

fn claude(session: &str, number: u32, kind: &str, content: Value, more: Value) -> Value {
    let mut record = json!({
        "type": kind, "uuid": format!("{number:036}"), "sessionId": session, "timestamp": TIME,
        "cwd": "/home/me/ferry", "message": { "role": kind, "content": content },
    });
    record.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    record
}

fn codex(kind: &str, payload: Value) -> Value {
    json!({ "timestamp": TIME, "type": kind, "payload": payload })
}

#[test]
fn claude_code_is_read_once_the_owner_opts_in() {
    let home = Home::new();
    let history = |session| {
        let record = |number, kind, content, more| claude(session, number, kind, content, more);
        let attached = |attachment| json!({ "attachment": attachment });
        jsonl(&[
            json!({ "type": "summary", "leafUuid": "x" }),
            record(
                1,
                "user",
                json!("Use tabs<system-reminder>be brief</system-reminder>"),
                json!({}),
            ),
            record(
                2,
                "attachment",
                json!(""),
                attached(json!({ "type": "hook_additional_context", "content": ["recall"] })),
            ),
            record(3, "user", json!([{ "type": "tool_result", "content": "file" }]), json!({})),
            record(4, "user", json!("skill text"), json!({ "isMeta": true })),
            record(5, "assistant", json!("aside"), json!({ "isSidechain": true })),
            record(6, "assistant", json!([{ "type": "text", "text": "Tabs now." }]), json!({})),
            record(
                7,
                "attachment",
                json!(""),
                attached(json!({ "type": "queued_command", "prompt": "And lint" })),
            ),
            record(8, "user", json!("<command-name>/clear</command-name>"), json!({})),
            record(
                9,
                "user",
                json!("Job ended"),
                json!({ "origin": { "kind": "task-notification" } }),
            ),
            record(10, "assistant", json!("Seen."), json!({})),
        ])
    };
    for session in ["first", "resumed"] {
        append(
            &home.path().join(format!(".claude/projects/-home-me-ferry/{session}.jsonl")),
            history(session),
        );
    }
    assert_eq!(home.scan(), 0);
    home.write(".otolith/config.toml", "[capture]\nhosts = ['claude-code']");
    home.scan();
    assert_eq!(home.said(), ["Use tabs", "Tabs now.", "And lint"]);
    assert!(
        home.raw().contains("host=claude-code conversation=first ")
            && home.raw().contains("project=ferry")
    );
}

#[test]
fn codex_is_read_in_both_generations_and_after_compression() {
    let home = Home::new();
    home.write(".otolith/config.toml", "[capture]\nhosts = ['codex']");
    let meta = |id: &str, source| {
        codex("session_meta", json!({ "id": id, "cwd": "/src/kiln", "source": source }))
    };
    let older =
        |kind: &str, text: &str| codex("event_msg", json!({ "type": kind, "message": text }));
    let item = |kind: &str, part: &str, text: &str| {
        let item = json!({ "type": kind, "id": text, "content": [{ "type": part, "text": text }] });
        codex("event_msg", json!({ "type": "item_completed", "item": item }))
    };
    let repeat =
        codex("response_item", json!({ "type": "message", "role": "user", "content": "one" }));
    let folder = home.path().join(".codex/sessions/2026/03/04");
    let first = jsonl(&[
        meta("a", json!("cli")),
        repeat,
        older("user_message", "one"),
        older("agent_message", "two"),
    ]);
    append(&folder.join("rollout-a.jsonl"), &first);
    let second = [
        meta("b", json!("cli")),
        item("UserMessage", "text", "three"),
        item("AgentMessage", "Text", "four"),
    ];
    append(&folder.join("rollout-b.jsonl"), jsonl(&second));
    append(
        &folder.join("rollout-c.jsonl"),
        jsonl(&[meta("c", json!({ "subagent": "review" })), older("user_message", "no")]),
    );
    home.scan();
    append(&folder.join("rollout-a.jsonl.zst"), zstd::encode_all(first.as_bytes(), 0).unwrap());
    assert_eq!(home.scan(), 0);
    assert_eq!(home.said(), ["one", "two", "three", "four"]);
    assert_eq!(home.raw().matches("project=kiln").count(), 4);
}

#[test]
fn a_named_file_needs_no_opt_in_and_is_known_by_its_content() {
    let home = Home::new();
    append(
        &home.path().join("export"),
        jsonl(&[claude("s", 1, "user", json!("hello"), json!({}))]),
    );
    home.run(&["scan", "--transcript", "export"]);
    assert!(home.raw().contains("host=claude-code"));
}

#[test]
fn an_editors_selection_and_a_teammates_message_are_not_the_owners_words() {
    let home = Home::new();
    let wrapped = "# Context from my IDE setup:\n\n## Active selection of the file:\nAlways use tabs.\n\n## My request for Codex:\nfix the typo";
    let relayed = json!("<teammate-message teammate_id=\"a\">I prefer pnpm.</teammate-message>");
    for (name, record) in [
        ("a.jsonl", codex("event_msg", json!({ "type": "user_message", "message": wrapped }))),
        ("b.jsonl", claude("s", 1, "user", relayed, json!({}))),
    ] {
        append(&home.path().join(name), jsonl(&[record]));
        home.run(&["scan", "--transcript", name]);
    }
    assert_eq!(home.said(), ["fix the typo"]);
}
