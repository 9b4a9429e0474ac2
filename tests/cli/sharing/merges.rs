//! What two machines do between two merges.

use super::pair::{CARRIERS, Carrier, Pair, found, items};
use crate::transcripts::{assistant, user};

const LOG: &str = "memory/2026-03-04.md";
const PLAIN_ID: &str = "K-20260304-001";

#[test]
fn a_conversation_and_a_tick_on_each_leave_no_conflict() {
    for carrier in CARRIERS {
        let mut pair = Pair::new(carrier);
        let said = ["Remember that my kayak is at berth 41.", "记住，我的自行车停在三号车棚。"];
        for (machine, said) in said.into_iter().enumerate() {
            let (home, done) = (pair.on(machine), format!("Repainted gate {machine}"));
            home.converse(&format!("talk{machine}"), &[user("1", said), assistant("2", "OK.")]);
            home.run(&["log", &done, "--category", "decision"]);
            home.run(&["topic", "garden", ["Sow leeks in April", "The hose leaks"][machine]]);
            home.run(&["working", ["step", "tool"][machine], "sanding"]);
            ["tick", "merge", "report"].iter().for_each(|command| _ = home.run(&[command]));
        }
        assert!(items(&pair.homes[0]).contains_key(PLAIN_ID));
        assert!(items(&pair.homes[1]).keys().all(|id| id.len() == PLAIN_ID.len() + 4));
        pair.meet();
        pair.assert_settled();
        let is_inevitable = |path: &String| path.starts_with("memory/") || path == "MEMORY.md";
        assert!(pair.conflicts.iter().all(is_inevitable), "{:?}", pair.conflicts);
        assert!(carrier == Carrier::SyncTool || pair.conflicts.is_empty(), "{:?}", pair.conflicts);
        for home in &pair.homes {
            assert_eq!(items(home).len(), 4);
            assert_eq!(found(home, "leeks hose"), ["Sow leeks in April", "The hose leaks"]);
            assert_eq!(home.read(LOG).matches("# 2026-03-04").count(), 1);
            assert_eq!(home.read("memory/topic-garden.md").matches("created:").count(), 1);
            assert_eq!(home.run(&["working"]).matches("sanding").count(), 2);
            let block = home.read("MEMORY.md");
            let counts =
                ["otolith:start", "berth 41", "三号车棚"].map(|it| block.matches(it).count());
            assert_eq!(counts, [1; 3], "{block}");
        }
    }
}

#[test]
fn an_entry_stays_under_its_own_heading() {
    for carrier in CARRIERS {
        let mut pair = Pair::new(carrier);
        pair.on(0).run(&["log", "Swept the yard", "--category", "pending"]);
        pair.meet();
        pair.on(0).run(&["log", "Order gravel", "--category", "pending"]);
        pair.on(1).run(&["log", "Fixed the latch", "--category", "done"]);
        pair.meet();
        pair.assert_settled();
        let log = pair.homes[0].read(LOG);
        let heading =
            |words| log[..log.find(words).unwrap()].lines().rfind(|it| it.starts_with('#'));
        assert_eq!(
            ["gravel", "latch"].map(heading),
            [Some("## Pending"), Some("## Done")],
            "{log}"
        );
    }
}

#[test]
fn one_id_minted_twice_is_renumbered_with_its_links_and_history() {
    for carrier in CARRIERS {
        let mut pair = Pair::strangers(carrier);
        for (machine, thing) in ["kiln", "loom"].into_iter().enumerate() {
            let home = pair.on(machine);
            assert_eq!(home.add(&[&format!("The {thing} is grey")]), PLAIN_ID);
            home.add(&[&format!("Insure the {thing}"), "--kind", "task", "--link", PLAIN_ID]);
        }
        pair.on(1).run(&["edit", PLAIN_ID, "--text", "The loom is teal"]);
        pair.meet();
        pair.assert_settled();
        let (home, all) = (&pair.homes[1], items(&pair.homes[1]));
        let id = |words: &str| all.iter().find(|(_, text)| text.contains(words)).unwrap().0;
        for thing in ["kiln", "loom"] {
            let task = home.json(&["get", id(&format!("Insure the {thing}"))]);
            assert_eq!(task["links"][0]["id"], **id(&format!("The {thing}")));
        }
        assert!(home.run(&["history", id("teal")]).contains("The loom is grey"));
        assert!(!home.run(&["history", id("kiln is")]).contains("loom"));
    }
}

#[test]
fn what_one_forgets_or_drops_is_never_the_others_item_of_that_id() {
    for (carrier, command) in CARRIERS
        .into_iter()
        .zip(["forget", "drop"])
        .chain(CARRIERS.into_iter().zip(["drop", "forget"]))
    {
        let mut pair = Pair::strangers(carrier);
        pair.on(0).add(&["The kiln is grey"]);
        pair.on(1).add(&["The loom is teal"]);
        pair.on(0).run(&[command, PLAIN_ID, "--yes"][..if command == "drop" { 2 } else { 3 }]);
        pair.meet();
        for home in &pair.homes {
            assert_eq!(Vec::from_iter(items(home).into_values()), ["The loom is teal"]);
        }
    }
}

#[test]
fn the_later_edit_wins_and_the_other_is_history() {
    for carrier in CARRIERS {
        let mut pair = Pair::new(carrier);
        let id = pair.on(0).add(&["Pay the glazier 300", "--kind", "task"]);
        pair.meet();
        pair.on(1).run(&["edit", &id, "--text", "Pay the glazier 310"]);
        pair.on(0).run(&["edit", &id, "--text", "Pay the glazier 320"]);
        pair.on(1).run(&["edit", &id, "--status", "completed"]);
        pair.meet();
        pair.assert_settled();
        assert!(carrier == Carrier::SyncTool || pair.conflicts.is_empty(), "{:?}", pair.conflicts);
        for home in &pair.homes {
            let all = home.json(&["list"])["items"].take();
            assert_eq!(all.as_array().unwrap().len(), 1);
            assert_eq!([&all[0]["text"], &all[0]["status"]], ["Pay the glazier 320", "completed"]);
            assert!(home.run(&["history", &id]).contains("glazier 310"));
        }
    }
}

#[test]
fn two_items_from_one_line_become_one_and_a_forgotten_line_stays_gone() {
    for carrier in CARRIERS {
        let mut pair = Pair::new(carrier);
        pair.on(0)
            .write(LOG, "## Pending\n- [ ] Return the ladder\n- [ ] Hide key 7305 in the shed\n");
        pair.meet();
        (0..2).for_each(|machine| _ = pair.on(machine).run(&["distill"]));
        pair.on(0).run(&["forget", "--text", "key 7305", "--yes"]);
        pair.on(1).run(&["log", "Raked the leaves"]);
        pair.meet();
        pair.meet();
        pair.assert_settled();
        assert_eq!(pair.files_holding("key 7305"), [""; 0]);
        assert_eq!(Vec::from_iter(items(&pair.homes[1]).into_values()), ["Return the ladder"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh and git")]
fn the_owners_own_rules_for_git_stand() {
    let mut pair = Pair::strangers(Carrier::Git);
    let rules = "*.png binary\nMEMORY.md merge=mine\n";
    pair.on(0).write(".gitattributes", rules);
    pair.on(0).write("memory/.gitattributes", "*.txt -text");
    pair.on(0).run(&["topic", "bees", "Two hives"]);
    assert_eq!(pair.on(0).read(".gitattributes"), rules);
    let ours = pair.on(0).read("memory/.gitattributes");
    assert!(ours.starts_with("*.txt -text\n") && ours.contains("/topic-*.md merge=union\n"));
}
