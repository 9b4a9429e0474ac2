//! `kill -9` at random moments, in a workspace that lives on from one to the next.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::rig::{FACTS, Rig, TRANSCRIPT, Trial, holds, stderr};
use super::{is_full_run, roll};

/// `{}` stands for a word that is new each time.
const COMMANDS: &[&[&str]] = &[
    &["add", "The shelf holds {}"],
    &["add", "The safe holds {}", "--private"],
    &["log", "Counted {}"],
    &["topic", "orchard", "Planted {}"],
    &["working", "{}", "noted"],
    &["scan", "--transcript", TRANSCRIPT],
    &["distill"],
    &["merge"],
    &["tick"],
    &["search", "shelf"],
    &["index"],
    &["backup"],
];
/// Then a new workspace, so that the last kills cost no more than the first.
const KILLS_PER_WORKSPACE: usize = 50;

#[test]
fn kills_at_random_moments_lose_nothing_that_was_acknowledged() {
    let workspaces = if is_full_run() { 20 } else { 1 };
    let acknowledged: usize = (0..workspaces).map(live_through_kills).sum();
    println!(
        "{} kills among {acknowledged} acknowledged writes",
        workspaces as usize * KILLS_PER_WORKSPACE
    );
}

fn live_through_kills(seed: u64) -> usize {
    let rig = Rig::new();
    let mut acknowledged: Vec<String> = FACTS.map(String::from).into();
    let mut durations: HashMap<&[&str], Duration> = HashMap::new();
    let (mut kills, mut just_killed) = (0, false);
    for turn in 0.. {
        let command = COMMANDS[roll((seed, turn), COMMANDS.len())];
        let word = format!("crate{turn}x");
        let arguments: Vec<String> = command.iter().map(|part| part.replace("{}", &word)).collect();
        let _trial = Trial(format!("seed {seed}, turn {turn}: {arguments:?}"));
        if command[0] == "scan" {
            rig.say(&word, &format!("Remember that the loft holds {word}."));
        }
        let started = Instant::now();
        let mut child = rig.home.command(&[]);
        let mut child =
            child.args(&arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        // The command after a kill is left alone, to show that it works and to time it.
        let usual = durations.get(command).filter(|_| !just_killed);
        if let Some(usual) = usual {
            std::thread::sleep(*usual * roll((seed, turn, "delay"), 1000) as u32 / 1000);
            child.kill().unwrap();
        }
        let was_left_alone = usual.is_none();
        let output = child.wait_with_output().unwrap();
        if was_left_alone {
            durations.insert(command, started.elapsed());
        }
        just_killed = output.status.signal() == Some(9);
        kills += usize::from(just_killed);
        assert!(just_killed || output.status.success(), "{}", stderr(&output));
        if !just_killed && (command[0] == "scan" || arguments.concat().contains(&word)) {
            acknowledged.push(word);
        }
        let memory = rig.memory();
        assert_eq!(acknowledged.iter().find(|text| !holds(&memory, text)), None);
        if kills == KILLS_PER_WORKSPACE {
            break;
        }
    }
    let working = rig.home.run(&["working"]);
    acknowledged
        .iter()
        .filter(|text| !working.contains(*text))
        .for_each(|text| rig.assert_finds(text));
    rig.home.run(&["doctor"]);
    acknowledged.len() - FACTS.len()
}
