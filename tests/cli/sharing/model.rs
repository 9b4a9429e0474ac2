//! Seeded runs of everything that changes memory, on two machines, against a simple model.
//!
//! `SHARING_SEEDS=100..200` tries other runs.

use serde_json::Value;

use super::pair::{Carrier, Pair};
use crate::support::Home;
use crate::transcripts::{assistant, user};

const STEPS: usize = 30;
const THINGS: [&str; 12] = [
    "kayak",
    "piano",
    "trailer",
    "beehive",
    "telescope",
    "bicycle",
    "freezer",
    "camera",
    "tractor",
    "violin",
    "printer",
    "ladder",
];
const NOTE: (&str, &str) = ("memory/garden.md", "# Garden\n\n- Prune the pear in February\n");
const LOG: (&str, &str) = ("memory/2026-03-04.md", "# Wednesday\n\n- Rain until noon\n");

/// Of two decisions that were made apart, the later in this list stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Holds,
    Private,
    Dropped,
    Forgotten,
}

#[derive(Debug)]
struct Fact {
    thing: &'static str,
    /// Every serial number that it has had, the latest last.
    serials: Vec<String>,
    /// As each machine knows it.
    fates: [Option<Fate>; 2],
    /// Whether each has changed it since they last met.
    is_news: [bool; 2],
}

struct Run {
    pair: Pair,
    facts: Vec<Fact>,
    random: u64,
    serials: u32,
}

impl Run {
    fn below(&mut self, bound: usize) -> usize {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % bound
    }

    fn serial(&mut self) -> String {
        self.serials += 1;
        format!("zq{}x", 4000 + self.serials)
    }

    fn step(&mut self) {
        let (machine, choice) = (self.below(2), self.below(23));
        match choice {
            0..7 if self.facts.len() < THINGS.len() => self.tell(machine, choice % 3),
            0..15 => self.change(machine, choice),
            15..18 => {
                println!("{machine}: upkeep");
                let home = self.pair.on(machine);
                ["merge", "report"].iter().for_each(|command| _ = home.run(&[command]));
            }
            18..21 => self.transfer(machine),
            _ => self.meet(),
        }
    }

    fn tell(&mut self, machine: usize, way: usize) {
        let (thing, serial) = (THINGS[self.facts.len()], self.serial());
        let (home, text) = (self.pair.on(machine), format!("My {thing} has serial {serial}"));
        println!("{machine}: {} {text}", ["capture", "add", "log"][way]);
        match way {
            0 => {
                let reply = format!("Noted, {serial}.");
                home.converse(
                    &format!("talk{}", self.facts.len()),
                    &[user("1", &format!("Remember: {text}.")), assistant("2", &reply)],
                );
                home.scan();
            }
            1 => drop(home.add(&[&text])),
            _ => drop(home.run(&["log", &text, "--category", "decision"])),
        }
        let fates = [0, 1].map(|own| (own == machine).then_some(Fate::Holds));
        self.facts.push(Fact {
            thing,
            serials: vec![serial],
            fates,
            is_news: [machine == 0, machine == 1],
        });
    }

    fn change(&mut self, machine: usize, choice: usize) {
        let is_there =
            |at: &usize| self.facts[*at].fates[machine].is_some_and(|it| it < Fate::Dropped);
        let there = Vec::from_iter((0..self.facts.len()).filter(is_there));
        if there.is_empty() {
            return;
        }
        let (at, serial) = (there[self.below(there.len())], self.serial());
        let (home, fact) = (self.pair.on(machine), &mut self.facts[at]);
        let hits = hits(home, fact.thing);
        let id = hits.iter().find_map(|hit| hit["id"].as_str());
        let id = id.unwrap_or_else(|| panic!("{fact:?} is not found: {hits:#?}"));
        let text = format!("My {} has serial {serial}", fact.thing);
        let (arguments, fate) = match choice {
            11 => (vec!["edit", id, "--private"], Fate::Private),
            12 => (vec!["drop", id], Fate::Dropped),
            13 | 14 => (vec!["forget", id, "--yes"], Fate::Forgotten),
            _ => (vec!["edit", id, "--text", &text], Fate::Holds),
        };
        println!("{machine}: {arguments:?} ({})", fact.thing);
        home.run(&arguments);
        // Git does not carry a private item, so an edit on the other machine may never reach it.
        let is_apart =
            self.pair.carrier == Carrier::Git && fact.fates.contains(&Some(Fate::Private));
        if fate == Fate::Holds {
            fact.serials.push(serial);
        }
        if is_apart || fate == Fate::Private && self.pair.carrier == Carrier::Git {
            fact.serials.push(String::new());
        }
        fact.fates[machine] = fact.fates[machine].max(Some(fate));
        fact.is_news[machine] = true;
    }

