use serde_json::json;

use super::*;
use crate::support::each;

#[test]
fn saving_a_key_again_replaces_its_value_whoever_wrote_it() {
    let home = filled();
    let id = id_of(&home, "oolong");
    for value in ["tea with milk", "Rooibos"] {
        assert_eq!(home.json(&["pref", "tea", value])["id"], id);
    }
    assert!(hits(&home, &["oolong milk", "--all"]).is_empty());
    assert!(home.run(&["read"]).contains("tea: Rooibos"));
    assert_eq!(home.json(&["stats"])["preferences"], 1);
}

#[test]
fn a_key_is_only_a_key() {
    let home = Home::new();
    for key in ["../../mail/signature", "mail signature", "mail/signature"] {
        let saved = home.json(&["pref", key, "yes"]);
        assert!(saved["path"].as_str().unwrap().starts_with("memory/items/preferences/P-"));
    }
    let items = home.json(&["list"])["items"].clone();
    assert_eq!(each(&items, "title"), ["../../mail/signature", "mail signature", "mail/signature"]);
    assert_eq!(items[0]["expires"], json!(null));
    assert_eq!(home.json(&["pref", "wifi password", "tr0ub4dor-77"])["masked"], true);
    assert!(home.files_holding("tr0ub4dor").is_empty());
    assert!(home.error(&["pref", " ", "x"]).contains("empty"));
}

#[test]
fn each_verb_takes_the_old_arguments() {
    let mut home = Home::new();
    let folder = home.path().join("elsewhere/notes");
    home.set("MEMORY_DIR", folder.to_str().unwrap());
    home.run(&["pref", "seat", "aisle", "long legs", "10"]);
    home.run(&["entity", "Vance & Co", "Grinds our knives", "company"]);
    home.run(&["event", "Opened"]);
    home.run(&["episode", "Mailshot", "negative", "Send one to yourself first"]);
    home.run(&["persona", "tone", "Brief"]);
    assert_eq!(home.json(&["event", "Opened"])["duplicate"], true);
    let of = |home: &Home, kind| home.json(&["list", "--kind", kind])["items"][0].clone();
    assert_eq!(of(&home, "preference")["text"], "aisle\nReason: long legs");
    assert_eq!(of(&home, "preference")["expires"], "2026-03-14");
    assert_eq!(of(&home, "relationship")["tags"], json!(["company"]));
    assert_eq!(of(&home, "lesson")["text"], "Send one to yourself first\nOutcome: negative");
    assert!(folder.join("items/persona").is_dir());

    home.set_now("2026-03-05T09:00:00Z");
    home.run(&["event", "Opened"]);
    let summary = home.json(&["summary"]);
    assert_eq!(
        (&summary["events"], &summary["today"]["events"], &summary["episodes"]),
        (&json!(2), &json!(1), &json!(1))
    );
}

#[test]
fn what_another_skill_has_stored_is_not_added_again() {
    let home = filled();
    let before = home.files("memory");
    let id = id_of(&home, "slates");
    let saved = home.json(&["add", "The slates arrived."]);
    assert_eq!((&saved["duplicate"], &saved["id"]), (&json!(true), &json!(id)));
    assert_eq!(home.files("memory"), before);

    home.run(&["add", "The slates arrived.", "--tag", "roof"]);
    assert_eq!(each(&home.json(&["list", "--tag", "roof"])["items"], "id"), [id]);
    assert_each_is_found_once(&home);
}
