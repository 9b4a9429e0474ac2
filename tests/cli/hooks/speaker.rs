//! Hooks answer a person, and nobody else.

use super::*;
use crate::transcripts::{append, jsonl};

/// Whether a conversation is given the start-up context, and whether it is given recall.
fn told(host: &str, variables: &[(&str, &str)], transcript: &[Value]) -> [bool; 2] {
    let mut home = home_with_notes();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    let path = home.path().join("transcript.jsonl");
    append(&path, jsonl(transcript));
    for (name, value) in variables {
        home.set(name, value);
    }
    [start("a", "startup"), prompt("a", ABOUT_FERRY)].map(|mut event| {
        event["transcript_path"] = path.to_str().into();
        !send_as(&home, &["hook", host], &event).is_empty()
    })
}

#[test]
fn a_host_inside_openclaw_or_acting_as_the_judge_is_told_nothing() {
    for host in ["claude-code", "codex"] {
        assert_eq!(told(host, &[], &[]), [true; 2]);
        assert_eq!(told(host, &[("OPENCLAW_CLI", "1")], &[]), [false; 2]);
        assert_eq!(told(host, &[("OTOLITH_JUDGING", "1")], &[]), [false; 2]);
    }
    assert_eq!(told("openclaw", &[("OPENCLAW_CLI", "1")], &[]), [true; 2]);
    assert_eq!(told("openclaw", &[("OTOLITH_JUDGING", "1")], &[]), [false; 2]);
}

#[test]
fn claude_code_is_told_at_a_terminal_or_in_an_editor_but_not_for_a_script() {
    let first = |entrypoint: &str, origin: Value| {
        let message = json!({ "role": "user", "content": "Good morning" });
        vec![
            json!({ "type": "user", "message": message, "entrypoint": entrypoint, "origin": origin }),
        ]
    };
    let human = || json!({ "kind": "human" });
    for (entrypoint, attended, transcript, is_told) in [
        ("cli", "1", vec![], true),
        ("claude-vscode", "1", vec![], true),
        ("sdk-ts", "0", first("sdk-ts", human()), true),
        ("sdk-ts", "0", first("sdk-ts", Value::Null), false),
        ("sdk-cli", "0", vec![], false),
        ("sdk-cli", "0", first("cli", human()), false),
        ("claude-vscode", "0", vec![], false),
    ] {
        let variables =
            [("CLAUDE_CODE_ENTRYPOINT", entrypoint), ("CLAUDE_CODE_SESSION_ATTENDED", attended)];
        assert_eq!(told("claude-code", &variables, &transcript), [is_told; 2], "{variables:?}");
    }
}

#[test]
fn codex_is_told_only_in_a_turn_that_a_person_began() {
    for (source, originator, trigger, is_told) in [
        ("cli", "codex-tui", None, true),
        ("vscode", "codex_vscode", None, true),
        ("exec", "codex_exec", Some("user"), true),
        ("exec", "codex_exec", None, false),
        ("cli", "codex-tui", Some("exec"), false),
        ("vscode", "openclaw", Some("user"), false),
    ] {
        let turn =
            json!({ "type": "task_started", "turn_attribution": { "turn_trigger": trigger } });
        let transcript = [
            json!({ "type": "session_meta", "payload": { "source": source, "originator": originator } }),
            json!({ "type": "event_msg", "payload": turn }),
        ];
        assert_eq!(told("codex", &[], &transcript), [is_told; 2], "{source} {trigger:?}");
    }
}

#[test]
fn a_hosts_notice_brings_no_recall() {
    let home = home_with_notes();
    let turn = |text: &str| event("Turn", "a", "prompt", text);
    let notice = format!("[SYSTEM NOTIFICATION - NOT USER INPUT]\n{ABOUT_FERRY}");
    let report =
        format!("A background task \"tides\" just completed successfully.\n\n{ABOUT_FERRY}");
    for (host, event) in [
        ("claude-code", prompt("a", &notice)),
        ("claude-code", prompt("a", &format!("<system-reminder>{ABOUT_FERRY}</system-reminder>"))),
        ("codex", prompt("a", &notice)),
        ("openclaw", turn(&report)),
    ] {
        assert!(!send_as(&home, &["hook", host], &event).contains(FERRY), "{event}");
    }
    assert!(send_as(&home, &["hook", "openclaw"], &turn(ABOUT_FERRY)).contains(FERRY));
}
