//! Format 1, as its last release wrote it: `tests/fixtures/format-1/make.py` tells what the owner did there.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{Home, each};

const BACKUP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/backup.tar.gz");
const EXPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/export.jsonl");
const LOG: &str = "memory/2026-03-02.md";

/// What the owner forgot, dropped, deleted or corrected.
const GONE: [&str; 9] = [
    "Quenby",
    "delivery column",
    "potting shed",
    "scythe",
    "fleece",
    "Ottilie",
    "HG-3318",
    "B2-417",
    "beekeeper 380",
];

pub fn old_workspace() -> Home {
    let home = Home::new();
    let archive = flate2::read::GzDecoder::new(fs::File::open(BACKUP).unwrap());
    tar::Archive::new(archive).unpack(home.workspace()).unwrap();
    let manifest = home.files("").into_keys().find(|path| path.contains("manifest")).unwrap();
    fs::remove_file(home.workspace().join(manifest)).unwrap();
    home
}

#[track_caller]
fn item(home: &Home, words: &str) -> Value {
    let items = home.json(&["list"])["items"].clone();
    let has = |item: &&Value| item["text"].as_str().unwrap().contains(words);
    items.as_array().unwrap().iter().find(has).unwrap_or_else(|| panic!("no {words}")).clone()
}

fn texts(home: &Home) -> Vec<String> {
    each(&home.json(&["list"])["items"], "text").into_iter().map(String::from).collect()
}

fn memory(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let mut files = home.files("");
    files.retain(|path, _| {
        !path.starts_with("backups") && !path.starts_with(".otolith/") && !path.contains("/erased.")
    });
    files
}

#[track_caller]
fn assert_upgraded(home: &Home) {
    for sure in [
        "Celsius",
        "HG-3381",
        "B2-471",
        "rotavator",
        "beekeeper 830",
        "滤棉",
        "简体中文",
        "water butt",
    ] {
        assert_eq!(item(home, sure)["guess"], false, "{sure}");
    }
    for guess in ["seed trays", "compost heap", "茶叶清单", "sowing calendar"] {
        assert_eq!(item(home, guess)["guess"], true, "{guess}");
    }
    assert!(item(home, "sowing calendar")["text"].as_str().unwrap().starts_with("(untrusted"));
    assert_eq!(item(home, "harvest weights")["project"], "Harvest Book");
    assert_eq!(home.files_holding("otolith:from"), [""; 0]);
    let found = home.run(&["search", "allotment plot"]) + &home.run(&["search", "停车位"]);
    assert!(
        found.contains("HG-3381") && !found.contains("HG-3318") && !found.contains("B2-417"),
        "{found}"
    );
}

#[track_caller]
fn assert_nothing_returns(home: &Home, gone: &[&str]) {
    fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    home.run(&["scan"]);
    home.run(&["distill"]);
    let all = texts(home).join("\n");
    assert_eq!(Vec::from_iter(gone.iter().filter(|words| all.contains(**words))), [&""; 0]);
}

#[test]
fn any_command_upgrades_after_a_backup_and_loses_no_item() {
    let home = old_workspace();
    let (items, raw) = (home.files("memory/items").len(), home.raw());
    assert_eq!(texts(&home).len(), items);
    assert_upgraded(&home);
    assert_eq!(item(&home, "不要显示")["confidence"], "high");
    assert_eq!(home.raw(), raw);
    assert!(home.read(LOG).contains("\n- [ ] Pay the beekeeper 380\n- [ ] Sharpen the scythe\n"));
    let block = home.read("MEMORY.md");
    assert!(
        block.contains("hangs by the door")
            && block.contains("Celsius")
            && !block.contains("seed trays"),
        "{block}"
    );
    assert!(home.read(".otolith/config.toml").contains("\nversion = 2\n"));
    assert!(!home.workspace().join("vault/forgotten.jsonl").exists());
    home.run(&["report"]);
    assert!(home.read("memory/reports/2026-W10.md").contains("2026-03-02, 2026-03-03"));

    assert_nothing_returns(&home, &GONE);
    assert_eq!(texts(&home).len(), items);
    assert_eq!(
        home.files("backups").keys().filter(|path| path.contains("before-upgrade")).count(),
        1
    );
}

#[test]
fn two_machines_get_the_same_bytes() {
    let (one, mut other) = (old_workspace(), old_workspace());
    other.set("LANG", "zh_CN.UTF-8");
    other.set("TZ", "Asia/Shanghai");
    other.set_now("2027-08-01T00:00:00Z");
    assert_eq!(texts(&one), texts(&other));
    assert!(memory(&one) == memory(&other));
}

