use serde_json::json;

use crate::mcp_client::Client;
use crate::support::{Home, each};
use crate::transcripts::{Database, assistant, user};

/// One fact, in every layer.
fn spread() -> Home {
    let mut home = Home::new();
    home.converse(
        "talk",
        &[
            user(
                "1",
                "We decided to hide the zither in the attic. Anyway, lovely weather.\nAnd warm.",
            ),
            assistant("2", "The attic it is, for the zither."),
            user("3", "I prefer aisle seats on long flights."),
        ],
    );
    home.set_now("2026-03-08T21:00:00Z");
    for command in [
        &["tick"][..],
        &["tags"],
        &["backup"],
        &["search", "zither"],
        &["working", "now", "hide the zither in the attic"],
    ] {
        home.run(command);
    }
    assert!(home.files_holding("zither").len() >= 9, "{:?}", home.files_holding("zither"));
    home
}

#[track_caller]
fn assert_gone(home: &Home) {
    assert_eq!(home.files_holding("zither"), [""; 0]);
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    home.run(&["tick"]);
    assert_eq!(home.json(&["search", "zither attic", "--all"])["results"], json!([]));
    assert_eq!(home.files_holding("zither"), [""; 0]);
    assert_eq!(
        home.said(),
        ["Anyway, lovely weather.\nAnd warm.", "I prefer aisle seats on long flights."]
    );
    assert_eq!(each(&home.json(&["list"])["items"], "kind"), ["preference"]);
}

#[test]
fn a_text_goes_from_every_layer_and_no_scan_brings_it_back() {
    let home = spread();
    let erased = home.json(&["forget", "--text", "Hide the ZITHER in the attic", "--yes"]);
    assert_eq!(erased["backups"].as_array().unwrap().len(), 2);
    assert!(erased["transcripts"][0].as_str().unwrap().ends_with("talk.jsonl"));
    assert_gone(&home);
}

#[test]
fn an_item_goes_with_its_copies_and_sources_over_mcp_too() {
    let home = spread();
    home.run(&["working", "--clear"]);
    let erased =
        Client::start(&home, &[]).answer("memory_forget", json!({ "id": "E-20260304-001" }));
    assert_eq!(erased["remaining"], json!([]));
    assert_gone(&home);
}

#[test]
fn without_a_yes_it_only_previews_and_removing_nothing_is_an_error() {
    let home = spread();
    let before = (home.files("memory"), home.files("vault"));
    let preview = home.error(&["forget", "--text", "zither"]);
    assert!(preview.contains("vault/raw/2026-03-04.md:") && preview.contains("--yes"), "{preview}");
    assert!(home.error(&["forget", "K-20200101-001", "--yes"]).contains("no item"));
    assert!(home.error(&["forget", "--text", "zith", "--yes"]).contains("nothing was removed"));
    assert!(home.error(&["forget", "--text", " ", "--yes"]).contains("no words"));
    assert_eq!((home.files("memory"), home.files("vault")), before);
}

#[test]
fn other_bytes_stay_and_what_cannot_be_erased_is_named() {
    let home = Home::new();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    home.write(
        "memory/diary.md",
        utf16("# 日记\r\n- 买菜\r\n- 钥匙在花盆下\r\n  别告诉别人\r\n- 浇花"),
    );
    home.write("memory/prose.md", "Intro.\n\nShe said 钥匙在花盆下 twice.\nThen left.\n");
    home.write("USER.md", "钥匙在花盆下\n");
    let erased = home.json(&["forget", "--text", "钥匙在花盆下", "--yes"]);
    assert_eq!(home.files("memory")["memory/diary.md"], utf16("# 日记\r\n- 买菜\r\n- 浇花"));
    assert_eq!(home.read("memory/prose.md"), "Intro.\n\nThen left.\n");
    assert!(erased["remaining"][0].as_str().unwrap().starts_with("USER.md"));
}

#[test]
fn a_slight_item_takes_no_other_line_with_it_and_its_id_is_not_reused() {
    let home = Home::new();
    let id = home.add(&["yes", "--title", "Takes sugar"]);
    let other = home.add(&["Tea at four", "--link", &id]);
    home.run(&["log", "The bank said yes"]);
    assert_eq!(home.json(&["forget", &id, "--yes"])["removed"], 1);
    assert!(!home.run(&["get", &other]).contains(&id));
    home.run(&["forget", &other, "--yes"]);
    assert_eq!(home.add(&["Something new"]), "K-20260304-003");
}

