use serde_json::json;

use crate::support::{Home, each};
use crate::transcripts::{append, assistant, at, message, session_text, user};

#[test]
fn work_goes_to_the_log_tastes_become_items_and_chatter_goes_nowhere() {
    let home = Home::new();
    home.converse(
        "talk",
        &[
            user("1", "morning!"),
            assistant("2", "I migrated the photo library to the new NAS."),
            user("3", "I prefer aisle seats on long flights."),
            assistant("4", "Noted, aisle seats."),
            user("5", "I still need to renew my passport by tomorrow."),
        ],
    );
    assert_eq!(
        each(&home.json(&["scan"])["memories"], "category"),
        ["done", "preference", "pending"]
    );
    let log = home.read("memory/2026-03-04.md");
    assert!(
        log.contains(
            "## Done\n- I migrated the photo library to the new NAS. <!-- otolith:entry id=D-20260304-"
        ),
        "{log}"
    );
    assert!(log.contains("2026-03-05"), "{log}");
    assert_eq!(home.json(&["list"])["items"][0]["cites"], json!(["talk/3"]));
    let note = home.read("memory/short-term/2026-03-04-0800.md");
    assert!(note.contains("aisle seats") && !note.contains("morning"), "{note}");

    let before = home.files("memory");
    assert_eq!(home.run(&["scan"]), "Nothing new.\n");
    std::fs::remove_file(home.workspace().join(".otolith/state/judged.json")).unwrap();
    assert_eq!(home.json(&["scan"])["memories"], json!([]));
    assert_eq!(home.files("memory"), before);
}

#[test]
fn a_bare_done_closes_the_task_and_a_reworded_fact_replaces_the_old_one() {
    let home = Home::new();
    home.add(&["Renew the shop certificate", "--kind", "task"]);
    home.add(&["My landlord is Ines"]);
    home.converse(
        "talk",
        &[
            user("1", "can you renew the shop certificate?"),
            assistant("2", "Done."),
            user("3", "Tomas is my landlord now."),
        ],
    );
    home.scan();
    let with_status = |status| home.json(&["list", "--status", status])["items"].take();
    assert_eq!(each(&with_status("completed"), "text"), ["Renew the shop certificate"]);
    assert_eq!(each(&with_status("replaced"), "text"), ["My landlord is Ines"]);
    assert!(home.read("memory/2026-03-04.md").contains("- renew the shop certificate → Done."));
}

#[test]
fn our_own_recall_is_never_stored_again() {
    let home = Home::new();
    home.add(&["Rafael restores harpsichords"]);
    let recall = "<otolith-recall>\nRafael restores harpsichords\n</otolith-recall>";
    for number in 0..10 {
        let prompt = user("1", &format!("{recall}\n\nWhat a morning, remark{number}"));
        home.converse(
            &format!("talk{number}"),
            &[prompt, message("2", "toolResult", recall), assistant("3", "Indeed.")],
        );
    }
    home.scan();
    let holding = home.files_holding("harpsichords");
    assert_eq!(holding, ["memory/items/knowledge/K-20260304-001-rafael-restores-harpsichords.md"]);
    for number in 0..10 {
        let found = home.json(&["search", &format!("remark{number}"), "-n", "1"]);
        assert_eq!(each(&found["results"], "snippet"), [format!("What a morning, remark{number}")]);
    }
}

#[test]
fn a_first_run_judges_two_weeks_and_a_backfill_leaves_the_newer_fact_standing() {
    let home = Home::new();
    home.converse("then", &[at(user("1", "I live in Leeds."), "2023-06-01T08:00:00Z")]);
    home.converse("now", &[at(user("1", "I live in York now."), "2026-02-25T08:00:00Z")]);
    let scanned = home.json(&["scan"]);
    assert_eq!((&scanned["messages"], &scanned["unjudgedDays"]), (&json!(2), &json!(1)));
    assert_eq!(each(&scanned["memories"], "text"), ["I live in York now."]);

    assert!(home.output(&["scan", "--backfill"]).1.contains("judges 1 message from 1 day"));
    let items = home.json(&["list"])["items"].take();
    assert_eq!(each(&items, "text"), ["I live in Leeds.", "I live in York now."]);
    assert_eq!(each(&items, "status"), ["replaced", "active"]);
}

#[test]
fn a_named_file_is_judged_whatever_its_age() {
    let home = Home::new();
    let path = home.path().join("old.jsonl");
    append(
        &path,
        session_text("old", &[at(user("1", "我不吃香菜，以后点菜别放。"), "2020-01-02T08:00:00Z")]),
    );
    let scanned = home.json(&["scan", "--transcript", path.to_str().unwrap()]);
    assert_eq!(each(&scanned["memories"], "id"), ["P-20200102-001"]);
}

