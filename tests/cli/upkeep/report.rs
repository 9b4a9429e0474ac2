use crate::support::Home;
use crate::transcripts::{assistant, at, user};

fn section(home: &Home, heading: &str) -> Vec<String> {
    let report = home.json(&["report"]);
    let lines = report["text"].as_str().unwrap().lines();
    let after = lines.skip_while(|line| line.strip_prefix("## ") != Some(heading)).skip(1);
    after.take_while(|line| !line.is_empty()).map(String::from).collect()
}

#[test]
fn mistakes_that_recur_are_named_and_rules_are_suggested_where_the_soul_has_none() {
    let home = Home::new();
    let soul = "# Soul\n\n- 部署前先备份数据库\n";
    home.write("SOUL.md", soul);
    home.write(
        "memory/improvement_log.md",
        "## 2026-02-20\n- Always run the migration on staging\n- 部署前必须先备份数据库\n\n## 2026-03-02\n- The label printer jams on thick card\n",
    );
    home.write(
        "memory/2026-03-03.md",
        "## Lessons\n- The migration skipped staging and broke checkout\n- 又忘了在部署前备份数据库\n",
    );
    assert_eq!(section(&home, "Lessons and corrections").len(), 3);
    assert_eq!(
        section(&home, "Recurring mistakes"),
        [
            "- Always run the migration on staging (came up on 2026-02-20, 2026-03-03)",
            "- 部署前必须先备份数据库 (came up on 2026-02-20, 2026-03-03)",
        ]
    );
    assert_eq!(
        section(&home, "Suggested changes to SOUL.md"),
        ["- Always run the migration on staging"]
    );
    assert_eq!(home.read("SOUL.md"), soul);
}

#[test]
fn a_correction_made_twice_is_logged_once_and_counts_as_recurring() {
    let home = Home::new();
    let said = "No, that's wrong. Never email customers before I have read the draft.";
    for day in [2, 3] {
        let time = format!("2026-03-0{day}T08:00:00Z");
        home.converse(
            "main",
            &[
                at(user(&format!("u{day}"), said), &time),
                at(assistant(&format!("a{day}"), "Sorry about that."), &time),
            ],
        );
    }
    home.run(&["scan"]);
    assert_eq!(home.read("memory/improvement_log.md").matches("Never email").count(), 1);
    let recurring = section(&home, "Recurring mistakes");
    assert_eq!(recurring.len(), 1, "{recurring:?}");
    assert!(recurring[0].contains("(came up on 2026-03-02, 2026-03-03)"), "{recurring:?}");
}
