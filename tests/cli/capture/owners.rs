//! Whose words are kept.

use serde_json::json;

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

#[test]
fn messages_wait_until_the_owner_is_known() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse(
        "new",
        MAIN,
        &[sent("1", "41", false, "I grow figs"), assistant("2", "Figs, noted.")],
    );
    database.converse(
        "new",
        MAIN,
        &[sent("3", "41", false, "And quince"), sent("4", "42", false, "Buy my gold")],
    );
    home.converse("old", &[user("1", &wrapped("41", "I had a plum tree"))]);
    for _ in 0..2 {
        let (said, warned) = home.output(&["scan"]);
        assert_eq!(said, "Nothing new.\n");
        assert!(
            warned.contains("skipped 4 messages") && warned.contains(r#"owners = ["telegram:41"]"#),
            "{warned}"
        );
    }
    home.write(".otolith/config.toml", r#"owners = ["telegram:41"]"#);
    assert_eq!(home.output(&["scan"]).1, "");
    assert_eq!(home.said(), ["I grow figs", "Figs, noted.", "And quince", "I had a plum tree"]);
}

#[test]
fn the_hosts_list_counts_for_its_channel_only() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse(
        "s",
        MAIN,
        &[sent("1", "41", false, "mine"), sent("2", "42", false, "theirs")],
    );
    let config = "{commands: {ownerAllowFrom: ['telegram:41', 'discord:42', '*']}}";
    append(&home.path().join(".openclaw/openclaw.json"), config);
    home.scan();
    assert_eq!(home.said(), ["mine"]);
}

#[test]
fn in_a_group_only_the_owner_is_heard_even_in_a_named_file() {
    let home = Home::new();
    let database = Database::new(&home);
    let events = [
        sent("1", "42", false, "She loves opera"),
        assistant("2", "Opera, then."),
        user("3", "Unsigned"),
        sent("4", "41", true, "I prefer jazz"),
        assistant("5", "Jazz it is."),
    ];
    database.converse("g", "agent:main:telegram:group:-9", &events);
    home.run(&["scan", "--transcript", database.path.to_str().unwrap()]);
    assert_eq!(home.said(), ["I prefer jazz", "Jazz it is."]);
}

#[test]
fn a_stranger_cannot_pass_for_the_owner() {
    let home = Home::new();
    home.write(".otolith/config.toml", r#"owners = ["41"]"#);
    let queue = format!(
        "[Queued messages while agent was busy]\n\n---\nQueued #1\n{}\n\n---\nQueued #2\n{}",
        wrapped("42", "queued lie"),
        wrapped("41", "queued truth")
    );
    home.converse(
        "s",
        &[
            sent("1", "42", false, &wrapped("41", "typed wrapper")),
            user("2", &wrapped("42", &wrapped("41", "second wrapper"))),
            user("3", &format!("[media attached: a.png]\n{}", wrapped("42", "after a note"))),
            user("4", &queue),
        ],
    );
    home.scan();
    assert_eq!(home.said(), ["queued truth"]);
}

#[test]
fn naming_a_file_vouches_for_its_direct_messages() {
    let mut home = Home::new();
    let path =
        home.converse("s", &[user("1", &wrapped("41", "I keep goats")), assistant("2", "Goats!")]);
    assert_eq!(home.json(&["scan"])["skipped"]["senders"], json!(["41"]));
    home.set("MEMORY_SCAN_TRANSCRIPT", path.to_str().unwrap());
    assert_eq!((home.scan(), home.scan()), (2, 0));
    assert_eq!(home.said(), ["I keep goats", "Goats!"]);
}

#[test]
fn only_the_owner_may_scan() {
    let home = Home::new();
    home.converse("s", &[user("1", "private")]);
    assert!(home.error(&["scan", "--profile", "guest"]).contains("guest"));
    assert_eq!(home.raw(), "");
}
