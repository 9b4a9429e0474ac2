//! Projects: which folders are one, and what each is told.

mod identity;
mod managing;
mod presence;
mod questions;
mod reach;
mod upgrade;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Home, TODAY};
use crate::transcripts::{append, jsonl};

/// Runs a script in the home, with git's identity set.
#[track_caller]
fn shell(home: &Home, script: &str) {
    let mut command = home.program("sh");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "Ines").env(format!("GIT_{role}_EMAIL"), "i@mill");
    }
    let output = command
        .env("PATH", std::env::var_os("PATH").unwrap())
        .args(["-ec", script])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A repository in the home, with a first commit of its own.
fn repository(home: &Home, folder: &str) -> PathBuf {
    // Wine has no git, so on Windows it is a repository without commits.
    if cfg!(windows) {
        let git = home.path().join(folder).join(".git");
        std::fs::create_dir_all(&git).unwrap();
        std::fs::write(git.join("HEAD"), "ref: refs/heads/main\n").unwrap();
        return home.path().join(folder);
    }
    shell(
        home,
        &format!(
            "git init -q {folder}; git -C {folder} commit -q --allow-empty -m 'Start {folder}'"
        ),
    );
    home.path().join(folder)
}

/// A Claude Code conversation in `folder`, captured and judged. The owner speaks first, and then every other time.
fn converse(home: &Home, folder: &Path, session: &str, turns: &[&str]) {
    let record = |(number, text): (usize, &&str)| {
        let role = ["user", "assistant"][number % 2];
        json!({
            "type": role, "uuid": format!("{session}-{number}"), "sessionId": session, "cwd": folder,
            "timestamp": format!("{TODAY}T08:00:{number:02}Z"), "message": { "role": role, "content": text },
        })
    };
    let path = home.path().join(format!(".claude/projects/p/{session}.jsonl"));
    append(&path, jsonl(&Vec::from_iter(turns.iter().enumerate().map(record))));
    home.run(&["scan", "--transcript", path.to_str().unwrap()]);
}

/// The hook's whole answer, which is null if it printed nothing.
fn hook(home: &Home, event: &Value) -> Value {
    let mut command = home.command(&["hook", "claude-code"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap_or_default()
}

fn told(answer: &Value) -> String {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
}

fn start(home: &Home, folder: &Path) -> String {
    told(&hook(home, &json!({ "hook_event_name": "SessionStart", "cwd": folder })))
}

fn recall(home: &Home, folder: &Path, prompt: &str) -> String {
    told(&hook(
        home,
        &json!({ "hook_event_name": "UserPromptSubmit", "cwd": folder, "prompt": prompt }),
    ))
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in:\n{text}"));
    absent.iter().for_each(|words| assert!(!text.contains(words), "{words:?} is in:\n{text}"));
}
