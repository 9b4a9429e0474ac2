//! Dates ahead: what is due is told as it nears, and what has an end ends.

use serde_json::{Value, json};

use crate::http_mock;
use crate::mcp_client::Client;
use crate::support::{Home, TODAY, each};
use crate::transcripts::{at, user};

fn go_to(home: &mut Home, day: &str) {
    home.set_now(&format!("{day}T21:00:00Z"));
}

/// Each text is a conversation of its own. Nothing is distilled.
fn say(home: &mut Home, day: &str, texts: &[&str]) {
    go_to(home, day);
    for (number, text) in texts.iter().enumerate() {
        home.converse(
            &format!("{day}-{number}"),
            &[at(user("1", text), &format!("{day}T1{number}:00:00Z"))],
        );
    }
    home.run(&["scan"]);
}

fn agenda(home: &Home, days: &str) -> Value {
    home.json(&["agenda", "--days", days])["items"].take()
}

fn dates(home: &Home, days: &str) -> Vec<String> {
    each(&agenda(home, days), "due").into_iter().map(String::from).collect()
}

fn told_on(home: &mut Home, day: &str) -> String {
    go_to(home, day);
    home.run(&["tick"]);
    home.run(&["context", "--full"])
}

fn recalled(home: &Home, prompt: &str) -> String {
    let event =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt });
    let mut hook = assert_cmd::Command::from_std(home.command(&["hook", "claude-code"]));
    String::from_utf8(hook.write_stdin(event.to_string()).output().unwrap().stdout).unwrap()
}

#[test]
fn a_distant_deadline_waits_its_turn_and_stays_until_it_is_done() {
    let mut home = Home::new();
    say(
        &mut home,
        TODAY,
        &["Remind me to renew the boat licence before 12 November", "提醒我10月20日之前续签居住证"],
    );
    assert_eq!(dates(&home, "365"), ["2026-10-20", "2026-11-12"]);
    assert_eq!(dates(&home, "14"), [""; 0]);
    for day in [TODAY, "2026-07-01"] {
        let told = told_on(&mut home, day);
        assert!(!told.contains("boat") && !told.contains("居住证"), "{told}");
    }
    assert!(home.run(&["search", "boat licence"]).contains("12 November"));
    assert!(
        told_on(&mut home, "2026-10-10")
            .contains("- 2026-10-20 Tue, in 10 days: 提醒我10月20日之前续签居住证")
    );
    assert!(told_on(&mut home, "2026-11-02").contains("2026-10-20 Tue, overdue"));
    say(&mut home, "2026-11-03", &["I renewed the boat licence.", "我已经续签居住证了"]);
    assert_eq!(dates(&home, "365"), [""; 0]);
}

#[test]
fn the_owners_plain_statements_are_sure_and_chatter_is_not_dated() {
    let mut home = Home::new();
    let said = [
        "I need to submit the grant report by 16 March.",
        "I have a physio appointment on Friday at 3pm.",
        "My aunt's birthday is 10 March.",
        "我下周四下午要去医院复查",
        "我的停车证3月17日到期",
        "Maybe I'll have a party on Saturday.",
        "My interview on Monday went badly.",
        "Write a poem about a wedding on 14 March.",
    ];
    say(&mut home, TODAY, &said);
    assert_eq!(
        dates(&home, "365"),
        ["2026-03-06", "2026-03-10", "2026-03-12", "2026-03-16", "2026-03-17"]
    );
    assert_eq!(home.run(&["context", "--light"]).matches(" days: ").count(), 5);

    let told = told_on(&mut home, "2026-03-13");
    assert!(!told.contains("physio") && !told.contains("复查") && told.contains("grant"), "{told}");
    assert_eq!(dates(&home, "365"), ["2026-03-16", "2026-03-17", "2027-03-10"]);
    assert!(home.run(&["search", "physio"]).contains("2026-03-06"));
    assert!(
        told_on(&mut home, "2028-03-01").contains("2028-03-10 Fri, in 9 days: My aunt's birthday")
    );
}

