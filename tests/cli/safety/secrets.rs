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
fn a_login_is_known_by_the_words_after_it_too() {
    let home = Home::new();
    assert_eq!(home.json(&["log", "use ivo / Kx7!plum2 to sign in"])["masked"], true);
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

#[test]
fn a_hit_on_one_line_is_masked_by_the_lines_around_it() {
    let home = Home::new();
    let filler = "| spare | ines | n/a |\n".repeat(80);
    home.write(
        "MEMORY.md",
        format!(
            "| Site | User | Password |\n|---|---|---|\n{filler}| boathouse | ines | lanternfish |\n\n\
             - name: DB_PASSWORD\n  value: marigold # boathouse\n\nBoarding pass: BA2490\n"
        ),
    );
    home.write(
        "memory/2026-03-04-chat.md",
        "# Session: 2026-03-04\nassistant: What is the boathouse password?\nuser: dragonfly\n",
    );
    for command in [
        &["search", "boathouse"][..],
        &["get", "MEMORY.md", "--from", "83", "--lines", "1"],
        &["get", "MEMORY.md", "--from", "86", "--lines", "1"],
        &["get", "memory/2026-03-04-chat.md", "--from", "3"],
    ] {
        assert!(home.run(command).contains("[masked]"), "{command:?}");
    }
    let said = home.run(&["search", "boathouse"]) + &home.run(&["context", "--full"]);
    assert!(["lanternfish", "marigold", "dragonfly"].iter().all(|it| !said.contains(it)), "{said}");
    assert!(home.run(&["search", "boarding"]).contains("BA2490"));
}

#[test]
fn a_card_is_masked_and_an_identity_number_stays_private() {
    let home = Home::new();
    home.add(&["Pay the ferry with 4242 4242 4242 4242, 09/31, cvv 987"]);
    let plain = home.add(&["The ferry needs papers"]);
    let ways: [&[&str]; 5] = [
        &["add", "11010519491231002X 是妈妈的"],
        &["add", "X1234567", "--title", "Passport"],
        &["log", "Filed the return under SSN 078-05-1120"],
        &["topic", "护照", "号码 E12345678"],
        &["edit", &plain, "--text", "The ferry needs passport no. 533401872"],
    ];
    for way in ways {
        let saved = home.json(way);
        let path = saved["path"].as_str().unwrap();
        assert!(path.starts_with("vault/") && saved["masked"] == false, "{saved}");
        assert!(saved["warnings"][0].as_str().unwrap().contains("private"), "{saved}");
    }
    home.run(&["merge"]);
    assert_eq!([home.files_holding("4242 4242"), home.files_holding("cvv 987")].concat(), [""; 0]);
    for number in ["19491231", "X1234567", "05-1120", "E12345678", "533401872"] {
        let files = home.files_holding(number);
        assert!(files.len() == 1 && files[0].starts_with("vault/"), "{number}: {files:?}");
        assert!(!files[0].contains(&number[1..]), "{files:?}");
    }
}

#[test]
fn a_bare_answer_is_masked_though_its_question_was_scanned_earlier() {
    let home = Home::new();
    let file = home.path().join("chat.jsonl");
    let turns = [
        ("user", "Mount the share"),
        ("assistant", "What is the password for the NAS?"),
        ("user", "dragonfly"),
        ("assistant", "Mounted with dragonfly. 路由器的密码是多少？"),
        ("user", "是 88886666"),
        ("assistant", "Which folder?"),
        ("user", "photographs"),
    ];
    let mut transcript = String::new();
    for (number, (role, text)) in turns.into_iter().enumerate() {
        let record = serde_json::json!({
            "type": role, "uuid": format!("u{number}"), "sessionId": "s1",
            "timestamp": format!("2026-03-04T08:0{number}:00Z"),
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
        });
        transcript += &format!("{record}\n");
        std::fs::write(&file, &transcript).unwrap();
        home.run(&["scan", "--transcript", file.to_str().unwrap()]);
    }
    assert_eq!([home.files_holding("dragonfly"), home.files_holding("88886666")].concat(), [""; 0]);
    assert!(!home.files_holding("photographs").is_empty());
}