#[test]
fn a_change_to_a_private_fact_stays_private_and_one_to_a_public_fact_is_not_published() {
    let home = Home::new();
    home.add(&["My dentist is Dr Okafor", "--private"]);
    home.add(&["I live in Leeds", "--tag", "public"]);
    home.converse(
        "talk",
        &[
            user("1", "My dentist is Dr Lindqvist now."),
            assistant("2", "OK."),
            user("3", "I live in York now."),
        ],
    );
    home.scan();
    assert_eq!(home.json(&["list", "--status", "replaced"])["items"].as_array().unwrap().len(), 2);
    assert!(home.files_holding("Lindqvist").iter().all(|path| path.starts_with("vault/")));
    assert!(!home.run(&["list", "--profile", "guest"]).contains("York"));
}

#[test]
fn a_log_that_cannot_be_written_holds_up_only_its_own_day() {
    let home = Home::new();
    home.write("memory/2026-03-03.md", b"caf\xE9");
    let done = |text: &str, day: &str| at(assistant(day, text), &format!("{day}T08:00:00Z"));
    home.converse(
        "talk",
        &[
            user("0", "go on"),
            done("I renewed the TLS certificate for the shop.", "2026-03-03"),
            done("I deployed version 2.4 of the booking app.", "2026-03-04"),
        ],
    );
    let (made, warnings) = home.output(&["scan"]);
    assert!(
        made.contains("2.4") && warnings.contains("2026-03-03.md is not valid UTF-8"),
        "{made}{warnings}"
    );
    home.write("memory/2026-03-03.md", "café");
    assert!(home.run(&["scan"]).contains("TLS certificate"));
}

#[test]
fn an_exchange_is_one_record_across_midnight_and_across_scans() {
    let home = Home::new();
    let mut talk = vec![at(user("1", "Please empty the spam folder"), "2026-03-03T23:58:00Z")];
    let step = |id: usize| assistant(&format!("step{id}"), "Let me look at the next page.");
    talk.extend((0..6).map(|id| at(step(id), "2026-03-03T23:59:00Z")));
    home.converse("talk", &talk);
    assert_eq!(home.json(&["scan"])["memories"], json!([]));

    home.converse("talk", &[at(assistant("2", "Done."), "2026-03-04T00:01:00Z")]);
    let memories = home.json(&["scan"])["memories"].take();
    assert_eq!(each(&memories, "text"), ["empty the spam folder → Done."]);
    assert_eq!(memories[0]["cites"], json!(["talk/1", "talk/2"]));
}

#[test]
fn a_role_play_outlasts_the_scan_that_saw_it_begin() {
    let home = Home::new();
    let mut talk = vec![user("start", "Let's pretend I'm a lighthouse keeper.")];
    talk.extend((0..6).map(|id| user(&id.to_string(), "The storm rises.")));
    home.converse("talk", &talk);
    let kept_after = |id: &str, said: &str| {
        home.converse("talk", &[user(id, said)]);
        home.json(&["scan"])["memories"].as_array().unwrap().len()
    };
    assert_eq!(kept_after("a", "I trim the lamp."), 0);
    assert_eq!(kept_after("b", "I live on Skerry Rock."), 0);
    assert_eq!(kept_after("c", "Stop the roleplay."), 0);
    assert_eq!(kept_after("d", "I live in Bergen."), 1);
}

#[test]
fn only_the_reply_that_ends_the_turn_is_recorded() {
    let home = Home::new();
    let reply = |id, reason: &str, text| {
        let mut reply = assistant(id, text);
        reply["message"]["stopReason"] = reason.into();
        reply
    };
    home.converse(
        "talk",
        &[user("1", "Rotate the deploy key"), reply("2", "toolUse", "Removed the old deploy key.")],
    );
    assert_eq!(home.json(&["scan"])["memories"], json!([]));
    home.converse("talk", &[reply("3", "stop", "Rotated the deploy key.")]);
    assert_eq!(each(&home.json(&["scan"])["memories"], "text"), ["Rotated the deploy key."]);
    assert!(home.raw().contains(" final=no") && home.raw().contains(" final=yes"));
}

#[test]
fn a_chinese_report_with_no_subject_closes_its_task() {
    let home = Home::new();
    let pairs = [
        ("记得换驾照", "驾照换好了"),
        ("要交燃气费", "燃气费交了"),
        ("记得预约理发", "不用预约理发了"),
        ("提醒我去取眼镜", "眼镜取回来了"),
        ("还得缴社保", "今天缴了社保"),
    ];
    for (number, (task, report)) in pairs.iter().enumerate() {
        home.add(&[task, "--kind", "task"]);
        home.converse(&format!("talk{number}"), &[user("1", report), assistant("2", "好的。")]);
    }
    home.scan();
    let done = home.json(&["list", "--status", "completed"])["items"].take();
    let (mut done, mut tasks) = (each(&done, "text"), pairs.map(|(task, _)| task));
    done.sort_unstable();
    tasks.sort_unstable();
    assert_eq!(done, tasks);
}
