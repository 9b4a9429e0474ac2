use crate::support::Home;

fn ran_at(home: &mut Home, time: &str) -> String {
    home.set_now(time);
    let ran = home.json(&["tick"])["ran"].take();
    ran.as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn steps_run_by_the_owners_clock_and_catch_up_once() {
    let mut home = Home::new();
    home.write(".otolith/config.toml", "timezone = 'Asia/Shanghai'\n");
    home.run(&["log", "Swept the yard"]);
    assert_eq!(ran_at(&mut home, "2026-03-04T09:00:00Z"), "scan clean");
    assert_eq!(ran_at(&mut home, "2026-03-04T10:00:00Z"), "scan backup");
    assert_eq!(ran_at(&mut home, "2026-03-04T12:00:00Z"), "scan distill");
    let before = home.files("");
    assert_eq!(ran_at(&mut home, "2026-03-04T12:00:00Z"), "scan");
    assert_eq!(home.files(""), before);
    assert_eq!(ran_at(&mut home, "2026-03-25T01:00:00Z"), "scan backup clean distill merge report");
    assert_eq!(ran_at(&mut home, "2026-03-25T01:15:00Z"), "scan");
    assert!(home.workspace().join("memory/reports/2026-W12.md").exists());
}

#[test]
fn a_step_that_fails_shows_in_status_stops_no_other_and_is_tried_again() {
    let mut home = Home::new();
    home.run(&["log", "Hired Pia", "--category", "decision"]);
    home.write("backups", "a file where the folder should be");
    assert_eq!(ran_at(&mut home, "2026-03-04T20:00:00Z"), "scan clean distill");
    assert!(
        home.json(&["status"])["steps"]["backup"]["error"].as_str().unwrap().contains("backups")
    );
    assert!(home.run(&["status"]).contains("failed: "));
    std::fs::remove_file(home.workspace().join("backups")).unwrap();
    assert_eq!(ran_at(&mut home, "2026-03-04T20:15:00Z"), "scan backup");
    assert!(home.json(&["status"])["steps"]["backup"]["error"].is_null());
}

#[test]
fn for_a_chat_channel_only_the_weekly_notice_is_printed() {
    let mut home = Home::new();
    home.add(&["The well is deep"]);
    assert_eq!(home.run(&["tick", "--announce"]), "NO_REPLY\n");
    home.set_now("2026-03-07T00:05:00Z");
    assert!(
        home.run(&["tick", "--announce"]).starts_with("otolith merged the week. New items: 1.")
    );
    assert_eq!(home.run(&["tick", "--quiet"]), "");
}

#[test]
fn old_notes_and_expired_items_are_archived_but_unasked_only_our_own() {
    let home = Home::new();
    let ours = "<!-- otolith:digest main/ -->\n# 2025-11-01 09:00\n\n- Oiled the hinges\n";
    home.write("memory/short-term/2025-11-01-0900.md", ours);
    home.write("memory/short-term/2026-01-05-0900.md", ours);
    home.write("memory/short-term/2025-11-02-0900.md", "- Written by hand\n");
    let theirs = "memory/items/tasks/T-20260101-001-gutter.md";
    home.write(
        theirs,
        "## T-20260101-001 Gutter\n\n- **Expires**: 2026-02-01\n- **Content**: Clear it\n",
    );
    let stale = home.add(&["The voucher is for tea", "--expires", "2026-03-04"]);
    let names = |folder: &str| home.files(folder).into_keys().collect::<Vec<String>>();

    home.run(&["tick"]);
    let archive = home.json(&["clean", "-l"]);
    assert_eq!(crate::support::each(&archive["items"], "id"), [stale.as_str()]);
    assert_eq!(names("vault/archive/short-term"), ["vault/archive/short-term/2025-11-01-0900.md"]);

    home.run(&["clean", "-a"]);
    assert_eq!(names("memory/short-term"), ["memory/short-term/2026-01-05-0900.md"]);
    assert!(!home.workspace().join(theirs).exists());
}
