//! Every pair of different writing commands at once.

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::rig::{BACKUP, Files, GATE, Rig, Trial, holds, stderr};
use super::{is_full_run, roll};
use crate::backup::shell;
use crate::transcripts::{at, user};

const MESSAGES: usize = 60;
const FORGOTTEN: &str = "forty litres";

/// Each command, with the text that it stores.
const COMMANDS: [(&[&str], Option<&str>); 7] = [
    (&["scan"], None),
    (&["tick"], None),
    (&["import", "elsewhere"], Some("The heron nests by the sluice")),
    (&["forget", "--text", FORGOTTEN, "--yes"], None),
    (&["edit", GATE, "--text", "The gate is blue"], Some("The gate is blue")),
    (&["backup"], None),
    (&["backup", "-r", BACKUP, "--yes"], None),
];

fn message(number: usize) -> String {
    format!("Crate {number} went onto the cart.")
}

/// Messages on several days, since a scan takes the write lock once for each.
fn rig() -> Rig {
    let rig = Rig::new();
    let said = |number: usize| {
        let time = format!("2026-03-0{}T08:00:00Z", 1 + number * 6 / MESSAGES);
        at(user(&number.to_string(), &message(number)), &time)
    };
    rig.home.converse("carts", &(0..MESSAGES).map(said).collect::<Vec<_>>());
    rig.home.write("../../elsewhere/memory/2026-01-05.md", "- The heron nests by the sluice\n");
    rig
}

fn meet(rig: &Rig, pair: [usize; 2], delay: Duration) {
    rig.reset();
    let start = |index: usize| {
        let mut command = rig.home.command(&[&["--json"], COMMANDS[index].0].concat());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let first = start(pair[0]);
    thread::sleep(delay);
    let second = start(pair[1]);
    let answers = [first, second].map(|child| {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    });

    // A restore that came second has rightly moved the other's work into the backup before it.
    let saved = answers.iter().find_map(|answer| answer["saved"].as_str());
    let saved =
        saved.map(|path| shell(&rig.home, &format!("tar -xzOf {path} memory vault || true")));
    rig.home.scan();
    let mut memory: Files = rig.memory();
    if pair.iter().any(|index| COMMANDS[*index].0[0] == "forget") {
        let still_saved = saved.as_ref().is_none_or(|saved| saved.contains(FORGOTTEN));
        assert!(!(holds(&memory, FORGOTTEN) && still_saved), "the forgotten text is back");
    }
    memory.extend(saved.map(|text| ("saved".into(), text.into_bytes())));
    let gains = pair.iter().filter_map(|index| COMMANDS[*index].1);
    for text in gains.chain(["The pears ripen last", "Wenna keeps the accounts"]) {
        assert!(holds(&memory, text), "{text:?} is lost");
    }
    assert_eq!(rig.home.said(), (0..MESSAGES).map(message).collect::<Vec<_>>());
    for (index, answer) in pair.into_iter().zip(&answers) {
        if COMMANDS[index].0 == ["backup"] {
            rig.home.run(&["backup", "--verify", answer["path"].as_str().unwrap()]);
        }
    }
}

#[test]
fn any_two_commands_may_meet() {
    let rig = rig();
    for round in 0..if is_full_run() { 20 } else { 1 } {
        for second in 0..COMMANDS.len() {
            for first in 0..second {
                let pair = if round % 2 == 0 { [first, second] } else { [second, first] };
                let delay = Duration::from_millis(roll((round, pair), 60) as u64);
                let _trial = Trial(format!("{:?} after {delay:?}", pair.map(|at| COMMANDS[at].0)));
                meet(&rig, pair, delay);
            }
        }
    }
}

/// The test stands in for a scan, so that the order is certain.
#[test]
fn a_restore_waits_for_a_scan_to_note_how_far_it_got() {
    let rig = Rig::new();
    for job in ["capture", "judge"] {
        rig.reset();
        let before = rig.memory();
        let lock = rig.home.workspace().join(format!(".otolith/state/{job}.lock"));
        let scanning = std::fs::File::create(lock).unwrap();
        scanning.lock().unwrap();
        let mut command = rig.home.command(&["backup", "-r", BACKUP, "--yes"]);
        let mut restore = command.stdout(Stdio::null()).spawn().unwrap();
        let is_waiting = |pid: u32| {
            let locks = std::fs::read_to_string("/proc/locks").unwrap();
            locks.lines().any(|line| line.contains("->") && line.contains(&format!(" {pid} ")))
        };
        while !is_waiting(restore.id()) {
            assert_eq!(restore.try_wait().unwrap(), None, "it did not wait for {job}");
            thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(rig.memory(), before);
        drop(scanning);
        assert!(restore.wait().unwrap().success());
    }
}
