//! Forgetting what another skill saved, and turning its jobs off.

use std::fs;

use serde_json::{Value, json};

use super::*;

#[test]
fn a_forgotten_record_leaves_no_trace_and_valid_json_before_or_after_an_import() {
    for imported in [false, true] {
        let home = filled();
        let people = match imported {
            true => format!("{}/{PEOPLE}", home.json(&["import"])["originals"].as_str().unwrap()),
            false => PEOPLE.to_string(),
        };
        for word in ["chimneys", "slates", "oolong"] {
            home.run(&["forget", &id_of(&home, word), "--yes"]);
        }
        home.run(&["forget", "--text", "磨刀师傅", "--yes"]);
        for text in ["chimneys", "slates", "Oolong", "磨刀", "u78e8"] {
            assert_eq!(home.files_holding(text), [""; 0], "{text}, imported: {imported}");
        }
        serde_json::from_str::<Value>(&home.read(&people)).unwrap();
        assert_eq!(hits(&home, &["门铃"]).len(), 1);
    }
}

#[test]
fn doctor_names_the_jobs_and_hooks_that_still_run() {
    let home = Home::new();
    let state = home.path().join(".openclaw");
    let job = |name, enabled, message| json!({"name": name, "enabled": enabled, "payload": {"message": message}});
    let jobs = [
        job("quarterly", true, "python3 ~/.openclaw/scripts/memory-scan.py"),
        job("dormant", false, "python3 distill_l2.py"),
        job("watering", true, "Water the ferns"),
    ];
    fs::create_dir_all(state.join("cron")).unwrap();
    fs::write(state.join("cron/jobs.json"), json!({"jobs": jobs}).to_string()).unwrap();
    home.write(".hooks/auto-save-memory/HOOK.md", "");
    let report = home.run(&["doctor"]);
    assert!(report.contains("quarterly") && report.contains("auto-save-memory"), "{report}");
    assert!(!report.contains("dormant") && !report.contains("watering"), "{report}");
}

#[test]
fn a_changed_record_leaves_its_name_to_those_inside_it() {
    let home = Home::new();
    home.write(PEOPLE, r#"{"people":[{"name":"Ida","role":"vet","home":{"city":"Graz"}}]}"#);
    let named = || {
        let items = home.json(&["list"])["items"].take();
        let mut named = Vec::from_iter(
            items.as_array().unwrap().iter().map(|it| format!("{} {}", it["id"], it["title"])),
        );
        named.sort();
        named
    };
    let before = named();
    let id = home.json(&["search", "vet"])["results"][0]["id"].take();
    home.run(&["edit", id.as_str().unwrap(), "--tag", "friend"]);
    assert_eq!(named(), before);
    assert_eq!(home.read(PEOPLE), r#"{"people":[{"name":"Ida","home":{"city":"Graz"}}]}"#);
}
