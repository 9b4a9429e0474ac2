//! A format that has changed is named, and is read once it is understood.

use serde_json::{Value, json};

use super::{HERMES, OPENCODE, PI, home_with};
use crate::support::Home;
use crate::transcripts::{Database, append, jsonl, user};

const SAID: &str = "Oil the hinge";

/// By `doctor` before any scan, and by every scan and `doctor` after it.
#[track_caller]
fn assert_named(home: &Home, host: &str) {
    let words = format!("{host}'s format has changed");
    for _ in 0..2 {
        let findings = home.run(&["doctor"]);
        assert!(findings.contains(&words), "{findings}");
        let (_, warnings) = home.output(&["scan"]);
        assert_eq!(warnings.matches(&words).count(), 1, "{warnings}");
    }
}

#[track_caller]
fn assert_well(home: &Home) {
    assert!(!home.run(&["doctor"]).contains("format has changed"));
    assert_eq!(home.output(&["scan"]).1, "");
}

#[test]
fn a_database_with_other_tables_columns_or_rows_is_named() {
    for (host, fixture, change, back) in [
        (
            "OpenCode",
            OPENCODE,
            "ALTER TABLE part RENAME TO piece",
            "ALTER TABLE piece RENAME TO part",
        ),
        (
            "OpenCode",
            OPENCODE,
            "ALTER TABLE session RENAME parent_id TO up",
            "ALTER TABLE session RENAME up TO parent_id",
        ),
        (
            "OpenCode",
            OPENCODE,
            r#"UPDATE part SET data = replace(data, '"text":', '"body":')"#,
            r#"UPDATE part SET data = replace(data, '"body":', '"text":')"#,
        ),
        (
            "OpenCode",
            OPENCODE,
            r#"UPDATE message SET data = replace(data, '"role"', '"who"')"#,
            r#"UPDATE message SET data = replace(data, '"who"', '"role"')"#,
        ),
        (
            "OpenCode",
            OPENCODE,
            "INSERT INTO session_message VALUES ('m', 's', 'user', 1, 1, 1, '{}')",
            "UPDATE session_message SET type = 'model-switched'",
        ),
        (
            "Hermes Agent",
            HERMES,
            "ALTER TABLE messages RENAME content TO body",
            "ALTER TABLE messages RENAME body TO content",
        ),
        (
            "Hermes Agent",
            HERMES,
            "UPDATE messages SET role = 'person' WHERE role = 'user'",
            "UPDATE messages SET role = 'user' WHERE role = 'person'",
        ),
        (
            "Hermes Agent",
            HERMES,
            "CREATE TABLE turns AS SELECT * FROM messages; DELETE FROM messages",
            "INSERT INTO messages SELECT * FROM turns",
        ),
    ] {
        let home = home_with("owners = [\"telegram:111\"]");
        let database = home.database(fixture);
        database.execute_batch(change).unwrap();
        assert_named(&home, host);
        database.execute_batch(back).unwrap();
        assert_well(&home);
        assert_eq!(home.said().len(), if host == "OpenCode" { 11 } else { 17 }, "{change}");
    }
}

fn claude(id: &str, kind: &str, content: Value) -> Value {
    json!({ "type": kind, "uuid": id, "sessionId": "s", "message": { "role": "user", "content": content } })
}

fn codex(payload: Value) -> String {
    let header = json!({ "type": "session_meta", "payload": { "id": "s", "source": "cli" } });
    jsonl(&[header, json!({ "type": "event_msg", "payload": payload })])
}

