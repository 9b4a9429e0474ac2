//! What differs between Linux, macOS and Windows: names, open files and child processes.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::mcp_client::Client;
use crate::support::Home;

#[test]
fn forgetting_empties_the_caches_that_a_server_has_open() {
    let home = Home::new();
    let id = home.add(&["The boathouse key hangs behind the zinnwald"]);
    home.write("memory/boats.md", "- The skiff needs new oars\n");
    home.run(&["index"]);
    let mut server = Client::start(&home, &[]);
    let mut hits = |query: &str| {
        server.answer("memory_search", json!({ "query": query }))["results"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(hits("zinnwald"), 1);
    assert_eq!(home.output(&["forget", &id, "--yes"]).1, "");
    assert_eq!(home.files_holding("zinnwald"), [""; 0]);
    assert_eq!((hits("zinnwald"), hits("skiff")), (0, 1));
}

#[test]
fn a_note_that_an_editor_has_open_is_still_changed() {
    let home = Home::new();
    home.write("memory/boats.md", "- The skiff needs new oars\r\n- The code word is zinnwald\r\n");
    let _open = File::open(home.workspace().join("memory/boats.md")).unwrap();
    home.run(&["forget", "--text", "The code word is zinnwald", "--yes"]);
    assert_eq!(home.read("memory/boats.md").trim_end(), "- The skiff needs new oars");
}

#[test]
fn a_title_never_gives_a_file_a_name_that_some_system_refuses() {
    let home = Home::new();
    for title in ["CON", "aux.md", r#"a<b>c:"d"|e?f*g\h."#] {
        let id = home.add(&["--title", title, &format!("The label says {title}")]);
        let path = home.json(&["get", &id])["path"].take();
        let name = path.as_str().unwrap().rsplit('/').next().unwrap().strip_prefix(&id).unwrap();
        assert!(name.chars().all(|c| c.is_alphanumeric() || "-.".contains(c)), "{name}");
    }
}

#[test]
fn a_workspace_may_lie_deeper_than_260_characters() {
    let home = Home::new();
    let deep = home.path().join(["a folder with a rather long name"; 8].join("/"));
    let run = |arguments: &[&str]| {
        home.json(&[&["--workspace", deep.to_str().unwrap()], arguments].concat())
    };
    let id = run(&["add", "The skiff is green"])["id"].take();
    run(&["edit", id.as_str().unwrap(), "--text", "The skiff is blue"]);
    assert!(run(&["search", "skiff"])["results"].to_string().contains("blue"));
    run(&["backup", "--verify", run(&["backup"])["path"].as_str().unwrap()]);
}

#[test]
fn a_hooks_output_ends_while_its_background_work_waits() {
    let home = Home::new();
    home.add(&["The skiff is green"]);
    let said = json!({
        "type": "user", "uuid": "1", "sessionId": "a", "timestamp": "2026-03-04T08:00:00Z",
        "message": { "role": "user", "content": "The ferry leaves from pier nine" },
    });
    let transcript = home.path().join(".claude/projects/boats/a.jsonl");
    fs::create_dir_all(transcript.parent().unwrap()).unwrap();
    fs::write(&transcript, format!("{said}\n")).unwrap();

    // The capture can't end before this lock is freed, so a hook that waited for it would hang.
    let lock = File::open(home.workspace().join(".otolith/state/lock")).unwrap();
    lock.lock().unwrap();
    let mut hook = home.command(&["hook", "claude-code"]);
    let mut hook =
        hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let event = json!({ "hook_event_name": "SessionEnd", "transcript_path": transcript });
    write!(hook.stdin.take().unwrap(), "{event}").unwrap();
    assert_eq!(hook.wait_with_output().unwrap().stderr, b"");
    drop(lock);
    let raw = home.workspace().join("vault/raw/2026-03-04.md");
    let is_captured = (0..1200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        fs::read_to_string(&raw).is_ok_and(|raw| raw.contains("pier nine"))
    });
    assert!(is_captured);
}

#[cfg(windows)]
mod windows {
    use super::*;
    use crate::transcripts::user;

    #[test]
    fn the_profile_is_the_home_whatever_a_shell_sets() {
        let mut home = Home::new();
        home.set("HOME", r"H:\");
        home.run(&["setup", "codex", "--yes"]);
        let hooks = fs::read_to_string(home.path().join(".codex/hooks.json")).unwrap();
        assert!(hooks.contains("otolith.exe") && !hooks.contains("H:"), "{hooks}");
    }

    #[test]
    fn a_judge_that_npm_installed_is_found() {
        let mut home = Home::new();
        fs::write(home.path().join("sage.cmd"), "@echo {\"memories\":[]}\r\n").unwrap();
        home.set("Path", &home.path().display().to_string());
        home.write(".otolith/config.toml", "[judge]\nuse = 'command'\ncommand = ['sage']\n");
        home.converse("talk", &[user("a", "I prefer aisle seats on long flights.")]);
        assert_eq!(home.output(&["tick"]).1, "");
        assert!(!home.run(&["context"]).contains("aisle"));
    }

    #[test]
    fn a_path_may_be_typed_with_backslashes_and_in_any_case() {
        let home = Home::new();
        home.write("memory/Boats.md", "- The skiff is green\n");
        let whole = home.workspace().join(r"memory\boats.md").display().to_string();
        for path in [r"MEMORY\boats.md", &whole, &whole.to_lowercase()] {
            assert_eq!(home.json(&["get", path])["path"], "memory/Boats.md");
        }
    }
}
