//! A program as the judge.
#![cfg(unix)]

use std::fs;

use serde_json::json;

use super::reply;
use crate::support::{Home, each};
use crate::transcripts::{assistant, user};

const SAID: &str = "I prefer aisle seats on long flights.";

/// A home whose judge is this shell script, with `arguments`.
fn judged_by(script: &str, arguments: &[&str], settings: &str) -> Home {
    let home = Home::new();
    let script = format!("PATH=/usr/bin:/bin; {script}");
    let command = json!([&["/bin/sh", "-c", &script, "judge"], arguments].concat());
    home.write(
        ".otolith/config.toml",
        format!("[judge]\nuse = 'command'\ncommand = {command}\n{settings}"),
    );
    home.converse("talk", &[user("a", SAID)]);
    home
}

fn saved(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path().join(name)).unwrap()
}

#[test]
fn the_program_gets_its_arguments_as_they_are_and_the_question_on_its_input() {
    let answer = reply("preference", "Wants aisle seats on flights", &[1]).to_string();
    let script =
        r#"cat > ~/input; env > ~/variables; ls -A > ~/folder; echo "$1" > ~/word; echo "$2""#;
    let mut home = judged_by(script, &["$HOME; `id` *", &answer], "");
    home.set("CLAUDECODE", "1");
    assert_eq!(each(&home.json(&["scan"])["memories"], "text"), ["Wants aisle seats on flights"]);
    let input = saved(&home, "input");
    assert!(
        input.contains("Reply with JSON alone") && input.lines().last().unwrap().contains(SAID)
    );
    assert_eq!([saved(&home, "word"), saved(&home, "folder")], ["$HOME; `id` *\n", ""]);
    let has = |variable| saved(&home, "variables").lines().any(|line| line == variable);
    let variables = ["OTOLITH_JUDGING=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDECODE=1"];
    assert_eq!(variables.map(has), [true, true, false]);
    assert_eq!(home.json(&["status"])["judge"]["purposes"], json!({ "judge": 1 }));
}

#[test]
fn a_transcript_that_the_program_saves_is_not_captured() {
    let answer = reply("preference", "Wants aisle seats on flights", &[1]).to_string();
    let home = judged_by(r#"cat > ~/input; echo "$1""#, &[&answer], "");
    home.scan();
    home.converse("its-own", &[user("a", &saved(&home, "input")), assistant("b", &answer)]);
    assert_eq!((home.scan(), home.said()), (0, vec![SAID.to_string()]));
}

#[test]
fn a_program_that_fails_is_stood_in_for_and_its_messages_wait() {
    for (script, reason) in [
        ("echo 'Please log in first' >&2; exit 3", "Please log in first"),
        ("sleep 600 & sleep 600", "timeout_seconds"),
        ("yes", "too long"),
        ("true", "no reply"),
    ] {
        let limit = if script.contains("sleep") { "timeout_seconds = 1" } else { "" };
        let scanned = judged_by(script, &[], limit).json(&["scan"]);
        assert!(scanned["warnings"].to_string().contains(reason), "{scanned}");
        assert_eq!(
            (each(&scanned["memories"], "text"), &scanned["waiting"]),
            (vec![SAID], &json!(1))
        );
    }
}

#[test]
fn a_missing_program_is_named_by_status_and_costs_no_call() {
    let home = judged_by("", &[], "");
    home.write(".otolith/config.toml", "[judge]\ncommand = ['/nowhere/oracle']\n");
    home.scan();
    let status = home.run(&["status"]);
    assert!(status.contains("0 of 24 model calls today; 1 message waits"), "{status}");
    assert!(status.contains("`oracle`, for all conversations; failed: it could not be started"));
}
