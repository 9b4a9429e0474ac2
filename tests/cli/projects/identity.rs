//! Which folders are one project. otolith itself has no `PATH` here, and so no git.

use serde_json::{Value, json};

use super::{assert_has, converse, repository, shell, start};
use crate::support::Home;
use crate::transcripts::{append, jsonl};

/// The project that an item gets when it is saved in `folder`.
#[track_caller]
fn project_of(home: &Home, folder: &str) -> Value {
    let id = home.add(&["--project", folder, "The kiln cools overnight"]);
    home.json(&["search", "--id", &id])["results"][0]["project"].take()
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn worktrees_clones_and_a_renamed_folder_are_one_project() {
    let home = Home::new();
    repository(&home, "kiln");
    shell(
        &home,
        "mkdir kiln/src; git -C kiln worktree add -q ../fix; git clone -q kiln copy
         git -C copy remote remove origin; git -C kiln commit -q --allow-empty -m Glaze
         git clone -q --depth 1 file://$HOME/kiln shallow",
    );
    let kiln = project_of(&home, "kiln");
    assert!(kiln.as_str().unwrap().starts_with("kiln-"), "{kiln}");
    for folder in ["kiln/src", "fix", "copy", "shallow"] {
        assert_eq!(project_of(&home, folder), kiln, "{folder}");
    }
    shell(&home, "mv kiln oven");
    assert_eq!(project_of(&home, "oven"), kiln);
    shell(&home, "git init -q kiln; git -C kiln commit -q --allow-empty -m Another");
    assert_ne!(project_of(&home, "kiln"), kiln);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn a_packed_history_gives_the_name_that_a_loose_one_does_on_another_machine() {
    let (here, there) = (Home::new(), Home::new());
    let kiln = repository(&here, "kiln");
    // Long messages that are nearly the same are packed as deltas.
    shell(
        &here,
        "for n in $(seq 30); do git -C kiln commit -q --allow-empty -m \"$(seq 300) $n\"; done",
    );
    let name = project_of(&here, "kiln");
    for (folder, by_offset) in [("a", true), ("b", false)] {
        shell(
            &there,
            &format!(
                "mkdir {folder}; cp -R {} {folder}; cd {folder}/kiln; git pack-refs --all
                 git -c repack.useDeltaBaseOffset={by_offset} repack -adfq
                 git verify-pack -v .git/objects/pack/*.idx | grep -q 'chain length'",
                kiln.display()
            ),
        );
        assert_eq!(project_of(&there, &format!("{folder}/kiln")), name);
        std::fs::remove_dir_all(there.workspace().join("memory/.projects")).unwrap();
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn one_remote_is_one_project_and_its_login_is_not_stored() {
    let home = Home::new();
    shell(
        &home,
        "git init -q a; git -C a remote add origin https://ines:tok3n-88@forge.example/mill/kiln.git
         git init -q b; git -C b remote add origin git@forge.example:mill/kiln",
    );
    let name = project_of(&home, "a");
    assert!(name.as_str().unwrap().starts_with("kiln-"), "{name}");
    assert_eq!(project_of(&home, "b"), name);
    assert_eq!(home.files_holding("tok3n-88"), [""; 0]);

    // Codex names the remote, so its worktree is placed even after it has gone.
    let meta = json!({ "id": "c", "cwd": home.path().join("gone"), "git": { "repository_url": "ssh://git@forge.example/mill/kiln" } });
    let said = json!({ "type": "user_message", "message": "Is the damper shut" });
    let path = home.path().join("rollout.jsonl");
    append(
        &path,
        jsonl(&[
            json!({ "type": "session_meta", "payload": meta }),
            json!({ "type": "event_msg", "payload": said }),
        ]),
    );
    home.run(&["scan", "--transcript", path.to_str().unwrap()]);
    assert_eq!(home.json(&["search", "damper"])["results"][0]["project"], name);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn a_plain_folder_stays_its_project_when_it_becomes_a_repository() {
    let home = Home::new();
    shell(&home, "mkdir thesis other");
    let name = project_of(&home, "thesis");
    repository(&home, "thesis");
    assert_eq!(project_of(&home, "thesis"), name);
    shell(&home, "git clone -q thesis second");
    assert_eq!(project_of(&home, "second"), name);
    assert_ne!(project_of(&home, "other"), name);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn the_home_and_the_workspace_are_no_project_even_in_git() {
    let home = Home::new();
    shell(&home, "git init -q .; git init -q .openclaw/workspace; mkdir a b");
    for folder in [".", "/", ".openclaw/workspace", ".openclaw/workspace/memory"] {
        assert_eq!(project_of(&home, folder), Value::Null, "{folder}");
    }
    assert_ne!(project_of(&home, "a"), project_of(&home, "b"));
    assert_has(&home.error(&["context", "--project", "nowhere"]), &["neither a folder"], &[]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn a_worktree_that_was_removed_before_the_scan_is_still_known() {
    let home = Home::new();
    let (kiln, fix) = (repository(&home, "kiln"), home.path().join("fix"));
    shell(&home, "git -C kiln worktree add -q ../fix");
    start(&home, &fix);
    shell(&home, "git -C kiln worktree remove ../fix");
    converse(&home, &fix, "a", &["Always squash before merging.", "Understood."]);
    assert_has(&start(&home, &kiln), &["squash before merging"], &[]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn a_damaged_repository_is_still_a_project() {
    let home = Home::new();
    repository(&home, "kiln");
    shell(
        &home,
        "cd kiln; git gc -q; for f in .git/objects/pack/*.pack; do rm -f $f; echo PACK >$f; done",
    );
    assert!(project_of(&home, "kiln").as_str().unwrap().starts_with("kiln-"));
}
