use crate::support::{Home, each};

const LOG: &str = "memory/2026-03-04.md";

#[test]
fn logging_keeps_every_earlier_byte_and_starts_its_own_line() {
    let home = Home::new();
    let mine = "# Wednesday\n\n## Errands\n- stamps\n\n## Calls\n- the vet\n\n## Ideas\nA bench by the pond";
    home.write(LOG, mine);
    home.run(&["log", "Fixed the gate", "--category", "done"]);
    home.run(&["log", "Painted it\n## Decisions", "--category", "done"]);
    assert_eq!(
        home.read_plain(LOG),
        format!("{mine}\n\n## Done\n- Fixed the gate\n- Painted it\n  \\## Decisions\n")
    );
}

#[test]
fn the_same_entry_is_logged_once_but_finishing_a_pending_one_is_news() {
    let home = Home::new();
    let duplicate = |text: &str, category: &str| {
        home.json(&["log", text, "--category", category])["duplicate"] == true
    };
    assert!(!duplicate("Order gravel", "pending"));
    assert!(duplicate("order gravel.", "pending"));
    assert!(!duplicate("Order gravel", "done"));
    assert!(!duplicate("Two things:\n\n- sand\n- lime", "finding"));
    assert!(duplicate("Two things:\n\n- sand\n- lime", "finding"));
}

#[test]
fn headings_follow_the_locale() {
    let mut home = Home::new();
    home.set("LANG", "zh_CN.UTF-8");
    home.run(&["log", "换了门锁", "--category", "完成"]);
    assert_eq!(home.read_plain(LOG), "# 2026-03-04 工作日志\n\n## 今日完成\n- 换了门锁\n");
}

#[test]
fn a_file_that_cannot_be_read_is_never_taken_for_an_empty_one() {
    let home = Home::new();
    let (log, working) = (&b"caf\xE9"[..], &b"{\"half\": "[..]);
    home.write(LOG, log);
    home.write("memory/working.json", working);
    assert!(home.error(&["log", "x"]).contains("2026-03-04.md is not valid UTF-8"));
    assert!(home.error(&["working", "a", "b"]).contains("working.json is not a JSON object"));
    assert_eq!(home.files("memory").into_values().collect::<Vec<_>>(), [log, working]);
}

#[test]
fn a_topic_gets_front_matter_and_one_hook_beside_the_owners_text() {
    let home = Home::new();
    home.write("MEMORY.md", "# Mine\r\nI wrote this");
    home.run(&["topic", "Well Pump", "It draws 600 W", "--description", "pump: power and parts"]);
    home.run(&["topic", "well-pump", "The seal is size 14", "--type", "infrastructure"]);
    assert_eq!(home.json(&["topic", "WELL PUMP", "it draws 600 W."])["duplicate"], true);
    assert_eq!(
        home.run(&["topic", "well pump"]),
        "---\nname: Well Pump\ndescription: \"pump: power and parts\"\ntype: infrastructure\ncreated: 2026-03-04\n---\n\n\
         ## 2026-03-04\n- It draws 600 W\n- The seal is size 14\n"
    );
    assert_eq!(
        home.read("MEMORY.md"),
        "# Mine\r\nI wrote this\r\n\r\n<!-- otolith:start -->\r\n## Topics\r\n\
         - [Well Pump](memory/topic-well-pump.md) pump: power and parts\r\n\
         <!-- otolith:lines 396f30 ae0387 -->\r\n<!-- otolith:end -->\r\n"
    );
    assert_eq!(home.json(&["topic", "../../escape", "x"])["path"], "memory/topic-escape.md");
}

#[test]
fn working_memory_is_set_shown_and_cleared() {
    let home = Home::new();
    home.run(&["working", "step", "sanding"]);
    home.run(&["working", "step", "priming"]);
    assert_eq!(home.json(&["working", "password", "hunter2hunter2"])["masked"], true);
    assert_eq!(home.run(&["working"]), "step: priming\npassword: [masked]\n");
    home.run(&["working", "password", "--clear"]);
    assert_eq!(home.run(&["working", "step"]), "priming\n");
    home.run(&["working", "--clear"]);
    assert!(home.error(&["working", "step"]).contains("no key"));
}

