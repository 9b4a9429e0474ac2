//! Each message is stored once, whatever happens between scans.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

const CURSORS: &str = ".otolith/state/cursors.json";
const RAW: &str = "vault/raw/2026-03-04.md";

#[test]
fn only_what_is_new_is_added_and_an_idle_scan_writes_nothing() {
    let home = Home::new();
    home.converse("s", &[user("1", "again"), assistant("2", "fine")]);
    assert_eq!(home.scan(), 2);
    home.converse("s", &[user("3", "again")]);
    assert_eq!(home.scan(), 1);
    let before = home.files("");
    assert_eq!(home.run(&["scan"]), "Nothing new.\n");
    assert_eq!(home.files(""), before);
    assert_eq!(home.said(), ["again", "fine", "again"]);
}

#[test]
fn a_half_written_line_waits_for_its_end() {
    let home = Home::new();
    let (path, line) = (home.converse("s", &[]), jsonl(&[user("1", "慢慢写")]));
    let (start, end) = line.as_bytes().split_at(line.find('写').unwrap() + 1);
    append(&path, start);
    assert_eq!(home.output(&["scan"]), ("Nothing new.\n".into(), String::new()));
    append(&path, end);
    home.scan();
    assert_eq!(home.said(), ["慢慢写"]);
}

#[test]
fn an_append_that_a_crash_cut_anywhere_is_completed() {
    let home = Home::new();
    home.converse("s", &[user("1", "先\n\n后"), assistant("2", "好")]);
    home.scan();
    let whole = home.raw();
    let first = whole.find("<!--").unwrap();
    let marker_end = whole.find("-->").unwrap();
    for cut in
        [first + 3, first + 40].into_iter().chain(marker_end..whole.rfind("<!--").unwrap() + 2)
    {
        home.write(RAW, &whole.as_bytes()[..cut]);
        fs::remove_file(home.workspace().join(CURSORS)).unwrap();
        home.scan();
        assert_eq!(home.raw(), whole, "cut at {cut}");
    }
}

#[test]
fn an_edit_of_the_raw_layer_outlasts_lost_cursors() {
    let home = Home::new();
    home.converse("s", &[user("1", "a tpyo")]);
    home.scan();
    home.write(RAW, home.raw().replace("tpyo", "typo").trim_end());
    home.write(CURSORS, "{");
    assert_eq!(home.scan(), 0);
    assert_eq!(home.said(), ["a typo"]);
}

#[test]
fn what_was_forgotten_stays_out() {
    let home = Home::new();
    home.write("vault/forgotten.jsonl", jsonl(&[json!({ "version": 1, "message": "s/1" })]));
    home.converse("s", &[user("1", "forgotten"), user("2", "kept")]);
    assert_eq!(home.scan(), 1);
    assert_eq!(home.said(), ["kept"]);
}

#[test]
fn a_fork_adds_only_its_own_messages() {
    let home = Home::new();
    let parent = home.converse("parent", &[user("1", "shared")]);
    let header = json!({ "type": "session", "id": "fork", "parentSession": parent });
    let records = [
        at(header, "2026-03-04T08:30:00Z"),
        user("1", "shared"),
        at(user("2", "own"), "2026-03-04T08:31:00Z"),
    ];
    append(&home.sessions().join("fork.jsonl"), jsonl(&records));
    home.scan();
    assert_eq!(home.said(), ["shared", "own"]);
}

#[test]
fn scans_at_once_share_the_work() {
    let home = Home::new();
    let events: Vec<Value> = (0..200).map(|n| user(&n.to_string(), &format!("line {n}"))).collect();
    home.converse("s", &events);
    let counts: Vec<u64> = std::thread::scope(|scope| {
        let scans: Vec<_> = (0..4).map(|_| scope.spawn(|| home.scan())).collect();
        scans.into_iter().map(|scan| scan.join().unwrap()).collect()
    });
    assert_eq!((counts.iter().sum::<u64>(), home.said().len()), (200, 200));
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Say,
    SayNoise,
    Scan,
    CrashBeforeCursors,
    LoseCursors,
    DamageCursors,
    DropOldest,
    Rename,
    Migrate,
    Travel,
}

/// One conversation, in a file until it is migrated.
struct World {
    home: Home,
    database: Option<Database>,
    events: Vec<Value>,
    expected: Vec<String>,
    name: String,
}

impl World {
    fn say(&mut self, events: &[Value]) {
        self.events.extend_from_slice(events);
        match &self.database {
            Some(database) => database.converse("s", MAIN, events),
            None => append(&self.home.sessions().join(&self.name), jsonl(events)),
        }
    }

    /// Writes the conversation again from its start, as a new generation.
    fn rewrite(&mut self, number: usize) {
        match &self.database {
            Some(database) => database.execute(&format!(
                "DELETE FROM transcript_events; DELETE FROM session_transcript_active_events;
                 UPDATE transcript_rewrite_watermarks SET generation = '{number}'"
            )),
            None => {
                fs::write(self.home.sessions().join(&self.name), session_text("s", &[])).unwrap()
            }
        }
        let events = std::mem::take(&mut self.events);
        self.say(&events);
    }

    fn take(&mut self, number: usize, step: Step) {
        let cursors = self.home.workspace().join(CURSORS);
        let (ask, answer) = (format!("ask{number}"), format!("answer{number}"));
        match step {
            Step::Say => {
                let time = format!("2026-03-0{}T{number:02}:00:00Z", 1 + number % 3);
                self.say(&[at(user(&ask, &ask), &time), at(assistant(&answer, &answer), &time)]);
                self.expected.extend([ask, answer]);
            }
            Step::SayNoise => {
                self.say(&[user(&ask, "[OpenClaw cron wake]"), assistant(&answer, "Awake.")])
            }
            Step::Scan => _ = self.home.scan(),
            Step::CrashBeforeCursors => {
                let before = fs::read(&cursors).unwrap_or_default();
                self.home.scan();
                self.home.write(CURSORS, before);
            }
            Step::LoseCursors => _ = fs::remove_file(cursors),
            Step::DamageCursors => self.home.write(CURSORS, b"\xff{"),
            Step::DropOldest => {
                self.home.scan();
                self.events.drain(..self.events.len().min(2));
                self.rewrite(number);
            }
            Step::Rename => {
                let old = std::mem::replace(&mut self.name, format!("s.jsonl.reset.{number}"));
                fs::rename(self.home.sessions().join(old), self.home.sessions().join(&self.name))
                    .unwrap();
            }
            Step::Migrate => {
                self.database.get_or_insert_with(|| Database::new(&self.home));
                self.rewrite(number);
            }
            Step::Travel => self.home.set("TZ", ["<+14>-14", "<-12>12"][number % 2]),
        }
    }
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Step::*;
    let all = vec![
        Say,
        Say,
        Say,
        SayNoise,
        Scan,
        CrashBeforeCursors,
        LoseCursors,
        DamageCursors,
        DropOldest,
        Rename,
        Migrate,
        Travel,
    ];
    prop::collection::vec(prop::sample::select(all), 1..24)
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_message_is_stored_exactly_once(steps in steps()) {
        let home = Home::new();
        home.converse("s", &[]);
        let mut world = World { home, database: None, events: vec![], expected: vec![], name: "s.jsonl".into() };
        steps.into_iter().enumerate().for_each(|(number, step)| world.take(number, step));
        world.home.scan();
        let mut said = world.home.said();
        said.sort();
        world.expected.sort();
        prop_assert_eq!(said, world.expected);
    }
}
