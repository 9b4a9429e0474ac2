use serde_json::{Value, json};

use super::*;
use crate::support::each;

#[test]
fn every_layout_is_found_however_it_was_saved_and_no_byte_changes() {
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let items = filled().json(&["list"]);
    for save in savings {
        let home = Home::new();
        FILES.iter().for_each(|(path, text)| home.write(path, save(text)));
        assert_each_is_found_once(&home);
        assert_eq!(home.json(&["list"]), items);
        home.run(&["context"]);
        let mut after = home.files("");
        after.retain(|path, _| !path.starts_with(".otolith"));
        assert_eq!(
            after,
            FILES.iter().map(|(path, text)| (path.to_string(), save(text))).collect()
        );
    }
}

#[test]
fn a_record_has_its_line_its_kind_and_an_id_that_gets_it() {
    let home = filled();
    let hit = &hits(&home, &["磨刀", "--kind", "relationship"])[0];
    assert_eq!(
        (&hit["path"], &hit["startLine"], &hit["heading"]),
        (&json!(PEOPLE), &json!(5), &json!("people > Ida Vance"))
    );
    let id = id_of(&home, "门铃");
    let text = home.run(&["get", &id]);
    assert!(text.starts_with("## Bell") && !text.contains("slates"), "{text}");
    assert_eq!(hits(&home, &["-i", &id])[0]["date"], "2025-10-06");
    assert_eq!(hits(&home, &["-l", "--kind", "event"]).len(), 2);
}

#[test]
fn only_a_chosen_expiry_hides_a_preference() {
    let home = filled();
    let context = home.run(&["context"]);
    assert!(context.contains("Oolong") && !context.contains("walnuts"), "{context}");
    assert!(hits(&home, &["walnuts"]).is_empty());
    assert_eq!(each(&home.json(&["cleanup"])["items"], "title"), ["diet"]);
    assert_eq!(home.read(TEA), FILES[0].1);
    assert_eq!(hits(&home, &["walnuts", "--all"]).len(), 1);
}

#[test]
fn lobsters_core_is_in_the_context_and_its_settings_nowhere() {
    let home = filled();
    let context = home.run(&["context", "--light"]);
    assert!(context.contains("name: Pincer") && context.contains("Never promise"), "{context}");
    assert!(hits(&home, &["quokka"]).is_empty());
    home.error(&["get", "memory-system/CONFIG/channels.json"]);
    home.error(&["get", "memory-system/CONFIG/notes.md"]);
    let status = home.run(&["status"]);
    assert!(
        status.contains("weather")
            && status.contains("[profiles.clerk]")
            && !status.contains("quokka")
    );
    assert_eq!(home.json(&["status"])["proposedProfiles"][0]["write"], false);
}

#[test]
fn private_folders_and_shared_files_stay_closed() {
    let home = filled();
    home.write(".otolith/config.toml", "[profiles.all]\nread = ['**']\n");
    assert!(hits(&home, &["telescope harmonica", "--profile", "all"]).is_empty());
    assert_eq!(home.json(&["list", "--profile", "guest"])["items"], json!([]));
    home.error(&["get", &id_of(&home, "磨刀"), "--profile", "guest"]);
}

#[test]
fn lobster_may_lie_beside_its_skill_and_broken_json_is_still_searched() {
    let home = Home::new();
    home.write(
        "skills/lobster/memory-system/MEMORY/long-term/knowledge.json",
        "{\n\"pump\": \"in the cellar\"\n\"x\": [",
    );
    let (stdout, stderr) = home.output(&["search", "cellar"]);
    assert!(
        stdout.contains("in the cellar") && stderr.contains("knowledge.json is not valid JSON"),
        "{stdout}{stderr}"
    );
}

#[test]
fn editing_a_record_moves_it_alone_into_an_item_with_its_id() {
    let home = filled();
    let id = id_of(&home, "chimneys");
    home.run(&["edit", &id, "--text", "Sweeps chimneys in spring"]);
    assert_eq!(each(&json!(hits(&home, &["chimneys"])), "snippet"), ["Sweeps chimneys in spring"]);
    assert_eq!(id_of(&home, "chimneys"), id);
    let left: Value = serde_json::from_str(&home.read(PEOPLE)).unwrap();
    assert_eq!(each(&left["people"], "name"), ["Ida Vance"]);

    home.add(&["The slates went back", "--replaces", &id_of(&home, "slates")]);
    assert_eq!(each(&json!(hits(&home, &["slates"])), "snippet"), ["The slates went back"]);
    assert!(home.read(EVENTS).starts_with("## Bell"));
}

#[test]
fn memu_lites_overview_gets_a_table_and_its_examples_are_no_memories() {
    let home = Home::new();
    let theirs = "# 长期记忆\n\n- 📝 开发偏好：写 Forth\n- 井盖在后院\n\n| P-20260302-001 | preference | 开发偏好 |\n";
    home.write("memory/MEMORY.md", theirs);
    assert!(hits(&home, &["Forth 开发偏好"]).is_empty());
    assert_eq!(hits(&home, &["井盖"]).len(), 1);
    let (first, second) = (home.add(&["The pump is blue"]), home.add(&["The gate | sticks"]));
    home.add(&["A hidden thing", "--private"]);
    home.run(&["edit", &first, "--status", "archived"]);
    let table = home.read("memory/MEMORY.md").strip_prefix(theirs).unwrap().to_string();
    assert!(table.contains(&format!("| {second} | knowledge | The gate \\| sticks |")), "{table}");
    assert!(!table.contains(&first) && !table.contains("hidden"), "{table}");
}

#[test]
fn xiazuns_state_is_kept_current_only_where_it_exists() {
    let home = Home::new();
    home.run(&["log", "Oiled the hinge"]);
    assert_eq!(home.files("memory").keys().filter(|path| !path.contains("/.")).count(), 1);
    let path = "memory/last-memory-write.json";
    home.write(
        path,
        r#"{"lastDailyWrite": "2026-03-01T10:00:00+08:00", "todayEntries": 7, "own": 1}"#,
    );
    home.run(&["log", "Swept"]);
    home.run(&["log", "Locked up"]);
    assert_eq!(
        serde_json::from_str::<Value>(&home.read(path)).unwrap(),
        json!({"lastDailyWrite": "2026-03-04T09:00:00+00:00", "todayEntries": 2, "own": 1, "lastEntry": "Locked up"})
    );
}

#[test]
fn a_promoted_line_has_the_date_of_its_source_and_no_tail() {
    let home = Home::new();
    home.write(
        "MEMORY.md",
        "## Promoted From Short-Term Memory (2026-02-09)\n\n- The well is dry. [score=0.8 recalls=0 avg=0.6 source=memory/2026-02-03.md:4-4]\n",
    );
    let hit = &hits(&home, &["well dry"])[0];
    assert_eq!((&hit["snippet"], &hit["date"]), (&json!("The well is dry."), &json!("2026-02-03")));
}
