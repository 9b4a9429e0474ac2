//! What the owner corrects stays corrected, what they forget stays gone, and nothing else is touched.

use std::fs;

use serde_json::Value;

use crate::support::{Home, TODAY, each};
use crate::transcripts::{assistant, at, user};

const LOG: &str = "memory/2026-03-04.md";

fn found(home: &Home, query: &str) -> Vec<String> {
    each(&home.json(&["search", query])["results"], "snippet")
        .into_iter()
        .map(String::from)
        .collect()
}

fn items(home: &Home) -> Vec<Value> {
    home.json(&["list"])["items"].as_array().unwrap().clone()
}

fn item(home: &Home, words: &str) -> Value {
    let mut holding =
        items(home).into_iter().filter(|item| item["text"].as_str().unwrap().contains(words));
    holding.next().unwrap_or_else(|| panic!("no item holds {words}"))
}

fn id_of(home: &Home, words: &str) -> String {
    item(home, words)["id"].as_str().unwrap().into()
}

fn context(home: &Home) -> String {
    home.run(&["context", "--full"])
}

/// A ticket number that the judge kept and the assistant said back.
fn with_ticket() -> (Home, String) {
    let home = Home::new();
    let said = "Remember that my ferry ticket is QX-51840. The weather is grim.";
    home.converse("talk", &[user("1", said), assistant("2", "Noted, ticket QX-51840. Stay dry!")]);
    home.scan();
    let id = id_of(&home, "QX-51840");
    (home, id)
}

#[test]
fn forgetting_one_sentence_spares_its_neighbour() {
    let home = Home::new();
    let said = "I moved to Ghent in 2017. My son Otto was born in 2017.";
    let reply = "Ghent is lovely. Otto must be nine in 2026, having come in 2017.";
    home.converse("talk", &[user("1", said), assistant("2", reply)]);
    home.scan();
    home.run(&["forget", &id_of(&home, "Ghent"), "--yes"]);
    assert_eq!(home.files_holding("Ghent"), [""; 0]);
    assert_eq!(
        home.said(),
        ["My son Otto was born in 2017.", "Otto must be nine in 2026, having come in 2017."]
    );
    assert_eq!(item(&home, "Otto")["status"], "active");
}

#[test]
fn the_same_words_about_someone_else_are_listed_and_can_be_chosen() {
    let home = Home::new();
    let note = "# Guests\n\n## Ravi\n- Cannot eat shellfish\n- Likes jazz\n";
    home.write("memory/guests.md", note);
    let id = home.add(&["Cannot eat shellfish"]);
    let erasure = home.json(&["forget", &id, "--yes"]);
    assert_eq!(home.read("memory/guests.md"), note);
    assert_eq!(
        (&erasure["alike"][0]["path"], &erasure["alike"][0]["line"]),
        (&"memory/guests.md".into(), &4.into())
    );

    home.run(&["forget", "--line", erasure["alike"][0]["handle"].as_str().unwrap(), "--yes"]);
    assert_eq!(home.read("memory/guests.md"), "# Guests\n\n## Ravi\n- Likes jazz\n");
}

#[test]
fn one_line_goes_from_an_item_of_many() {
    let home = Home::new();
    let id =
        home.add(&["Vet: 555 0142\nPlumber: 555 0177\nDentist: 555 0190", "--title", "Numbers"]);
    home.run(&["forget", "--text", "555 0177", "--yes"]);
    assert_eq!(home.files_holding("0177"), [""; 0]);
    let left = item(&home, "Vet");
    assert_eq!(
        (&left["id"], &left["text"]),
        (&id.into(), &"Vet: 555 0142\nDentist: 555 0190".into())
    );
}

#[test]
fn a_value_said_back_on_another_day_is_offered() {
    let home = Home::new();
    home.converse("first", &[user("1", "Remember that my gym locker is number 73914.")]);
    let later = [user("2", "which one was mine?"), assistant("3", "It's 73914.")];
    home.converse("second", &later.map(|event| at(event, "2026-03-03T10:00:00Z")));
    home.scan();
    let told = home.run(&["forget", &id_of(&home, "73914"), "--yes"]);
    assert!(
        told.contains("Only alike") && told.contains("vault/raw/2026-03-03.md:9  It's 73914."),
        "{told}"
    );
}

