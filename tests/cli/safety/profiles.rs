use serde_json::json;

use crate::mcp_client::Client;
use crate::support::{Home, each};

const DIARY: &str = "K-20260304-002";

/// Everything that a guest must not learn has `quitting` in its text, title or name.
fn household() -> Home {
    let home = Home::new();
    home.add(&["The shop opens at nine", "--tag", "public"]);
    home.add(&[
        "Thinking of quitting the shop",
        "--tag",
        "quitting",
        "--link",
        "K-20260304-001",
        "--expires",
        "2026-12-01",
    ]);
    home.add(&["The quitting fund for the shop", "--tag", "public", "--private"]);
    home.write("MEMORY.md", "- quitting the shop in spring #public\n");
    home.write("USER.md", "quitting\n");
    home.write("memory/quitting.md", b"not text \xE9");
    home.run(&["log", "quitting letter for the shop"]);
    home.run(&["topic", "plans", "quitting"]);
    home.run(&["working", "quitting", "soon"]);
    home.run(&["merge"]);
    home
}

#[test]
fn no_command_shows_a_guest_anything_but_public_items_or_lets_it_write() {
    let home = household();
    let before = (home.files("memory"), home.files("vault"), home.read("MEMORY.md"));
    let commands = [
        "search shop --all",
        "search -l",
        "search -i K-20260304-002",
        "list",
        "get K-20260304-001",
        "get K-20260304-002",
        "get MEMORY.md",
        "get memory/indexes/tags.md",
        "context",
        "context --query shop",
        "topic plans",
        "working",
        "tags",
        "status",
        "summary",
        "stats",
        "read",
        "export",
        "clean",
        "clean -l",
        "clean -f",
        "audit",
        "doctor",
        "doctor --fix",
        "index",
        "backup",
        "backup -l",
        "report",
        "merge",
        "distill",
        "tick",
        "scan",
        "judge batch",
        "init",
        "import --dry-run",
        "forget --text shop",
        "forget K-20260304-001 --yes",
        "add x",
        "log x",
        "topic plans x",
        "working a b",
        "working --clear",
        "edit K-20260304-001 --text x",
        "pref a b",
        "event x",
        "cleanup",
    ];
    for command in commands {
        for form in [&["--profile", "guest"][..], &["--profile", "guest", "--json"]] {
            let output = home.command(form).args(command.split(' ')).output().unwrap();
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                !said.contains("quitting") && output.status.code() < Some(2),
                "{command}: {said}"
            );
        }
    }
    assert_eq!((home.files("memory"), home.files("vault"), home.read("MEMORY.md")), before);
    assert!(home.files("backups").is_empty());
    assert_eq!(home.json(&["status", "--profile", "guest"])["items"], 1);
    assert!(home.run(&["context", "--profile", "guest"]).contains("opens at nine"));
}

#[test]
fn the_tools_keep_to_the_profile_too() {
    let home = household();
    let mut guest = Client::start(&home, &["--profile", "guest"]);
    assert_eq!(
        each(&guest.answer("memory_search", json!({ "query": "shop" }))["results"], "id"),
        ["K-20260304-001"]
    );
    assert!(guest.refusal("memory_get", json!({ "path": DIARY })).contains("no item"));
    for (tool, arguments) in [
        ("memory_add", json!({ "text": "x" })),
        ("memory_edit", json!({ "id": DIARY })),
        ("memory_forget", json!({ "id": DIARY })),
    ] {
        assert!(guest.refusal(tool, arguments).contains("may not"));
    }
}

#[test]
fn a_named_profile_reads_and_writes_its_paths_but_never_a_private_folder() {
    let home = household();
    home.write(".otolith/config.toml", "[profiles.all]\nread = ['**']\nwrite = true\n[profiles.jobs]\nread = ['memory/items/tasks']\nwrite = true\n");
    assert!(!home.run(&["search", "fund", "--profile", "all"]).contains("fund"));
    assert!(home.error(&["add", "x", "--private", "--profile", "all"]).contains("may not"));
    home.add(&["Order bags", "--kind", "task", "--profile", "jobs"]);
    assert!(home.error(&["log", "x", "--profile", "jobs"]).contains("may not"));
    assert!(
        home.error(&["edit", DIARY, "--kind", "task", "--profile", "jobs"]).contains("no item")
    );
    assert!(home.error(&["list", "--profile", "typo"]).contains("owner, guest, all, jobs"));
}

#[test]
#[cfg(unix)]
fn nothing_is_read_outside_the_workspace_by_path_or_by_link() {
    let home = household();
    let outside = home.path().join("outside.md");
    std::fs::write(&outside, "beyond the fence\n").unwrap();
    let link = |target: &std::path::Path, name: &str| {
        std::os::unix::fs::symlink(target, home.workspace().join(name)).unwrap()
    };
    link(&outside, "memory/link.md");
    link(&outside, "SOUL.md");
    link(home.path(), "memory/folder");
    home.write(".env", "beyond");
    for path in [
        "../../outside.md",
        outside.to_str().unwrap(),
        "memory/link.md",
        "memory/folder/outside.md",
        ".env",
        ".otolith/state/audit.jsonl",
    ] {
        assert!(home.error(&["get", path]).contains("no memory file"), "{path}");
    }
    assert!(!(home.run(&["search", "fence"]) + &home.run(&["context"])).contains("beyond"));
}

#[test]
fn the_audit_log_has_who_and_what_but_no_text_and_rotates() {
    let home = household();
    home.run(&["search", "opens at nine", "--profile", "guest"]);
    let last = home.json(&["audit", "--by", "guest"])["entries"][0].take();
    assert_eq!(
        (&last["operation"], &last["paths"]),
        (&json!("search"), &json!(["memory/items/knowledge/K-20260304-001"]))
    );
    let log = home.read(".otolith/state/audit.jsonl");
    assert!(!log.contains("shop") && !log.contains("nine"));
    for _ in 0..6 {
        home.write(".otolith/state/audit.jsonl", "x".repeat(1 << 20) + "\n");
        home.run(&["list"]);
    }
    assert_eq!(
        home.files(".otolith/state").keys().filter(|path| path.ends_with(".jsonl")).count(),
        4
    );
    assert_eq!(each(&home.json(&["audit"])["entries"], "operation"), ["list"; 4]);
}
