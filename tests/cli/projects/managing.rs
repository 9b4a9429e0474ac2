//! Listing projects, moving memories between them, and forgetting one.

use super::{assert_has, converse, repository, start};
use crate::support::{Home, each};

#[test]
fn a_memory_moves_out_of_a_project_and_back() {
    let home = Home::new();
    repository(&home, "kiln");
    repository(&home, "loom");
    let id = home.add(&["--project", "kiln", "Clay comes from the Limburg pit"]);
    let is_told =
        |folder| home.run(&["context", "--full", "--project", folder]).contains("Limburg");
    let reach = || ["kiln", "loom", "."].map(is_told);
    assert_eq!(reach(), [true, false, false]);
    home.run(&["move", &id, "--everywhere"]);
    assert_eq!(reach(), [true; 3]);
    home.run(&["undo", &id]);
    assert_eq!(reach(), [true, false, false]);
    home.run(&["move", &id, "--personal"]);
    assert_eq!(reach(), [false, false, true]);

    home.run(&["topic", "clay", "Keep it damp"]);
    home.run(&["merge"]);
    assert_has(&home.read("MEMORY.md"), &["Limburg"], &[]);
    home.run(&["move", &id, "--to", "loom"]);
    assert_eq!(reach(), [false, true, false]);
    assert_has(&(home.read("MEMORY.md") + &home.run(&["topic", "clay"])), &["damp"], &["Limburg"]);
}

#[test]
fn a_project_is_listed_and_can_be_forgotten_whole_after_its_folder_has_gone() {
    let home = Home::new();
    let (kiln, loom) = (repository(&home, "kiln"), repository(&home, "loom"));
    let turns = [
        "Always fire at cone six.",
        "Is the thermocouple new?",
        "From now on answer in Frisian.",
        "Goed.",
    ];
    converse(&home, &kiln, "a", &turns);
    converse(&home, &loom, "b", &["Always warp back to front.", "Understood."]);
    let dropped = home.add(&["--project", "kiln", "The shelves are cordierite"]);
    home.run(&["drop", &dropped]);
    home.run(&["--project", "kiln", "log", "Replaced the peephole plug"]);
    assert_has(
        &home.run(&["status"]),
        &[
            "Projects    kiln-",
            "2 memories, 1 conversation, last on 2026-03-04, in ~/kiln",
            "loom-",
        ],
        &[],
    );

    std::fs::remove_dir_all(home.path().join("kiln")).unwrap();
    assert_has(&home.error(&["forget", "--yes"]), &["nothing is named"], &[]);
    assert_has(
        &home.error(&["forget", "--project", "kiln", "--text", "warp", "--yes"]),
        &["every project"],
        &[],
    );
    home.run(&["forget", "--project", "kiln", "--yes"]);
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    converse(&home, &loom, "c", &["Thanks", "Welcome"]);
    for words in ["cone six", "thermocouple", "cordierite", "peephole", "kiln"] {
        assert_eq!(home.files_holding(words), [""; 0], "{words}");
    }
    home.run(&["scan", "--transcript", ".claude/projects/p/a.jsonl"]);
    assert_eq!(home.files_holding("cone six"), [""; 0]);
    assert_eq!(each(&home.json(&["status"])["projects"], "name").len(), 1);
    assert_has(&start(&home, &loom), &["warp", "Frisian"], &[]);
}
