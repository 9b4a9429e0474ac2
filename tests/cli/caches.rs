//! The cache of items: it spares reading them, and changes no answer.

use std::fs;

use serde_json::{Value, json};

use crate::support::Home;
use crate::transcripts::{assistant, user};

const CACHE: &str = ".otolith/cache/items/all";
const OARS: &str = "memory/items/knowledge/K-20260201-007.md";

/// Enough items to be worth caching, of several sorts, and a cache that has them all.
fn stocked() -> Home {
    let home = Home::new();
    home.run(&[
        "add",
        "Ring the chandler",
        "--kind",
        "task",
        "--due",
        "2026-03-06",
        "--every",
        "month",
    ]);
    home.run(&["add", "Prefers short answers", "--kind", "preference", "--tag", "public"]);
    home.run(&["add", "The boathouse alarm is behind the oilskins", "--private"]);
    for number in 1..=210 {
        let text = match number {
            7 => "The spare oars are in the north shed".to_string(),
            _ => format!("Mooring {number} belongs to berth holder 第{number}号"),
        };
        let id = format!("K-20260201-{number:03}");
        let item = format!("## {id} {text}\n\n- **Type**: knowledge\n- **Content**:\n  {text}\n");
        home.write(&format!("memory/items/knowledge/{id}.md"), item);
    }
    settle(&home);
    home
}

/// A file is cached once the disk's clock has moved on from its time.
fn settle(home: &Home) {
    std::thread::sleep(std::time::Duration::from_millis(30));
    home.run(&["context", "--full", "--query", "oars"]);
    assert!(home.workspace().join(CACHE).exists());
}

fn answers(home: &Home) -> Vec<Value> {
    let commands: [&[&str]; 4] = [
        &["list"],
        &["agenda"],
        &["context", "--full", "--budget", "50000"],
        &["--profile", "guest", "list"],
    ];
    commands.iter().map(|command| home.json(command)).collect()
}

#[track_caller]
fn assert_same_as_uncached(home: &Home) -> String {
    let cached = answers(home);
    fs::remove_dir_all(home.workspace().join(".otolith/cache")).unwrap();
    assert_eq!(cached[0], home.json(&["list"]));
    assert_eq!(cached, answers(home));
    settle(home);
    json!(cached).to_string()
}

#[test]
fn any_edit_is_seen_by_the_next_command() {
    let home = stocked();
    assert!(assert_same_as_uncached(&home).contains("north shed"));

    let file = home.workspace().join(OARS);
    let modified = file.metadata().unwrap().modified().unwrap();
    home.write(OARS, home.read(OARS).replace("north", "south"));
    if cfg!(unix) {
        fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    }
    assert!(assert_same_as_uncached(&home).contains("south shed"));

    fs::rename(&file, file.with_file_name("K-20260201-007-oars.md")).unwrap();
    assert!(assert_same_as_uncached(&home).contains("007-oars.md"));

    fs::remove_file(file.with_file_name("K-20260201-007-oars.md")).unwrap();
    assert!(!assert_same_as_uncached(&home).contains("shed"));
}

#[test]
fn one_new_item_among_many_is_seen_without_rewriting_the_cache() {
    let home = stocked();
    let write = |number: usize, text: &str| {
        let id = format!("K-20260115-{number:03}");
        home.write(&format!("memory/items/knowledge/{id}.md"), format!("## {id} {text}\n"));
    };
    (1..=900).for_each(|number| write(number, &format!("Buoy {number} is red")));
    settle(&home);
    let before = fs::read(home.workspace().join(CACHE)).unwrap();

    write(901, "The tide table hangs in the galley");
    settle(&home);
    assert!(home.run(&["list", "--json"]).contains("tide table"));
    assert!(fs::read(home.workspace().join(CACHE)).unwrap() == before);

    write(902, "The flares are under the bench");
    settle(&home);
    assert!(home.files_holding("tide table").contains(&CACHE.to_string()));
}

#[test]
fn a_damaged_cache_changes_no_answer() {
    let home = stocked();
    let (before, bytes) = (answers(&home), fs::read(home.workspace().join(CACHE)).unwrap());
    let at = memchr::memmem::find(&bytes, b"north").unwrap();
    let altered = [&bytes[..at], b"south", &bytes[at + 5..]].concat();
    for damaged in [&altered[..], &bytes[..bytes.len() / 2], b""] {
        home.write(CACHE, damaged);
        assert_eq!(answers(&home), before);
    }
}

#[test]
fn a_guest_is_shown_only_what_is_open_to_it() {
    let listed = stocked().run(&["--profile", "guest", "list"]);
    assert!(listed.contains("short answers") && !listed.contains("oilskins"), "{listed}");
}

#[test]
fn neither_a_secret_nor_forgotten_text_stays_in_it() {
    let home = stocked();
    let typed = "memory/items/knowledge/K-20260202-001.md";
    home.write(typed, "## K-20260202-001 Gate\n\nThe gate password is Tr0ub4dor-xk9\n");
    settle(&home);
    assert_eq!(home.files_holding("Tr0ub4dor"), [typed]);
    assert!(!home.run(&["list", "--json"]).contains("Tr0ub4dor"));

    assert!(home.files_holding("north shed").contains(&CACHE.to_string()));
    home.write(".otolith/cache/items/staged", "What a crash left of the north shed");
    home.run(&["forget", "--yes", "K-20260201-007"]);
    assert_eq!(home.files_holding("north shed"), [""; 0]);
}

#[test]
fn the_judge_knows_a_cached_item_for_a_repeat() {
    let home = stocked();
    for session in ["first", "second"] {
        let said = "Remember that the spare oars are in the north shed.";
        home.converse(session, &[user("u1", said), assistant("a1", "Noted.")]);
        let scanned = home.json(&["scan"]);
        assert_eq!((&scanned["judged"], &scanned["memories"]), (&json!(2), &json!([])));
        settle(&home);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_turn_opens_only_the_items_that_changed() {
    let home = stocked();
    let turn = json!({"hook_event_name": "Turn", "prompt": "Where are my spare oars?"});
    let opened = || {
        let mut strace = home.program("strace");
        strace.args(["-f", "-qq", "-o", "trace", "-e", "trace=open,openat"]);
        strace.args([env!("CARGO_BIN_EXE_otolith"), "hook", "openclaw"]);
        let mut strace = assert_cmd::Command::from_std(strace);
        let told = strace.write_stdin(turn.to_string()).output().unwrap().stdout;
        let trace = fs::read_to_string(home.path().join("trace")).unwrap();
        let items = trace.lines().filter(|line| line.contains("/items/") && line.contains(".md\""));
        (String::from_utf8(told).unwrap(), Vec::from_iter(items.map(String::from)))
    };
    let (told, items) = opened();
    assert!(told.contains("north shed") && told.contains("short answers"), "{told}");
    assert_eq!(items, [""; 0]);

    home.write("memory/2026-03-04.md", "- Varnished the tiller\n");
    home.write(OARS, home.read(OARS).replace("north", "south"));
    let (told, _) = opened();
    assert!(told.contains("south shed") && !told.contains("north shed"), "{told}");
}
