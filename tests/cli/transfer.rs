//! Importing and exporting.

mod past;

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::skills::{FILES, PEOPLE, assert_each_is_found_once, filled, hits};
use crate::support::{Home, each};

fn items_without_paths(home: &Home) -> Value {
    let mut items = home.json(&["list"])["items"].clone();
    items.as_array_mut().unwrap().iter_mut().for_each(|item| item["path"] = Value::Null);
    items
}

fn memory_files(home: &Home) -> BTreeMap<String, Vec<u8>> {
    home.files("").into_iter().filter(|(path, _)| !path.starts_with(".otolith")).collect()
}

fn import_from(home: &Home, other: &Home, folder: &str) -> Value {
    home.json(&["import", other.workspace().join(folder).to_str().unwrap()])
}

#[test]
fn a_dry_run_accounts_for_every_file_and_writes_nothing() {
    let home = filled();
    let before = home.files("");
    let preview = home.json(&["import", "--dry-run"]);
    assert_eq!(home.files(""), before);
    let mut paths = each(&preview["files"], "path");
    paths.sort();
    assert_eq!(paths, before.keys().collect::<Vec<_>>());
    assert!(
        preview["files"]
            .as_array()
            .unwrap()
            .iter()
            .all(|file| file["outcome"] == "imported" || file["reason"].is_string())
    );
    assert_eq!(preview["files"], home.json(&["import"])["files"]);
}

#[test]
fn an_import_keeps_ids_originals_and_privacy_and_is_harmless_to_repeat() {
    let home = filled();
    let before = items_without_paths(&home);
    let imported = home.json(&["import"]);
    assert_eq!(items_without_paths(&home), before);
    assert_each_is_found_once(&home);
    assert!(home.workspace().join(imported["backup"].as_str().unwrap()).is_file());
    assert_eq!(
        home.read(&format!("{}/{PEOPLE}", imported["originals"].as_str().unwrap())),
        FILES[4].1
    );
    assert!(
        hits(&home, &["telescope"])[0]["path"]
            .as_str()
            .unwrap()
            .starts_with("vault/private/items/")
    );
    assert!(home.add(&["Swept", "--kind", "event"]).ends_with("-001"));

    let after = memory_files(&home);
    assert_eq!(home.json(&["import"])["imported"], 0);
    assert_eq!(memory_files(&home), after);
}

#[test]
fn a_key_that_the_old_script_saves_after_an_import_replaces_its_item() {
    let home = filled();
    home.run(&["import"]);
    home.write(FILES[0].0, "# tea\n**值**: Rooibos\n**时间**: 2025-10-05 18:00\n");
    home.run(&["import"]);
    assert_eq!((hits(&home, &["rooibos"]).len(), hits(&home, &["oolong"]).len()), (1, 0));
}

#[test]
fn another_workspace_is_only_read_and_overwrites_nothing() {
    let (home, other) = (Home::new(), filled());
    for (home, text) in [(&home, "Our ladder is red"), (&other, "Their ladder is green")] {
        home.run(&["log", &format!("{text} today")]);
        home.add(&[text]);
    }
    other.add(&["It hangs in the barn", "--link", "K-20260304-001"]);
    let theirs = other.files("");
    import_from(&home, &other, "");
    assert_eq!(other.files(""), theirs);
    assert_each_is_found_once(&home);
    let ladders = json!(hits(&home, &["ladder"]));
    assert_eq!(each(&ladders, "snippet").iter().filter(|text| text.contains("ladder")).count(), 4);
    assert_eq!(
        each(&home.json(&["get", "K-20260304-002"])["links"], "title"),
        ["Their ladder is green"]
    );
    assert!(home.files_holding("quokka").is_empty());
    assert_eq!(import_from(&home, &other, "")["imported"], 0);
}

#[test]
fn plain_markdown_becomes_items_and_a_repeat_undoes_no_edit() {
    let (home, other) = (Home::new(), Home::new());
    other.write("notes/bees.md", "---\ntags: [garden]\ndate: 2025/6/1\n---\n# Bees\n\nThe queen is marked blue. #public\npassword: tr0ub4dor-77\n");
    other.write("notes/private/will.md", "The clock goes to Bo.");
    other.write("notes/photo.png", [0x89, 0xff]);
    other.write("notes/latin.md", b"caf\xe9");
    let imported = import_from(&home, &other, "notes");
    assert_eq!((&imported["items"], &imported["skipped"]), (&json!(2), &json!(2)));
    let bees = &home.json(&["list"])["items"][0];
    assert_eq!(
        (&bees["title"], &bees["date"], &bees["tags"]),
        (&json!("Bees"), &json!("2025-06-01"), &json!(["garden"]))
    );
    assert!(home.files_holding("tr0ub4dor").is_empty());
    assert!(home.files_holding("clock goes").iter().all(|path| path.starts_with("vault/private/")));

    home.run(&["edit", bees["id"].as_str().unwrap(), "--text", "The queen is marked white."]);
    assert_eq!(import_from(&home, &other, "notes")["imported"], 0);
}

