//! Whom `hook hermes` tells anything.

use serde_json::{Value, json};

use super::{HERMES, home_with};
use crate::support::Home;

const DIRECT: &str = "agent:main:telegram:dm:111";

fn home() -> Home {
    let home = home_with("owners = [\"telegram:111\"]");
    home.add(&["Keep replies short", "--kind", "preference"]);
    home.write("memory/trips.md", "- The ferry to Ameland leaves from pier nine\n");
    home.run(&["index"]);
    home
}

/// `Null` if it printed nothing.
fn turn(home: &Home, session: &str, platform: &str, sender: &str, key: &str) -> Value {
    let extra = json!({
        "user_message": "Which pier does the ferry to Ameland leave from?", "is_first_turn": true,
        "platform": platform, "sender_id": sender, "session_key": key,
    });
    let cwd = home.path().join("kiln");
    let event = json!({ "hook_event_name": "pre_llm_call", "session_id": session, "cwd": cwd, "extra": extra });
    let mut command = assert_cmd::Command::from_std(home.command(&["hook", "hermes"]));
    let output = command.write_stdin(event.to_string()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}

#[test]
fn the_owner_is_told_and_only_a_terminal_has_a_project() {
    let home = home();
    for (answer, has_folder) in [
        (turn(&home, "a", "cli", "", ""), true),
        (turn(&home, "b", "telegram", "111", DIRECT), false),
    ] {
        let told = answer["context"].as_str().unwrap();
        assert!(told.contains("Keep replies short") && told.contains("pier nine"), "{told}");
        assert_eq!((&answer["owner"], answer["folder"].is_string()), (&json!(true), has_folder));
    }
}

#[test]
fn nobody_else_is_told_anything() {
    let mut home = home();
    for (platform, sender, key) in [
        ("telegram", "222", "agent:main:telegram:dm:222"),
        ("telegram", "111", "agent:main:telegram:group:-5:111"),
        ("telegram", "111", ""),
        ("telegram", "", DIRECT),
        ("discord", "111", "agent:main:discord:dm:111"),
        ("subagent", "111", DIRECT),
        ("cron", "", ""),
        ("api_server", "", ""),
        ("", "", ""),
    ] {
        assert_eq!(
            turn(&home, "s", platform, sender, key),
            Value::Null,
            "{platform} {sender} {key}"
        );
    }
    home.set("HERMES_SESSION_SOURCE", "tool");
    assert_eq!(turn(&home, "s", "cli", "", ""), Value::Null);
}

#[test]
fn with_no_key_the_database_says_what_kind_of_chat_it_is() {
    let home = home();
    let _database = home.database(HERMES);
    assert_eq!(turn(&home, "20261231_064054_25a91d", "telegram", "111", "")["owner"], true);
    assert_eq!(turn(&home, "20261231_064028_0ecf6be8", "telegram", "111", ""), Value::Null);
}

#[test]
fn nothing_is_told_in_an_excluded_folder() {
    let home = home();
    home.exclude_the_kiln();
    assert_eq!(turn(&home, "s", "cli", "", "")["context"], Value::Null);
}
