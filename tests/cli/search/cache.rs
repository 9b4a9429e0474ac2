//! The index is only a cache: whatever happens to it or to the files, the next search is right.

use std::fs;
use std::process::Stdio;

use super::{field, found};
use crate::support::Home;

const INDEX: &str = ".otolith/cache/index";

fn indexed() -> Home {
    let home = Home::new();
    home.write("memory/loft.md", "- The sledge is in the loft\n");
    assert_eq!(home.run(&["index"]), "Indexed 1 passage in 1 file.\n");
    home
}

#[test]
fn an_edit_that_keeps_size_and_time_a_rename_and_a_deletion_all_show() {
    let home = indexed();
    let path = home.workspace().join("memory/loft.md");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    home.write("memory/loft.md", "- The sledge is in the barn\n");
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    if cfg!(windows) {
        // It has no change time, so only reading every file shows such an edit.
        home.run(&["index"]);
    }
    assert_eq!(found(&home, &["sledge"]), ["The sledge is in the barn"]);

    fs::rename(&path, path.with_file_name("2026-01-09.md")).unwrap();
    assert_eq!(field(&home, &["sledge"], "date"), ["2026-01-09"]);
    fs::remove_dir_all(home.workspace().join("memory")).unwrap();
    assert!(found(&home, &["sledge"]).is_empty());
}

#[test]
fn any_damage_to_any_file_of_the_cache_is_mended() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0xa5),
        |bytes| bytes.iter_mut().skip(90).step_by(40).for_each(|byte| *byte ^= 1),
    ];
    let home = indexed();
    for damage in damages {
        for number in 0..3 {
            let (path, mut bytes) = home.files(INDEX).into_iter().nth(number).unwrap();
            damage(&mut bytes);
            home.write(&path, bytes);
            let expected =
                ("memory/loft.md\n  1: The sledge is in the loft\n".to_string(), String::new());
            assert_eq!(home.output(&["search", "sledge"]), expected, "{path}");
        }
    }
    assert_eq!(home.files(INDEX).len(), 3, "a table, a lock and one segment");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let home = Home::new();
    home.write("memory/loft.md", "- The sledge is in the loft\n");
    home.write(".otolith/cache", "a file where the folder belongs");
    let (hits, warning) = home.output(&["search", "sledge"]);
    assert!(
        hits.contains("in the loft") && warning.contains("the index was not saved"),
        "{warning}"
    );
    assert!(home.error(&["index"]).contains(".otolith/cache"));
}

#[test]
fn a_search_waits_neither_for_a_writer_nor_for_another_search() {
    let home = indexed();
    let held = [".otolith/state/lock", ".otolith/cache/index/lock"].map(|path| {
        home.write(path, "");
        let file = fs::File::open(home.workspace().join(path)).unwrap();
        file.lock().unwrap();
        file
    });
    home.write("memory/cellar.md", "- The skates are in the cellar\n");
    assert_eq!(found(&home, &["skates"]), ["The skates are in the cellar"]);
    drop(held);
}

#[test]
fn processes_that_write_and_search_at_once_each_find_their_own_note() {
    let home = indexed();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let home = &home;
            scope.spawn(move || {
                for round in 0..4 {
                    let word = format!("parcel{writer}x{round}");
                    home.write(&format!("memory/{writer}.md"), format!("- {word}\n"));
                    let rebuild = home.command(&["index"]).stdout(Stdio::null()).spawn();
                    assert_eq!(found(home, &[&word])[0], word);
                    assert!(rebuild.unwrap().wait().unwrap().success());
                }
            });
        }
    });
}

#[test]
fn searching_a_workspace_that_is_not_there_does_not_make_it() {
    let home = Home::new();
    assert!(found(&home, &["sledge", "--workspace", "nowhere"]).is_empty());
    assert!(!home.path().join("nowhere").exists());
}
