//! Odd files in a backup or a restore, what a tick may prune, and undoing a deletion.

use crate::backup::{back_up, furnished, shell};
use crate::support::{Home, each};
use crate::transcripts::user;

const CONFIG: &str = ".otolith/config.toml";

fn names(home: &Home) -> Vec<String> {
    each(&home.json(&["backup", "-l"])["backups"], "name").into_iter().map(String::from).collect()
}

fn tick_on(home: &mut Home, day: &str) {
    home.set_now(&format!("2026-{day}T19:00:00Z"));
    assert!(home.json(&["tick"])["ran"].as_array().unwrap().contains(&"backup".into()));
}

#[test]
fn a_tick_after_weeks_leaves_several_and_all_that_were_made_by_hand() {
    let mut home = Home::new();
    home.add(&["The gate is green"]);
    let by_hand = back_up(&home, &[]);
    (10..17).for_each(|day| tick_on(&mut home, &format!("03-{day}")));
    tick_on(&mut home, "06-01");
    let days: Vec<_> = names(&home).iter().map(|name| name[12..16].to_string()).collect();
    assert_eq!(days, ["0601", "0316", "0315", "0314", "0313", "0304"]);
    assert!(home.workspace().join(by_hand).exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and age")]
fn a_workspace_leaves_anothers_backups_in_a_shared_folder() {
    let mut home = Home::new();
    home.write(CONFIG, "[backup]\nfolder = '~/shared'\nkeep_days = 1\n");
    home.add(&["The gate is green"]);
    tick_on(&mut home, "03-05");
    let first = names(&home).remove(0);
    shell(&home, "cp -r . ~/copy");
    home.set("OTOLITH_WORKSPACE", "~/copy");
    (10..16).for_each(|day| tick_on(&mut home, &format!("03-{day}")));
    assert_eq!((names(&home).len(), names(&home).last()), (6, Some(&first)));
    home.run(&["backup", "-c", "0"]);
    assert_eq!(names(&home)[1..], [first]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and age")]
fn an_empty_encrypted_backup_never_pushes_out_a_full_one() {
    let mut home = furnished();
    let key = shell(&home, "age-keygen | age-keygen -y");
    let full = back_up(&home, &["--recipient", key.trim()]);
    shell(&home, "rm -r memory vault");
    home.set_now("2026-06-01T00:00:00Z");
    let empty = back_up(&home, &["--recipient", key.trim()]);
    home.run(&["backup", "-c", "30"]);
    assert_eq!(each(&home.json(&["backup", "-l"])["backups"], "path"), [empty, full]);
}

#[cfg(unix)]
#[test]
fn odd_files_are_named_and_the_rest_comes_back_with_times_and_modes() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    let home = furnished();
    shell(
        &home,
        &format!(
            "cp {} ~/otolith; cd memory; truncate -s 3G film.mp4; mkfifo pipe; mkdir shut
             echo a > shut/a.md; echo b > sealed.md; echo c > \"$(printf 'caf\\351.md')\"
             echo d > tidy.sh; chmod 750 tidy.sh; touch -d '2021-02-03 04:05:06' tidy.sh
             chmod 0 shut sealed.md",
            env!("CARGO_BIN_EXE_otolith")
        ),
    );
    // Root can read anything.
    let is_root = home.path().metadata().unwrap().uid() == 0;
    let run = |arguments: &[&str]| -> serde_json::Value {
        let mut command = home.program(home.path().join("otolith"));
        if is_root {
            shell(&home, "chown -R 65534 ~");
            command.uid(65534).gid(65534);
        }
        let output = command.args(["--json", "backup"]).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let made = run(&[]);
    for name in ["film.mp4", "pipe", "shut", "sealed.md", "caf\u{FFFD}.md"] {
        assert!(made["warnings"].to_string().contains(&format!("memory/{name} was left out")));
    }
    let path = made["path"].as_str().unwrap();
    home.write("MEMORY.md", "overwritten");
    run(&["-r", path, "--only", "MEMORY.md", "--yes"]);
    assert!(home.read("MEMORY.md").contains("heron"));

    shell(&home, "rm memory/tidy.sh SOUL.md; mkfifo SOUL.md; chmod 700 memory/shut");
    let done = run(&["-r", path, "--yes"]);
    assert!(done["warnings"].to_string().contains("can't restore SOUL.md"), "{done}");
    assert_eq!(done["removed"], serde_json::json!([]));
    assert_eq!(shell(&home, "stat -c '%a %Y' memory/tidy.sh"), "750 1612325106\n");
    assert_eq!(home.read("memory/shut/a.md"), "a\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and age")]
fn doctor_names_a_damaged_backup_a_torn_identity_and_a_folder_outside() {
    let home = furnished();
    back_up(&home, &[]);
    let newest = back_up(&home, &[]);
    shell(&home, &format!("truncate -s -9 {newest}; mkdir ~/Journal"));
    home.write("memory-system/CORE/identity.json", "{\"name\": \"Pi");
    home.write(CONFIG, "folders = ['notes', '~/Journal']\n");
    let found = home.command(&["doctor"]).output().unwrap();
    let found = String::from_utf8_lossy(&[found.stdout, found.stderr].concat()).into_owned();
    for named in [&format!("{newest} is damaged"), "identity.json is not valid", "names ~/Journal"]
    {
        assert!(found.contains(named), "{found}");
    }
    assert!(!found.contains("names notes"), "{found}");
}

#[test]
fn deleting_what_has_expired_can_be_undone() {
    let mut home = Home::new();
    let id = home.add(&["Return the ladder", "--kind", "task", "--expires", "2026-03-05"]);
    home.set_now("2026-03-09T09:00:00Z");
    let said = home.run(&["clean", "-f"]);
    home.error(&["get", &id]);
    let later = home.add(&["The gate is green"]);
    let undo = shlex::split(said.split_once("To undo it: otolith ").unwrap().1).unwrap();
    home.run(&undo.iter().map(String::as_str).chain(["--yes"]).collect::<Vec<_>>());
    assert!(home.run(&["get", &id]).contains("ladder"));
    assert!(home.run(&["get", &later]).contains("green"));
}

#[test]
fn restoring_the_raw_layer_alone_loses_no_later_message() {
    let home = Home::new();
    home.converse("talk", &[user("1", "The ferry was late")]);
    home.scan();
    let path = back_up(&home, &[]);
    home.converse("talk", &[user("2", "So was the bus")]);
    home.scan();
    home.run(&["backup", "-r", &path, "--only", "vault/raw", "--yes"]);
    home.scan();
    assert_eq!(home.said(), ["The ferry was late", "So was the bus"]);
}
