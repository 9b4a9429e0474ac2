//! A lived-in workspace that can be put back as it was, and ways to run the binary on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::Home;

pub type Files = BTreeMap<String, Vec<u8>>;

pub const LOG: &str = "memory/2026-03-07.md";
pub const TOPIC: &str = "memory/topic-orchard.md";
pub const TRANSCRIPT: &str = "chat.jsonl";
pub const CHATS: &str = "conversations.json";
pub const GATE: &str = "K-20260302-001";
/// An item that was dropped.
pub const PUMP: &str = "S-20260302-001";
pub const BACKUP: &str = "otolith-20260302-090000.tar.gz";

/// What the workspace was told before any fault. Only a job that is meant to may lose one.
/// `BACKUP` holds the first four.
pub const FACTS: [&str; 9] = [
    "My own words about the lighthouse",
    "Pressed forty litres of cider",
    "The gate is green",
    "Wenna keeps the accounts",
    "Decided to graft the quince in April",
    "The pears ripen last",
    "Return the ladder",
    "barrel seven",
    "Handwritten note on the frost",
];

pub struct Rig {
    pub home: Home,
    start: Files,
}

impl Rig {
    /// The clock stands on a Saturday evening, when every daily and weekly job is due.
    pub fn new() -> Self {
        let mut home = Home::new();
        home.set("PATH", &std::env::var("PATH").unwrap());
        home.set_now("2026-03-02T09:00:00Z");
        home.write("MEMORY.md", "# Memory\n\nMy own words about the lighthouse\n");
        home.write(
            "memory/user/entities/Wenna.md",
            "# Wenna\n\n**类型**: person\n\n## 描述\nWenna keeps the accounts\n",
        );
        home.run(&["add", "The gate is green"]);
        home.run(&["log", "Pressed forty litres of cider", "--category", "done"]);
        home.run(&["backup"]);
        home.run(&["add", "Return the ladder", "--kind", "task", "--expires", "2026-03-05"]);
        home.run(&["log", "Decided to graft the quince in April", "--category", "decision"]);
        home.run(&["topic", "orchard", "The pears ripen last"]);
        home.run(&["add", "The pump is new", "--kind", "skill"]);
        home.run(&["drop", PUMP]);
        home.run(&["working", "cask", "barrel seven"]);
        home.run(&["backup"]);
        home.write(LOG, "# 2026-03-07\n\nHandwritten note on the frost\n");
        home.set_now("2026-03-07T21:00:00Z");
        let said = json!({"sender": "human", "text": "Where is the smokehouse?", "created_at": "2025-02-01T10:00:00Z"});
        let chats = json!([{"uuid": "old", "chat_messages": [said]}]);
        fs::write(home.path().join(CHATS), chats.to_string()).unwrap();
        let rig = Self { start: home.files(""), home };
        rig.say("m1", "I prefer my invoices as spreadsheets, never as PDF.");
        rig.say("m2", "We decided to move the beehives to the east meadow.");
        rig
    }

    /// A workspace of format 1, which the next command upgrades.
    pub fn of_format_1() -> Self {
        Self::of(crate::migration::old_workspace())
    }

    /// Any workspace, as it stands now.
    pub fn of(mut home: Home) -> Self {
        home.set("PATH", &std::env::var("PATH").unwrap());
        Self { start: home.files(""), home }
    }

    /// Adds a message of the owner's to the transcript.
    pub fn say(&self, id: &str, text: &str) {
        let path = self.home.path().join(TRANSCRIPT);
        let header = || "{\"type\":\"session\",\"version\":3,\"id\":\"talk\"}\n".to_string();
        let before = fs::read_to_string(&path).unwrap_or_else(|_| header());
        let message = json!({"role": "user", "content": text});
        let line = json!({"type": "message", "id": id, "timestamp": "2026-03-07T10:00:00Z", "message": message});
        fs::write(path, format!("{before}{line}\n")).unwrap();
    }

    pub fn reset(&self) {
        fs::remove_dir_all(self.home.workspace()).unwrap();
        for (path, bytes) in &self.start {
            self.home.write(path, bytes);
            self.set_mode(&self.home.workspace().join(path), 0o600);
            if let Some(closed) = path.strip_suffix("/.gitignore") {
                self.set_mode(&self.home.workspace().join(closed), 0o700);
            }
        }
    }

    pub fn set_mode(&self, path: &Path, mode: u32) {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }

    /// The binary, started by `wrapper`.
    pub fn under(&self, wrapper: &[&str], arguments: &[&str]) -> Command {
        let mut command = self.home.program(wrapper[0]);
        command.args(&wrapper[1..]).arg(env!("CARGO_BIN_EXE_otolith")).args(arguments);
        command
    }

    /// What the owner would call their memory: no state, records, backups or hidden files.
    pub fn memory(&self) -> Files {
        let mut files = self.home.files("");
        let is_aside =
            |path: &str| path.starts_with("backups/") || path.starts_with("vault/history/");
        files.retain(|path, _| !is_aside(path) && !format!("/{path}").contains("/."));
        files
    }

    #[track_caller]
    pub fn assert_finds(&self, text: &str) {
        let hits = self.home.run(&["search", "--all", text]);
        assert!(hits.contains(text), "a search for {text:?} gave: {hits}");
    }
}

pub fn holds(files: &Files, text: &str) -> bool {
    files.values().any(|bytes| memchr::memmem::find(bytes, text.as_bytes()).is_some())
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// Says which of many trials it was, if an assertion fails while it lives.
pub struct Trial(pub String);

impl Drop for Trial {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the trial: {}", self.0);
        }
    }
}