#[test]
fn a_correction_is_found_alone_and_has_a_history() {
    let (home, id) = with_ticket();
    home.run(&["edit", &id, "--text", "My ferry ticket is QX-51804."]);
    for query in ["ferry ticket", "QX-51840", "ticket noted"] {
        assert_eq!(found(&home, query), ["My ferry ticket is QX-51804."], "{query}");
    }
    assert_eq!(found(&home, "grim weather"), ["… The weather is grim."]);

    let versions = &home.json(&["history", &id])["versions"];
    assert_eq!(each(versions, "change"), ["made", "edited"]);
    assert!(versions[0]["text"].as_str().unwrap().contains("QX-51840"));
    assert_eq!(versions[0]["cites"][0], "talk/1");

    home.run(&["undo", &id]);
    assert!(found(&home, "ferry ticket")[0].contains("QX-51840"));
    assert!(home.error(&["undo", &id]).contains("no change to undo"));

    home.run(&["forget", &id, "--yes"]);
    assert_eq!(home.files_holding("QX-518"), [""; 0]);
    assert!(home.error(&["history", &id]).contains("no item"));
}

#[test]
fn an_edit_with_an_editor_is_a_correction_too() {
    let (home, _) = with_ticket();
    let path = item(&home, "QX-51840")["path"].as_str().unwrap().to_string();
    let file = home.read(&path);
    let content = file.find("**Content**").unwrap();
    home.write(
        &path,
        format!("{}{}", &file[..content], file[content..].replace("QX-51840", "QX-99999")),
    );
    assert!(found(&home, "ferry ticket").iter().all(|hit| hit.contains("QX-99999")));
    assert!(
        !home.run(&["search", "ferry"]).contains("QX-51840")
            && !context(&home).contains("QX-51840")
    );

    home.run(&["distill"]);
    assert!(home.files_holding("QX-51840").iter().all(|path| !path.starts_with("memory")));
}

#[test]
fn a_line_of_the_owners_log_is_named_and_no_longer_current() {
    let home = Home::new();
    home.write(LOG, "# Wednesday\n- [ ] Pay the roofer 450\n- Sunny\n");
    home.run(&["distill"]);
    let id = id_of(&home, "roofer");
    let (_, warnings) = home.output(&["edit", &id, "--text", "Pay the roofer 540 next week"]);
    assert!(warnings.contains(&format!("{LOG}:2")), "{warnings}");
    assert_eq!(found(&home, "roofer"), ["Pay the roofer 540 next week (week of 2026-03-09)"]);
    assert!(context(&home).contains("540") && !context(&home).contains("450"));

    home.run(&["distill"]);
    assert_eq!(items(&home).len(), 1);

    home.write(LOG, "# Wednesday\n- [x] Pay the roofer 450\n- Sunny\n");
    home.run(&["distill"]);
    assert_eq!(item(&home, "roofer")["status"], "completed");

    home.run(&["forget", &id, "--yes"]);
    assert_eq!(home.read(LOG), "# Wednesday\n- Sunny\n");
}

#[test]
fn the_line_of_a_dropped_task_stays_in_its_log_and_is_not_told() {
    let home = Home::new();
    home.write(LOG, "# Wednesday\n- [ ] Pay the roofer\n- Sunny\n");
    home.run(&["distill"]);
    home.run(&["drop", &id_of(&home, "roofer")]);
    assert!(home.read(LOG).contains("roofer"));
    assert!(context(&home).contains("Sunny") && !context(&home).contains("roofer"));
}

#[test]
fn a_line_is_found_again_once_its_task_has_expired() {
    let mut home = Home::new();
    home.write(LOG, "- [ ] Regrout the shower\n");
    home.run(&["distill"]);
    home.run(&["edit", &id_of(&home, "Regrout"), "--expires", "2026-06-01"]);
    home.set_now("2026-09-01T09:00:00Z");
    assert_eq!(each(&home.json(&["search", "regrout"])["results"], "path"), [LOG]);
}

