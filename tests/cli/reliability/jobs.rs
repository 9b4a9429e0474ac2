//! The commands that write, and what must be true after a fault in one.

use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Output;

use super::rig::{BACKUP, CHATS, FACTS, Files, GATE, PUMP, Rig, TRANSCRIPT, holds, stderr};

pub struct Job {
    pub arguments: &'static [&'static str],
    /// What it stores.
    gains: &'static [&'static str],
    /// The facts that it is meant to remove.
    loses: &'static [&'static str],
    all_or_nothing: bool,
}

const fn job(arguments: &'static [&'static str], gains: &'static [&'static str]) -> Job {
    Job { arguments, gains, loses: &[], all_or_nothing: false }
}

const JOBS: &[Job] = &[
    job(&["init"], &[]),
    job(&["add", "The well is dry"], &["The well is dry"]),
    job(&["add", "The gate is red", "--replaces", GATE, "--private"], &["The gate is red"]),
    Job {
        loses: &["The gate is green"],
        ..job(&["edit", GATE, "--text", "The gate is blue"], &["The gate is blue"])
    },
    job(&["edit", GATE, "--status", "archived"], &[]),
    Job { loses: &["The gate is green"], ..job(&["drop", GATE], &[]) },
    job(&["undo", PUMP], &["The pump is new"]),
    job(&["log", "Mended the fence", "--category", "done"], &["Mended the fence"]),
    job(
        &["topic", "orchard", "Plums split in rain", "--description", "Fruit"],
        &["Plums split in rain"],
    ),
    job(&["topic", "cellar", "It floods in spring"], &["It floods in spring"]),
    job(&["working", "tap", "half open"], &["half open"]),
    job(&["tags"], &[]),
    job(&["index"], &[]),
    job(&["scan", "--transcript", TRANSCRIPT], &["as spreadsheets", "east meadow"]),
    job(&["distill"], &[]),
    job(&["merge"], &[]),
    job(&["report"], &[]),
    job(&["clean", "-a"], &[]),
    Job { loses: &["Return the ladder"], ..job(&["clean", "-f"], &[]) },
    job(&["tick"], &[]),
    Job { loses: &["The gate is green"], ..job(&["forget", GATE, "--yes"], &[]) },
    Job {
        loses: &["Pressed forty litres of cider"],
        ..job(&["forget", "--text", "forty litres", "--yes"], &[])
    },
    job(&["doctor", "--fix"], &[]),
    job(&["import"], &[]),
    job(&["import", CHATS], &["the smokehouse"]),
    job(&["pref", "tea", "smoked and strong"], &["smoked and strong"]),
    job(&["event", "Harvest supper"], &["Harvest supper"]),
    job(&["backup"], &[]),
    job(&["backup", "--format", "zip"], &[]),
    job(&["backup", "-c", "1"], &[]),
    Job {
        loses: FACTS.split_at(4).1,
        all_or_nothing: true,
        ..job(&["backup", "-r", BACKUP, "--yes"], &[])
    },
];

/// Tries every job before failing, so that one run shows all the faults.
/// `OTOLITH_TEST_ONLY="add log"` picks some commands.
pub fn each_job(mut test: impl FnMut(&'static Job)) -> usize {
    let only = std::env::var("OTOLITH_TEST_ONLY").ok();
    let is_picked = |job: &&Job| {
        only.as_ref().is_none_or(|only| only.split(' ').any(|name| name == job.arguments[0]))
    };
    let jobs = || JOBS.iter().filter(is_picked);
    let failed = jobs().filter(|job| catch_unwind(AssertUnwindSafe(|| test(job))).is_err());
    assert_eq!(failed.map(|job| job.arguments.join(" ")).collect::<Vec<_>>(), [""; 0]);
    jobs().count()
}

/// A job, with the memory before it and after a run with no fault.
pub struct Expected<'a> {
    job: &'a Job,
    rig: &'a Rig,
    before: Files,
    after: Files,
}

impl<'a> Expected<'a> {
    pub fn of(job: &'a Job, rig: &'a Rig) -> Self {
        rig.reset();
        let before = rig.memory();
        rig.home.run(job.arguments);
        Self { job, rig, before, after: rig.memory() }
    }

