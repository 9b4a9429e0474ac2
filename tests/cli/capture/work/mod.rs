//! What the agent did, and what later conversations make of it.

mod finding;
mod keeping;
mod procedures;
mod returning;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Home;
use crate::transcripts::{append, jsonl};

const HOSTS: &str = "[capture]\nhosts = ['claude-code', 'codex']\n";
const BROKEN: &str = "Exit code 1\n> tides@1.0.0 test\nloading 14 fixtures\n\
    Error: libgeos.so.3: cannot open shared object file\n    at load (node:internal) {\n  code: 'ERR_NATIVE_LOAD'\n}";

fn coding_home() -> Home {
    let home = Home::new();
    home.write(".otolith/config.toml", HOSTS);
    home
}

/// A conversation in Claude Code, one record a second.
struct Talk {
    name: String,
    folder: PathBuf,
    path: PathBuf,
    day: u32,
    records: Vec<Value>,
}

impl Talk {
    /// In the folder `project`, on a `day` of March.
    fn new(home: &Home, name: &str, project: &str, day: u32) -> Self {
        let folder = home.path().join(project);
        std::fs::create_dir_all(&folder).unwrap();
        let path = home.path().join(format!(".claude/projects/{project}/{name}.jsonl"));
        Self { name: name.into(), folder, path, day, records: Vec::new() }
    }

    fn record(mut self, role: &str, content: Value, stop: Option<&str>) -> Self {
        let number = self.records.len();
        let time = format!("2026-03-{:02}T07:{:02}:{:02}Z", self.day, number / 60, number % 60);
        self.records.push(json!({
            "type": role, "uuid": format!("{}-{number:032}", self.name), "sessionId": self.name,
            "timestamp": time, "cwd": self.folder, "gitBranch": "feat/harbour",
            "message": { "role": role, "content": content, "stop_reason": stop },
        }));
        self
    }

    fn ask(self, text: &str) -> Self {
        self.record("user", text.into(), None)
    }

    fn reply(self, text: &str) -> Self {
        self.record("assistant", json!([{ "type": "text", "text": text }]), Some("end_turn"))
    }

    fn call(self, tool: &str, input: Value, output: &str, failed: bool) -> Self {
        let id = format!("call{}", self.records.len());
        let call = json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]);
        let result = json!([{ "type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed }]);
        self.record("assistant", call, Some("tool_use")).record("user", result, None)
    }

    fn run(self, command: &str, output: &str) -> Self {
        self.call("Bash", json!({ "command": command }), output, output.starts_with("Exit code"))
    }

    fn edit(self, path: &str) -> Self {
        let input = json!({ "file_path": self.folder.join(path), "new_string": "edited words" });
        self.call("Edit", input, "Updated.", false)
    }

    fn mend(self) -> Self {
        self.ask("Get the suite passing")
            .run("npm test", BROKEN)
            .run("npm rebuild geos-native", "rebuilt 212 modules")
            .edit("src/chart/depths.js")
            .run(
                "git commit -am 'Pin the binding'",
                "[feat/harbour 9c41f0e2ab] Pin the binding\n 1 file changed",
            )
            .reply("All green.")
    }

    fn release(self, version: &str) -> Self {
        self.ask(&format!("Cut release {version}"))
            .run(&format!("npm version {version}"), "ok")
            .run("npm run bundle", "ok")
            .run("fly deploy --app tides", "ok")
            .reply(&format!("Released {version}."))
    }

    fn write(self) -> Self {
        append(&self.path, jsonl(&self.records));
        self
    }
}
