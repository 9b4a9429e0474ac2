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