#[test]
fn get_gives_exact_lines_and_links_both_ways() {
    let home = Home::new();
    home.write(LOG, "\u{feff}one\r\ntwo\r\nthree");
    let excerpt = home.json(&["get", LOG, "--from", "2", "--lines", "1"]);
    assert_eq!(
        (excerpt["text"].as_str(), excerpt["nextFrom"].as_u64()),
        (Some("two\r\n"), Some(3))
    );
    let well = home.add(&["The well is ten metres deep"]);
    let pump = home.add(&["The pump needs a seal", "--link", &well]);
    assert_eq!(each(&home.json(&["get", &pump])["links"], "id"), [&well]);
    assert_eq!(each(&home.json(&["get", &well])["backlinks"], "id"), [&pump]);
}

#[test]
fn the_indexes_list_tags_and_months_but_nothing_private() {
    let home = Home::new();
    home.add(&["Roses | want [sun]", "--tag", "Garden"]);
    home.add(&["Ferns want shade", "--tag", "garden"]);
    home.add(&["A surprise pond", "--tag", "garden", "--private"]);
    assert_eq!(home.json(&["tags"])["tags"][0]["count"], 3);
    let (tags, timeline) =
        (home.read("memory/indexes/tags.md"), home.read("memory/indexes/timeline.md"));
    assert!(tags.contains("| #Garden | 2 | [Roses \\| want \\[sun\\]]("), "{tags}");
    assert!(
        timeline.contains("## 2026-03\n")
            && timeline.contains("Ferns")
            && !(tags + &timeline).contains("pond")
    );
}

#[test]
fn init_makes_no_memories_and_is_harmless_to_repeat() {
    let home = Home::new();
    home.run(&["init"]);
    let is_ours = |path: &String| {
        ["/.decisions/machine.", "/MEMORY.md", "/TEMPLATE.md"]
            .iter()
            .any(|name| path.contains(name))
    };
    assert!(home.files("memory").keys().all(is_ours));
    assert!(home.read("vault/.gitignore").contains("\n/private/\n"));
    assert_eq!(home.json(&["init"])["created"], serde_json::json!([]));
    assert_eq!(home.json(&["status"])["items"], 0);
}

#[test]
fn the_workspace_is_the_first_that_is_named() {
    let mut home = Home::new();
    let base = home.path().to_path_buf();
    let found = |home: &Home, flags: &[&str]| {
        std::path::PathBuf::from(
            home.json(&[&["status"], flags].concat())["workspace"].as_str().unwrap(),
        )
    };
    assert_eq!(found(&home, &[]), home.workspace());
    std::fs::remove_dir_all(base.join(".openclaw")).unwrap();
    assert_eq!(found(&home, &[]), base.join("otolith"));
    home.set("MEMORY_DIR", "~/old/notes");
    home.run(&["log", "here"]);
    assert!(base.join("old/notes/2026-03-04.md").exists());
    home.set("OTOLITH_WORKSPACE", "~/named");
    assert_eq!(found(&home, &[]), base.join("named"));
    assert_eq!(found(&home, &["--workspace", "~/flag"]), base.join("flag"));
}

#[test]
fn an_append_reads_only_the_end_of_a_long_log() {
    let home = Home::new();
    // The first byte is not text, so reading the whole file would fail.
    let log = [b"\xFF", "窑".repeat(200_000).as_bytes(), b"\n## Notes\n- Lit the kiln\n"].concat();
    home.write("memory/2026-03-04.md", &log);
    assert_eq!(home.json(&["log", "Lit the kiln"])["duplicate"], true);
    home.run(&["log", "Shut the flue"]);
    let after = std::fs::read(home.workspace().join("memory/2026-03-04.md")).unwrap();
    assert!(after.strip_prefix(&log[..]).unwrap().starts_with(b"- Shut the flue"));
}
