//! A context in a system prompt stays the same for as long as it can, and no longer.

use serde_json::json;

use super::send_as;
use crate::support::Home;
use crate::transcripts::{assistant, user};

fn turn(home: &Home, standing: &str, seen: &str) -> String {
    let turn = json!({ "hook_event_name": "Turn", "prompt": "Thanks", "standing": standing, "seen": seen });
    send_as(home, &["hook", "openclaw"], &turn)
}

#[test]
fn an_empty_context_costs_no_bytes() {
    let home = Home::new();
    assert_eq!(turn(&home, "", ""), "");
    let light = json!({ "hook_event_name": "Turn", "prompt": "Thanks" });
    assert_eq!(send_as(&home, &["hook", "openclaw"], &light), "");
}

#[test]
fn it_stays_while_the_conversation_has_seen_what_is_new() {
    let home = Home::new();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    let given = turn(&home, "", "");
    assert!(given.contains("short sentences"), "{given}");

    home.add(&["The kiln is in the east barn"]);
    home.add(&["Use metric units", "--kind", "preference"]);
    assert_eq!(turn(&home, &given, "Use metric units."), given);
    assert!(turn(&home, &given, "Hello").contains("metric"));
}

#[test]
fn it_stays_as_more_work_gets_done() {
    let home = Home::new();
    let work = |things: &[&str]| {
        for thing in things {
            let (asked, done) = (
                format!("Please fix the broken {thing} script."),
                format!("Fixed the {thing} script: it skipped the last row of {thing}.csv."),
            );
            home.converse(thing, &[user("u1", &asked), assistant("a1", &done)]);
        }
        home.scan();
    };
    work(&["glaze", "invoice"]);
    let given = turn(&home, "", "");
    assert!(given.contains("glaze"), "{given}");

    work(&["rota", "stock", "postage", "ledger", "tide", "pallet"]);
    assert!(!turn(&home, "", "").contains("glaze"));
    assert_eq!(turn(&home, &given, ""), given);
}

#[test]
fn it_goes_as_soon_as_one_line_no_longer_holds() {
    let home = Home::new();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    let (kiln, gate) =
        (home.add(&["The kiln is in the east barn"]), home.add(&["The gate sticks"]));
    let given = turn(&home, "", "");

    home.run(&["edit", &kiln, "--text", "The kiln is in the west barn"]);
    let edited = turn(&home, &given, "The kiln is in the west barn");
    assert!(edited.contains("west barn") && !edited.contains("east barn"), "{edited}");

    home.run(&["forget", "--yes", &gate]);
    assert!(edited.contains("gate") && !turn(&home, &edited, "").contains("gate"));
}
