//! What `setup` says that it found.

use serde_json::json;

use super::auto_memory::remembered_in;
use super::put;
use crate::support::Home;

#[test]
fn setup_captures_the_history_and_says_what_can_be_recalled_or_imported() {
    let mut home = Home::new();
    let memory = remembered_in(&home, "kiln");
    let record = json!({
        "type": "user", "uuid": "a", "sessionId": "talk", "timestamp": "2026-03-03T10:00:00Z",
        "message": { "role": "user", "content": "I prefer cone six glazes." },
    });
    put(&home, &memory.replace("/memory", "/talk.jsonl"), format!("{record}\n"));
    home.write("MEMORY.md", "- The kiln is in the shed\n");
    crate::setup::fake(&mut home, "claude", "");
    assert_eq!(home.json(&["setup", "claude-code", "--dry-run"])["found"], json!(null));
    assert_eq!(home.raw(), "");

    let shown = home.run(&["setup", "claude-code", "--yes"]);
    let recalled = "can now recall:\n  1 conversation (claude-code: 1), with 1 message\n  1 note\n";
    assert!(shown.contains(recalled) && shown.contains("4 memories to bring in"), "{shown}");
    assert!(home.run(&["search", "glazes"]).contains("cone six"));
    let found = || home.json(&["setup", "claude-code", "--yes"])["found"].clone();
    assert_eq!(found()["hosts"], json!({ "claude-code": 1 }));
    home.run(&["import", found()["importable"][0]["path"].as_str().unwrap()]);
    assert_eq!((&found()["items"], &found()["importable"]), (&json!(4), &json!([])));
}
