//! The day's cap, outages, and the messages that wait for a model meanwhile.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::{NOTHING, completion, home_using, prompts, say};
use crate::http_mock::{Mock, Reply};
use crate::support::each;
use crate::transcripts::user;

/// A server that gives `failure` until the switch is turned off.
fn failing(failure: fn() -> Reply) -> (Mock, Arc<AtomicBool>) {
    let is_down = Arc::new(AtomicBool::new(true));
    let switch = Arc::clone(&is_down);
    let answer =
        move |_: &_| if is_down.load(Ordering::SeqCst) { failure() } else { completion(NOTHING) };
    (Mock::start(answer), switch)
}

#[test]
fn past_the_cap_the_built_in_judge_stands_in_and_the_model_follows_the_next_day() {
    let mock = Mock::start(|_| completion(NOTHING));
    let mut home = home_using(&mock, "calls_per_day = 2");
    assert_eq!([0, 1, 2].map(|number| say(&home, number)["waiting"].take()), [0, 0, 1]);
    home.converse("talk", &[user("rule", "From now on, give me distances in miles.")]);
    assert_eq!(home.json(&["scan"])["memories"][0]["category"], "preference");
    assert!(home.run(&["status"]).contains("2 of 2 model calls today; 2 messages wait"));
    assert_eq!(mock.requests().len(), 2);

    home.set_now("2026-03-05T09:00:00Z");
    assert_eq!(home.json(&["scan"])["waiting"], 0);
    let asked = &prompts(&mock)[2]["conversations"][0]["messages"];
    assert_eq!(each(asked, "text"), ["Remark 2", "From now on, give me distances in miles."]);
    assert_eq!(home.json(&["status"])["judge"]["callsToday"], 1);
    assert!(home.run(&["context"]).contains("distances in miles"));
}

#[test]
fn a_talkative_morning_leaves_calls_for_the_rest_of_the_day() {
    let mock = Mock::start(|_| completion(NOTHING));
    let mut home = home_using(&mock, "");
    (0..11).for_each(|number| drop(say(&home, number)));
    assert_eq!(mock.requests().len(), 8);
    home.set_now("2026-03-04T10:05:00Z");
    assert_eq!((home.json(&["scan"])["waiting"].take(), mock.requests().len()), (json!(0), 9));
}

#[test]
fn retry_after_is_honoured_even_by_a_backfill() {
    let (mock, is_down) = failing(|| Reply::RetryAfter(300));
    let mut home = home_using(&mock, "");
    say(&home, 0);
    is_down.store(false, Ordering::SeqCst);
    home.set_now("2026-03-04T09:04:00Z");
    assert_eq!(home.json(&["scan", "--backfill"])["waiting"], 1);
    assert_eq!(mock.requests().len(), 1);
    home.set_now("2026-03-04T09:06:00Z");
    assert_eq!(home.json(&["scan"])["waiting"], 0);
}

#[test]
fn messages_outwait_an_outage_of_weeks_and_a_dead_server_is_soon_left_alone() {
    let (mock, is_down) = failing(|| Reply::Body(503, Vec::new()));
    let mut home = home_using(&mock, "");
    (0..5).for_each(|number| drop(say(&home, number)));
    assert_eq!(mock.requests().len(), 3 + 1 + 1);
    is_down.store(false, Ordering::SeqCst);
    home.set_now("2026-04-04T09:00:00Z");
    let (_, said) = home.output(&["scan", "--backfill"]);
    assert!(said.contains("5 messages from 1 day"), "{said}");
    assert_eq!(each(&prompts(&mock)[5]["conversations"][0]["messages"], "text").len(), 5);
}

#[test]
fn a_batch_that_the_model_cannot_answer_holds_up_no_others_for_good() {
    let (mock, _) = failing(|| completion("I would rather not."));
    let home = home_using(&mock, "");
    say(&home, 0);
    assert_eq!([(); 2].map(|()| home.json(&["scan"])["waiting"].take()), [1, 0]);
}

#[test]
fn nothing_waits_for_a_model_that_was_taken_away_or_for_words_that_were_forgotten() {
    let (mock, is_down) = failing(|| Reply::Body(401, Vec::new()));
    let home = home_using(&mock, "");
    home.converse("talk", &[user("name", "My pen name is Quillfeather.")]);
    say(&home, 0);
    home.run(&["forget", "--text", "My pen name is Quillfeather.", "--yes"]);
    is_down.store(false, Ordering::SeqCst);
    assert_eq!(home.json(&["scan"])["waiting"], 0);
    assert!(!mock.requests()[1].body.contains("Quillfeather"));

    is_down.store(true, Ordering::SeqCst);
    assert_eq!(say(&home, 1)["waiting"], 1);
    home.write(".otolith/config.toml", "");
    assert_eq!(home.json(&["scan"])["waiting"], 0);
}

#[test]
fn the_models_verdict_replaces_the_stand_ins_guesses() {
    let (is_down, worded) = (Arc::new(AtomicBool::new(true)), "Moved the wiki to the new server");
    let switch = Arc::clone(&is_down);
    let mock = Mock::start(move |_| match switch.load(Ordering::SeqCst) {
        true => Reply::Body(401, Vec::new()),
        false => completion(&super::reply("done", worded, &[1, 2]).to_string()),
    });
    let home = home_using(&mock, "");
    let done = |id, text| crate::transcripts::assistant(id, text);
    let wiki = [user("a", "Please move the wiki to the new server"), done("b", "Done.")];
    let cache = [user("c", "Please clear the thumbnail cache"), done("d", "Done.")];
    home.converse("talk", &[wiki, cache].concat());
    let guessed = home.json(&["scan"])["memories"].take();
    assert_eq!([&guessed[0]["guess"], &guessed[1]["guess"]], [true, true]);

    is_down.store(false, Ordering::SeqCst);
    let judged = home.json(&["scan"])["memories"].take();
    assert_eq!((each(&judged, "text"), &judged[0]["guess"]), (vec![worded], &json!(false)));
    assert_eq!(prompts(&mock)[1]["stored"], json!([]));
    let log = home.read("memory/2026-03-04.md");
    assert!(log.matches("wiki").count() == 1 && !log.contains("thumbnail"), "{log}");
}
