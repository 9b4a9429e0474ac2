//! Restoring our own and the other skills' backups, and refusing bad ones.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::backup::{back_up, furnished, shell};
use crate::support::Home;

/// What a restore is answerable for.
fn state(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let mut files = home.files("");
    let passing = ["backups/", "audit.", "lock", ".gitignore", ".otolith/cache/"];
    files.retain(|path, _| !passing.iter().any(|part| path.contains(part)));
    files
}

fn muddle(home: &Home) {
    home.write("MEMORY.md", "overwritten\n");
    home.write("memory/later.md", "made after the backup\n");
    home.remove("vault");
    home.remove("notes");
}

/// A tar.gz with whatever names are asked for, and a manifest that agrees with them.
fn forged(home: &Home, members: &[(&str, &str)]) -> &'static str {
    let hashes: BTreeMap<_, _> =
        members.iter().map(|(name, text)| (name, hex::encode(Sha256::digest(text)))).collect();
    let roots: Vec<_> = members.iter().map(|(name, _)| name).collect();
    let manifest =
        json!({"version": 1, "created": "2026-03-01T00:00:00Z", "roots": roots, "sha256": hashes});
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for (name, text) in members.iter().chain([&("otolith-manifest.json", &*manifest.to_string())]) {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        tar.append(&header, text.as_bytes()).unwrap();
    }
    home.write("backups/forged.tar.gz", tar.into_inner().unwrap().finish().unwrap());
    "backups/forged.tar.gz"
}

#[track_caller]
fn assert_refused(home: &Home, path: &str, cause: &str) {
    let before = state(home);
    let error = home.error(&["backup", "-r", path, "--yes"]);
    assert!(error.contains(cause), "{error}");
    assert_eq!(state(home), before);
}

#[test]
fn a_restore_previews_saves_the_present_and_can_be_undone() {
    for format in ["tar.gz", "zip"] {
        let home = furnished();
        let (path, original) = (back_up(&home, &["--format", format]), state(&home));
        muddle(&home);
        let muddled = state(&home);
        assert_eq!(
            home.run(&["backup", "-r", "otolith-20260304-090000", "--dry-run"]),
            format!(
                "Restoring {path} will:\n  add     notes/shed.md\n  add     vault/raw/2026-03-03.md\n  \
                 change  MEMORY.md\n  remove  memory/later.md\n"
            )
        );
        assert!(home.error(&["backup", "-r", &path]).contains("--yes"));
        assert_eq!(state(&home), muddled);

        let done = home.json(&["backup", "-r", &path, "--yes"]);
        assert_eq!(state(&home), original);
        assert!(home.run(&["backup", "-r", &path]).starts_with("Nothing to restore"));
        home.run(&["backup", "-r", done["saved"].as_str().unwrap(), "--yes"]);
        assert_eq!(state(&home), muddled);
    }
}

#[test]
fn one_file_can_be_restored() {
    let home = furnished();
    let path = back_up(&home, &[]);
    muddle(&home);
    let mut expected = state(&home);
    expected.insert("MEMORY.md".into(), b"The heron stood in MEMORY.md\n".into());
    home.run(&["backup", "-r", &path, "--only", "./MEMORY.md", "--yes"]);
    assert_eq!(state(&home), expected);
    assert!(
        home.error(&["backup", "-r", &path, "--only", "memory/later.md"]).contains("is not in")
    );
}

