//! 32 writers at once, beside a program that appends without the lock.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::is_full_run;
use super::rig::{FACTS, LOG, Rig, TOPIC, holds};

const WRITERS: usize = 32;
const SHARED: [&str; 3] = [LOG, TOPIC, "MEMORY.md"];

fn foreign_line(number: usize) -> String {
    format!("- Visitor {number} signed the book")
}

/// Appends to each shared file in turn until told to stop, and returns how many rounds it made.
fn append_without_the_lock(rig: &Rig, keeps_open: bool, stop: &AtomicBool) -> usize {
    let open = |path| File::options().append(true).open(rig.home.workspace().join(path)).unwrap();
    let held = keeps_open.then(|| SHARED.map(open));
    let mut rounds = 0;
    while !stop.load(Ordering::Relaxed) {
        let line = foreign_line(rounds) + "\n";
        for (index, path) in SHARED.into_iter().enumerate() {
            match &held {
                Some(files) => (&files[index]).write_all(line.as_bytes()).unwrap(),
                None => open(path).write_all(line.as_bytes()).unwrap(),
            }
        }
        rounds += 1;
        thread::sleep(Duration::from_millis(if keeps_open { 40 } else { 10 }));
    }
    rounds
}

/// Returns the file that must hold the text once, or `None` for an item.
fn write(rig: &Rig, turn: usize, text: &str) -> Option<&'static str> {
    let (arguments, file): (&[&str], _) = match turn % 4 {
        0 => (&["add", text], None),
        1 => (&["log", text], Some(LOG)),
        // A new description rewrites the topic and its hook in MEMORY.md.
        2 => (
            &["topic", "orchard", text, "--description", &"trees ".repeat(turn % 7 + 1)],
            Some(TOPIC),
        ),
        _ => (&["working", text, "noted"], Some("memory/working.json")),
    };
    rig.home.run(arguments);
    file
}

fn crowd(keeps_open: bool) {
    let rig = &Rig::new();
    let turns = if is_full_run() { 8 } else { 1 };
    let stop = AtomicBool::new(false);
    let (rounds, written) = thread::scope(|scope| {
        let foreign = scope.spawn(|| append_without_the_lock(rig, keeps_open, &stop));
        let writer = |writer: usize| {
            let one = move |turn: usize| {
                let text = format!("Writer {writer} stacked pallet {turn} neatly");
                (write(rig, writer + turn, &text), text)
            };
            scope.spawn(move || (0..turns).map(one).collect::<Vec<_>>())
        };
        let writers: Vec<_> = (0..WRITERS).map(writer).collect();
        let written: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        stop.store(true, Ordering::Relaxed);
        (foreign.join().unwrap(), written.into_iter().flat_map(Result::unwrap).collect::<Vec<_>>())
    });

    for path in SHARED {
        let text = rig.home.read(path);
        let mut found: Vec<&str> = text
            .lines()
            .filter(|line| line.contains("Visitor") || line.contains("the book"))
            .collect();
        let mut expected: Vec<String> = (0..rounds).map(foreign_line).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert!(found == expected, "{path} has {} of {rounds} lines:\n{text}", found.len());
    }
    let items = rig.home.json(&["list"]).to_string();
    for (file, text) in &written {
        match file {
            Some(file) => {
                assert_eq!(rig.home.read(file).matches(text).count(), 1, "{text} in {file}")
            }
            None => assert!(items.contains(text), "{text}"),
        }
    }
    assert!(FACTS.iter().all(|fact| holds(&rig.memory(), fact)));
    println!(
        "keeps open: {keeps_open}: {} writes beside {} foreign lines",
        written.len(),
        rounds * SHARED.len()
    );
}

#[test]
fn beside_a_program_that_opens_the_file_for_each_line() {
    crowd(false);
}

#[test]
fn beside_a_program_that_keeps_the_file_open() {
    crowd(true);
}