    /// An export, which a new workspace takes whole, and later its import, which undoes nothing.
    fn transfer(&mut self, machine: usize) {
        let home = self.pair.on(machine);
        let file = home.path().join("export.jsonl");
        let name = file.to_str().unwrap();
        if file.exists() {
            println!("{machine}: import");
            home.run(&["import", name]);
            return std::fs::remove_file(&file).unwrap();
        }
        println!("{machine}: export");
        home.run(&["export", "--output", name]);
        let elsewhere = Home::new();
        elsewhere.run(&["import", name]);
        self.check(&elsewhere, machine, |fact| !fact.is_news[1 - machine]);
    }

    fn meet(&mut self) {
        println!("meet");
        self.pair.meet();
        self.pair.assert_settled();
        for fact in &mut self.facts {
            let fate = fact.fates[0].max(fact.fates[1]);
            fact.is_news = [false; 2];
            let stays_apart = fate == Some(Fate::Private) && self.pair.carrier == Carrier::Git;
            fact.fates = fact.fates.map(|own| if stays_apart && own != fate { None } else { fate });
        }
        for (machine, home) in self.pair.homes.iter().enumerate() {
            self.check(home, machine, |_| true);
            assert_eq!(home.read(NOTE.0), NOTE.1);
            assert!(home.read(LOG.0).starts_with(LOG.1), "{}", home.read(LOG.0));
        }
        for fact in &self.facts {
            for serial in fact.serials.iter().filter(|serial| !serial.is_empty()) {
                let mut paths = self.pair.files_holding(serial);
                match fact.fates[0].max(fact.fates[1]) {
                    Some(Fate::Forgotten) => {}
                    Some(Fate::Holds) => continue,
                    _ => paths.retain(|path| path.starts_with("memory/") || path == "MEMORY.md"),
                }
                assert_eq!(paths, [""; 0], "{fact:?}");
            }
        }
    }

    /// Each fact is found once, with its latest text.
    fn check(&self, home: &Home, machine: usize, is_asked: impl Fn(&Fact) -> bool) {
        let hits = hits(home, "serial");
        for fact in self.facts.iter().filter(|fact| is_asked(fact)) {
            let says = |hit: &Value, words: &str| hit["snippet"].as_str().unwrap().contains(words);
            let own = Vec::from_iter(hits.iter().filter(|hit| says(hit, fact.thing)));
            let is_right = match fact.fates[machine] {
                Some(Fate::Holds | Fate::Private) => {
                    own.len() == 1 && says(own[0], fact.serials.last().unwrap())
                }
                // What was said stays.
                Some(Fate::Dropped) => own.iter().all(|hit| hit["id"].is_null()),
                Some(Fate::Forgotten) => own.is_empty(),
                None => true,
            };
            assert!(is_right, "on machine {machine}, {fact:?}: {own:#?}");
        }
    }
}

fn hits(home: &Home, query: &str) -> Vec<Value> {
    home.json(&["search", query, "--limit", "50"])["results"].as_array().unwrap().clone()
}

fn run(carrier: Carrier) {
    let seeds = std::env::var("SHARING_SEEDS").unwrap_or_else(|_| "0..3".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let mut pair = Pair::strangers(carrier);
        [NOTE, LOG].iter().for_each(|(path, text)| pair.homes[0].write(path, text));
        // In every third run, each machine starts out taking itself for the first.
        if seed % 3 > 0 {
            pair.on(0).run(&["init"]);
        }
        pair.exchange();
        let mut run = Run { pair, facts: Vec::new(), random: seed, serials: 0 };
        (0..STEPS).for_each(|_| run.step());
        run.meet();
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn memory_follows_the_model_through_git() {
    run(Carrier::Git);
}

#[test]
fn memory_follows_the_model_through_a_sync_tool() {
    run(Carrier::SyncTool);
}
