//! Every memory is sure or a guess. Guesses are found, and not told.

use serde_json::Value;

use crate::support::{Home, each};
use crate::transcripts::{at, user};

fn say_on(home: &mut Home, day: &str, text: &str) -> Value {
    home.set_now(&format!("{day}T12:00:00Z"));
    home.converse(day, &[at(user("1", text), &format!("{day}T11:00:00Z"))]);
    let scanned = home.json(&["scan"]);
    home.run(&["distill"]);
    scanned
}

fn statuses(home: &Home, kind: &str) -> Vec<String> {
    each(&home.json(&["list", "--kind", kind])["items"], "status")
        .into_iter()
        .map(String::from)
        .collect()
}

#[test]
fn a_guess_is_found_and_marked_but_not_told_until_it_is_kept() {
    let home = Home::new();
    let id = home.add(&["Prefers oat milk", "--kind", "preference", "--confidence", "low"]);
    home.add(&["The shed key is blue"]);
    home.run(&["merge"]);
    assert_eq!(home.json(&["search", "oat"])["results"][0]["guess"], true);
    assert_eq!(home.json(&["search", "shed"])["results"][0]["guess"], false);
    assert!(home.run(&["search", "oat"]).contains("[guess] Prefers oat milk"));
    assert!(
        !home.run(&["context", "--full"]).contains("oat")
            && !home.read("MEMORY.md").contains("oat")
    );

    home.run(&["edit", &id, "--confidence", "high"]);
    assert!(
        home.run(&["context", "--full"]).contains("oat") && home.read("MEMORY.md").contains("oat")
    );
}

#[test]
fn a_second_child_replaces_nobody() {
    let mut home = Home::new();
    say_on(&mut home, "2026-03-04", "My daughter is called Ida.");
    say_on(&mut home, "2026-03-05", "My daughter is called Nell.");
    assert_eq!(statuses(&home, "knowledge"), ["active", "active"]);
}

#[test]
fn a_choice_that_is_made_again_is_the_last_word() {
    let mut home = Home::new();
    say_on(&mut home, "2026-03-04", "We decided to use Redis as the queue.");
    say_on(&mut home, "2026-03-07", "We decided to use RabbitMQ as the queue.");
    let third = say_on(&mut home, "2026-03-10", "We decided to use Redis as the queue.");
    assert_eq!(third["memories"].as_array().unwrap().len(), 1);
    let first = &home.json(&["search", "queue decided"])["results"][0];
    assert!(
        first["snippet"].as_str().unwrap().contains("Redis") && first["date"] == "2026-03-10",
        "{first}"
    );
}

#[test]
fn a_chore_that_comes_round_is_closed_each_time_and_one_that_is_called_off_too() {
    let mut home = Home::new();
    for (asked, done) in [("2026-03-04", "2026-03-05"), ("2026-03-18", "2026-03-19")] {
        say_on(&mut home, asked, "I need to pay the gardener.");
        say_on(&mut home, done, "I paid the gardener.");
    }
    say_on(&mut home, "2026-03-20", "I need to order the skip.");
    say_on(&mut home, "2026-03-21", "I no longer need to order the skip.");
    assert_eq!(statuses(&home, "task"), ["completed"; 3]);
}

#[test]
fn the_first_tick_among_months_of_notes_makes_few_items_and_tells_fewer() {
    let mut home = Home::new();
    for day in 1..=28 {
        let lines = |sort: &str| {
            String::from_iter(
                (0..8).map(|n| format!("- {sort} number {day}{n} of room {n}{day}\n")),
            )
        };
        let log = format!(
            "## TODO\n{}## Decisions\n{}## Done\n{}",
            lines("Paint shelf"),
            lines("Keep plan"),
            lines("Swept floor")
        );
        home.write(&format!("memory/2026-02-{day:02}.md"), log);
    }
    for day in ["2026-03-04", "2026-03-05"] {
        home.set_now(&format!("{day}T21:00:00Z"));
        home.run(&["tick"]);
        assert_eq!(home.json(&["list"])["items"].as_array().unwrap().len(), 30);
        assert_eq!(home.run(&["context", "--full"]).matches("(T-").count(), 10);
    }
    assert!(home.run(&["search", "Paint shelf number 13 of room 31"]).contains("2026-02-01.md"));
}