#[test]
fn a_file_with_other_records_is_named() {
    let (in_claude, in_codex) = (".claude/projects/p/s1.jsonl", ".codex/sessions/rollout-1.jsonl");
    for (host, path, text) in [
        ("Claude Code", in_claude, jsonl(&[claude("a", "turn", SAID.into())])),
        (
            "Claude Code",
            in_claude,
            jsonl(&[claude("a", "user", json!([{ "type": "words", "body": SAID }]))]),
        ),
        ("Claude Code", in_claude, jsonl(&[json!({ "v": 2, "asked": SAID })])),
        ("Claude Code", in_claude, format!("you: {SAID}")),
        ("Claude Code", ".claude/projects/p/s1.pb", SAID.into()),
        ("Codex", in_codex, codex(json!({ "type": "user_input", "text": SAID }))),
        ("Codex", in_codex, codex(json!({ "type": "user_message", "body": SAID }))),
        ("pi", ".pi/agent/sessions/--p--/s1.jsonl", PI.replace("\"content\"", "\"blocks\"")),
        ("OpenCode", ".local/share/opencode/storage/session/p/ses_1.json", "{}".into()),
        (
            "OpenClaw",
            ".openclaw/agents/main/sessions/s.jsonl",
            jsonl(&[user("1", SAID)]).replace("content", "body"),
        ),
    ] {
        let home = home_with("");
        home.put(path, &text);
        assert_named(&home, host);
    }
}

#[test]
fn the_rest_is_read_but_not_the_replies_to_what_was_not_understood() {
    let home = home_with("");
    let path = home.put(".claude/projects/p/s1.jsonl", &jsonl(&[claude("a", "user", SAID.into())]));
    home.scan();
    let odd = claude("b", "user", json!({ "words": "Sand the door" }));
    let reply = claude("c", "assistant", "Sanded.".into());
    append(&path, jsonl(&[odd, reply, claude("d", "user", "Paint it".into())]));
    assert_named(&home, "Claude Code");
    assert_eq!(home.said(), [SAID, "Paint it"]);
    let mended = std::fs::read_to_string(&path).unwrap().replace("\"words\"", "\"text\"");
    std::fs::write(&path, mended).unwrap();
    assert_well(&home);
    assert_eq!(home.said(), [SAID, "Paint it", "Sand the door", "Sanded."]);
}

#[test]
fn new_bookkeeping_is_no_change_of_format() {
    let home = home_with("");
    let title = json!({ "type": "mood", "sessionId": "s", "mood": "A calm day" });
    let picture = claude("b", "user", json!([{ "type": "image", "source": "a b" }]));
    home.put(
        ".claude/projects/p/s1.jsonl",
        &jsonl(&[title.clone(), claude("a", "user", SAID.into()), picture]),
    );
    home.put(".claude/projects/p/s2.jsonl", &jsonl(&[title]));
    home.put(".codex/sessions/rollout-1.jsonl", &codex(json!({ "type": "weather", "text": SAID })));
    assert_well(&home);
}

#[test]
fn claude_codes_log_of_requests_is_neither_captured_nor_a_change_of_format() {
    let home = home_with("");
    let sent = json!({
        "type": "api-request-blob", "sessionId": "s", "hash": "e1482b9b",
        "message": { "role": "user", "content": [{ "type": "text", "text": SAID }] },
    });
    let (prompt, reply) =
        (claude("a", "user", SAID.into()), claude("b", "assistant", "Noted.".into()));
    home.put(".claude/projects/p/s1.jsonl", &jsonl(&[prompt, sent, reply]));
    assert_well(&home);
    assert_eq!(home.said(), [SAID, "Noted."]);
}

#[test]
fn openclaws_database_is_named_for_its_columns_and_its_events() {
    for (change, back) in [
        (
            "ALTER TABLE transcript_events RENAME event_json TO body",
            "ALTER TABLE transcript_events RENAME body TO event_json",
        ),
        (
            "UPDATE transcript_events SET event_json = replace(event_json, 'content', 'body')",
            "UPDATE transcript_events SET event_json = replace(event_json, 'body', 'content')",
        ),
    ] {
        let home = home_with("");
        let database = Database::new(&home);
        database.converse("s", "agent:main:main", &[user("1", SAID)]);
        database.execute(change);
        assert_named(&home, "OpenClaw");
        database.execute(back);
        assert_well(&home);
        assert_eq!(home.said(), [SAID]);
    }
}
