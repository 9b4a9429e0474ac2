use serde_json::{Value, json};

use super::reply;
use crate::support::{Home, each};
use crate::transcripts::{at, user};

const SAID: &str = "I prefer aisle seats on long flights.";

fn waiting() -> Home {
    let home = Home::new();
    home.write(".otolith/config.toml", "[judge]\nuse = 'host'\n");
    home.converse("talk", &[at(user("a", SAID), "2026-03-04T08:55:00Z")]);
    let scanned = home.json(&["scan"]);
    assert_eq!((&scanned["memories"], &scanned["waiting"]), (&json!([]), &json!(1)));
    home
}

pub fn answer(home: &Home, batch: &Value, reply: &str) -> Option<Value> {
    let command = home.command(&["--json", "judge", "answer", batch["batch"].as_str().unwrap()]);
    serde_json::from_slice(
        &assert_cmd::Command::from_std(command).write_stdin(reply).output().unwrap().stdout,
    )
    .ok()
}

#[test]
fn a_batch_goes_out_and_its_answer_is_taken_once() {
    let home = waiting();
    let batch = home.json(&["judge", "batch"]);
    assert!(batch["prompt"].as_str().unwrap().contains(SAID));
    home.converse("talk", &[at(user("b", "I'm allergic to penicillin."), "2026-03-04T08:58:00Z")]);
    home.scan();
    let reply = reply("preference", "Likes aisle seats", &[1]).to_string();
    assert_eq!(
        each(&answer(&home, &batch, &reply).unwrap()["memories"], "text"),
        ["Likes aisle seats"]
    );
    assert_eq!(answer(&home, &batch, &reply), None);
    let next = home.json(&["judge", "batch"]);
    let prompt: Value = serde_json::from_str(next["prompt"].as_str().unwrap()).unwrap();
    assert_eq!(
        each(&prompt["conversations"][0]["messages"], "text"),
        ["I'm allergic to penicillin."]
    );
}

#[test]
fn nonsense_falls_back_to_the_built_in_judge() {
    let home = waiting();
    let judged = answer(&home, &home.json(&["judge", "batch"]), "429 Too Many Requests").unwrap();
    assert_eq!(each(&judged["memories"], "text"), [SAID]);
}

#[test]
fn a_paced_host_gets_one_batch_in_a_quarter_hour_and_is_not_waited_for_past_an_hour() {
    let mut home = waiting();
    let mut is_handed_out = |time: &str| {
        home.set_now(&format!("2026-03-04T{time}:00Z"));
        home.json(&["judge", "batch", "--paced"])["batch"].is_string()
    };
    assert_eq!(["09:00", "09:14", "09:15"].map(&mut is_handed_out), [true, false, true]);
    home.set_now("2026-03-04T10:00:00Z");
    assert_eq!(each(&home.json(&["scan"])["memories"], "text"), [SAID]);
}

#[test]
fn what_is_forgotten_while_the_model_thinks_does_not_come_back() {
    let home = waiting();
    let batch = home.json(&["judge", "batch"]);
    home.run(&["forget", "--text", "aisle seats", "--yes"]);
    assert_eq!(
        answer(&home, &batch, &reply("preference", "Likes aisle seats", &[1]).to_string()),
        None
    );
    assert_eq!(home.files_holding("aisle"), [""; 0]);
}

/// What the plugin does after a turn or a tick. Returns the messages that its model was shown.
fn lend(home: &Home) -> Vec<String> {
    home.scan();
    let batch = home.json(&["judge", "batch", "--paced"]);
    let Some(prompt) = batch["prompt"].as_str() else { return Vec::new() };
    answer(home, &batch, super::NOTHING).unwrap();
    let prompt: Value = serde_json::from_str(prompt).unwrap();
    let conversations = prompt["conversations"].as_array().unwrap().iter();
    conversations.flat_map(|talk| each(&talk["messages"], "text")).map(String::from).collect()
}

#[test]
fn all_of_a_short_chat_reaches_the_hosts_model_however_late_it_asks_again() {
    let mut home = waiting();
    let mut shown = lend(&home);
    for minute in 1..6 {
        let time = format!("2026-03-04T09:0{minute}:00Z");
        home.set_now(&time);
        home.converse("talk", &[at(user(&time, &format!("Remark {minute}")), &time)]);
        shown.extend(lend(&home));
    }
    home.set_now("2026-03-04T11:00:00Z");
    assert_eq!((shown.len(), home.json(&["scan"])["waiting"].take()), (1, json!(5)));
    home.set_now("2026-03-06T09:00:00Z");
    shown.extend(lend(&home));
    assert_eq!(shown, home.said());
}

#[test]
fn full_batches_follow_at_once_until_the_cap() {
    let home = waiting();
    home.write(".otolith/config.toml", "[judge]\nuse = 'host'\ncalls_per_day = 2\n");
    let remark = |number| {
        at(user(&format!("m{number}"), &format!("Remark {number}")), "2026-03-04T08:56:00Z")
    };
    home.converse("talk", &Vec::from_iter((0..250).map(remark)));
    assert_eq!([(); 3].map(|()| lend(&home).len()), [80, 80, 0]);
    assert_eq!(home.json(&["judge", "batch"])["batch"], Value::Null);
}

#[test]
fn a_batch_that_the_hosts_model_failed_at_is_handed_out_again() {
    let mut home = waiting();
    assert_eq!(answer(&home, &home.json(&["judge", "batch"]), "").unwrap()["waiting"], 1);
    home.set_now("2026-03-04T09:20:00Z");
    assert_eq!(lend(&home), [SAID]);
}
