//! OpenClaw's conversations, when they are not in its usual database.

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

#[track_caller]
fn assert_named(home: &Home, words: &str, is_named: bool) {
    assert_eq!(home.output(&["scan"]).1.contains(words), is_named);
    assert_eq!(home.run(&["doctor"]).contains(words), is_named);
}

#[test]
fn a_moved_store_is_followed_or_named() {
    for (store, file) in [
        (
            "~/far/agents/{agentId}/sessions/sessions.json",
            "far/agents/main/agent/openclaw-agent.sqlite",
        ),
        ("~/far/sessions.json", "far/openclaw-agent.sqlite"),
        ("~/far/{agentId}.json", "far/main.sqlite"),
    ] {
        let home = Home::new();
        append(
            &home.path().join(".openclaw/openclaw.json"),
            format!("{{ session: {{ store: '{store}' }} }}"),
        );
        home.write("MEMORY.md", "");
        assert_named(&home, "session.store", true);
        let (database, moved) = (Database::new(&home), home.path().join(file));
        database.converse("s", MAIN, &[user("1", "Oil the hinge")]);
        std::fs::create_dir_all(moved.parent().unwrap()).unwrap();
        database
            .execute(&format!("VACUUM INTO '{}'; DELETE FROM transcript_events", moved.display()));
        assert_named(&home, "session.store", false);
        assert_eq!(home.said(), ["Oil the hinge"]);
    }
}

#[test]
fn a_database_with_no_events_is_named() {
    let home = Home::new();
    home.write("MEMORY.md", "");
    Database::new(&home).execute("DROP TABLE transcript_events");
    assert_named(&home, "no table of events", true);
}

#[test]
fn an_event_whose_text_is_elsewhere_is_named_until_it_is_back() {
    let home = Home::new();
    let (database, first) = (Database::new(&home), user("1", "one"));
    database.converse("s", MAIN, &[first.clone(), user("2", "two")]);
    database.execute("UPDATE transcript_events SET event_json = NULL WHERE seq = 0");
    assert_named(&home, "cold storage", true);
    database.execute(&format!("UPDATE transcript_events SET event_json = '{first}' WHERE seq = 0"));
    assert_named(&home, "cold storage", false);
    assert_eq!(home.said(), ["two", "one"]);
}

#[test]
fn a_session_in_cold_storage_is_named_only_if_it_was_never_read() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("read", MAIN, &[user("1", "one")]);
    home.scan();
    database.execute(
        "CREATE TABLE session_transcript_cold_archives (session_id TEXT, last_seq INTEGER);
         INSERT INTO session_transcript_cold_archives VALUES ('read', 0);
         DELETE FROM transcript_events",
    );
    database.converse("new", MAIN, &[user("2", "two")]);
    assert_named(&home, "cold storage", false);
    database.execute("INSERT INTO session_transcript_cold_archives VALUES ('unread', 4)");
    assert_named(&home, "session unread", true);
}
