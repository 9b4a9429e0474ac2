//! An error, and then a kill, at each step of each write.

use std::collections::BTreeSet;

use super::jobs::{Expected, each_job};
use super::rig::{BACKUP, Rig, Trial};
use super::{sample, trace};

fn inject_at_every_step(fault: &str) {
    let rig = Rig::new();
    let mut trials = 0;
    let jobs = each_job(|job| {
        let expected = Expected::of(job, &rig);
        rig.reset();
        let mut steps = trace::steps(&rig, job.arguments);
        // A kill just before a file is opened is no different from one before the step after it.
        steps.retain(|step| fault.starts_with("error") || step.call != "openat");
        assert!(!steps.is_empty(), "{:?} touched nothing", job.arguments);
        for step in sample(steps, 4, (job.arguments, fault)) {
            let _trial = Trial(format!("{:?} with {fault} at {step:?}", job.arguments));
            rig.reset();
            let (output, struck) = step.inject(fault, &rig, job.arguments);
            trials += usize::from(struck);
            // Tidying passes over a file that it can't read, and leaves it for the next day.
            let tidies = matches!(job.arguments[0], "clean" | "tick");
            if tidies && step.call == "openat" && output.status.success() {
                expected.check_memory(false);
            } else {
                expected.check(&output);
            }
        }
    });
    println!("{fault}: {trials} faults in {} commands", jobs);
    assert!(trials >= jobs);
}

#[test]
fn an_error_at_any_step_loses_nothing() {
    inject_at_every_step("error=EIO");
}

#[test]
fn a_kill_at_any_step_loses_nothing() {
    inject_at_every_step("signal=KILL");
}

/// A kill leaves the page cache, which a power cut doesn't. So the order of the calls is checked too.
#[test]
fn data_is_synced_before_it_is_named_and_names_before_the_command_ends() {
    let disposable =
        |path: &str| [".otolith/cache", "audit.", "lock"].iter().any(|part| path.contains(part));
    let folder = |path: &String| path.rsplit_once('/').map_or("", |(folder, _)| folder).to_string();
    let rig = Rig::new();
    each_job(|job| {
        let mut unsynced = BTreeSet::new();
        rig.reset();
        let mut steps = trace::steps(&rig, job.arguments);
        steps.retain(|step| !step.failed && !disposable(&step.paths[0]));
        for trace::Step { call, paths, .. } in steps {
            if call.contains("write") {
                unsynced.insert(paths[0].clone());
            } else if call.ends_with("sync") {
                unsynced.remove(&paths[0]);
            } else if ["rename", "link", "mkdir"].iter().any(|name| call.contains(name)) {
                assert!(
                    !unsynced.contains(&paths[0]),
                    "{:?} moves {paths:?} unsynced",
                    job.arguments
                );
                unsynced.extend(
                    paths.iter().filter(|path| !path.contains(".otolith-tmp-")).map(folder),
                );
            }
        }
        assert!(unsynced.is_empty(), "{:?} leaves {unsynced:?} unsynced", job.arguments);
    });
}

#[test]
fn a_fault_in_the_migration_leaves_all_of_it_or_none() {
    let rig = Rig::of_format_1();
    let with_records = || {
        let mut files = rig.memory();
        // The indexes are regenerated, so they may be ahead or behind.
        files.retain(|path, _| !path.starts_with("memory/indexes/"));
        files.extend(rig.home.files("memory/.decisions"));
        files.extend(rig.home.files(".otolith/format"));
        files
    };
    rig.home.run(&["list"]);
    let upgraded = with_records();
    for fault in ["error=EIO", "signal=KILL"] {
        rig.reset();
        let mut steps = trace::steps(&rig, &["list"]);
        steps.retain(|step| step.call != "openat");
        for step in sample(steps, 8, fault) {
            let _trial = Trial(format!("{fault} at {step:?}"));
            rig.reset();
            step.inject(fault, &rig, &["list"]);
            rig.home.run(&["list"]);
            let files = with_records();
            let differs = |path: &&String| files.get(*path) != upgraded.get(*path);
            assert_eq!(
                Vec::from_iter(files.keys().chain(upgraded.keys()).filter(differs)),
                [""; 0]
            );
        }
    }
}

const RESTORE: &[&str] = &["backup", "-r", BACKUP, "--yes"];

/// Kills a restore when the old files are aside and one new file is in place.
fn kill_halfway(rig: &Rig) -> impl Fn() {
    let mut steps = trace::steps(rig, RESTORE);
    steps.retain(|step| step.call.contains("rename") && step.paths[0].contains("tmp-new"));
    move || {
        rig.reset();
        assert!(steps[1].inject("signal=KILL", rig, RESTORE).1);
    }
}

#[test]
fn undoing_a_restore_can_itself_be_killed() {
    let rig = Rig::new();
    let before = rig.memory();
    let crash = kill_halfway(&rig);
    crash();
    assert_ne!(rig.memory(), before);
    let mut steps = trace::steps(&rig, &["list"]);
    steps.retain(|step| step.call != "openat");
    for step in sample(steps, 6, "undo") {
        let _trial = Trial(format!("{step:?}"));
        crash();
        step.inject("signal=KILL", &rig, &["list"]);
        rig.home.run(&["list"]);
        assert_eq!(rig.memory(), before);
    }
}

#[test]
fn what_another_program_writes_after_a_killed_restore_is_kept() {
    let rig = Rig::new();
    let mut expected = rig.memory();
    kill_halfway(&rig)();
    rig.home.write("MEMORY.md", "Written in the meantime\n");
    rig.home.run(&["list"]);
    expected.insert("MEMORY.during-restore-1.md".into(), b"Written in the meantime\n".into());
    assert_eq!(rig.memory(), expected);
}
