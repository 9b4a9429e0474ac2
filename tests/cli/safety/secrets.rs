use crate::support::Home;

/// Put together here, so that no scanner takes this file for a leak.
fn token() -> String {
    ["gh", "p_", "Zq7x9Lm2Vb8Kd4Tn6", "Wp1Rs5Hj3Fc0Ya7Ue2B"].concat()
}

#[test]
fn every_way_in_masks_and_tells_the_caller() {
    let home = Home::new();
    let text = format!("For the nightly deploy of the shop we use {}", token());
    let id = home.add(&["harmless"]);
    let ways: [&[&str]; 8] = [
        &["add", &text],
        &["add", "a", "--title", &text],
        &["add", "b", "--source", &text],
        &["edit", &id, "--text", &text],
        &["log", &text],
        &["topic", "ci", &text],
        &["topic", "ci", "--description", &text],
        &["working", "step", &text],
    ];
    for way in ways {
        assert_eq!(home.json(way)["masked"], true, "{way:?}");
    }
    home.run(&["merge"]);
    assert_eq!([home.files_holding("Zq7x9"), home.files_holding("zq7x9")].concat(), [""; 0]);
}

#[test]
fn what_the_owner_typed_into_a_note_is_masked_on_every_way_out() {
    let home = Home::new();
    let text = format!("Decided to deploy the shop with {}", token());
    let typed = [
        "MEMORY.md",
        "memory/2026-03-04.md",
        "memory/items/preferences/P-20260304-001.md",
        "memory/topic-ci.md",
        "memory/working.json",
    ];
    for path in &typed[..4] {
        home.write(path, format!("- {text}\n"));
    }
    home.write(typed[4], format!("{{\"step\": \"{text}\"}}"));
    for command in [
        "search deploy",
        "get MEMORY.md",
        "get P-20260304-001",
        "list",
        "context",
        "topic ci",
        "working",
        "export",
        "distill",
        "report",
        "merge",
        "doctor",
    ] {
        let said = home.run(&[&["--json"], &command.split(' ').collect::<Vec<_>>()[..]].concat());
        assert!(!said.contains("Zq7x9"), "{command}: {said}");
    }
    assert_eq!(home.files_holding("Zq7x9"), typed);
}

#[test]
fn a_title_or_a_topics_name_is_a_label_too() {
    let home = Home::new();
    for command in [
        &["add", "Hunter4xyz", "--title", "wifi password"][..],
        &["topic", "邮箱密码", "Hunter4xyz"],
    ] {
        assert_eq!(home.json(command)["masked"], true);
    }
    assert_eq!(home.files_holding("Hunter4xyz"), [""; 0]);
}
