//! Making, listing, checking and pruning backups, checked with the real `tar`, `unzip` and `age`.

use std::collections::BTreeMap;

use crate::support::{Home, each};

/// One file for each place that a backup covers.
const KEPT: [&str; 10] = [
    ".learnings/errors.md",
    "MEMORY.md",
    "SOUL.md",
    "memory-system/CORE/identity.json",
    "memory/.dreams/last.json",
    "memory/2026-03-03.md",
    "memory/出差 计划.md",
    "notes/shed.md",
    "openclaw-kk/memory/private/MEMORY.md",
    "vault/raw/2026-03-03.md",
];

pub fn furnished() -> Home {
    let home = Home::new();
    for path in KEPT {
        home.write(path, format!("The heron stood in {path}\n"));
    }
    home.write(".otolith/config.toml", "folders = ['notes']\n");
    home.write(".otolith/state/cursors.json", "{\"version\": 1}");
    home
}

pub fn back_up(home: &Home, flags: &[&str]) -> String {
    home.json(&[&["backup"], flags].concat())["path"].as_str().unwrap().to_string()
}

/// Runs a line of `sh` in the workspace.
#[track_caller]
pub fn shell(home: &Home, line: &str) -> String {
    let mut command = home.program("/bin/sh");
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("LC_ALL", "C.UTF-8");
    let output = command.current_dir(home.workspace()).args(["-ec", line]).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn unpacked(home: &Home) -> BTreeMap<String, Vec<u8>> {
    home.files("out")
        .into_iter()
        .map(|(path, bytes)| (path["out/".len()..].into(), bytes))
        .collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and age")]
fn standard_tools_open_a_backup_and_find_the_memory_and_nothing_else() {
    for (format, unpack) in [("tar.gz", "tar -C out -xzf"), ("zip", "unzip -q -d out")] {
        let home = furnished();
        let left_out = [
            ".otolith/cache/index",
            "AGENTS.md",
            "memory-system/SNAPSHOTS/backup-log.txt",
            "memory/.git/config",
            "memory/.otolith-tmp-x",
            "memory/main.sqlite",
        ];
        left_out.iter().for_each(|path| home.write(path, "x"));
        let path = back_up(&home, &["--format", format]);
        assert_eq!(path, format!("backups/otolith-20260304-090000.{format}"));
        shell(&home, &format!("mkdir out; {unpack} {path}"));

        let mut files = unpacked(&home);
        let manifest = files.remove("otolith-manifest.json").unwrap();
        let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
        let mut expected =
            [&KEPT[..], &[".otolith/config.toml", ".otolith/state/cursors.json"]].concat();
        expected.sort();
        assert_eq!(files.keys().collect::<Vec<_>>(), expected);
        assert!(files.iter().all(|(path, bytes)| home.read(path).as_bytes() == bytes));
        let hash = shell(&home, "sha256sum SOUL.md");
        assert_eq!(manifest["sha256"]["SOUL.md"], hash[..64]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and age")]
fn a_public_key_encrypts_unattended_and_age_opens_it() {
    let home = furnished();
    let key = shell(&home, "age-keygen -o ../key; age-keygen -o ../other; age-keygen -y ../key");
    home.write(
        ".otolith/config.toml",
        format!("[backup]\nformat = 'zip'\nrecipients = ['{}']", key.trim()),
    );
    let path = back_up(&home, &[]);
    assert!(path.ends_with(".zip.age"), "{path}");
    shell(&home, &format!("age -d -i ../key -o plain.zip {path}; unzip -q -d out plain.zip"));
    assert_eq!(unpacked(&home)["SOUL.md"], home.read("SOUL.md").as_bytes());

    assert!(home.error(&["backup", "--verify", &path]).contains("--identity"));
    let wrong = home.error(&["backup", "--verify", &path, "--identity", ".openclaw/other"]);
    assert!(wrong.contains("this is not it"), "{wrong}");
    home.write("SOUL.md", "changed");
    let done = home.json(&["backup", "-r", &path, "--identity", ".openclaw/key", "--yes"]);
    assert!(home.read("SOUL.md").contains("heron"));
    assert!(done["saved"].as_str().unwrap().ends_with(".age"));

    let secret = shell(&home, "tail -1 ../key");
    assert!(!home.error(&["backup", "--recipient", secret.trim()]).contains(secret.trim()));
}

#[test]
fn a_passphrase_comes_from_the_environment() {
    let mut home = furnished();
    assert!(home.error(&["backup", "--encrypt"]).contains("OTOLITH_PASSPHRASE"));
    home.set("OTOLITH_PASSPHRASE", "eels at low tide");
    let path = back_up(&home, &["--encrypt"]);
    assert!(home.files("backups")[&path].starts_with(b"age-encryption.org/v1\n-> scrypt"));
    assert!(home.run(&["backup", "--verify", &path]).contains("is whole"));
    home.set("OTOLITH_PASSPHRASE", "eels at high tide");
    assert!(home.error(&["backup", "--verify", &path]).contains("this is not it"));
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and age")]
fn the_folder_can_be_elsewhere_and_a_backup_never_holds_another() {
    for folder in ["~/disk/otolith", "memory/safe"] {
        let home = furnished();
        home.write(".otolith/config.toml", format!("[backup]\nfolder = '{folder}'"));
        let (first, second) = (back_up(&home, &[]), back_up(&home, &[]));
        assert!(second.ends_with(&format!("{}/otolith-20260304-090000_2.tar.gz", &folder[2..])));
        assert!(!shell(&home, &format!("tar -tzf {second}")).contains("tar.gz"));
        assert_eq!(each(&home.json(&["backup", "-l"])["backups"], "path"), [second, first]);
        assert!(home.files("backups").is_empty());
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and age")]
fn pruning_keeps_the_newest_good_backup_however_old() {
    for encrypted in [false, true] {
        let mut home = furnished();
        let key = shell(&home, "age-keygen | age-keygen -y");
        let flags = if encrypted { vec!["--recipient", key.trim()] } else { vec![] };
        let paths = ["01", "02", "03"].map(|day| {
            home.set_now(&format!("2026-01-{day}T18:00:00Z"));
            back_up(&home, &flags)
        });
        let bytes = home.files("backups").remove(&paths[2]).unwrap();
        home.write(&paths[2], &bytes[..bytes.len() - 3]);
        home.write("backups/holiday.zip", "not ours");
        assert!(home.run(&["backup", "-c", "30"]).contains("Removed 0 backups"));
        home.set_now("2026-06-01T00:00:00Z");
        assert!(home.run(&["backup", "-c", "30"]).contains("Removed 2 backups"));
        assert_eq!(each(&home.json(&["backup", "-l"])["backups"], "path"), [&paths[1]]);
        assert_eq!(home.read("backups/holiday.zip"), "not ours");
    }
}

#[cfg(unix)]
#[test]
fn links_are_named_and_not_followed_and_the_archive_is_the_owners_alone() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let home = furnished();
    std::fs::write(home.path().join("outside"), "x").unwrap();
    symlink(home.path().join("outside"), home.workspace().join("memory/link.md")).unwrap();
    let made = home.json(&["backup"]);
    assert!(made["warnings"][0].as_str().unwrap().starts_with("memory/link.md was left out"));
    let path = home.workspace().join(made["path"].as_str().unwrap());
    assert!(!shell(&home, &format!("tar -tzf {}", path.display())).contains("link.md"));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn only_the_owner_uses_backups() {
    let home = furnished();
    let path = back_up(&home, &[]);
    home.write(".otolith/config.toml", "[profiles.team]\nread = ['**']\nwrite = true");
    for flags in [&[][..], &["-l"], &["-c", "0"], &["--verify", &path], &["-r", &path, "--yes"]] {
        let error = home.error(&[&["--profile", "team", "backup"], flags].concat());
        assert!(error.contains("may not use backups"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn backups_of_a_wrecked_workspace_never_push_out_the_last_real_one() {
    let mut home = Home::new();
    home.write("../synced/diary.md", "- It rained\n");
    std::os::unix::fs::symlink("../synced", home.workspace().join("memory")).unwrap();
    let real = back_up(&home, &[]);
    std::fs::remove_dir_all(home.workspace().join("../synced")).unwrap();
    assert!(home.error(&["backup"]).contains("memory is a link to a folder that isn't there"));
    std::fs::remove_file(home.workspace().join("memory")).unwrap();
    home.set_now("2026-06-01T00:00:00Z");
    home.run(&["tags"]);
    let empty = back_up(&home, &[]);
    home.run(&["backup", "-c", "30"]);
    assert_eq!(each(&home.json(&["backup", "-l"])["backups"], "path"), [empty, real]);
}