#[test]
fn an_export_gives_an_empty_workspace_the_same_items() {
    let (home, empty) = (filled(), Home::new());
    let old = home.add(&[
        "Gate code is painted on the post",
        "--tag",
        "yard work",
        "--expires",
        "2027-01-01",
    ]);
    home.add(&[
        "第一行\n\n- **Status**: archived\n<!-- x -->",
        "--replaces",
        &old,
        "--link",
        &old,
        "--private",
    ]);
    home.run(&["edit", &home.add(&["Put away"]), "--status", "archived"]);
    home.write("memory/items/knowledge/by-hand.md", "# Cistern\n\nHolds 900 litres\n");
    home.run(&["log", "Oiled the hinge"]);
    let file = home.path().join("all.jsonl");
    home.run(&["export", "--output", file.to_str().unwrap()]);
    assert_eq!(fs::read_to_string(&file).unwrap(), home.run(&["export"]));
    assert!(!home.run(&["export"]).contains("quokka"));

    empty.run(&["import", file.to_str().unwrap()]);
    assert_eq!(items_without_paths(&empty), items_without_paths(&home));
    assert_each_is_found_once(&empty);
    assert_eq!(empty.read("memory/2026-03-04.md"), home.read("memory/2026-03-04.md"));
    assert!(empty.files_holding("第一行").iter().all(|path| !path.starts_with("memory")));
    assert_eq!(empty.json(&["import", file.to_str().unwrap()])["imported"], 0);
}

#[test]
fn an_export_holds_only_what_the_profile_may_read() {
    let home = filled();
    home.add(&["We open at nine", "--tag", "public"]);
    let lines: Vec<Value> = home
        .run(&["export", "--profile", "guest"])
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(each(&json!(lines), "type"), ["header", "item", "category", "category"]);
    assert_eq!(lines[1]["text"], "We open at nine");
    home.error(&["import", "--profile", "guest"]);
}

#[test]
fn a_bad_export_changes_nothing_and_none_writes_outside_the_notes() {
    let home = Home::new();
    let file = home.path().join("in.jsonl");
    let import = ["import", file.to_str().unwrap()];
    fs::write(&file, "{\"type\":\"item\",\"text\":\"fine\"}\n{\"type\":\"item\",\"te").unwrap();
    assert!(home.error(&import).contains("line 2"));
    fs::write(&file, "{\"type\":\"header\",\"version\":99}\n").unwrap();
    assert!(home.error(&import).contains("newer otolith"));
    assert!(home.files("").is_empty());

    let resources = ["../out.md", "memory/../../out.md", "AGENTS.md", ".otolith/config.toml"]
        .map(|path| json!({"type": "resource", "path": path, "text": "planted"}));
    let item = json!({"type": "item", "id": "../x", "path": "memory/items/../../../x.md", "text": "planted"});
    fs::write(
        &file,
        resources.iter().chain([&item]).map(|line| format!("{line}\n")).collect::<String>(),
    )
    .unwrap();
    home.run(&import);
    assert_eq!(
        home.files_holding("planted")
            .iter()
            .filter(|path| !path.starts_with(".otolith/state/audit"))
            .collect::<Vec<_>>(),
        ["memory/items/knowledge/K-20260304-001-planted.md", "vault/notes/AGENTS.md"]
    );
    assert_eq!(fs::read_dir(home.path().join(".openclaw")).unwrap().count(), 1);
}

#[test]
fn an_export_as_one_object_is_read_back_too() {
    let (home, empty) = (filled(), Home::new());
    let file = home.path().join("all.json");
    fs::write(&file, home.json(&["export"]).to_string()).unwrap();
    empty.run(&["import", file.to_str().unwrap()]);
    assert_eq!(items_without_paths(&empty), items_without_paths(&home));
}

#[test]
fn an_import_opens_nothing_to_guests() {
    let home = filled();
    home.run(&["import"]);
    assert_eq!(home.json(&["list", "--profile", "guest"])["items"], json!([]));
}

#[test]
fn a_hidden_folders_notes_are_found_after_their_import() {
    let (from, home) = (Home::new(), Home::new());
    from.write("memory/2026-03-01.md", "- Swept up\n");
    from.write(".learnings/ERRORS.md", "- The flue was blocked by a nest\n");
    home.run(&["import", from.workspace().to_str().unwrap()]);
    assert!(home.run(&["search", "flue"]).contains("blocked by a nest"));
}
