//! What is told, recalled and found, in a project and outside one.

use serde_json::json;

use super::{assert_has, converse, repository, start};
use crate::mcp_client::Client;
use crate::support::{Home, each};

#[test]
fn two_folders_of_one_name_neither_replace_nor_repeat_each_other() {
    let home = Home::new();
    let (mill, forge) = (repository(&home, "mill/api"), repository(&home, "forge/api"));
    home.add(&["Never push on a Friday.", "--kind", "preference"]);
    let say = |port: &str| format!("Remember that the preview port is {port}.");
    converse(
        &home,
        &mill,
        "a",
        &[&say("4100"), "Noted.", "Never push on a Friday.", "Understood."],
    );
    converse(
        &home,
        &forge,
        "b",
        &[&say("4200"), "Noted.", "Never push on a Friday.", "Understood."],
    );
    assert_has(&start(&home, &mill), &["4100", "Friday"], &["4200"]);
    assert_has(&start(&home, &forge), &["4200", "Friday"], &["4100"]);
    assert_eq!(each(&home.json(&["list"])["items"], "status"), ["active"; 5]);
    assert_has(
        &home.run(&["search", "preview port"]),
        &["[project mill/api-", "[project forge/api-"],
        &[],
    );

    converse(&home, &mill, "c", &[&say("4300"), "Noted."]);
    assert_has(&start(&home, &mill), &["4300"], &["4100"]);
    assert_has(&start(&home, &forge), &["4200"], &[]);
    for folder in ["mill/api", "forge/api", "."] {
        assert_eq!(home.json(&["--project", folder, "log", "Cut the release"])["duplicate"], false);
        assert_eq!(home.json(&["--project", folder, "log", "Cut the release"])["duplicate"], true);
    }
}

#[test]
fn a_projects_rule_is_kept_once_and_never_offered_to_the_personal_agent() {
    let home = Home::new();
    let kiln = repository(&home, "kiln");
    converse(
        &home,
        &kiln,
        "a",
        &["No, that's wrong. Always keep weights as whole grams, never decimals.", "Understood."],
    );
    converse(
        &home,
        &kiln,
        "b",
        &["I told you to always keep weights as whole grams, never decimals.", "Understood."],
    );
    home.run(&[
        "--project",
        "kiln",
        "log",
        "Never fire with the damper shut",
        "--category",
        "lesson",
    ]);
    home.run(&["--project", "kiln", "log", "Glazes are stored as YAML", "--category", "decision"]);
    assert_has(&start(&home, &kiln), &["damper", "Glazes"], &[]);
    home.run(&["distill"]);
    home.run(&["merge"]);
    let told = start(&home, &kiln);
    assert_eq!(
        ["whole grams", "damper", "Glazes"].map(|words| told.matches(words).count()),
        [1; 3],
        "{told}"
    );
    assert_has(&home.run(&["report"]), &[], &["SOUL.md"]);
    let holding =
        ["whole grams", "damper", "Glazes"].map(|words| home.files_holding(words)).concat();
    assert_has(&holding.join("\n"), &[], &["improvement_log", "topic-", "MEMORY.md"]);
    // The full context at the command line has every project's recent work, and a conversation has not.
    assert_has(&home.run(&["context", "--full"]), &["YAML (2026-03-04, kiln-"], &["whole grams"]);
    assert_has(&start(&home, home.path()), &[], &["Glazes", "damper"]);
}

#[test]
fn the_mcp_server_keeps_to_the_project_that_it_was_started_in() {
    let home = Home::new();
    let (kiln, loom) = (repository(&home, "kiln"), repository(&home, "loom"));
    let (mut here, mut there) =
        (Client::start_in(&home, &kiln, &[]), Client::start_in(&home, &loom, &[]));
    let id =
        here.answer("memory_add", json!({ "text": "Firings are queued in Redis" }))["id"].take();
    here.answer("memory_add", json!({ "text": "Likes terse replies", "kind": "preference" }));
    here.answer("memory_add", json!({ "text": "Ines was born in Ghent", "everywhere": true }));
    assert_has(
        &there.answer("memory_context", json!({})).to_string(),
        &["terse"],
        &["Redis", "Ghent"],
    );
    let mut find = |arguments| there.answer("memory_search", arguments).to_string();
    assert_has(&find(json!({ "query": "Redis Ghent" })), &["born in"], &["queued"]);
    assert_has(
        &find(json!({ "query": "Redis", "everywhere": true })),
        &["queued", "\"project\":\"kiln-"],
        &[],
    );
    let refusal =
        there.refusal("memory_add", json!({ "text": "Firings use cron", "replaces": id }));
    assert_has(&refusal, &["another project"], &[]);
    here.answer("memory_edit", json!({ "id": id, "everywhere": true }));
    assert_has(&start(&home, &loom), &["Redis"], &[]);
}
