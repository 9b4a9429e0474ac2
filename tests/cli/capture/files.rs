//! Transcripts that are odd, damaged or huge.

use serde_json::json;

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let text = session_text("s", &[user("1", "茶要热的"), assistant("2", "Hot, then.")]);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")).into_bytes();
    for bytes in [utf16, windows, text.trim_end().into()] {
        let home = Home::new();
        append(&home.path().join("saved.txt"), bytes);
        assert_eq!(home.output(&["scan", "--transcript", "saved.txt"]).1, "");
        assert_eq!(home.said(), ["茶要热的", "Hot, then."]);
    }
}

#[test]
fn bare_messages_without_ids_or_times_are_each_stored_once() {
    let mut home = Home::new();
    let path = home.sessions().join("bare.jsonl");
    let yes = json!({ "role": "user", "content": "yes" });
    append(&path, jsonl(&[yes.clone(), yes.clone()]));
    assert_eq!(home.scan(), 2);
    home.set_now("2026-04-20T09:00:00Z");
    append(
        &path,
        jsonl(&[yes, json!({ "role": "assistant", "content": "then", "ts": 1767225600 })]),
    );
    assert_eq!(home.scan(), 2);
    assert!(home.read("vault/raw/2026-01-01.md").contains("> then"));
}

#[test]
fn a_bad_line_row_or_file_is_named_and_stops_nothing() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("d", MAIN, &[user("1", "one"), user("2", "spoilt"), user("3", "two")]);
    database.execute("UPDATE transcript_events SET event_zstd = x'00' WHERE seq = 1");
    append(&home.converse("s", &[user("1", "three")]), "{oops\n");
    home.converse("s", &[user("2", "four")]);
    append(&home.sessions().join("z.jsonl.zst"), b"\x28\xB5\x2F\xFDnonsense");
    let warned = home.output(&["scan"]).1;
    for place in
        ["session d, event 1 can't be unpacked", "s.jsonl: line 3 is not JSON", "z.jsonl.zst"]
    {
        assert!(warned.contains(place), "{warned}");
    }
    assert_eq!(home.said(), ["one", "two", "three", "four"]);
}

#[test]
fn a_named_file_must_be_a_transcript() {
    let home = Home::new();
    append(&home.path().join("notes.md"), "# Notes\n{\"a\": 1}\n");
    assert!(home.error(&["scan", "--transcript", "absent.jsonl"]).contains("absent.jsonl"));
    assert!(
        home.error(&["scan", "--transcript", "notes.md"]).contains("notes.md is not a transcript")
    );
    append(
        &home.path().join("joined.jsonl"),
        session_text("s", &[user("1", "a")]).replace('\n', "\r"),
    );
    assert!(home.error(&["scan", "--transcript", "joined.jsonl"]).contains("not a transcript"));
    assert!(home.error(&["scan", "--transcript", "."]).contains("not a plain file"));
}

#[test]
fn a_huge_message_keeps_its_start_and_a_full_day_rolls_over() {
    let home = Home::new();
    home.converse("s", &[user("1", &"。".repeat(400_000)), assistant("2", "That was long.")]);
    assert!(home.output(&["scan"]).1.contains("message s/1 is past the limit"));
    assert!(home.read("vault/raw/2026-03-04.md").ends_with("keeps its first 1 MiB]\n\n"));
    home.converse("s", &[user("3", "Sorry.")]);
    home.scan();
    assert_eq!(home.read("vault/raw/2026-03-04-2.md").matches("\n> ").count(), 2);
}

#[test]
fn the_owners_own_bytes_in_a_raw_file_stay() {
    let home = Home::new();
    let own = "# My day\n\n## Morning\nA note with no line end";
    home.write("vault/raw/2026-03-04.md", own);
    home.converse("s", &[user("1", "hello")]);
    home.scan();
    assert!(home.raw().starts_with(&format!("{own}\n<!-- otolith:message ")));
}
