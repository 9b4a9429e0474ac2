//! What the older skills' users are used to doing, and its counterpart here.

use super::filled;
use crate::support::{Home, each};

#[test]
fn init_makes_an_overview_that_is_kept_and_a_template_that_can_be_copied() {
    let home = Home::new();
    home.run(&["init"]);
    assert_eq!(home.json(&["list"])["items"], serde_json::json!([]));
    assert_eq!(home.run(&["search", "copy title overview"]), "No hits.\n");
    let id = home.add(&["The kiln cools for nine hours"]);
    assert!(home.read("memory/MEMORY.md").contains(&format!("| {id} | knowledge |")));

    let copy = home.read("memory/items/TEMPLATE.md").replace("A short title", "Glaze");
    home.write("memory/items/knowledge/glaze.md", copy);
    assert!(each(&home.json(&["list"])["items"], "title").contains(&"Glaze"));
}

#[test]
fn init_gives_the_agent_an_identity() {
    let home = Home::new();
    home.run(&["init", "--name", "Pip", "--vibe", "calm and brief"]);
    home.run(&["init", "--name", "Wren"]);
    let context = home.run(&["context", "--light"]);
    assert!(context.contains("Wren") && context.contains("calm and brief"), "{context}");
    assert!(!context.contains("Pip"), "{context}");
}

#[test]
fn a_preference_expires_after_the_days_in_the_config() {
    let mut home = Home::new();
    home.set_now("2026-03-01T09:00:00Z");
    home.write(".otolith/config.toml", "version = 2\npref_days = 30\n");
    home.run(&["pref", "tea", "green"]);
    home.run(&["pref", "seat", "aisle", "", "0"]);
    home.run(&["entity", "Noor", "neighbour"]);
    let items = home.json(&["list"])["items"].take();
    let expiries = items.as_array().unwrap().iter().filter_map(|item| item["expires"].as_str());
    assert_eq!(Vec::from_iter(expiries), ["2026-03-31"]);
}

#[test]
fn lobsters_roles_become_profiles_once() {
    let home = filled();
    let proposed = home.json(&["status"])["proposedProfiles"].take();
    let added = home.json(&["import", "--profiles"])["profiles"].take();
    assert_eq!(each(&added, "name"), each(&proposed, "name"));
    home.output(&["--profile", each(&added, "name")[0], "list"]);
    assert_eq!(home.json(&["import", "--profiles"])["profiles"], serde_json::json!([]));
}

#[test]
fn a_reset_makes_the_next_context_full() {
    let home = Home::new();
    home.add(&["The kiln cools for nine hours"]);
    let mode = || home.json(&["context"])["mode"].take();
    assert_eq!([mode(), mode()], ["full", "light"]);
    home.run(&["context", "--reset"]);
    assert_eq!(mode(), "full");
}