#[test]
fn old_copies_follow_their_memory() {
    let home = old_workspace();
    for words in ["surplus honey", "polycarbonate", "seedlings at noon"] {
        home.run(&["forget", item(&home, words)["id"].as_str().unwrap(), "--yes"]);
        assert_eq!(home.files_holding(words), [""; 0]);
    }
    assert!(home.read(LOG).contains("rotavator"));
}

#[test]
fn what_an_editor_changed_stays_changed() {
    let home = old_workspace();
    let (path, _) = home
        .files("memory/items")
        .into_iter()
        .find(|(path, _)| path.contains("seed-trays"))
        .unwrap();
    home.write(
        &path,
        home.read(&path).replace(
            "  Don't show the seed trays that have no labels.",
            "  Hide only the cracked seed trays.",
        ),
    );
    home.write(LOG, format!("\u{feff}Frost tonight\n\n{}", home.read(LOG)).replace('\n', "\r\n"));
    let edited = item(&home, "cracked");
    assert_eq!((&edited["guess"], &edited["title"]), (&false.into(), &edited["text"]));
    assert_eq!(item(&home, "滤棉")["guess"], false);
    let log = home.read(LOG);
    assert!(
        log.starts_with('\u{feff}') && log.matches('\n').count() == log.matches("\r\n").count()
    );
    assert_nothing_returns(&home, &[&GONE[..], &["no labels"]].concat());
}

#[test]
fn an_old_backup_export_or_folder_is_upgraded_as_it_arrives() {
    let old = old_workspace();
    let before = old.files("");
    let folder = old.workspace();
    for command in [
        &["backup", "-r", BACKUP, "--yes"][..],
        &["import", EXPORT],
        &["import", folder.to_str().unwrap()],
    ] {
        let home = Home::new();
        home.run(&["init"]);
        home.run(command);
        assert_upgraded(&home);
        // An old export has no record of what upkeep had taken from the owner's own lines.
        let known = GONE
            .into_iter()
            .filter(|it| command[1] != EXPORT || !["scythe", "fleece"].contains(it));
        assert_nothing_returns(&home, &Vec::from_iter(known));
    }
    assert!(old.files("") == before);
}

#[test]
fn an_old_export_adds_nothing_to_its_own_upgraded_workspace() {
    let home = old_workspace();
    home.run(&["forget", item(&home, "surplus honey")["id"].as_str().unwrap(), "--yes"]);
    let before = texts(&home);
    assert!(home.output(&["import", EXPORT]).1.contains("was forgotten here"));
    assert_eq!(texts(&home), before);
    assert_eq!(home.files_holding("surplus honey"), [""; 0]);
}

#[test]
fn old_lines_that_a_merge_brings_are_upgraded_once() {
    let home = old_workspace();
    let old = home.read(LOG);
    home.run(&["list"]);
    let twin = old.lines().find(|line| line.contains("rotavator")).unwrap();
    let new = "- Remind me to oil the shears. <!-- otolith:from laptop/m1 -->";
    home.write(LOG, format!("{}\n## Pending\n{twin}\n{new}\n", home.read(LOG)));
    home.write(".git/ORIG_HEAD", "");
    home.run(&["list"]);
    let log = home.read(LOG);
    assert!(log.contains("oil the shears. <!-- otolith:entry id=D-20260302-"), "{log}");
    assert_eq!(log.matches("rotavator").count(), 1, "{log}");
}

#[test]
fn notes_that_otolith_never_wrote_to_get_no_backup_and_are_marked_at_the_first_write() {
    let home = Home::new();
    home.write(LOG, "- [ ] Prune the medlar\n");
    home.write(".otolith/config.toml", "version = 1 # mine\nlanguage = \"en\"\n");
    home.run(&["search", "medlar"]);
    assert_eq!(Vec::from_iter(home.files("memory").into_keys()), [LOG]);
    home.add(&["The medlar is ten years old"]);
    assert_eq!(home.read(".otolith/config.toml"), "version = 2 # mine\nlanguage = \"en\"\n");
    assert!(home.files("backups").is_empty());

    home.write(".otolith/format", "3\n");
    assert!(home.error(&["add", "The quince is new"]).contains("newer otolith"));
}

#[test]
fn a_workspace_that_cannot_be_upgraded_is_searched_and_not_written_to() {
    let home = old_workspace();
    home.write("backups", "not a folder");
    let before = home.files("memory");
    let (found, warning) = home.output(&["search", "Celsius"]);
    assert!(found.contains("oven") && warning.contains("upgraded"), "{found}{warning}");
    assert!(home.error(&["distill"]).contains("nothing was changed"));
    assert!(home.files("memory") == before);
}
