//! What the real git is offered, and what the machine's other users can list.

use std::os::unix::fs::PermissionsExt;

use crate::backup::shell;
use crate::support::Home;
use crate::transcripts::user;

fn use_every_private_place(home: &Home) {
    home.add(&["The safe is behind the barometer", "--private"]);
    home.converse("talk", &[user("1", "The ferry was late again")]);
    home.scan();
    home.run(&["forget", &home.add(&["A passing thought"]), "--yes"]);
    home.run(&["backup"]);
}

/// Git's changed and untracked files, but for the public memory.
fn offered(home: &Home) -> String {
    shell(home, "git status --porcelain -uall -- . ':!memory' ':!MEMORY.md'")
}

fn commit(home: &Home) {
    shell(home, "git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm notes");
}

#[test]
fn private_files_are_ignored_whatever_rules_the_owner_has() {
    for (rules, folder) in [("*.tmp", "backups"), ("/raw/\r\n/private/\r\n!*\r\n", "spare")] {
        let home = Home::new();
        home.write(".otolith/config.toml", format!("[backup]\nfolder = '{folder}'\n"));
        home.write("vault/.gitignore", rules);
        home.write(&format!("{folder}/.gitignore"), rules);
        commit(&home);
        use_every_private_place(&home);
        home.write(&format!("{folder}/copy.sh"), "cp");
        let expected = format!(
            " M .otolith/config.toml\n M {folder}/.gitignore\n M vault/.gitignore\n?? .otolith/format\n?? {folder}/copy.sh\n"
        );
        assert_eq!(offered(&home), expected);
        let ours = home.read("vault/.gitignore");
        home.run(&["doctor", "--fix"]);
        assert!(ours.starts_with(rules) && home.read("vault/.gitignore") == ours);
    }
}

#[test]
fn the_owners_notes_in_the_vault_stay_in_git() {
    for hidden_by_a_star in [false, true] {
        let home = Home::new();
        home.write("vault/recipes/soup.md", "Leeks\n");
        commit(&home);
        if hidden_by_a_star {
            home.write("vault/.gitignore", "*\n");
        }
        use_every_private_place(&home);
        home.write("vault/recipes/bread.md", "Rye\n");
        assert_eq!(
            offered(&home),
            "?? .otolith/config.toml\n?? .otolith/format\n?? vault/recipes/bread.md\n"
        );
    }
}

#[test]
fn other_users_cannot_list_the_names_of_items() {
    let home = Home::new();
    let mode = |path| home.workspace().join(path).metadata().unwrap().permissions().mode() & 0o777;
    home.add(&["My bicycle lock opens with 2958"]);
    assert_eq!(["memory", "memory/items"].map(mode), [0o700; 2]);
    use_every_private_place(&home);
    shell(&home, "chmod -R go+rX .");
    home.run(&["log", "Oiled the chain"]);
    let closed = ["memory", "memory/items", "vault", "backups", ".otolith/state"];
    assert_eq!(closed.map(mode), [0o700; 5]);
}

#[test]
fn doctor_names_the_private_files_that_git_already_tracks() {
    let mut home = Home::new();
    home.set("PATH", &std::env::var("PATH").unwrap());
    home.write("vault/recipes/soup.md", "Leeks\n");
    use_every_private_place(&home);
    commit(&home);
    assert!(!home.json(&["doctor"]).to_string().contains("git tracks"));
    shell(&home, "git add -f vault/private vault/raw");
    let found = home.json(&["doctor"]).to_string();
    assert!(found.contains("`git rm -r --cached vault/private vault/raw`"), "{found}");
}
