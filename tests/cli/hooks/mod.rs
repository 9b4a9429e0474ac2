//! `hook`, run as Claude Code and Codex run it.

mod capture;
mod failures;
mod questions;
mod recall;
mod speaker;
mod standing;

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Home;

fn feed(mut command: Command, input: &[u8]) -> Output {
    let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = pipes.spawn().unwrap();
    // A hook that has seen enough need not read to the end.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

/// What the model is told, which is empty if the hook printed nothing.
fn send_as(home: &Home, arguments: &[&str], event: &Value) -> String {
    let output = feed(home.command(arguments), event.to_string().as_bytes());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    if output.stdout.is_empty() {
        return String::new();
    }
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], event["hook_event_name"]);
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_string()
}

pub fn send(home: &Home, event: &Value) -> String {
    send_as(home, &["hook", "claude-code"], event)
}

fn event(name: &str, session: &str, field: &str, value: &str) -> Value {
    json!({ "hook_event_name": name, "session_id": session, "transcript_path": null, field: value })
}

pub fn prompt(session: &str, text: &str) -> Value {
    event("UserPromptSubmit", session, "prompt", text)
}

fn start(session: &str, source: &str) -> Value {
    event("SessionStart", session, "source", source)
}

/// For what a hook left to its background process.
#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let waited = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        holds()
    });
    assert!(waited, "gave up waiting for {what}");
}

const FERRY: &str = "The ferry to Ameland leaves from pier nine";
const ABOUT_FERRY: &str = "Which pier does the ferry to Ameland leave from?";

/// The note is in no start-up context, and the index is ready.
fn home_with_notes() -> Home {
    let home = Home::new();
    home.write("memory/trips/islands.md", format!("- {FERRY}\n"));
    home.write(
        "memory/house/garden.md",
        "- The quince needs pruning in February\n- 豆包每天早上七点吃药\n",
    );
    home.run(&["index"]);
    home
}
