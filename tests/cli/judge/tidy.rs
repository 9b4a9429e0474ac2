//! A model's daily look at the memories that changed.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{completion, home_using, prompts};
use crate::http_mock::Mock;
use crate::support::{Home, each};

/// A home whose model asks for whatever changes are put in the slot.
fn tidied_home(settings: &str) -> (Home, Mock, Arc<Mutex<Value>>) {
    let changes = Arc::new(Mutex::new(json!([])));
    let slot = Arc::clone(&changes);
    let mock = Mock::start(move |_| {
        completion(&json!({ "changes": *changes.lock().unwrap() }).to_string())
    });
    (home_using(&mock, settings), mock, slot)
}

fn tick(home: &mut Home, day: u32) -> Value {
    home.set_now(&format!("2026-03-{day:02}T09:00:00Z"));
    home.json(&["tick"])
}

fn active(home: &Home) -> Vec<String> {
    let items = home.json(&["list", "--status", "active"])["items"].take();
    let mut ids = Vec::from_iter(each(&items, "id").into_iter().map(String::from));
    ids.sort();
    ids
}

#[test]
fn a_model_merges_settles_and_retires_and_each_can_be_undone_for_good() {
    let (mut home, mock, changes) = tidied_home("");
    let [copy, full, old, new, lapsed] = [
        "The allotment has a pear tree",
        "Two pears and a quince grow on the allotment",
        "No meat in my meals",
        "Steak is back on the menu",
        "Staying at the cabin for the thaw",
    ]
    .map(|text| home.add(&[text, "--kind", "knowledge"]));
    home.add(&["The pear money is in the blue tin", "--private"]);
    let all = active(&home);
    *changes.lock().unwrap() = json!([
        { "act": "merge", "id": copy, "by": full },
        { "act": "replace", "id": old, "by": new },
        { "act": "retire", "id": lapsed, "by": null },
    ]);
    assert_eq!(tick(&mut home, 5)["tidied"], json!([copy, old, lapsed]));
    assert_eq!(active(&home).len(), 3);
    assert!(!mock.requests()[0].body.contains("blue tin"));
    assert_eq!(home.json(&["status"])["judge"]["purposes"], json!({ "tidy": 1 }));

    for id in [&copy, &old, &lapsed] {
        home.run(&["undo", id]);
    }
    assert_eq!(active(&home), all);
    home.add(&["The quince was grafted in spring"]);
    assert_eq!((tick(&mut home, 6)["tidied"].take(), mock.requests().len()), (json!([]), 2));
}

#[test]
fn the_model_is_asked_once_a_day_only_when_memories_changed_and_within_the_cap() {
    let (mut home, mock, _) = tidied_home("");
    let id = home.add(&["The kiln is in the shed"]);
    home.add(&["The glaze is in the cellar"]);
    tick(&mut home, 5);
    tick(&mut home, 6);
    home.run(&["edit", &id, "--text", "The kiln is in the garage"]);
    tick(&mut home, 6);
    assert_eq!(mock.requests().len(), 1);
    tick(&mut home, 7);
    assert_eq!(prompts(&mock)[1]["memories"][0]["text"], "The kiln is in the garage");

    let (mut home, mock, _) = tidied_home("calls_per_day = 0");
    home.add(&["The kiln is in the shed"]);
    home.add(&["The glaze is in the cellar"]);
    tick(&mut home, 5);
    assert_eq!(mock.requests().len(), 0);
}

#[test]
fn a_change_that_would_lose_something_is_refused_alone() {
    let (mut home, _mock, changes) = tidied_home("");
    let rule = home.add(&["Write to me in Danish", "--kind", "preference"]);
    let secret = home.add(&["The spare key is under the urn", "--private"]);
    let [first, second] =
        ["Lisbon has trams", "Yellow streetcars run in Lisbon"].map(|text| home.add(&[text]));
    *changes.lock().unwrap() = json!([
        { "act": "replace", "id": rule, "by": first },
        { "act": "retire", "id": secret },
        { "act": "merge", "id": first, "by": second },
        { "act": "merge", "id": second, "by": first },
        { "act": "retire", "id": second },
    ]);
    let ticked = tick(&mut home, 5);
    assert_eq!(ticked["tidied"], json!([first]));
    assert_eq!(ticked["warnings"].to_string().matches("was not made").count(), 4);
}

#[test]
fn a_hosts_model_gets_the_question_after_a_tick_and_an_edit_meanwhile_wins() {
    let mut home = Home::new();
    home.write(".otolith/config.toml", "[judge]\nuse = 'host'\n");
    let ids = ["Camping this weekend", "The tent is on loan"].map(|text| home.add(&[text]));
    assert_eq!(home.json(&["judge", "batch"])["batch"], Value::Null);
    tick(&mut home, 5);
    let batch = home.json(&["judge", "batch", "--paced"]);
    assert_eq!(batch["purpose"], "tidy");
    home.run(&["edit", &ids[1], "--text", "The tent is ours now"]);
    let reply = json!({ "changes": ids.each_ref().map(|id| json!({ "act": "retire", "id": id })) });
    let answered = super::host::answer(&home, &batch, &reply.to_string()).unwrap();
    assert_eq!(answered["settled"], json!([ids[0]]));
    assert_eq!(home.json(&["judge", "batch"])["batch"], Value::Null);
}