#[test]
fn a_lunar_birthday_follows_the_moon() {
    let mut home = Home::new();
    say(&mut home, TODAY, &["我外婆的生日是农历五月初五"]);
    assert_eq!(dates(&home, "365"), ["2026-06-19"]);
    go_to(&mut home, "2027-06-01");
    assert_eq!(dates(&home, "14"), ["2027-06-09"]);
}

#[test]
fn a_question_about_what_is_coming_gets_the_agenda() {
    let home = Home::new();
    home.add(&["Return the projector", "--due", "2026-03-25"]);
    home.add(&["Prune the vine", "--due", "2026-04-02"]);
    let month = recalled(&home, "is anything due this month?");
    assert!(month.contains("projector") && !month.contains("vine"), "{month}");
    assert!(recalled(&home, "最近有哪些事快到期了").contains("projector"));
    assert!(!recalled(&home, "what broke due to the upgrade?").contains("projector"));
}

#[test]
fn a_project_is_shown_no_private_date() {
    let home = Home::new();
    home.add(&["Collect the inhaler", "--due", "2026-03-06", "--private"]);
    home.add(&["Return the ladder", "--due", "2026-03-07"]);
    let folder = home.path().join("loom");
    std::fs::create_dir(&folder).unwrap();
    let seen = home.json(&["--project", folder.to_str().unwrap(), "agenda"]);
    assert_eq!(each(&seen["items"], "text"), ["Return the ladder"]);
}

#[test]
fn a_correction_of_an_overdue_date_stays_in_its_year() {
    let mut home = Home::new();
    let id = home.add(&["Return the drill by 10 March"]);
    home.add(&["Remind me to ring the kennel on Friday"]);
    go_to(&mut home, "2026-03-28");
    home.run(&["edit", &id, "--text", "Return the drill by 12 March"]);
    assert_eq!(dates(&home, "400"), ["2026-03-06", "2026-03-12"]);
}

#[test]
fn a_date_in_a_condition_is_no_appointment() {
    let mut home = Home::new();
    let asked =
        ["If I have an exam on 12 March, when should I revise?", "如果我3月13日去体检，要空腹吗？"];
    say(&mut home, TODAY, &asked);
    assert_eq!(dates(&home, "60"), [""; 0]);
}

#[test]
fn a_moved_date_replaces_the_old_one_and_a_second_visit_does_not() {
    let mut home = Home::new();
    say(
        &mut home,
        TODAY,
        &[
            "I have a dentist appointment on 12 March.",
            "我3月13日去体检",
            "My haircut is on 9 March.",
        ],
    );
    say(
        &mut home,
        "2026-03-05",
        &["The dentist moved to 19 March.", "体检改到3月20日了", "My haircut is on 9 April."],
    );
    assert_eq!(dates(&home, "60"), ["2026-03-09", "2026-03-19", "2026-03-20", "2026-04-09"]);
    say(&mut home, "2026-03-06", &["My dentist appointment is cancelled."]);
    home.run(&["distill"]);
    assert_eq!(dates(&home, "60"), ["2026-03-09", "2026-03-20", "2026-04-09"]);
}

#[test]
fn a_state_ends_with_its_last_day() {
    let mut home = Home::new();
    say(
        &mut home,
        TODAY,
        &["I'm on painkillers until Saturday.", "We are in Porto from 6 to 9 March."],
    );
    let told = told_on(&mut home, "2026-03-07");
    assert!(told.contains("painkillers") && told.contains("Porto"), "{told}");
    let told = told_on(&mut home, "2026-03-10");
    assert!(!told.contains("painkillers") && !told.contains("Porto"), "{told}");
}

