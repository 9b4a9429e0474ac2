//! When vectors are made, kept and erased, with a local model.

use std::fs;

use super::{install_tiny, snippets, status_once};
use crate::support::Home;

fn vector_bytes(home: &Home) -> usize {
    home.files(".otolith/cache/vectors").values().map(Vec::len).sum()
}

#[test]
fn without_a_model_nothing_is_made() {
    let home = Home::new();
    home.write("memory/2026-03-01.md", "- the key is here\n");
    home.run(&["index"]);
    assert_eq!(home.output(&["search", "key"]).1, "");
    assert!(
        !home.workspace().join(".otolith/cache/vectors").exists()
            && !home.path().join(".local").exists()
    );
}

#[test]
fn index_makes_only_the_vectors_that_are_missing() {
    let home = Home::new();
    install_tiny(&home);
    home.write("memory/2026-03-01.md", "- the key is here\n- here is the key\n");
    assert_eq!(home.json(&["index"])["vectors"], 2);
    let two = vector_bytes(&home);
    home.write("memory/2026-03-02.md", "- the key is here\n");
    assert_eq!(home.json(&["index"])["vectors"], 3);
    assert_eq!(vector_bytes(&home), two);
}

#[test]
fn a_search_answers_at_once_and_has_the_vectors_made_behind_it() {
    let home = Home::new();
    install_tiny(&home);
    home.write("memory/2026-03-01.md", "- the key is here\n");
    assert_eq!(home.json(&["model", "status"])["missing"], 1);
    assert!(snippets(&home.json(&["search", "key"]))[0].contains("the key is here"));
    assert_eq!(status_once(&home, |status| status["missing"] == 0)["ready"], 1);
}

#[test]
fn a_new_memory_gets_its_vector_before_any_search() {
    let home = Home::new();
    install_tiny(&home);
    home.add(&["the key is here"]);
    assert_eq!(status_once(&home, |status| status["missing"] == 0)["ready"], 1);
}

#[test]
fn install_leaves_a_large_workspace_to_the_background() {
    let home = Home::new();
    home.write("memory/2026-03-01.md", String::from_iter((0..120).map(|n| format!("- key {n}\n"))));
    install_tiny(&home);
    assert_eq!(status_once(&home, |status| status["missing"] == 0)["ready"], 120);
}

#[test]
fn tick_has_missing_vectors_made() {
    let home = Home::new();
    install_tiny(&home);
    home.write("memory/2026-03-01.md", "- the key is here\n");
    let ticked = home.json(&["tick"]);
    assert!(ticked["ran"].to_string().contains("report"), "{ticked}");
    let ready = status_once(&home, |status| status["missing"] == 0)["ready"].take();
    assert!(ready.as_u64() > Some(1), "the report that the tick wrote has no vector");
}

#[test]
fn forget_erases_the_vector_and_keeps_the_others() {
    let home = Home::new();
    home.write("memory/2026-03-01.md", "- the key is here\n- the hidden drawer\n");
    install_tiny(&home);
    let holds = |text: &str| {
        let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes()).to_le_bytes();
        let files = home.files(".otolith/cache/vectors");
        files.values().any(|bytes| memchr::memmem::find(bytes, &hash).is_some())
    };
    assert!(holds("the hidden drawer"));
    home.run(&["forget", "--text", "the hidden drawer", "--yes"]);
    assert!(!holds("the hidden drawer") && holds("the key is here"));
}

#[test]
fn a_damaged_model_leaves_search_by_words_until_it_is_installed_again() {
    let home = Home::new();
    home.write("memory/2026-03-01.md", "- the key is here\n");
    install_tiny(&home);
    let folder = home.json(&["model", "status"])["folder"].as_str().unwrap().to_string();
    fs::write(format!("{folder}/model.safetensors"), "").unwrap();

    let (found, warning) = home.output(&["search", "key"]);
    assert!(found.contains("the key is here"));
    assert!(
        warning.contains("searched by words alone") && warning.contains("is cut short"),
        "{warning}"
    );
    assert!(home.run(&["model", "status"]).contains("otolith model install"));
    install_tiny(&home);
    assert_eq!(home.output(&["search", "key"]).1, "");
}

#[test]
fn a_workspace_can_opt_out() {
    let home = Home::new();
    home.write(".otolith/config.toml", "[meaning]\nenabled = false\n");
    home.write("memory/2026-03-01.md", "- the key is here\n");
    install_tiny(&home);
    home.run(&["index"]);
    assert_eq!(vector_bytes(&home), 0);
}
