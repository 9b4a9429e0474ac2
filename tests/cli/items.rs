use crate::support::{Home, each};

#[test]
fn an_item_is_a_file_that_a_person_can_read() {
    let home = Home::new();
    let other = home.add(&["Noor has the spare key", "--kind", "relationship"]);
    let flags = [
        "--kind",
        "Task",
        "--tag",
        "house",
        "--source",
        "phone call",
        "--expires",
        "2026/6/30",
        "--link",
    ];
    let saved = home.json(&[&["add", "Oil the gate"], &flags[..], &[&other]].concat());
    assert_eq!(saved["path"], "memory/items/tasks/T-20260304-001-oil-the-gate.md");
    assert_eq!(
        home.read_plain("memory/items/tasks/T-20260304-001-oil-the-gate.md"),
        "## T-20260304-001 Oil the gate\n\n- **Type**: task\n- **Source**: phone call\n- **Date**: 2026-03-04\n\
         - **Confidence**: high\n- **Tags**: #house\n- **Expires**: 2026-06-30\n- **Content**:\n  Oil the gate\n\
         - **Links**: [[R-20260304-001]]\n- **Status**: active\n"
    );
}

#[test]
fn the_same_thing_is_stored_once_but_a_not_or_a_number_makes_another() {
    let home = Home::new();
    let first = home.add(&["The kiln takes 9 hours."]);
    let again = home.json(&["add", "the kiln  takes 9 hours", "--tag", "pottery"]);
    assert_eq!((again["id"].as_str(), again["duplicate"].as_bool()), (Some(&*first), Some(true)));
    home.add(&["The kiln takes 19 hours."]);
    home.add(&["The kiln does not take 9 hours."]);
    assert_eq!(home.files("memory/items").len(), 3);
    assert_eq!(each(&home.json(&["list", "--tag", "#Pottery"])["items"], "id"), [first]);
}

#[test]
fn duplicates_and_counters_hold_among_many_items_and_after_others_add_files() {
    let home = Home::new();
    let write = |number: usize| {
        let id = format!("K-20260304-{number:03}");
        home.write(
            &format!("memory/items/knowledge/{id}.md"),
            format!("## {id} Jar\n- Content: Jar {number} is full\n"),
        );
    };
    (1..=300).for_each(write);
    assert_eq!(home.add(&["A new jar"]), "K-20260304-301");
    assert_eq!(home.add(&["Another jar"]), "K-20260304-302");
    write(400);
    assert_eq!(home.add(&["A last jar"]), "K-20260304-401");
    assert_eq!(home.add(&["a new jar."]), "K-20260304-301");
    assert_eq!(home.add(&["Jar 400 is full"]), "K-20260304-400");
}

#[test]
fn a_replacement_retires_the_old_item_and_keeps_its_privacy() {
    let home = Home::new();
    let old = home.add(&["I see Dr Okafor", "--kind", "relationship", "--private"]);
    let new = home.json(&["add", "I see Dr Lindqvist", "--replaces", &old]);
    assert_eq!(
        new["path"],
        "vault/private/items/relationships/R-20260304-002-i-see-dr-lindqvist.md"
    );
    let replaced = home.json(&["list", "--status", "replaced"]);
    assert_eq!(each(&replaced["items"], "replacedBy"), ["R-20260304-002"]);
    assert!(home.error(&["add", "x", "--replaces", "K-20200101-001"]).contains("no item"));
    assert_eq!(home.files("vault/private").len(), 2);
}

#[test]
fn an_edit_leaves_the_old_text_only_in_the_history_and_archiving_moves_the_file() {
    let home = Home::new();
    let id = home.add(&["The gate is green"]);
    home.run(&["edit", &id, "--text", "The gate is blue"]);
    assert!(home.files_holding("green").iter().all(|path| path.starts_with("vault/history/")));
    let archived = home.json(&["edit", &id, "--status", "archived"]);
    assert_eq!(archived["path"], "vault/archive/knowledge/K-20260304-001-the-gate-is-blue.md");
    let restored = home.json(&["edit", &id.to_lowercase(), "--status", "active"]);
    assert_eq!(restored["path"], "memory/items/knowledge/K-20260304-001-the-gate-is-blue.md");
    assert_eq!(each(&home.json(&["list"])["items"], "status"), ["active"]);
}

