//! What git, sync tools and links leave on one machine.

use super::pair::{found, items};
use crate::support::{Home, each};

#[test]
fn both_sides_of_gits_markers_are_read_and_the_file_is_named() {
    let home = Home::new();
    let log = "## Decisions\n<<<<<<< HEAD\n- Use oak for the shelf\n\n## Pending\n- Buy glue\n=======\n\
               - Paint the shelf green\n>>>>>>> origin/main\n";
    home.write("memory/2026-03-04.md", log);
    home.run(&["tick"]);
    home.run(&["distill"]);
    let all = home.json(&["list"])["items"].take();
    assert_eq!(each(&all, "text"), ["Use oak for the shelf", "Paint the shelf green", "Buy glue"]);
    assert_eq!(each(&all, "kind"), ["event", "event", "task"]);
    assert!(!home.run(&["context", "--full"]).contains("<<<"));
    assert!(home.run(&["doctor"]).contains("memory/2026-03-04.md has git's conflict markers"));
}

#[test]
fn a_copy_of_an_item_is_never_a_second_fact() {
    for suffix in [".sync-conflict-20260304-091500-KQ7X2AB", " (Noor's conflicted copy 2026-03-04)"]
    {
        let home = Home::new();
        let saved = home.json(&["add", "The rent is 900"]);
        let (id, path) = (saved["id"].as_str().unwrap(), saved["path"].as_str().unwrap());
        let (older, copy) = (home.read(path), path.replace(".md", &format!("{suffix}.md")));
        home.run(&["edit", id, "--text", "The rent is 950"]);
        home.write(&copy, &older);
        assert_eq!(found(&home, "rent"), ["The rent is 950"]);
        assert!(home.run(&["doctor"]).contains(&copy));
        home.run(&["doctor", "--fix"]);
        assert_eq!(home.files("memory/items").len(), 1);
        assert_eq!(items(&home)[id], "The rent is 950");

        home.run(&["forget", id, "--yes"]);
        home.write(&copy, &older);
        assert_eq!(found(&home, "rent"), [""; 0]);
        home.scan();
        assert!(home.files("memory/items").is_empty());
    }
}

#[test]
fn a_note_is_folded_where_that_is_safe_and_named_where_not() {
    let home = Home::new();
    let copy = |stem: &str| format!("{stem}.sync-conflict-20260304-091500-KQ7X2AB.md");
    home.write("memory/2026-03-03.md", "## Pending\n- [ ] Call the vet\n\n## Done\n- Mowed\n");
    home.write(&copy("memory/2026-03-03"), "## Pending\r\n- [x] Call the vet\r\n- Buy hay\r\n");
    for stem in ["MEMORY", "memory/house"] {
        home.write(&format!("{stem}.md"), "- The boiler is serviced in May\n");
        home.write(&copy(stem), "- The boiler is serviced in June\n");
    }
    home.scan();
    assert_eq!(
        home.read("memory/2026-03-03.md"),
        "## Pending\n- [x] Call the vet\n\n## Done\n- Mowed\n\n## Pending\n- Buy hay\n"
    );
    assert_eq!(home.files_holding("June"), [copy("MEMORY"), copy("memory/house")]);
    assert_eq!(home.run(&["doctor"]).matches("take what you want").count(), 2);
}

#[cfg(unix)]
#[test]
fn links_inside_the_workspace_are_followed_and_others_named() {
    use std::os::unix::fs::symlink;
    let home = Home::new();
    home.write("notes/pond.md", "- The pond pump draws 40 watts\n");
    home.write("docs/main.md", "- I keep newts\n");
    home.add(&["The pond freezes in January"]);
    symlink("../notes", home.workspace().join("memory/notes")).unwrap();
    symlink("docs/main.md", home.workspace().join("MEMORY.md")).unwrap();
    assert_eq!(found(&home, "pump newts"), ["I keep newts", "The pond pump draws 40 watts"]);
    assert!(home.run(&["get", "memory/notes/pond.md"]).contains("40 watts"));
    home.run(&["merge"]);
    assert!(home.read("docs/main.md").contains("freezes"));
    home.run(&["forget", "--text", "40 watts", "--yes"]);
    assert_eq!(home.files_holding("watts"), [""; 0]);

    home.write("../main.md", "- Elsewhere\n");
    std::fs::remove_file(home.workspace().join("MEMORY.md")).unwrap();
    symlink("../main.md", home.workspace().join("MEMORY.md")).unwrap();
    assert!(home.output(&["merge"]).1.contains("MEMORY.md is a link"));
}