#[test]
fn what_is_added_keeps_its_date_and_an_unclear_one_is_named() {
    let mut home = Home::new();
    home.add(&["The electrician comes tomorrow at 8"]);
    home.add(&["Sweep the chimney in September", "--kind", "task"]);
    let (_, warning) = home.output(&["add", "Pay the fine by 05/06/2026", "--kind", "task"]);
    assert!(warning.contains("2026-06-05 or 2026-05-06"), "{warning}");
    assert!(home.error(&["add", "Pay it", "--due", "05/06/2026"]).contains("ambiguous"));
    assert!(home.error(&["add", "Pay it", "--every", "week"]).contains("first date"));
    assert_eq!(dates(&home, "365"), ["2026-03-05", "2026-09-30"]);

    let told = told_on(&mut home, "2026-09-20");
    assert!(
        told.contains("- 2026-09, no fixed day: Sweep") && !told.contains("electrician"),
        "{told}"
    );
    assert!(home.run(&["search", "electrician"]).contains("tomorrow (2026-03-05)"));
}

#[test]
fn completing_a_repeating_task_moves_it_on() {
    let mut home = Home::new();
    let id = home.add(&["Pay the cleaner", "--due", "2026-03-05", "--every", "month"]);
    home.run(&["edit", &id, "--status", "completed"]);
    assert_eq!(dates(&home, "60"), ["2026-04-05"]);
    say(&mut home, "2026-04-04", &["I paid the cleaner."]);
    home.run(&["distill"]);
    assert_eq!(dates(&home, "90"), ["2026-05-05"]);

    let mut client = Client::start(&home, &[]);
    client.answer("memory_edit", json!({ "id": id, "due": "2026-04-10", "every": "week" }));
    assert_eq!(
        (dates(&home, "14"), &agenda(&home, "14")[0]["every"]),
        (vec!["2026-04-10".into()], &json!("week"))
    );
    home.run(&["edit", &id, "--due", "never"]);
    assert_eq!(dates(&home, "365"), [""; 0]);
}

#[test]
fn an_undated_task_falls_silent_and_stays_open() {
    let mut home = Home::new();
    home.add(&["Mend the garden gate", "--kind", "task"]);
    home.add(&["Sort the attic boxes", "--kind", "task"]);
    say(&mut home, "2026-03-15", &["what hinges would suit the garden gate?"]);
    let told = told_on(&mut home, "2026-03-20");
    assert!(told.contains("gate") && !told.contains("attic"), "{told}");
    told_on(&mut home, "2027-03-20");
    assert_eq!(each(&home.json(&["list", "--kind", "task"])["items"], "status"), ["active"; 2]);
}

#[test]
fn dates_in_a_log_reach_the_agenda_and_an_archived_task_leaves_its_line() {
    let mut home = Home::new();
    home.write(
        "memory/2026-02-10.md",
        "- [ ] Register the kayak by 15 August\n- Piano exam on 20 March\n",
    );
    home.run(&["log", "The ferry pass expires on 1 April"]);
    assert_eq!(dates(&home, "365"), ["2026-04-01"]);
    home.run(&["distill"]);
    assert_eq!(dates(&home, "365"), ["2026-03-20", "2026-04-01", "2026-08-15"]);
    assert!(told_on(&mut home, "2026-08-05").contains("in 10 days: Register the kayak"));
    let id =
        agenda(&home, "14").as_array().unwrap().last().unwrap()["id"].as_str().unwrap().to_string();
    home.run(&["edit", &id, "--status", "archived"]);
    assert!(home.run(&["search", "kayak"]).contains("memory/2026-02-10.md"));
}

#[test]
fn a_task_of_format_1_outlives_an_expiry_that_came_before_its_date() {
    let mut home = crate::migration::old_workspace();
    for (shelf, number, text, status) in [
        ("memory/items", 71, "Renew the mooring before 18 December", "active"),
        ("vault/archive", 72, "12月10日之前换驾照", "archived"),
    ] {
        let file = format!(
            "## T-20260302-0{number} {text}\n\n- **Type**: task\n- **Source**: memory/2026-03-02.md:{number}\n\
             - **Expires**: 2026-05-31\n- **Content**:\n  {text}\n- **Status**: {status}\n"
        );
        home.write(&format!("{shelf}/tasks/T-20260302-0{number}.md"), file);
    }
    told_on(&mut home, "2026-12-05");
    assert!(dates(&home, "14").ends_with(&["2026-12-10".into(), "2026-12-18".into()]));
    assert!(!home.workspace().join("vault/archive/tasks/T-20260302-072.md").exists());
}

