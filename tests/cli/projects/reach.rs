//! What is told, recalled and found, in a project and outside one.

use serde_json::json;

use super::{assert_has, converse, recall, repository, start};
use crate::mcp_client::Client;
use crate::support::{Home, each};
use crate::transcripts::user;

#[test]
fn what_is_said_in_one_repository_is_told_and_recalled_only_there() {
    let home = Home::new();
    let (kiln, loom) = (repository(&home, "kiln"), repository(&home, "loom"));
    let turns = [
        "In this repo always install with yarn.",
        "Understood.",
        "Remember that the preview cache listens on port 6391.",
        "Noted.",
        "From now on keep your replies brief.",
        "Will do.",
        "以后提交前一律先跑单测",
        "好的",
    ];
    converse(&home, &kiln, "a", &turns);
    home.run(&["distill"]);
    home.run(&["merge"]);
    let own = ["yarn", "6391", "单测"];
    for _ in 0..2 {
        assert_has(&start(&home, &kiln), &[&own[..], &["replies brief"]].concat(), &[]);
    }
    for elsewhere in [start(&home, &loom), start(&home, home.path()), home.read("MEMORY.md")] {
        assert_has(&elsewhere, &["replies brief"], &own);
    }
    let question = "Which port does the preview cache listen on?";
    assert_has(&recall(&home, &kiln, question), &["6391"], &[]);
    assert_eq!(recall(&home, &loom, question), "");
    assert_has(&recall(&home, home.path(), question), &["[project kiln-", "6391"], &[]);
    assert_eq!(home.run(&["--project", "loom", "search", question]).trim(), "No hits.");
    home.add(&["--project", "loom", "The cache is warmed at dawn"]);
    let all = home.json(&["--project", "loom", "search", "--everywhere", "preview cache port"]);
    assert_eq!(
        Vec::from_iter(each(&all["results"], "project").iter().map(|name| &name[..4])),
        ["loom", "kiln"]
    );
}

#[test]
fn what_is_made_private_leaves_the_project_that_it_was_said_in() {
    let home = Home::new();
    let folder = repository(&home, "loom");
    let turns = [
        "Remember that my bonus is 4180.",
        "Noted, a bonus of 4180.",
        "Why is the bonus page slow?",
        "It loads every row.",
    ];
    converse(&home, &folder, "s", &turns);
    let items = home.json(&["list"]);
    home.run(&["edit", each(&items["items"], "id")[0], "--private"]);
    let found = home.run(&["--project", folder.to_str().unwrap(), "search", "bonus"]);
    assert_has(&found, &["bonus page"], &["4180"]);
    assert_has(&home.run(&["search", "bonus"]), &["4180"], &[]);
}

#[test]
fn a_project_gets_the_owners_own_dates_only_when_they_ask_about_themselves() {
    let home = Home::new();
    let folder = repository(&home, "loom");
    home.add(&["Return the ladder", "--due", "2026-03-07"]);
    assert_has(&recall(&home, &folder, "What's coming up?"), &[], &["ladder"]);
    assert_has(&recall(&home, &folder, "What do I have coming up?"), &["ladder"], &[]);
}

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

fn home_with_a_life() -> Home {
    let home = Home::new();
    home.write("SOUL.md", "- You are a whimsical heron who loves puns\n");
    home.write("memory/2026-03-04.md", "- Saw the physio about the knee\n");
    home.write("memory/house.md", "- The garage router sits behind the paint tins\n");
    home.add(&["I take thyroxine every morning"]);
    home.add(&["I prefer aisle seats", "--kind", "preference"]);
    home.add(&["I prefer tabs to spaces", "--kind", "preference"]);
    home.add(&["Always answer in Frisian"]);
    home.add(&["Keep answers about the inheritance short", "--kind", "preference", "--private"]);
    home.run(&["working", "mood", "gloomy"]);
    home.converse("chat", &[user("1", "Was the quarrel with Teun at the regatta my fault?")]);
    home.scan();
    home.run(&["merge"]);
    home
}

#[test]
fn a_project_is_told_how_to_work_and_nothing_of_home_life() {
    let home = home_with_a_life();
    let kiln = repository(&home, "kiln");
    let life = ["heron", "physio", "thyroxine", "aisle", "inheritance", "gloomy"];
    assert_has(&start(&home, &kiln), &["tabs to spaces", "Frisian"], &life);
    assert_has(&start(&home, home.path()), &life, &[]);
    assert_has(&recall(&home, &kiln, "Where does the garage router sit?"), &["paint tins"], &[]);
    assert_has(&recall(&home, &kiln, "When do I take thyroxine?"), &["every morning"], &[]);

    let closed = ["inheritance", "quarrel with Teun"];
    let find =
        |words: &str| home.run(&["--project", "kiln", "search", "--everywhere", "--all", words]);
    for words in closed {
        assert_has(&(find(words) + &recall(&home, &kiln, words)), &[], &[words]);
    }
    let mut agent = Client::start_in(&home, &kiln, &[]);
    agent.refusal("memory_get", json!({ "path": "SOUL.md" }));
    let raw = home.files("vault/raw").into_keys().next().unwrap();
    assert_has(&agent.answer("memory_get", json!({ "path": raw })).to_string(), &[], &["Teun"]);

    home.write(
        ".otolith/config.toml",
        "[projects]\ncore_files = true\npersonal_chat = true\nprivate_items = true\n",
    );
    closed.iter().for_each(|words| assert_has(&find(words), &[words], &[]));
    assert_has(&start(&home, &kiln), &["heron", "inheritance"], &["physio"]);
}

#[test]
fn a_projects_rule_is_kept_once_and_never_offered_to_the_personal_agent() {
    let home = Home::new();
    let kiln = repository(&home, "kiln");
    converse(
        &home,
        &kiln,
        "a",
        &["No, keep weights as whole grams, never decimals.", "Understood."],
    );
    converse(
        &home,
        &kiln,
        "b",
        &["I told you to keep weights as whole grams, never decimals.", "Understood."],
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