    /// Judges the workspace after a run that met a fault. The fault is gone by now.
    pub fn check(&self, output: &Output) {
        let Self { job, rig, .. } = self;
        let acknowledged = output.status.success();
        let explained = output.status.code() == Some(1) && stderr(output).contains("error: ");
        let killed = output.status.signal() == Some(9);
        assert!(acknowledged || explained || killed, "{}: {}", output.status, stderr(output));

        // Building an index from nothing is slow, and says nothing about the fault.
        if rig.home.workspace().join(".otolith/cache").exists() {
            rig.assert_finds(FACTS[0]);
        } else {
            assert!(rig.home.run(&["get", "MEMORY.md"]).contains(FACTS[0]));
        }
        self.check_memory(acknowledged);
        if job.all_or_nothing {
            let now = rig.memory();
            assert!(
                now == self.after || now == self.before && !acknowledged,
                "half done: {:?}",
                now.keys()
            );
            assert_eq!(
                rig.home
                    .files_holding(".otolith-tmp-")
                    .iter()
                    .find(|path| path.starts_with("memory")),
                None
            );
        }

        // A removal that was done but not acknowledged rightly finds nothing the second time.
        let again = rig.home.command(job.arguments).output().unwrap();
        let was_done = matches!(job.arguments[0], "forget" | "drop" | "undo")
            && again.status.code() == Some(1);
        assert!(again.status.success() || was_done, "{}", stderr(&again));
        self.check_memory(true);
        self.check_same_as_a_clean_run();
        if job.arguments[0] == "forget" {
            let mut copies = rig.home.files_holding(job.loses[0]);
            copies.retain(|path| !path.starts_with("backups/"));
            assert_eq!(copies, [""; 0]);
        }
        let mut backups = rig.home.files("backups");
        backups.retain(|path, _| !path.contains("/."));
        assert!(!backups.is_empty(), "no backup is left");
        for path in backups.keys().filter(|path| !path.contains("20260302")) {
            rig.home.run(&["backup", "--verify", path]);
        }
    }

    pub fn check_memory(&self, done: bool) {
        let memory = self.rig.memory();
        for fact in FACTS.iter().filter(|fact| !self.job.loses.contains(fact)) {
            assert!(holds(&memory, fact), "{fact:?} is lost");
        }
        for text in self.job.gains.iter().filter(|_| done) {
            assert!(holds(&memory, text), "{text:?} was acknowledged, but is not there");
        }
        for text in self.job.loses.iter().filter(|_| done) {
            assert!(
                sources(&memory).all(|(_, own)| !own.contains(text)),
                "{text:?} is still there"
            );
        }
    }

    /// Nothing is torn, left out or there twice.
    fn check_same_as_a_clean_run(&self) {
        // Cut short between its write and its move, a file is whole, but under another name.
        let moves = matches!(self.job.arguments[0], "edit" | "clean" | "tick" | "import");
        let comparable = |files: &Files| {
            let name = |path| if moves { String::new() } else { path };
            let mut texts: Vec<_> = sources(files).map(|(path, text)| (name(path), text)).collect();
            texts.sort();
            texts
        };
        let (now, clean) = (comparable(&self.rig.memory()), comparable(&self.after));
        let extra: Vec<_> = now.iter().filter(|file| !clean.contains(file)).collect();
        let missing: Vec<_> = clean.iter().filter(|file| !now.contains(file)).collect();
        assert!(now == clean, "it has {extra:#?}\nwhere a clean run has {missing:#?}");
    }
}

/// Each file's text, less what only retells other files and so may lag behind them.
fn sources(files: &Files) -> impl Iterator<Item = (String, String)> {
    let retells = |path: &str| {
        ["memory/indexes/", "memory/short-term/"].iter().any(|folder| path.starts_with(folder))
    };
    // The ID of an entry that `log` writes is random.
    let id = regex::Regex::new("D-[0-9]{8}-[0-9]{8}").unwrap();
    files.iter().filter(move |(path, _)| !retells(path)).map(move |(path, bytes)| {
        let text = String::from_utf8_lossy(bytes);
        let text = id.replace_all(&text, "D");
        let outside = text.split_once("<!-- otolith:start -->").map(|(before, rest)| {
            format!(
                "{before}{}",
                rest.split_once("<!-- otolith:end -->").expect("the block ends").1
            )
        });
        (path.clone(), outside.unwrap_or_else(|| text.into_owned()))
    })
}