#[test]
fn the_day_is_the_one_in_openclaws_time_zone() {
    let mut home = Home::new();
    let config = "{ agents: { defaults: { userTimezone: 'Asia/Shanghai' } } }";
    std::fs::write(home.path().join(".openclaw/openclaw.json"), config).unwrap();
    go_to(&mut home, TODAY);
    home.add(&["Post the parcel tomorrow", "--kind", "task"]);
    assert_eq!(dates(&home, "14"), ["2026-03-06"]);
}

#[test]
fn the_agenda_is_sent_once_a_day_only_when_asked_and_without_private_items() {
    let mut home = Home::new();
    let mock = http_mock::Mock::start(|_| http_mock::Reply::Body(200, b"{}".into()));
    let settings = format!("[notice]\nwebhook = '{}'\nformat = 'slack'\n", mock.url);
    home.write(".otolith/config.toml", &settings);
    home.add(&["Tell <!channel> about the audit", "--due", "2026-03-12"]);
    home.add(&["Collect the prescription", "--due", "2026-03-12", "--private"]);
    let sent = || {
        Vec::from_iter(
            mock.requests()
                .into_iter()
                .map(|request| request.body)
                .filter(|body| body.contains("audit")),
        )
    };
    home.run(&["tick"]);
    assert_eq!(sent().len(), 0);

    home.write(".otolith/config.toml", settings + "agenda = true\n");
    go_to(&mut home, "2026-03-05");
    assert!(home.run(&["tick", "--announce"]).contains("in 7 days"));
    assert_eq!(home.run(&["tick", "--announce"]).trim(), "NO_REPLY");
    assert!(
        matches!(&sent()[..], [body] if body.contains("&lt;!channel&gt;") && !body.contains("prescription"))
    );
}

#[test]
fn a_due_date_follows_its_text_through_an_edit_or_an_editor() {
    let changes = [
        ("Post the permit form by 20 March", "20 March", "27 March", json!("2026-03-27")),
        ("Post the permit form by 20 March", " by 20 March", "", Value::Null),
        ("Post the permit form by 20 March", "permit", "mooring", json!("2026-03-20")),
        ("Return the sander by Friday", "Friday", "Monday", json!("2026-03-09")),
        ("Return the sander by Friday", "2026-03-06)", "2026-03-13)", json!("2026-03-13")),
        ("Return the sander by Friday", "sander", "planer", json!("2026-03-06")),
        ("Water the ferns every Monday", "Monday", "Tuesday", json!("2026-03-10")),
        ("周五之前交报告", "周五", "周四", json!("2026-03-05")),
        ("3月20日之前交报告", "3月20日", "4月2日", json!("2026-04-02")),
    ];
    for (said, old, new, due) in changes {
        for with_an_editor in [false, true] {
            let home = Home::new();
            let id = home.add(&[said, "--kind", "task"]);
            let item = || home.json(&["list"])["items"][0].take();
            let field = |name: &str| item()[name].as_str().unwrap().to_string();
            if with_an_editor {
                home.write(&field("path"), home.read(&field("path")).replace(old, new));
            } else {
                home.run(&["edit", &id, "--text", &field("text").replace(old, new)]);
            }
            assert_eq!(item()["due"], due, "{said} with {new:?}, {with_an_editor}");
            home.run(&["edit", &id, "--confidence", "medium"]);
            assert_eq!(item()["due"], due, "{said} with {new:?}, {with_an_editor}, saved");
        }
    }
}

#[test]
fn a_due_date_that_was_set_by_hand_outlasts_the_date_in_the_text() {
    let home = Home::new();
    let saved = home.json(&["add", "Post the form by 20 March", "--due", "2026-03-18"]);
    let path = saved["path"].as_str().unwrap();
    home.write(path, home.read(path).replace("the form", "both forms"));
    home.run(&["edit", saved["id"].as_str().unwrap(), "--text", "Post both forms"]);
    assert_eq!(dates(&home, "30"), ["2026-03-18"]);
}
