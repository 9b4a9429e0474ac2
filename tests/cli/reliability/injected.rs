//! An error, and then a kill, at each step of each write.

use std::collections::BTreeSet;

use super::jobs::{Expected, each_job};
use super::rig::{Rig, Trial};
use super::{sample, trace};

fn inject_at_every_step(fault: &str) {
    let rig = Rig::new();
    let mut trials = 0;
    let jobs = each_job(|job| {
        let expected = Expected::of(job, &rig);
        let mut steps = trace::steps(&rig, job.arguments);
        // A kill just before a file is opened is no different from one before the step after it.
        steps.retain(|step| fault.starts_with("error") || step.call != "openat");
        assert!(!steps.is_empty(), "{:?} touched nothing", job.arguments);
        for step in sample(steps, 4, (job.arguments, fault)) {
            let _trial = Trial(format!("{:?} with {fault} at {step:?}", job.arguments));
            rig.reset();
            let traced = format!("trace={}", step.call);
            let injected = format!("inject={}:{fault}:when={}", step.call, step.number);
            let strace = ["strace", "-f", "-qq", "-o", "trace", "-e", &traced, "-e", &injected];
            let output = rig.under(&strace, job.arguments).output().unwrap();
            let trace = std::fs::read_to_string(rig.home.path().join("trace")).unwrap();
            trials +=
                usize::from(trace.contains("(INJECTED)") || trace.contains("killed by SIGKILL"));
            expected.check(&output);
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