#[test]
fn an_archive_that_is_cut_short_is_refused() {
    let home = furnished();
    for format in ["tar.gz", "zip"] {
        let path = back_up(&home, &["--format", format]);
        let bytes = home.files("backups").remove(&path).unwrap();
        for length in [20, bytes.len() / 2, bytes.len() - 4] {
            home.write("backups/cut", &bytes[..length]);
            assert_refused(&home, "backups/cut", "cut short");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and tar")]
fn an_archive_that_was_altered_is_refused() {
    let home = furnished();
    back_up(&home, &[]);
    let repacked = |change: &str| {
        let unpack = "rm -rf ../x; mkdir ../x; cd ../x; tar -xzf ../workspace/backups/*00.tar.gz";
        shell(&home, &format!("{unpack}; {change}; tar -czf ../workspace/backups/again.tgz ."));
        "backups/again.tgz"
    };
    home.run(&["backup", "--verify", repacked("true")]);
    assert_refused(&home, repacked("echo x >> SOUL.md"), "SOUL.md does not match its hash");
    assert_refused(&home, repacked("rm SOUL.md"), "SOUL.md is in its manifest, but missing");
    assert_refused(&home, repacked("echo x > memory/x"), "memory/x is not in its manifest");
    assert_refused(&home, repacked("rm otolith-manifest.json"), "no manifest");
    assert_refused(&home, repacked("ln -s ../SOUL.md memory/x"), "memory/x is a link");
}

#[test]
fn an_archive_writes_only_what_a_backup_holds() {
    let home = furnished();
    let absolute = home.path().join("out.md");
    for name in
        ["../out.md", "memory/../../out.md", "memory\\..\\..\\out.md", absolute.to_str().unwrap()]
    {
        assert_refused(&home, forged(&home, &[(name, "x")]), "reaches outside");
    }
    for name in ["skills/a/SKILL.md", "memory/.git/config", ".otolith/state/restore.json"] {
        assert_refused(&home, forged(&home, &[(name, "x")]), "outside what a backup holds");
    }
    assert_refused(&home, forged(&home, &[("memory/a", "x"), ("./memory/a", "y")]), "twice");
    assert_refused(&home, forged(&home, &[("memory/a", "x"), ("memory/a/b", "y")]), "both a file");
    if cfg!(unix) {
        shell(&home, "ln -s ~ memory/away");
        let through_a_link = forged(&home, &[("memory/away/out.md", "x")]);
        assert_refused(&home, through_a_link, "memory/away is a link");
    }
    assert!(!absolute.exists());
}

#[test]
fn a_name_that_only_other_systems_allow_holds_up_no_other_file() {
    let home = Home::new();
    let odd = ["memory/09:30.md", "memory/aux.md", "memory/why?.md"];
    let members = [odd[0], odd[1], odd[2], "memory/plain.md"].map(|name| (name, "x"));
    let done = home.json(&["backup", "-r", forged(&home, &members), "--yes"]);
    assert_eq!(home.read("memory/plain.md"), "x");
    for name in odd {
        let is_named = done["warnings"].to_string().contains(name);
        let is_there = home.files("memory").contains_key(name);
        assert_eq!((is_named, is_there), (cfg!(windows), !cfg!(windows)), "{name}");
    }
}

#[test]
fn an_archive_past_the_size_limit_is_refused() {
    let home = furnished();
    home.write("memory/big.md", vec![b'a'; 2 << 20]);
    let paths = ["tar.gz", "zip"].map(|format| back_up(&home, &["--format", format]));
    home.write(".otolith/config.toml", "[backup]\nlimit_mib = 1");
    paths.iter().for_each(|path| assert_refused(&home, path, "limit of 1 MiB"));
    assert!(home.output(&["backup"]).1.contains("memory/big.md was left out"));
}

#[test]
fn only_harmless_settings_come_from_an_archive() {
    let home = Home::new();
    home.write("skills/a.md", "x");
    home.write(
        ".otolith/config.toml",
        "language = 'zh'\nfolders = ['skills']\nowners = ['x:1']\n[profiles.guest]\nread = ['**']\n",
    );
    let path = back_up(&home, &[]);
    home.remove("skills");
    home.write(".otolith/config.toml", "# mine\nowners = ['x:2']\n");
    let (_, warnings) = home.output(&["backup", "-r", &path, "--yes"]);
    assert_eq!(home.read(".otolith/config.toml"), "# mine\nowners = ['x:2']\nlanguage = \"zh\"\n");
    assert!(warnings.contains("left out: folders, owners, profiles.guest.read"), "{warnings}");
    assert!(warnings.contains("skills was left out") && home.files("skills").is_empty());
}

#[test]
fn what_was_forgotten_stays_listed_and_its_return_is_announced() {
    let home = Home::new();
    let saved = home.json(&["add", "The boat is at mooring 14"]);
    let (id, item) = (saved["id"].as_str().unwrap(), saved["path"].as_str().unwrap());
    let mark = |id: &str| format!("{{\"version\":1,\"item\":\"{id}\"}}\n");
    home.write("memory/.decisions/forgotten.laptop.jsonl", mark("K-20250101-001"));
    let path = back_up(&home, &[]);
    home.remove(item);
    home.write("memory/.decisions/forgotten.laptop.jsonl", mark(id));
    let (_, warnings) = home.output(&["backup", "-r", &path, "--yes"]);
    assert!(warnings.contains(&format!("brings back forgotten text in {item}")), "{warnings}");
    assert_eq!(
        home.read("memory/.decisions/forgotten.laptop.jsonl"),
        mark(id) + &mark("K-20250101-001")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and zip")]
fn memu_lites_backups_restore_in_both_layouts() {
    let scripts = [
        "mkdir -p backups/memory; tar -czf backups/memory/memory-20260301-120000.tar.gz memory/",
        "mkdir backups; tar -czf backups/memory-20260301-120000.tar.gz \"$PWD/memory\"",
    ];
    for script in scripts {
        let home = furnished();
        shell(&home, script);
        home.write("SOUL.md", "not memU-lite's business");
        let original = state(&home);
        shell(&home, "rm memory/2026-03-03.md; echo x > memory/later.md");
        assert!(home.run(&["backup", "-l"]).contains("2026-03-01 12:00"));
        home.run(&["backup", "-r", "memory-20260301-120000.tar.gz", "--yes"]);
        assert_eq!(state(&home), original);
    }
}

#[test]
fn lobsters_zip_restores_with_backslashes_in_its_names() {
    let home = furnished();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in
        [("CORE\\", ""), ("CORE\\identity.json", "{}"), ("MEMORY\\long-term\\people.json", "[]")]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    home.write(
        "memory-system/SNAPSHOTS/auto-backup-20260301.zip",
        zip.finish().unwrap().into_inner(),
    );
    let done = home.json(&["backup", "-r", "auto-backup-20260301", "--yes"]);
    assert_eq!(done["added"], json!(["memory-system/MEMORY/long-term/people.json"]));
    assert_eq!(done["removed"], json!([]));
    assert_eq!(home.read("memory-system/CORE/identity.json"), "{}");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh, tar and zip")]
fn lobsters_folder_beside_its_skill_is_backed_up_and_restored_to() {
    let home = Home::new();
    let (folder, soul) =
        ("skills/lobster/memory-system", "skills/lobster/memory-system/CORE/soul.md");
    home.write(soul, "patient");
    let zip = "zip -qr SNAPSHOTS/auto-backup-20260301.zip CORE";
    shell(&home, &format!("cd {folder}; mkdir SNAPSHOTS; {zip}"));
    let path = back_up(&home, &[]);
    for backup in [&path, "auto-backup-20260301"] {
        home.write(soul, "rash");
        home.run(&["backup", "-r", backup, "--yes"]);
        assert_eq!(home.read(soul), "patient");
    }
    home.remove("skills");
    let (_, warnings) = home.output(&["backup", "-r", &path, "--yes"]);
    assert!(warnings.contains("make that folder"), "{warnings}");
}

#[test]
fn notes_beside_the_memory_file_are_searched_and_come_back() {
    let home = Home::new();
    home.write("MEMORY-people.md", "- Wenna keeps the accounts\n");
    home.write("memory.md", "- Wenna rows on Sundays\n");
    let backup = home.json(&["backup"])["path"].take();
    for name in ["MEMORY-people.md", "memory.md"] {
        std::fs::remove_file(home.workspace().join(name)).unwrap();
    }
    home.run(&["backup", "-r", backup.as_str().unwrap(), "--yes"]);
    assert_eq!(home.json(&["search", "Wenna"])["results"].as_array().unwrap().len(), 2);
}