#[test]
fn a_conversation_that_the_host_forgot_is_purged_at_the_next_scan() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse(
        "gone",
        "agent:main:main",
        &[user("1", "We decided to sell the zither."), user("2", "I'm allergic to penicillin.")],
    );
    database.converse(
        "kept",
        "agent:main:direct:1",
        &[user("3", "I prefer aisle seats on long flights.")],
    );
    for command in ["scan", "merge", "report", "index"] {
        home.run(&[command]);
    }
    database.forget("gone");
    assert_eq!(home.json(&["scan"])["purged"], 1);
    assert_eq!([home.files_holding("zither"), home.files_holding("penicillin")].concat(), [""; 0]);
    assert_eq!(each(&home.json(&["list"])["items"], "text"), home.said());
    assert_eq!(home.json(&["scan"])["purged"], 0);
}

#[test]
fn a_common_phrase_in_an_item_is_not_erased_from_other_notes() {
    let home = Home::new();
    let id =
        home.add(&["Kiln routine\n- make clean\n- Stack the glazed zither bowls on the top shelf"]);
    home.run(&["log", "Ran make clean on the kiosk build"]);
    home.run(&["log", "Stack the glazed zither bowls on the top shelf, she said"]);
    let erasure = home.json(&["forget", &id, "--yes"]);
    assert_eq!(home.files_holding("Kiln"), [""; 0]);
    assert!(
        ["kiosk", "zither"].iter().all(|word| home.read("memory/2026-03-04.md").contains(word))
    );
    assert!(each(&erasure["alike"], "handle").iter().all(|handle| handle.starts_with("D-")));
    assert_eq!(erasure["alike"].as_array().unwrap().len(), 2);
}

#[test]
fn a_foreign_record_goes_without_what_its_neighbours_share_with_it() {
    let home = Home::new();
    let people = "memory-system/MEMORY/long-term/people.json";
    let kept = json!({"name": "Wen", "role": "timber supplier", "note": "plays the oboe"});
    let gone = json!({"name": "Ulla", "role": "timber supplier", "note": "owes us for lamps"});
    home.write(people, json!([gone, kept]).to_string());
    let seat = "# Seat\n\n**Value**: by the window\n**Reason**: asked for it twice\n";
    home.write("memory/user/preferences/Seat.md", seat);
    home.write(
        "memory/user/preferences/Brew.md",
        "# Brew\n\n**Value**: black coffee\n**Reason**: asked for it twice\n",
    );
    for title in ["Ulla", "Brew"] {
        let items = home.json(&["list"])["items"].take();
        let item = items.as_array().unwrap().iter().find(|item| item["title"] == title).unwrap();
        home.run(&["forget", item["id"].as_str().unwrap(), "--yes"]);
    }
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&home.read(people)).unwrap(),
        json!([kept])
    );
    assert_eq!(home.read("memory/user/preferences/Seat.md"), seat);
    assert_eq!(home.files_holding("black coffee"), [""; 0]);
}

#[test]
fn a_name_goes_from_the_audit_log_with_the_file_that_bore_it() {
    for imported in [false, true] {
        let home = Home::new();
        home.write(
            "memory/user/entities/Quillon.md",
            "# Quillon\n\n## Description\nMends clocks\n",
        );
        home.run(&["search", "clocks"]);
        if imported {
            home.run(&["import"]);
        }
        let erased = home.json(&["forget", "--text", "Quillon", "--yes"]);
        assert_eq!(erased["remaining"], json!([]));
        let mut left = home.files_holding("Quillon");
        left.retain(|path| !path.starts_with("backups/"));
        assert_eq!(left, [""; 0], "imported: {imported}");
    }
}

#[test]
fn an_item_takes_only_the_line_that_is_chosen_of_those_with_its_words() {
    for (item, copy, others) in [
        (
            "Allergic to nuts",
            "Found out today I am allergic to nuts",
            ["I think Pia's", "I am not"].map(|who| format!("{who} allergic to nuts")),
        ),
        (
            "对花生过敏",
            "医生说我对花生过敏",
            ["我妈也对花生过敏", "我不对花生过敏"].map(String::from),
        ),
    ] {
        let home = Home::new();
        let id = home.add(&[item]);
        let kept = format!("- {}\n- {}\n", others[0], others[1]);
        home.write("memory/2026-03-01.md", format!("- {copy}\n{kept}"));
        let erased = home.json(&["forget", &id, "--yes"]);
        assert_eq!(home.read("memory/2026-03-01.md"), format!("- {copy}\n{kept}"));
        assert!(erased["remaining"].to_string().contains("2026-03-01.md: it has the same words"));
        let handle = erased["alike"][0]["handle"].as_str().unwrap();
        home.run(&["forget", "--line", handle, "--yes"]);
        assert_eq!(home.read("memory/2026-03-01.md"), kept);
    }
}

