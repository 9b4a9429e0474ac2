use serde_json::Value;

use crate::support::{Home, each};
use crate::transcripts::user;

/// Whether it exited with 0, and its JSON.
fn doctor(home: &Home, flags: &[&str]) -> (bool, Value) {
    let output = home.command(&["doctor", "--json"]).args(flags).output().unwrap();
    (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
#[cfg(unix)]
fn what_is_safe_to_mend_is_mended_after_a_backup() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    home.add(&["From the laptop"]);
    let gone = home.json(&["add", "Deleted by hand", "--private"])["path"].take();
    home.run(&["topic", "old", "x"]);
    home.run(&["backup"]);
    for path in [gone.as_str().unwrap(), "memory/topic-old.md"] {
        std::fs::remove_file(home.workspace().join(path)).unwrap();
    }
    home.write("memory/items/knowledge/K-20260304-001-work.md", "## K-20260304-001 From work\n");
    home.write(".otolith/state/cursors.json", "{\"version\": 1, \"fi");
    home.write("memory/.otolith-tmp-abc", "half");
    std::fs::set_permissions(home.workspace().join("vault"), PermissionsExt::from_mode(0o755))
        .unwrap();

    std::fs::set_permissions(home.workspace().join("memory"), PermissionsExt::from_mode(0o777))
        .unwrap();
    let (ok, found) = doctor(&home, &[]);
    assert_eq!(
        (ok, each(&found["findings"], "check")),
        (
            false,
            vec!["state", "duplicate-id", "permissions", "permissions", "leftover", "stale-block"]
        )
    );
    let (ok, fixed) = doctor(&home, &["--fix"]);
    assert_eq!((ok, each(&fixed["findings"], "message")), (true, vec![]));
    assert!(home.workspace().join(fixed["backup"].as_str().unwrap()).exists());
    assert!(home.run(&["get", "K-20260304-002"]).contains("From work"));
}

#[test]
fn advice_is_no_failure() {
    let mut home = Home::new();
    home.add(&["The pump needs a seal", "--link", "K-20200101-001"]);
    home.write("MEMORY.md", "- [Well](topic-well.md)\n- The wifi password is blue-Heron42\n");
    home.converse("talk", &[user("1", "hello")]);
    home.scan();
    home.set_now("2026-03-14T09:00:00Z");
    let (ok, found) = doctor(&home, &[]);
    assert_eq!(
        (ok, each(&found["findings"], "check")),
        (true, vec!["dead-link", "secret", "dead-link", "backup", "capture"])
    );
    assert!(
        found.to_string().contains("MEMORY.md holds a secret on line 2")
            && !found.to_string().contains("Heron")
    );
}

#[test]
fn what_only_the_owner_can_mend_is_left_alone() {
    let home = Home::new();
    home.write(
        "memory/items/tasks/T-20260304-001.md",
        "## T-20260304-001 Roof\n- Expires: soonish\n",
    );
    home.write("memory/working.json", "{");
    let before = home.files("memory");
    let (ok, found) = doctor(&home, &["--fix"]);
    assert_eq!(
        (ok, &each(&found["findings"], "check")[..2]),
        (false, &["malformed-item", "unreadable"][..])
    );
    assert_eq!(home.files("memory"), before);
}

#[test]
fn a_dead_link_in_a_topic_is_named() {
    let home = Home::new();
    home.write("memory/topic-well.md", "- Dug in May\n");
    home.write("memory/topic-pump.md", "- See [well](topic-well.md) and [seal](topic-seal.md)\n");
    let found = doctor(&home, &[]).1.to_string();
    assert!(found.contains("memory/topic-pump.md links to topic-seal.md"), "{found}");
    assert!(!found.contains("links to topic-well.md"), "{found}");
}

#[test]
#[cfg(unix)]
fn a_link_that_leaves_the_workspace_is_named_and_not_written_through() {
    let home = Home::new();
    home.write("../elsewhere/MEMORY.md", "- I keep bees\n");
    home.write("memory/2026-03-01.md", "- Fed the bees\n");
    for (link, to) in [("MEMORY.md", "../elsewhere/MEMORY.md"), ("memory/items", "../../elsewhere")]
    {
        std::os::unix::fs::symlink(to, home.workspace().join(link)).unwrap();
    }
    assert!(home.error(&["add", "Likes figs"]).contains("memory/items is a link"));
    assert!(home.output(&["search", "bees"]).1.contains("memory/items is a link"));
    for command in [&["topic", "hives", "Two of them"][..], &["context", "--full"]] {
        assert!(home.output(command).1.contains("MEMORY.md is a link"), "{command:?}");
    }
    assert_eq!(home.read("MEMORY.md"), "- I keep bees\n");
    let findings = doctor(&home, &[]).1["findings"].take();
    assert_eq!(each(&findings, "check").iter().filter(|check| **check == "link").count(), 2);
}