#[test]
fn decisions_outlast_the_state_and_the_vault() {
    for lost in [&[".otolith/state"][..], &[".otolith/state", ".otolith/cache", "vault"]] {
        let (home, id) = with_ticket();
        home.converse("talk", &[user("3", "Remember that my alarm code is 60417.")]);
        home.write(LOG, "- [ ] Pay the roofer 450\n- [ ] Sweep the yard\n");
        home.scan();
        home.run(&["distill"]);
        home.run(&["edit", &id, "--text", "My ferry ticket is QX-51804."]);
        home.run(&["edit", &id_of(&home, "roofer"), "--text", "Pay the roofer 540"]);
        home.run(&["forget", &id_of(&home, "alarm"), "--yes"]);
        fs::remove_file(home.workspace().join(item(&home, "yard")["path"].as_str().unwrap()))
            .unwrap();
        let before = items(&home);

        found(&home, "ferry");
        lost.iter().for_each(|folder| fs::remove_dir_all(home.workspace().join(folder)).unwrap());
        home.scan();
        home.run(&["distill"]);
        assert_eq!(items(&home), before, "{lost:?}");
        assert_eq!(found(&home, "ferry ticket"), ["My ferry ticket is QX-51804."]);
        assert_eq!(home.files_holding("60417"), [""; 0]);
    }
}

