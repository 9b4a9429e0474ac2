//! `setup`, with scripts standing in for the hosts' and the system's programs.
#![cfg(unix)]

mod coding_agents;
mod lending;
mod openclaw;
mod profiles;
mod schedule;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Home;

/// A name with all that a shell, cron, systemd or XML would like to interpret.
const AWKWARD: &str = r#"it's "50% off" $HOME & `id` \\ <书>"#;

/// Puts a script on a `PATH` that has nothing real on it. Its calls are recorded.
pub fn fake(home: &mut Home, name: &str, script: &str) {
    let record = format!(r#"(IFS='|'; printf '%s\n' "$*") >> "$HOME/bin/{name}.calls""#);
    put(home, "bin/source", &format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{record}\n{script}\n"));
    // Written by this process, it could be held open by another test's fork, and be "busy".
    let mut copy = home.program("/usr/bin/install");
    assert!(copy.args(["bin/source", &format!("bin/{name}")]).status().unwrap().success());
    set_path(home);
}

fn set_path(home: &mut Home) {
    let folders = [home.path().join("bin"), home.path().join(AWKWARD)];
    home.set("PATH", std::env::join_paths(folders).unwrap().to_str().unwrap());
}

/// Each call's arguments, with `|` between them.
pub fn calls(home: &Home, name: &str) -> Vec<String> {
    text(home, &format!("bin/{name}.calls")).lines().map(String::from).collect()
}

/// Installs otolith under an awkward path, and returns that and an awkward workspace with a note.
fn awkward_paths(home: &mut Home) -> (String, String) {
    put(home, &format!("{AWKWARD}/notes/MEMORY.md"), "- The kiln is in the shed\n");
    let folder = home.path().join(AWKWARD);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_otolith"), folder.join("otolith")).unwrap();
    set_path(home);
    ["otolith", "notes"].map(|name| folder.join(name).to_str().unwrap().to_string()).into()
}

fn put(home: &Home, path: &str, text: &str) {
    let path = home.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Empty if there is no such file.
fn text(home: &Home, path: &str) -> String {
    fs::read_to_string(home.path().join(path)).unwrap_or_default()
}

fn parsed(home: &Home, path: &str) -> Value {
    serde_json::from_str(&text(home, path)).unwrap()
}

/// Every file in the home, but for the fakes and their records.
fn snapshot(home: &Home) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(home.path()).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let files = files.filter(|path| !path.starts_with(home.path().join("bin")));
    files.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn nothing_changes_without_a_yes() {
    let home = Home::new();
    let shown = home.run(&["setup", "codex", "--dry-run"]);
    assert!(shown.contains("hooks.json") && shown.contains("opts in to capture"), "{shown}");
    assert!(home.error(&["setup", "codex"]).contains("--yes"));
    assert_eq!(home.json(&["setup", "codex", "--dry-run"])["applied"], false);
    assert_eq!(snapshot(&home), BTreeMap::new());
}

#[test]
fn alone_it_sets_up_the_hosts_that_it_finds() {
    let home = Home::new();
    let shown = home.run(&["setup"]);
    assert!(shown.contains("were not found") && shown.contains("\"mcpServers\""), "{shown}");
    put(&home, ".codex/config.toml", "model = \"o\"\n");
    let hosts = || home.json(&["status"])["hosts"].clone();
    assert_eq!(
        hosts()[2],
        json!({ "name": "codex", "found": true, "wired": false, "lastCapture": null })
    );
    home.run(&["setup", "--yes"]);
    assert_eq!([0, 1, 2].map(|host| hosts()[host]["wired"] == true), [false, false, true]);
    assert!(!home.path().join(".claude").exists());
    home.run(&["setup", "--remove", "--yes"]);
    assert_eq!(text(&home, ".codex/config.toml"), "model = \"o\"\n");
    assert!(!home.path().join(".codex/hooks.json").exists());
}

#[test]
fn one_hosts_broken_settings_stop_only_that_host() {
    let home = Home::new();
    put(&home, ".claude/settings.json", "{ broken");
    put(&home, ".codex/config.toml", "");
    assert!(home.error(&["setup", "--yes"]).contains("settings.json was left as it is"));
    assert_eq!(text(&home, ".claude/settings.json"), "{ broken");
    assert!(text(&home, ".codex/hooks.json").contains("hook codex"));
}
