//! The settings that stay on this machine.

use std::fs;
use std::path::PathBuf;

use crate::backup::{back_up, shell};
use crate::http_mock::{Mock, Reply};
use crate::support::Home;

const CONFIG: &str = ".otolith/config.toml";

fn machine_file(home: &Home) -> PathBuf {
    let files = fs::read_dir(home.path().join(".local/share/otolith/workspaces")).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    paths.find(|path| path.extension().is_some_and(|ending| ending == "toml")).unwrap()
}

#[test]
fn a_webhook_leaves_the_workspace_and_follows_it_when_it_is_moved_or_restored() {
    let (home, mock) = (Home::new(), Mock::start(|_| Reply::Body(200, Vec::new())));
    let webhook = format!("webhook = '{}/s3cret'", mock.url);
    home.write(CONFIG, format!("[notice]\n# For the family\n{webhook}\nformat = 'slack'\n"));
    let mut sent = 0;
    let mut assert_sends = |fact: &str| {
        home.add(&[fact]);
        home.run(&["log", &format!("{fact} #shed"), "--category", "done"]);
        home.run(&["merge"]);
        sent += 1;
        assert_eq!(mock.requests().len(), sent, "{fact}");
    };
    assert_sends("Painted the door");
    assert_eq!(home.files_holding("s3cret"), [""; 0]);
    assert!(["For the family", "'slack'"].iter().all(|kept| home.read(CONFIG).contains(kept)));
    if cfg!(unix) {
        assert_eq!(shell(&home, "stat -c %a ~/.local/share/otolith/workspaces"), "700\n");
    }

    fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    assert_sends("Swept the floor");
    home.run(&["status"]);

    let archive = home.workspace().join(back_up(&home, &[]));
    home.run(&["--workspace", "restored", "backup", "-r", archive.to_str().unwrap(), "--yes"]);
    fs::rename(home.workspace(), home.path().join("moved")).unwrap();
    for folder in ["restored", "moved"] {
        let run = |arguments: &[&str]| home.run(&[&["--workspace", folder], arguments].concat());
        run(&["log", "Decided to roof the shed with slate", "--category", "decision"]);
        let before = mock.requests().len();
        run(&["merge"]);
        assert_eq!(mock.requests().len(), before + 1, "{folder}");
    }
}

#[test]
fn the_machines_settings_apply_where_the_workspaces_are_silent() {
    let home = Home::new();
    home.write(CONFIG, "notice = { webhook = 'http://127.0.0.1/a' }\n");
    home.add(&["The gate is green"]);
    fs::write(machine_file(&home), "[backup]\nformat = 'zip'\nfolder = 'theirs'\n").unwrap();
    for ours in
        ["backup.folder = 'ours'", "backup = { folder = 'ours' }", "[backup]\nfolder='ours'"]
    {
        home.write(CONFIG, ours);
        let path = back_up(&home, &[]);
        assert!(path.starts_with("ours/") && path.ends_with(".zip"), "{path}");
    }
    fs::write(machine_file(&home), "\nlangage = 'en'").unwrap();
    let error = home.error(&["status"]);
    assert!(
        error.replace('\\', "/").contains("workspaces/") && error.contains("line 2"),
        "{error}"
    );
}

#[test]
fn a_webhook_that_cannot_be_moved_stays_where_it_is() {
    let home = Home::new();
    fs::write(home.path().join(".local"), "not a folder").unwrap();
    let config = "version = 2\n[notice]\nwebhook = 'http://127.0.0.1/a'\n";
    home.write(CONFIG, config);
    home.add(&["The gate is green"]);
    assert_eq!(home.read(CONFIG), config);
}
