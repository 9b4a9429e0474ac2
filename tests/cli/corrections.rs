//! A correction reaches every copy that otolith made of a memory.

use crate::page::Site;
use crate::support::{Home, each};
use crate::transcripts::user;

const TASK: &str = "T-20260304-001";

/// A preference, a task and a lesson, each in all the places that upkeep puts it.
fn remembered() -> Home {
    let home = Home::new();
    let said = [
        "I prefer window seats on long flights.",
        "I need to renew the passport before the trip. #shop",
        "Lesson learned: never deploy on Friday afternoon without a rollback plan.",
    ];
    let talk = said.iter().zip(["1", "2", "3"]).map(|(text, id)| user(id, text));
    home.converse("talk", &Vec::from_iter(talk));
    for step in ["scan", "merge", "report"] {
        home.run(&[step]);
    }
    home
}

fn in_memory(home: &Home, text: &str) -> Vec<String> {
    let paths = home.files_holding(text).into_iter();
    paths.filter(|path| path.to_lowercase().starts_with("memory")).collect()
}

fn rule(home: &Home, words: &str, ruling: &str) {
    let site = Site::start(home, &[]);
    let page = site.get("/review?").1;
    let entry = page
        .split("name=\"key\" value=\"")
        .skip(1)
        .find(|entry| entry.split("</textarea>").next().is_some_and(|form| form.contains(words)));
    let form = format!("key={}&{ruling}", entry.unwrap().split('"').next().unwrap());
    assert_eq!(site.post("/review?", &site.origin(), &form).0, 303);
}

#[test]
fn an_edit_leaves_no_old_wording_and_a_private_item_no_copy() {
    let home = remembered();
    home.run(&["edit", "P-20260304-001", "--text", "I prefer aisle seats on long flights."]);
    assert_eq!(in_memory(&home, "window"), [""; 0]);
    assert!(in_memory(&home, "aisle").iter().any(|path| path.contains("short-term")));
    home.run(&["edit", "P-20260304-001", "--private"]);
    assert_eq!(in_memory(&home, "aisle"), [""; 0]);
}

#[test]
fn a_mended_task_is_told_until_it_is_completed() {
    let home = remembered();
    rule(&home, "passport", "ruling=mend&text=I+need+to+renew+the+visa.");
    assert!(home.run(&["context", "--full"]).contains("visa"));
    home.run(&["edit", TASK, "--status", "completed"]);
    assert!(!home.run(&["context", "--full"]).contains("visa"));
    home.run(&["distill"]);
    let tasks = home.json(&["list", "--kind", "task"])["items"].take();
    assert_eq!(
        ["id", "status", "text"].map(|field| each(&tasks, field)),
        [[TASK], ["completed"], ["I need to renew the visa."]]
    );
    assert_eq!(in_memory(&home, "passport"), [""; 0]);
}

#[test]
fn a_log_line_takes_its_item_along_whatever_label_or_tag_it_has() {
    let home = remembered();
    assert_eq!(home.read("memory/improvement_log.md").matches("deploy").count(), 1);
    rule(&home, "deploy", "ruling=drop");
    assert_eq!(in_memory(&home, "deploy"), [""; 0]);
    home.run(&["forget", "--text", "I need to renew the passport before the trip.", "--yes"]);
    assert_eq!(home.files_holding("passport"), [""; 0]);
}

#[test]
fn an_edit_leaves_other_entries_and_the_owners_additions_alone() {
    let home = Home::new();
    home.converse("talk", &[user("1", "TODO: call the bank\nTODO: call the bank about the rate")]);
    home.run(&["scan"]);
    home.run(&["distill"]);
    home.run(&["edit", TASK, "--text", "Emailed the dentist", "--kind", "event"]);
    home.run(&["distill"]);
    let mut texts =
        Vec::from_iter(each(&home.json(&["list"])["items"], "text").into_iter().map(String::from));
    texts.sort();
    assert_eq!(texts, ["Emailed the dentist", "call the bank about the rate"]);

    let log = "memory/2026-03-04.md";
    home.write(log, home.read(log).replace("the rate", "the rate (ask for Sue)"));
    let (_, warning) = home.output(&["edit", "T-20260304-002", "--private"]);
    assert!(home.read(log).contains("Sue") && warning.contains(log), "{warning}");
}

#[test]
fn the_copies_of_an_item_that_was_added_by_hand_follow_it_too() {
    let home = Home::new();
    let [salary, rent] =
        ["My salary is 91000", "Rent is 900"].map(|text| home.add(&[text, "--tag", "money"]));
    home.run(&["merge"]);
    home.run(&["report"]);
    home.run(&["edit", &salary, "--private"]);
    home.run(&["edit", &rent, "--text", "Rent is 950"]);
    assert_eq!([in_memory(&home, "91000"), in_memory(&home, "is 900")].concat(), [""; 0]);
    assert!(home.read("memory/topic-money.md").contains("Rent is 950"));
}
