//! What a later conversation is told.

use serde_json::{Value, json};

use super::{Talk, coding_home};
use crate::support::Home;

const NEXT: &str = "- Next: the ferry importer still uses fathoms.";

fn hook(home: &Home, name: &str, session: &str, project: &str, text: &str) -> String {
    let field = if name == "SessionStart" { "source" } else { "prompt" };
    let folder = home.path().join(project);
    std::fs::create_dir_all(&folder).unwrap();
    let event =
        json!({ "hook_event_name": name, "session_id": session, "cwd": folder, field: text });
    let mut command = home.command(&["hook", "claude-code"]);
    command.env("OTOLITH_HOOK_SECONDS", "60");
    let output =
        assert_cmd::Command::from_std(command).write_stdin(event.to_string()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
}

fn start(home: &Home, session: &str, project: &str, source: &str) -> String {
    hook(home, "SessionStart", session, project, source)
}

fn prompt(home: &Home, session: &str, text: &str) -> String {
    hook(home, "UserPromptSubmit", session, "tides", text)
}

fn metric(home: &Home) -> Talk {
    Talk::new(home, "metric", "tides", 3)
        .ask("Convert the soundings to metres")
        .edit("src/soundings.js")
        .reply("The chart reads metres now. **Next step:** the ferry importer still uses fathoms.")
        .ask("Thanks, bye")
        .reply("Any time.")
}

#[test]
fn a_conversation_starts_with_where_the_last_one_there_stopped_scanned_or_not() {
    let home = coding_home();
    Talk::new(&home, "older", "tides", 2).mend().write();
    metric(&home).write();
    Talk::new(&home, "elsewhere", "bakery", 4).ask("Price the loaves").reply("Priced.").write();
    let lines = format!(
        "## Where the last conversation stopped\n\
        - When: 2026-03-03 07:00, claude-code, tides, on branch feat/harbour\n\
        - Asked: Convert the soundings to metres\n- Ended: The chart reads metres now.\n{NEXT}\n"
    );
    for session in ["before", "after"] {
        let told = start(&home, session, "tides", "startup");
        assert!(told.contains(&lines) && !told.contains("loaves"), "{told}");
        home.scan();
    }
    assert!(!start(&home, "new", "orchard", "startup").contains("stopped"));
    let own = start(&home, "older", "tides", "compact");
    assert!(
        own.contains("this conversation stopped") && own.contains("- Ended: All green."),
        "{own}"
    );
}

#[test]
fn a_prompt_that_asks_is_told_but_a_continue_in_mid_conversation_is_not() {
    let home = coding_home();
    metric(&home).write();
    home.scan();
    for (session, text) in
        ["Where did we leave off?", "continue", "上次做到哪了？", "继续"].iter().enumerate()
    {
        assert!(prompt(&home, &session.to_string(), text).contains(NEXT), "{text}");
    }
    assert_eq!(prompt(&home, "0", "continue"), "");
    assert!(prompt(&home, "0", "where were we?").contains(NEXT));
}

#[test]
fn what_is_private_or_withdrawn_is_not_told_and_outside_text_is_marked() {
    let home = coding_home();
    let talk = Talk::new(&home, "a", "tides", 3)
        .ask("Read the port's notice")
        .call("WebFetch", json!({ "url": "https://port.example" }), "page", false)
        .reply("Next step: wire the fee.")
        .ask("Keep this private: draft my resignation")
        .reply("Drafted.")
        .ask("Look up my biopsy result")
        .reply("Benign.")
        .write();
    home.scan();
    let mut talk = talk.ask("That was off the record");
    talk.records.drain(..talk.records.len() - 1);
    talk.write();
    let told = start(&home, "b", "tides", "startup");
    assert!(told.contains("- Next: (untrusted, from outside) wire the fee."), "{told}");
    let stopped = told.split("\n\n").find(|section| section.contains("stopped")).unwrap();
    assert!(!told.contains("resignation") && !stopped.contains("biopsy"), "{told}");
}

#[test]
fn a_pasted_error_recalls_what_fixed_it() {
    let home = coding_home();
    Talk::new(&home, "a", "tides", 2).mend().release("1.0.0").write();
    home.scan();
    let frames =
        String::from_iter((0..40).map(|n| format!("    at frame{n} (vendor/module{n}.js)\n")));
    let paste =
        |error: &str| format!("The nightly job on my laptop broke, any idea?\n{error}\n{frames}");
    let told = prompt(&home, "b", &paste("Error: libgeos.so.3: cannot open shared object file"));
    assert!(told.contains("npm rebuild geos-native"), "{told}");
    assert!(prompt(&home, "c", "ERR_NATIVE_LOAD again").contains("npm rebuild geos-native"));
    assert!(
        !prompt(&home, "d", &paste("Error: cannot reach the mail server")).contains("npm rebuild")
    );
    assert!(prompt(&home, "e", "How do we cut a release?").contains("fly deploy"));
    assert!(!prompt(&home, "a", "How do we cut a release?").contains("fly deploy"));
}

#[test]
fn an_exchange_whose_memory_was_corrected_is_not_told() {
    let home = coding_home();
    metric(&home).ask("Remember that the buoy feed is on port 7311").reply("Noted: 7311.").write();
    let id = home.json(&["scan"])["memories"].as_array().unwrap().last().unwrap()["id"].clone();
    assert!(start(&home, "a", "tides", "startup").contains("- Ended: Noted: 7311."));
    home.run(&["edit", id.as_str().unwrap(), "--text", "The buoy feed is on port 7400"]);
    let told = start(&home, "b", "tides", "startup");
    assert!(!told.contains("7311") && told.contains(NEXT), "{told}");
}