#[test]
fn what_git_carries_is_the_same_whatever_was_private_or_forgotten() {
    let carried = |code: &str| {
        let home = Home::new();
        let said = [
            format!("Remember that my alarm code is {code}."),
            format!("Remember that my safe opens with 9{code}."),
        ];
        home.converse("talk", &[user("1", &said[0]), user("2", &said[1])]);
        home.scan();
        home.run(&["merge"]);
        home.run(&["edit", &id_of(&home, "safe"), "--private"]);
        home.run(&["forget", &id_of(&home, "alarm"), "--yes"]);
        // Records and machines have random names.
        let random = regex::Regex::new(r#""key":"\w+"|"on":"\w+"|\.\w{8}\.(jsonl|first)"#).unwrap();
        let files = home
            .files("")
            .into_iter()
            .filter(|(path, _)| path.to_lowercase().starts_with("memory"));
        let text =
            files.map(|(path, bytes)| format!("{path}\n{}\n", String::from_utf8(bytes).unwrap()));
        random.replace_all(&String::from_iter(text), "").into_owned()
    };
    assert_eq!(carried("60417"), carried("28853"));
}

#[test]
fn dropping_a_wrong_report_opens_its_task_again_and_can_be_undone() {
    let home = Home::new();
    let task = home.add(&["Renew the fishing licence", "--kind", "task"]);
    home.converse("talk", &[user("1", "I renewed the fishing licence.")]);
    let report = home.json(&["scan"])["memories"][0]["id"].as_str().unwrap().to_string();
    assert_eq!(item(&home, "Renew")["status"], "completed");

    assert_eq!(home.json(&["drop", &report])["revived"][0], task);
    assert!(!home.read(LOG).contains("renewed"));
    fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    home.scan();
    home.run(&["distill"]);
    assert_eq!(item(&home, "Renew")["status"], "active");

    home.run(&["undo", &report]);
    assert!(home.read(LOG).contains("renewed the fishing licence"));
    assert_eq!(item(&home, "Renew")["status"], "completed");
}

#[test]
fn a_dropped_item_comes_back_byte_for_byte() {
    let home = Home::new();
    let old = home.add(&["The bins go out on Monday"]);
    let new = home.add(&["The bins go out on Friday", "--replaces", &old]);
    let before = home.files("memory/items");
    home.run(&["drop", &new]);
    assert_eq!(found(&home, "bins"), ["The bins go out on Monday"]);
    home.run(&["undo", &new]);
    assert_eq!(home.files("memory/items"), before);
    assert_eq!(each(&home.json(&["history", &new])["versions"], "id")[0], old);
}

#[test]
fn restoring_keeps_a_task_done_and_says_what_conflicts() {
    let home = Home::new();
    let task = home.add(&["Bleed the radiators", "--kind", "task"]);
    for status in ["completed", "archived", "active"] {
        home.run(&["edit", &task, "--status", status]);
    }
    assert_eq!(item(&home, "radiators")["status"], "completed");

    let old = home.add(&["The bins go out on Monday"]);
    let new = home.add(&["The bins go out on Friday", "--replaces", &old]);
    let (_, warnings) = home.output(&["edit", &old, "--status", "active"]);
    assert!(warnings.contains(&format!("conflicts with {new}")), "{warnings}");
}

#[test]
fn texts_that_differ_by_a_flag_or_a_comma_are_two() {
    let home = Home::new();
    for text in ["use sort -R", "use sort -r", "No, meetings on Monday", "No meetings on Monday"] {
        assert_eq!(home.json(&["add", text])["duplicate"], false, "{text}");
    }
}

#[test]
fn a_topics_copy_is_found_once_and_read_without_marks() {
    let home = Home::new();
    home.run(&["topic", "kiln", "--description", "firing notes"]);
    home.write(LOG, "## Decisions\n### Kiln\n- The top shelf runs hot\n");
    home.run(&["log", "The kiln gets a new thermocouple", "--category", "decision"]);
    home.run(&["merge"]);
    assert_eq!(found(&home, "top shelf").len(), 1);
    assert_eq!(found(&home, "thermocouple").len(), 1);
    let topic = home.run(&["get", "memory/topic-kiln.md"]);
    assert!(
        topic.contains("top shelf")
            && topic.contains("thermocouple")
            && !topic.contains("otolith:lines"),
        "{topic}"
    );
}

#[test]
fn a_logs_entry_has_an_id_and_can_be_edited_hidden_and_forgotten() {
    let home = Home::new();
    home.write(LOG, format!("# {TODAY}\n- Their own line\n"));
    let id = home.json(&["log", "Rent talks ended at 910"])["id"].as_str().unwrap().to_string();
    assert_eq!(home.json(&["search", "rent talks"])["results"][0]["id"], id);
    home.run(&["edit", &id, "--text", "Rent talks ended at 940"]);
    assert_eq!(home.run(&["get", &id]).trim(), "- Rent talks ended at 940");

    home.run(&["edit", &id, "--private"]);
    assert!(item(&home, "940")["path"].as_str().unwrap().starts_with("vault/private/"));
    assert!(home.files_holding("Rent talks").iter().all(|path| !path.starts_with("memory")));

    home.run(&["forget", &id, "--yes"]);
    assert_eq!(home.files_holding("Rent talks"), [""; 0]);
    assert!(home.read(LOG).contains("- Their own line\n"));
}

#[test]
fn a_forget_that_was_cut_short_or_made_elsewhere_is_finished_by_the_next_command() {
    let (home, id) = with_ticket();
    found(&home, "ferry");
    fs::remove_file(home.workspace().join(item(&home, "ferry")["path"].as_str().unwrap())).unwrap();
    home.write(
        "memory/.decisions/forgotten.0a1b2c3d.jsonl",
        format!("{{\"version\":2,\"item\":\"{id}\"}}\n"),
    );
    home.run(&["status"]);
    assert_eq!(home.files_holding("51840"), [""; 0]);
    assert_eq!(home.said(), ["The weather is grim.", "Stay dry!"]);
}

#[test]
fn a_corrected_source_stays_hidden_once_its_memory_is_dropped() {
    let (home, id) = with_ticket();
    let wrong = || found(&home, "ferry ticket").iter().filter(|it| it.contains("51840")).count();
    home.run(&["edit", &id, "--text", "My ferry ticket is QX-51804"]);
    home.run(&["drop", &id]);
    assert_eq!(wrong(), 0);
    assert!(found(&home, "weather grim")[0].contains("The weather is grim."));

    home.run(&["undo", &id]);
    home.run(&["undo", &id]);
    assert_eq!(wrong(), 2);
    home.run(&["drop", &id]);
    assert_eq!(wrong(), 2);
}
