//! Claude Code's auto-memory.

use std::fs;

use serde_json::{Value, json};

use super::put;
use crate::support::Home;

const INDEX: &str =
    "# Memory\n\n- [Tests](no-mocks.md) — use the real store\n- [Role](role.md) — a miller\n";

fn note(name: &str, kind: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: About {name}\nmetadata:\n  node_type: memory\n  type: {kind}\n---\n\n{body}\n"
    )
}

/// Makes a project's folder and its memory, and returns the path of that.
pub fn remembered_in(home: &Home, project: &str) -> String {
    fs::create_dir_all(home.path().join(project)).unwrap();
    let folder = home.path().join(project).canonicalize().unwrap();
    let slug = folder.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = format!(".claude/projects/{slug}/memory");
    fill(home, &memory);
    memory
}

fn fill(home: &Home, memory: &str) {
    let notes = [
        ("MEMORY", INDEX.to_string()),
        ("no-mocks", note("no-mocks", "feedback", "Never mock the store.\n\n**Why:** see [[freeze]].")),
        ("role", note("role", "user", "Ines is a miller.")),
        ("freeze", note("freeze", "project", "合并在周四冻结。")),
        ("board", "\u{feff}---\r\nname: Board\r\ntype: Reference\r\n---\r\nBugs are on the Weir board.\r\n".into()),
    ];
    notes.iter().for_each(|(name, text)| _ = put(home, &format!("{memory}/{name}.md"), text));
}

/// The active items whose text starts so.
fn items(home: &Home, start: &str) -> Vec<Value> {
    let mut all = home.json(&["list"])["items"].as_array().unwrap().clone();
    all.retain(|item| {
        item["status"] == "active" && item["text"].as_str().unwrap().starts_with(start)
    });
    all
}

#[test]
fn each_note_gets_its_kind_and_its_project_and_the_index_nothing() {
    let home = Home::new();
    let memory = remembered_in(&home, "code/mill_race.v2");
    home.run(&["import", "--dry-run", &memory]);
    assert!(home.files("").is_empty());
    assert_eq!(home.json(&["import", &memory])["items"], 4);
    let placed = ["Never", "Ines", "合并", "Bugs"].map(|start| {
        let item = &items(&home, start)[0];
        json!([item["kind"], item["project"].is_string()])
    });
    assert_eq!(
        json!(placed),
        json!([
            ["preference", true],
            ["knowledge", false],
            ["knowledge", true],
            ["knowledge", true]
        ])
    );
    assert_eq!(items(&home, "Never")[0]["links"], json!([items(&home, "合并")[0]["id"]]));
    assert!(home.files_holding("node_type").is_empty());
    assert!(home.run(&["context", "--project", "code/mill_race.v2"]).contains("Never mock"));
    assert!(!home.run(&["context", "--full"]).contains("Weir board"));
    assert_eq!(home.json(&["import", &memory])["items"], 0);
}

#[test]
fn all_projects_come_at_once_and_a_transcript_tells_which_folder_is_meant() {
    let home = Home::new();
    remembered_in(&home, "kiln");
    remembered_in(&home, "payroll");
    let memory = remembered_in(&home, "水磨");
    fs::create_dir(home.path().join("风车")).unwrap();
    let record = json!({ "type": "user", "cwd": home.path().join("水磨").canonicalize().unwrap() });
    put(&home, &memory.replace("/memory", "/talk.jsonl"), format!("{record}\n"));
    home.write(".otolith/config.toml", "[capture]\nexclude = ['~/payroll']\n");
    home.run(&["import", ".claude/projects"]);
    assert_eq!(items(&home, "Never").len(), 2);
    let is_told = |project| home.run(&["context", "--project", project]).contains("Weir board");
    assert_eq!(["kiln", "水磨", "风车"].map(is_told), [true, true, false]);
}

#[test]
fn a_rewritten_note_replaces_its_item_unless_that_was_forgotten() {
    let home = Home::new();
    fill(&home, "moved");
    assert!(home.output(&["import", "moved"]).1.contains("--project"));
    assert_eq!(items(&home, "Never")[0]["project"], Value::Null);
    home.run(&["forget", items(&home, "Ines")[0]["id"].as_str().unwrap(), "--yes"]);
    put(&home, "moved/role.md", note("role", "user", "Ines is a retired miller."));
    put(&home, "moved/freeze.md", note("freeze", "project", "合并在周五冻结。"));
    assert_eq!(home.json(&["import", "moved"])["items"], 1);
    assert!(items(&home, "Ines").is_empty());
    assert_eq!(json!(items(&home, "合并"))[0]["text"], "合并在周五冻结。");

    fs::create_dir(home.path().join("weir")).unwrap();
    home.run(&["import", "moved", "--project", "weir"]);
    let frozen = items(&home, "合并");
    assert!(frozen.len() == 1 && frozen[0]["project"].as_str().unwrap().contains("weir"));
}

#[test]
fn notes_that_were_written_into_the_index_file_are_kept() {
    let home = Home::new();
    let text =
        "# Mill\n- Builds need zig 0.14.\n- The port is 7710.\n- [Debugging](debugging.md)\n";
    put(&home, ".claude/projects/-gone-mill/memory/MEMORY.md", text);
    home.run(&["import", ".claude"]);
    assert_eq!(items(&home, "").len(), 1);
    assert!(items(&home, "")[0]["text"].as_str().unwrap().ends_with("The port is 7710."));
}
