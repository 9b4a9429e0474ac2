//! OpenCode, Hermes and pi, from what each really wrote, and every host's changes of format.

mod changed;
mod hermes;
mod hermes_hook;
mod opencode;
mod pi;
mod setup;

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;

use crate::support::Home;

const OPENCODE: (&str, &str) =
    (".local/share/opencode/opencode.db", include_str!("../../fixtures/hosts/opencode.sql"));
const HERMES: (&str, &str) = (".hermes/state.db", include_str!("../../fixtures/hosts/hermes.sql"));
const PI: &str = include_str!("../../fixtures/hosts/pi.jsonl");

/// What each of the three did when it was asked to write the notes.
const WORK: [&str; 3] =
    ["Write the glaze notes", "I will look first.", "The glaze notes now say cone 6."];

/// On the day of the fixtures, with every host opted in and `above` at the top of the config.
fn home_with(above: &str) -> Home {
    let mut home = Home::new();
    home.set_now("2026-12-31T09:00:00Z");
    home.set("LOCALAPPDATA", &home.path().display().to_string());
    home.set("HERMES_HOME", &home.path().join(".hermes").display().to_string());
    fs::create_dir(home.path().join("kiln")).unwrap();
    let hosts = r#"["claude-code", "codex", "opencode", "hermes", "pi"]"#;
    home.write(".otolith/config.toml", format!("{above}\n[capture]\nhosts = {hosts}\n"));
    home
}

impl Home {
    /// A fixture's text, with its folders in this home.
    fn moved_in(&self, text: &str) -> String {
        text.replace("/home/ada", &self.path().to_str().unwrap().replace('\\', "/"))
    }

    /// Makes a host's database, and keeps it open as the host does.
    fn database(&self, (path, sql): (&str, &str)) -> Connection {
        let connection = Connection::open(self.put(path, "")).unwrap();
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF").unwrap();
        connection.execute_batch(&self.moved_in(sql)).unwrap();
        connection
    }

    fn put(&self, path: &str, text: &str) -> PathBuf {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// The marker of the raw message that has `words` in it.
    #[track_caller]
    fn marker_of(&self, words: &str) -> String {
        let raw = self.raw();
        let message = raw.split("<!-- otolith:message").find(|message| message.contains(words));
        message.unwrap_or_else(|| panic!("no {words:?} in {raw}")).lines().next().unwrap().into()
    }

    fn exclude_the_kiln(&self) {
        let config = self.read(".otolith/config.toml");
        self.write(".otolith/config.toml", config + "exclude = [\"~/kiln\"]\n");
    }
}