#[test]
fn an_id_that_names_two_files_is_refused_with_both() {
    let home = Home::new();
    let id = home.add(&["From the laptop"]);
    home.write(
        "memory/items/knowledge/K-20260304-001-desk.md",
        "## K-20260304-001 From the desktop\n",
    );
    let error = home.error(&["edit", &id, "--tag", "x"]);
    assert!(error.contains("001-desk.md") && error.contains("001-from-the-laptop.md"), "{error}");
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let home = Home::new();
    assert!(home.error(&["add", " \n"]).contains("empty"));
    assert!(home.error(&["add"]).contains("TEXT is missing"));
    assert!(home.error(&["add", "x", "--kind", "mood"]).contains("preference, knowledge"));
    assert!(home.error(&["add", "x", "--expires", "01/02/2027"]).contains("01/02/2027"));
    // A command line on Windows holds 32,767 characters, so these take three bytes each.
    assert!(home.error(&["add", &"长".repeat(23_000)]).contains("limit is 65536"));
    assert!(home.files("memory").is_empty());
}

#[test]
fn twenty_writers_at_once_all_get_in() {
    let home = Home::new();
    let sentences: Vec<String> =
        (0..20).map(|number| format!("Hive {number} has a queen")).collect();
    let spawn = |sentence: &String| {
        home.command(&["add", sentence]).stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    for mut writer in sentences.iter().map(spawn).collect::<Vec<_>>() {
        assert!(writer.wait().unwrap().success());
    }
    let list = home.json(&["list"]);
    let ids: std::collections::BTreeSet<_> = each(&list["items"], "id").into_iter().collect();
    assert_eq!(ids.len(), 20);
    assert!(
        sentences.iter().all(|sentence| each(&list["items"], "text").contains(&sentence.as_str()))
    );
}

#[test]
fn a_task_is_no_duplicate_of_an_event_in_the_same_words() {
    let home = Home::new();
    home.add(&["Water the ferns", "--kind", "event"]);
    assert!(home.add(&["Water the ferns", "--kind", "task"]).starts_with("T-"));
}

#[test]
fn an_event_that_happens_again_is_another_event() {
    let mut home = Home::new();
    let ran = ["Ran 5k", "--kind", "event"];
    assert_eq!(home.add(&ran), home.add(&ran));
    home.set_now("2026-03-11T09:00:00Z");
    assert_eq!(home.add(&ran), "E-20260311-001");
}

#[test]
fn lines_that_the_owner_adds_to_an_item_are_found_exported_and_outlast_an_edit() {
    let (home, other) = (Home::new(), Home::new());
    let text = "## K-20260301-001 Roof\nSee the surveyor\n- **Content**:\n  Mend it\n- **Owner**: Quillon\n\
                - **Status**: active\n\n### Notes\n- Oswin has the ladder\n";
    home.write("memory/items/knowledge/roof.md", text);
    home.run(&["edit", "K-20260301-001", "--text", "Mend the shed"]);
    other.write("export.txt", home.run(&["export"]));
    other.run(&["import", other.workspace().join("export.txt").to_str().unwrap()]);
    for home in [&home, &other] {
        for word in ["surveyor", "Quillon", "Oswin"] {
            assert_eq!(each(&home.json(&["search", word])["results"], "id"), ["K-20260301-001"]);
        }
        assert_eq!(each(&home.json(&["list"])["items"], "text"), ["Mend the shed"]);
    }
    assert_eq!(home.json(&["search", "ladder"])["results"][0]["startLine"], 9);
}

#[test]
fn a_second_item_in_a_file_is_named_and_never_deleted_with_the_first() {
    let home = Home::new();
    let text = "## T-20260101-001 Old\n- **Tags**: #public\n- **Expires**: 2026-02-01\n- **Content**: Sweep the loft\n\n\
                ## T-20260101-002 New\n- **Content**: Book the vet\n";
    home.write("memory/items/tasks/two.md", text);
    assert!(home.output(&["clean", "-f"]).1.contains("line 6 starts a second item"));
    assert!(home.error(&["forget", "T-20260101-001", "--yes"]).contains("second item"));
    assert_eq!(home.read("memory/items/tasks/two.md"), text);
    for command in [&["search", "vet", "--all"][..], &["export"]] {
        assert!(!home.run(&[&["--profile", "guest"], command].concat()).contains("Book the vet"));
    }
}

#[test]
fn what_a_title_shows_to_be_secret_is_masked_wherever_it_stands_in_the_file() {
    let home = Home::new();
    let text = "## K-20260301-001 NAS password\n\n- **Content**:\n  Hunter4xyz\n\nOldpass9xyz\n";
    home.write("memory/items/knowledge/nas.md", text);
    for command in
        [&["get", "K-20260301-001"][..], &["search", "NAS"], &["list", "--json"], &["export"]]
    {
        let shown = home.run(command);
        assert!(shown.contains("[masked]") && !shown.contains("xyz"), "{shown}");
    }
}
