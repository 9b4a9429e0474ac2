//! Which transcripts a scan finds by itself.

use std::fs;
use std::path::Path;

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

/// An agent that was told its own name.
fn agent(state: &Path, id: &str) {
    append(
        &state.join(format!("agents/{id}/sessions/{id}.jsonl")),
        session_text(id, &[user("1", id)]),
    );
}

#[test]
fn every_agent_of_this_workspace_is_read_and_no_other() {
    let configs = [
        "{agents: {entries: {main: {}, cook: {workspace: '~/.openclaw/workspace'}, work: {}}}}",
        "// older\n{agents: {list: [{id: 'main'}, {id: 'Cook', workspace: '${HOME}/.openclaw/workspace/'}, {id: 'work'},]}}",
    ];
    for config in configs {
        let mut home = Home::new();
        // Windows has no such variable by itself.
        home.set("HOME", &home.path().display().to_string());
        let state = home.path().join(".openclaw");
        append(&state.join("openclaw.json"), "{$include: './parts/agents.json5'}");
        append(&state.join("parts/agents.json5"), config);
        ["main", "cook", "work", "unlisted"].iter().for_each(|id| agent(&state, id));
        home.scan();
        let mut said = home.said();
        said.sort();
        assert_eq!(said, ["cook", "main"]);
    }
}

#[test]
fn openclaws_variables_move_the_state_and_the_default_workspace() {
    let cases = [
        ("OPENCLAW_STATE_DIR", "~/state", "state", "state/workspace"),
        ("OPENCLAW_PROFILE", "lab", ".openclaw-lab", ".openclaw-lab/workspace"),
        ("OPENCLAW_HOME", "~/svc", "svc/.openclaw", "svc/.openclaw/workspace"),
        ("OPENCLAW_WORKSPACE_DIR", "~/desk", ".openclaw", "desk"),
        ("OPENCLAW_CONFIG_PATH", "~/other.json", ".openclaw", "den"),
    ];
    for (variable, value, state, workspace) in cases {
        let mut home = Home::new();
        home.set(variable, value);
        append(&home.path().join("other.json"), "{agents: {defaults: {workspace: '~/den'}}}");
        fs::create_dir_all(home.path().join(workspace)).unwrap();
        agent(&home.path().join(state), "main");
        assert_eq!(home.scan(), 1, "{variable}");
        assert!(home.path().join(workspace).join("vault/raw").is_dir(), "{variable}");
    }
}

#[test]
fn a_workspace_inside_another_profile_finds_it_without_variables() {
    let home = Home::new();
    agent(&home.path().join(".openclaw-lab"), "main");
    assert_eq!(home.json(&["scan", "--workspace", ".openclaw-lab/workspace"])["messages"], 1);
    assert_eq!(home.json(&["scan", "--workspace", "elsewhere"])["transcripts"], 0);
    assert!(!home.path().join("elsewhere").exists());
}

#[test]
fn a_config_that_includes_itself_is_named() {
    let home = Home::new();
    append(&home.path().join(".openclaw/openclaw.json"), "{$include: 'openclaw.json'}");
    assert!(home.output(&["scan"]).1.contains("openclaw.json is not valid: it includes itself"));
}

#[test]
fn retired_sessions_are_read_and_deleted_ones_are_not() {
    let home = Home::new();
    let text = |id| session_text(id, &[user("1", id)]);
    append(&home.sessions().join("a.jsonl.reset.2026-03-04T08-00-00Z"), text("a"));
    append(
        &home.sessions().join("b.jsonl.reset.1.zst"),
        zstd::encode_all(text("b").as_bytes(), 0).unwrap(),
    );
    append(&home.sessions().join("c.jsonl.deleted.1"), text("c"));
    home.scan();
    assert_eq!(home.said(), ["a", "b"]);
}

#[test]
fn a_conversation_that_openclaw_forgot_is_read_in_neither_format() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("gone", MAIN, &[user("1", "regretted")]);
    home.converse("gone", &[user("0", "also regretted")]);
    database.forget("gone");
    assert_eq!(home.scan(), 0);
}

#[test]
fn only_the_live_branch_is_read_and_a_switch_is_followed() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("s", MAIN, &[user("1", "root"), user("2", "abandoned")]);
    database.execute("DELETE FROM session_transcript_active_events WHERE event_seq = 1");
    database.converse("s", MAIN, &[user("3", "chosen")]);
    home.scan();
    assert_eq!(home.said(), ["root", "chosen"]);
    database
        .execute("UPDATE session_transcript_active_events SET event_seq = 1 WHERE event_seq = 2");
    assert_eq!(home.scan(), 1);
}

#[test]
fn a_database_needs_no_table_but_that_of_the_events() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("s", MAIN, &[user("1", "bare")]);
    database.execute(
        "DROP TABLE session_windows; DROP TABLE transcript_rewrite_watermarks;
         DROP TABLE session_transcript_active_events; DROP TABLE memory_session_tombstones;
         ALTER TABLE transcript_events DROP COLUMN event_zstd;",
    );
    assert_eq!((home.scan(), home.scan()), (1, 0));
}

#[test]
fn the_plain_workspace_goes_to_the_agent_that_openclaw_gives_it_to() {
    let cases: [(&str, &[&str]); 2] = [
        ("{agents: {list: [{id: 'work'}, {id: 'main'}]}}", &["work"]),
        ("{agents: {ownership: 'explicit', entries: {main: {}, work: {}}}}", &[]),
    ];
    for (config, said) in cases {
        let home = Home::new();
        let state = home.path().join(".openclaw");
        append(&state.join("openclaw.json"), config);
        ["main", "work"].iter().for_each(|id| agent(&state, id));
        home.run(&["scan", "--workspace", ".openclaw/workspace"]);
        assert_eq!(home.said(), said);
        assert_eq!(home.json(&["scan", "--workspace", ".openclaw/workspace-main"])["messages"], 1);
    }
}