#[test]
fn what_was_said_since_the_last_scan_stays_forgotten() {
    let home = Home::new();
    home.converse("talk", &[user("1", "My zither is in locker 558, please remember that")]);
    let id = home.add(&["My zither is in locker 558"]);
    home.run(&["forget", &id, "--yes"]);
    home.run(&["scan"]);
    assert_eq!(home.files_holding("zither"), [""; 0]);
}

#[test]
fn prose_loses_one_sentence_whatever_its_line_ends_and_every_copy_is_named() {
    for end in ["\n", "\r\n", "\r"] {
        let home = Home::new();
        let text = "- one\n\nIt rained. The shed code is **9921**. We stayed in.\n- two\n";
        home.write("memory/shed-code-is-9921/diary.md", text.replace('\n', end));
        home.run(&["backup"]);
        let erased = home.json(&["forget", "--text", "shed code is 9921", "--yes"]);
        let left = "- one\n\nIt rained. We stayed in.\n- two\n".replace('\n', end);
        assert_eq!(home.read("memory/shed-code-is-9921/diary.md"), left);
        assert!(erased["remaining"].to_string().contains("its folder's name"));
        assert_eq!(erased["backups"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_second_copy_that_is_wrapped_goes_too_and_an_abbreviation_ends_no_sentence() {
    let home = Home::new();
    let text = "My tutor is Ines. I told them my tutor is\nInes and so on.\n\nHello. At 5 p.m. I said my tutor is Ines, e.g. to Bo.\n";
    home.write("memory/diary.md", text);
    home.run(&["forget", "--text", "my tutor is Ines", "--yes"]);
    assert_eq!(home.read("memory/diary.md"), "\nHello.\n");
}

#[test]
fn an_entry_goes_with_its_item_though_distill_dated_it_or_joined_its_details() {
    let by_text = ["--text", "Yesterday saw the oncologist"];
    for (entry, target) in [
        ("## Done\n- Yesterday saw the oncologist\n", &by_text[..]),
        ("## Health\n- TODO: ring the oncologist tomorrow\n", &["T-20260302-001"]),
        ("## 待办\n- 下周去 oncologist 那里复查\n", &["T-20260302-001"]),
        (
            "## Decisions\n- 09:30 - Had the scan\n  - TODO: ring the oncologist\n",
            &["E-20260302-001"],
        ),
        ("## Decisions\n- Had the scan\n  1. oncologist was kind\n", &["E-20260302-001"]),
    ] {
        let home = Home::new();
        home.write("memory/2026-03-02.md", format!("{entry}- Mowed the lawn\n"));
        for step in ["merge", "report", "tags"] {
            home.run(&[step]);
        }
        home.write(
            "memory/2026-03-02.md",
            format!("# Monday\n{}", home.read("memory/2026-03-02.md")),
        );
        home.run(&[&["forget", "--yes"], target].concat());
        assert_eq!(home.files_holding("oncologist"), [""; 0], "{entry}");
        assert!(home.read("memory/2026-03-02.md").contains("Mowed"));
    }
}

#[test]
fn what_stands_beside_a_forgotten_text_stays_where_it_was() {
    let home = Home::new();
    let text = "## Garden\nI water at 9 p.m. My locker is 212.\n\n## Locker is 212\n- It squeaks\n";
    home.write("memory/diary.md", text);
    home.run(&["forget", "--text", "locker is 212", "--yes"]);
    assert_eq!(
        home.read("memory/diary.md"),
        "## Garden\nI water at 9 p.m.\n\n## …\n- It squeaks\n"
    );
}

#[test]
fn an_entry_that_moved_onto_a_forgotten_items_line_stays() {
    let home = Home::new();
    home.write("memory/2026-03-02.md", "## Todo\n- Water the plants\n- Buy tea\n- Buy teak oil\n");
    home.run(&["distill"]);
    for id in ["T-20260302-001", "T-20260302-002"] {
        home.run(&["forget", id, "--yes"]);
    }
    assert_eq!(home.read("memory/2026-03-02.md"), "## Todo\n- Buy teak oil\n");
}

#[test]
fn words_that_only_an_old_index_still_has_are_erased() {
    let home = Home::new();
    home.run(&["add", "The ferry leaves from pier nine"]);
    let gone = home.json(&["add", "The safe is behind the barometer"]);
    home.run(&["tags"]);
    std::fs::remove_file(home.workspace().join(gone["path"].as_str().unwrap())).unwrap();
    assert_eq!(home.files_holding("behind the barometer"), ["memory/indexes/timeline.md"]);

    home.run(&["forget", "--yes", "--text", "behind the barometer"]);
    assert_eq!(home.files_holding("barometer"), [""; 0]);
    assert!(home.read("memory/indexes/timeline.md").contains("pier nine"));
}
