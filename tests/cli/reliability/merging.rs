//! A fault at each step of tidying what a sync tool made of two machines' changes.

use std::collections::BTreeMap;

use super::rig::{Rig, Trial, stderr};
use super::{sample, trace};
use crate::sharing::pair::{Carrier, Pair};
use crate::support::Home;

const TIDY: &[&str] = &["scan"];

/// The second of two machines, just after the files came. Both have minted one ID, saved one fact,
/// edited one item, and written to one log, topic and working memory.
fn after_a_sync() -> Home {
    let mut pair = Pair::strangers(Carrier::SyncTool);
    for (machine, colour) in ["green", "white"].into_iter().enumerate() {
        let home = pair.on(machine);
        home.add(&[["The kayak is at berth 41", "The loom needs a new reed"][machine]]);
        home.add(&["The well is nine metres deep"]);
        home.run(&["log", &format!("Painted the gate {colour}"), "--category", "done"]);
        home.run(&["topic", "garden", ["Sow leeks in April", "The hose leaks"][machine]]);
        home.run(&["working", ["step", "tool"][machine], "sanding"]);
    }
    pair.exchange();
    let [_, second] = pair.homes;
    second
}

/// The same, for two machines that knew each other, and changed or forgot what both had.
fn after_corrections() -> Home {
    let mut pair = Pair::new(Carrier::SyncTool);
    let ids = ["The rent is 900", "The safe opens with 4471", "The shed is damp"]
        .map(|text| pair.on(0).add(&[text]));
    pair.meet();
    pair.on(0).run(&["edit", &ids[0], "--text", "The rent is 950"]);
    pair.on(1).run(&["edit", &ids[0], "--text", "The rent is 975"]);
    pair.on(0).run(&["forget", &ids[1], "--yes"]);
    pair.on(1).run(&["edit", &ids[1], "--confidence", "medium"]);
    pair.on(0).run(&["edit", &ids[2], "--private"]);
    pair.on(1).run(&["edit", &ids[2], "--status", "archived"]);
    pair.exchange();
    let [_, second] = pair.homes;
    second
}

fn memory(rig: &Rig) -> BTreeMap<String, String> {
    let files = rig.memory().into_iter();
    // The indexes are regenerated, so they may be behind.
    let files = files.filter(|(path, _)| !path.starts_with("memory/indexes/"));
    files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

#[test]
fn after_a_fault_in_tidying_a_merge_the_next_scan_comes_to_the_same_files() {
    let cases: [(_, &[&str]); 2] = [
        (after_a_sync(), &["berth 41", "new reed", "gate green", "gate white", "leeks", "hose"]),
        (after_corrections(), &["The rent is 975", "The shed is damp"]),
    ];
    for (home, facts) in cases {
        let rig = Rig::of(home);
        rig.home.run(TIDY);
        let tidied = memory(&rig);
        assert!(tidied.keys().all(|path| !path.contains("sync-conflict")), "{:?}", tidied.keys());
        assert!(facts.iter().all(|fact| tidied.values().any(|text| text.contains(fact))));
        for fault in ["error=EIO", "signal=KILL"] {
            rig.reset();
            let mut steps = trace::steps(&rig, TIDY);
            steps.retain(|step| step.call != "openat");
            println!("{fault}: {} steps in a merge", steps.len());
            for step in sample(steps, 8, (fault, facts)) {
                let _trial = Trial(format!("{fault} at {step:?}"));
                rig.reset();
                let (output, _) = step.inject(fault, &rig, TIDY);
                assert!(!stderr(&output).contains("panicked"), "{}", stderr(&output));
                rig.home.run(TIDY);
                assert_eq!(memory(&rig), tidied);
            }
        }
    }
}
