//! Input past each stated limit, under a cap on memory and processor time.

use std::fs::File;
use std::io::Write;

use flate2::write::GzEncoder;

use super::rig::{FACTS, LOG, Rig, stderr};

/// Going over either one kills the process. The inputs stand for gigabytes.
const CAPPED: [&str; 3] = ["prlimit", "--data=268435456", "--cpu=10"];
const HUGE: u64 = 8 << 30;

#[track_caller]
fn assert_refused(rig: &Rig, arguments: &[&str], cause: &str) {
    let output = rig.under(&CAPPED, arguments).output().unwrap();
    let message = stderr(&output);
    assert!(
        output.status.code() == Some(1) && message.contains(cause),
        "{}: {message}",
        output.status
    );
    assert!(message.len() < 1000, "the message repeats the input");
}

/// A file that takes no room on the disk.
fn make_huge(path: impl AsRef<std::path::Path>) {
    File::options().append(true).create(true).open(path).unwrap().set_len(HUGE).unwrap();
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar_header(name: &str, kind: tar::EntryType, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().to_vec()
}

#[test]
fn arguments_past_their_limits() {
    let rig = Rig::new();
    let before = rig.memory();
    let (text, label) = (&*"word ".repeat(14_000), &*"word ".repeat(300));
    let tags: Vec<String> = (0..101).map(|number| format!("--tag=t{number}")).collect();
    let tagged: Vec<&str> =
        ["add", "x"].into_iter().chain(tags.iter().map(String::as_str)).collect();
    let commands: [&[&str]; 11] = [
        &["add", text],
        &["add", "x", "--title", label],
        &["add", "x", "--source", label],
        &["add", "x", "--tag", &label.replace(' ', "-")],
        &tagged,
        &["log", text],
        &["topic", "orchard", text],
        &["topic", label, "x"],
        &["working", "key", text],
        &["working", label, "x"],
        &["search", text],
    ];
    commands.iter().for_each(|arguments| assert_refused(&rig, arguments, "limit"));
    assert_eq!(rig.memory(), before);
}

#[test]
fn files_past_their_limit() {
    let rig = Rig::new();
    let cases: [(&str, &[&str]); 4] = [
        (LOG, &["log", "x"]),
        (LOG, &["get", LOG]),
        ("memory/working.json", &["working"]),
        (".otolith/config.toml", &["list"]),
    ];
    for (path, arguments) in cases {
        rig.reset();
        make_huge(rig.home.workspace().join(path));
        assert_refused(&rig, arguments, "limit");
    }

    rig.reset();
    make_huge(rig.home.path().join("export.jsonl"));
    assert_refused(&rig, &["import", "export.jsonl"], "line 1");

    make_huge(rig.home.workspace().join(LOG));
    let output = rig.under(&CAPPED, &["search", "lighthouse"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(FACTS[0]), "{}", stderr(&output));
    assert!(stderr(&output).contains(LOG));
    assert!(rig.home.output(&["backup"]).1.contains(&format!("{LOG} was left out")));
}

#[test]
fn a_transcript_and_an_endless_reply_or_event() {
    let rig = Rig::new();
    let before = rig.memory();
    File::create(rig.home.path().join("long.jsonl")).unwrap().set_len(300 << 20).unwrap();
    let cases: [(&[&str], &str); 3] = [
        (&["scan", "--transcript", "long.jsonl"], "long.jsonl"),
        (&["judge", "answer", "1"], "limit"),
        (&["hook", "codex"], "not a hook's event"),
    ];
    for (arguments, cause) in cases {
        let endless = File::open("/dev/zero").unwrap();
        let output = rig.under(&CAPPED, arguments).stdin(endless).output().unwrap();
        let message = stderr(&output);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {message}", output.status);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(rig.memory(), before);
}

#[test]
fn archives_past_their_limits() {
    use tar::EntryType::{GNULongName, Regular};
    let rig = Rig::new();
    let before = rig.memory();
    let zeros = gzip(&vec![0; 1 << 20]).repeat(3 << 10);
    let bomb = |name, kind, size| [gzip(&tar_header(name, kind, size)), zeros.clone()].concat();
    let headers =
        (0..200_100).flat_map(|number| tar_header(&format!("memory/{number}"), Regular, 0));
    let archives = [
        (bomb("memory/a.md", Regular, 3 << 30), "limit of 2048 MiB"),
        (bomb("otolith-manifest.json", Regular, 1 << 30), "over 32 MiB"),
        (bomb("name", GNULongName, 3 << 30), "header is too long"),
        (gzip(&headers.collect::<Vec<u8>>()), "limit of 200000 files"),
    ];
    for (bytes, cause) in archives {
        std::fs::write(rig.home.path().join("bomb"), bytes).unwrap();
        assert_refused(&rig, &["backup", "-r", "bomb", "--yes"], cause);
    }
    assert_eq!(rig.memory(), before);
}
