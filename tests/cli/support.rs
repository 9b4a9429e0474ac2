//! A temporary home with a workspace in it, a cleared environment and a fixed clock.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const TODAY: &str = "2026-03-04";

pub struct Home {
    folder: tempfile::TempDir,
    variables: BTreeMap<String, String>,
}

impl Home {
    /// The clock stands at 09:00 UTC on `TODAY`, a Wednesday. The workspace is where OpenClaw has it.
    pub fn new() -> Self {
        // Windows names a profile after its owner, so that is where spaces and Chinese turn up.
        let folder = tempfile::TempDir::with_prefix(if cfg!(windows) { "林 Wei" } else { ".tmp" });
        let mut home = Self { folder: folder.unwrap(), variables: BTreeMap::new() };
        fs::create_dir_all(home.workspace()).unwrap();
        home.set("TZ", "UTC");
        // A debug build on a busy machine would race the hooks' deadline.
        home.set("OTOLITH_HOOK_SECONDS", "120");
        home.set_now(&format!("{TODAY}T09:00:00Z"));
        home
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn workspace(&self) -> PathBuf {
        self.path().join(".openclaw").join("workspace")
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.variables.insert(variable.into(), value.into());
    }

    pub fn set_now(&mut self, time: &str) {
        self.set("OTOLITH_NOW", time);
    }

    /// Any program, in this home's environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        command.env_clear().env(home, self.path()).current_dir(self.path());
        if cfg!(windows) {
            // Windows has no sockets or temporary folder without these, and Wine needs its own.
            let is_needed = |name: &str| {
                ["SYSTEMROOT", "COMSPEC", "TEMP"].contains(&name) || name.starts_with("WINE")
            };
            command.envs(std::env::vars().filter(|(name, _)| is_needed(&name.to_uppercase())));
        }
        command.envs(&self.variables);
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_otolith"));
        command.args(arguments);
        command
    }

    /// Stdout and stderr of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments:?} failed: {stderr}");
        (String::from_utf8(output.stdout).unwrap(), stderr)
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        self.output(arguments).0
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], arguments].concat())).unwrap()
    }

    /// Stderr of a command that must fail, and not by a panic.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{arguments:?} gave {}: {stderr}",
            output.status
        );
        stderr
    }

    /// Saves an item and returns its ID.
    #[track_caller]
    pub fn add(&self, arguments: &[&str]) -> String {
        self.json(&[&["add"], arguments].concat())["id"].as_str().unwrap().to_string()
    }

    /// Writes a file of the workspace, as another program would.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.workspace().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.workspace().join(path)).unwrap()
    }

    /// Removes a file or folder of the workspace.
    #[track_caller]
    pub fn remove(&self, path: &str) {
        let path = self.workspace().join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// As a reader sees it, without the comments that hold otolith's links.
    #[track_caller]
    pub fn read_plain(&self, path: &str) -> String {
        let links = regex::Regex::new(" ?<!-- otolith:(entry|copy|wrote) .*?-->").unwrap();
        links.replace_all(&self.read(path), "").into_owned()
    }

    /// Every file under a folder of the workspace (`""` for all of it), by relative path.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.workspace().join(folder)).into_iter().flatten();
        let relative = |path: &Path| {
            path.strip_prefix(self.workspace()).unwrap().to_str().unwrap().replace('\\', "/")
        };
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| (relative(entry.path()), fs::read(entry.path()).unwrap())).collect()
    }

    /// The files of the workspace, caches and state included, whose name or bytes hold `text`.
    pub fn files_holding(&self, text: &str) -> Vec<String> {
        let holds = |(path, bytes): &(String, Vec<u8>)| {
            path.contains(text) || memchr::memmem::find(bytes, text.as_bytes()).is_some()
        };
        self.files("").into_iter().filter(holds).map(|(path, _)| path).collect()
    }
}

/// One string field of each object in a JSON array.
#[track_caller]
pub fn each<'a>(array: &'a Value, field: &str) -> Vec<&'a str> {
    array.as_array().unwrap().iter().map(|element| element[field].as_str().unwrap()).collect()
}
