//! The owner's decisions across exports and imports, and the places that a `forget` can't reach.

use std::fs;

use serde_json::json;

use crate::support::{Home, TODAY, each};
use crate::transcripts::{assistant, user, with};

fn export(home: &Home, name: &str) -> String {
    let path = home.path().join(name).to_str().unwrap().to_string();
    home.run(&["export", "-o", &path]);
    path
}

fn texts(home: &Home) -> Vec<String> {
    let mut texts =
        Vec::from_iter(each(&home.json(&["list"])["items"], "text").into_iter().map(String::from));
    texts.sort();
    texts
}

#[track_caller]
fn id_of(home: &Home, words: &str) -> String {
    let list = home.json(&["list"]);
    let at = each(&list["items"], "text").iter().position(|text| text.contains(words)).unwrap();
    each(&list["items"], "id")[at].into()
}

fn lived_in() -> Home {
    let home = Home::new();
    let said = [
        "Remember that my mooring is berth QX-5521.",
        "记住，我的船叫青鹭号。",
        "Remind me to varnish the tiller.",
    ];
    for (n, text) in said.iter().enumerate() {
        home.converse(
            "talk",
            &[user(&format!("u{n}"), text), assistant(&format!("a{n}"), "Okay.")],
        );
    }
    home.write(&format!("memory/{TODAY}.md"), "- [ ] Pay the rigger 620\n");
    home.scan();
    home.run(&["distill"]);
    home
}

fn decide(home: &Home) {
    home.run(&["edit", &id_of(home, "QX-5521"), "--text", "My mooring is berth QX-5512."]);
    home.run(&["edit", &id_of(home, "rigger"), "--text", "Pay the rigger 260"]);
    home.run(&["drop", &id_of(home, "tiller")]);
    home.run(&["forget", &id_of(home, "青鹭号"), "--yes"]);
}

#[test]
fn decisions_travel_with_an_export_and_follow_renumbered_items() {
    let (home, other) = (lived_in(), Home::new());
    decide(&home);
    let own = ["The dinghy is blue", "The oars are ash"];
    let ids = own.map(|text| other.add(&[text]));
    assert_eq!(ids[0], id_of(&home, "QX-5512"));
    other.run(&["import", &export(&home, "all.jsonl")]);
    fs::create_dir_all(other.sessions()).unwrap();
    fs::copy(home.sessions().join("talk.jsonl"), other.sessions().join("talk.jsonl")).unwrap();
    other.scan();
    other.run(&["distill"]);

    assert_eq!(
        texts(&other),
        ["My mooring is berth QX-5512.", "Pay the rigger 260", own[0], own[1]]
    );
    assert_eq!(other.files_holding("青鹭号"), [""; 0]);
    assert!(!other.run(&["search", "mooring berth"]).contains("QX-5521"));
    assert!(!other.run(&["history", &ids[0]]).contains("mooring"));
    let mooring = id_of(&other, "QX-5512");
    assert!(other.run(&["history", &mooring]).contains("QX-5521"));
    other.run(&["forget", &mooring, "--yes"]);
    assert_eq!(other.files_holding("QX-55"), [""; 0]);
    assert_eq!(texts(&other).len(), 3);

    let guests = home.run(&["--profile", "guest", "export"]);
    assert!(!guests.contains("\"decision\"") && !guests.contains("\"forgotten\""), "{guests}");
}

#[test]
fn an_earlier_export_undoes_no_decision_and_says_so() {
    let home = lived_in();
    home.run(&["topic", "boat", "The sail is tan"]);
    home.run(&["topic", "boat", "The padlock opens with 7719"]);
    let earlier = export(&home, "earlier.jsonl");
    decide(&home);
    home.run(&["forget", "--text", "opens with 7719", "--yes"]);
    let before = texts(&home);
    let (_, said) = home.output(&["import", &earlier]);
    for reason in
        ["was forgotten here", "was dropped here", "has been edited here", "topic-boat.md"]
    {
        assert!(said.contains(reason), "{said}");
    }
    home.run(&["distill"]);
    assert_eq!(texts(&home), before);
    assert_eq!([home.files_holding("青鹭号"), home.files_holding("with 7719")].concat(), [""; 0]);
}

#[test]
fn an_id_that_was_forgotten_here_does_not_keep_out_a_strangers_item() {
    let (home, other) = (Home::new(), Home::new());
    home.run(&["forget", &home.add(&["The keel is lead"]), "--yes"]);
    other.add(&["The mast is spruce"]);
    home.run(&["import", &export(&other, "theirs.jsonl")]);
    assert_eq!(texts(&home), ["The mast is spruce"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn forget_names_the_places_that_it_cannot_erase_from() {
    let mut home = Home::new();
    home.set("PATH", &std::env::var("PATH").unwrap());
    let (earlier, later) = ("房东叫欧阳翠微", "房东叫司马翠微");
    let id = home.add(&[earlier]);
    let exported = export(&home, "kept.jsonl");
    home.run(&["backup"]);
    for words in [&["init", "-q"][..], &["add", "memory"], &["commit", "-qm", "Notes"]] {
        let mut git = home.program("git");
        git.args(["-c", "user.name=Owner", "-c", "user.email=owner@example.org"]).args(words);
        assert!(git.current_dir(home.workspace()).status().unwrap().success());
    }
    home.run(&["edit", &id, "--text", later]);
    home.write("old/gbk.txt", encoding_rs::GBK.encode(earlier).0);
    home.write("wide.txt", Vec::from_iter(later.encode_utf16().flat_map(u16::to_le_bytes)));
    home.write("memory/rent.md.bak", earlier);
    home.write(".stversions/rent~20260301.md", later);
    home.write("other.txt", "房东很和气");

    let erasure = home.json(&["forget", &id, "--yes"]);
    let named = erasure["remaining"].to_string();
    for place in [
        "old/gbk.txt",
        "wide.txt",
        "rent.md.bak",
        ".stversions/",
        &exported,
        "git's history: commit",
    ] {
        assert!(named.contains(place), "{place} is not in {named}");
    }
    assert!(!named.contains("other.txt"));
    assert_eq!(erasure["backups"].as_array().unwrap().len(), 1);
}

#[test]
fn the_exchange_that_asks_to_forget_is_not_kept() {
    for names_the_id in [true, false] {
        let home = Home::new();
        let saying = user(
            "u1",
            "Remember that my pension is 31870 a year. Remember that my boat is called Teal.",
        );
        home.converse("talk", &[saying]);
        home.scan();
        let id = id_of(&home, "31870");
        home.converse(
            "talk",
            &[
                assistant("a1", &format!("Saved as {id}.")),
                user("u2", "Please wipe that pension figure, the 31870 one."),
            ],
        );
        home.run(&["forget", &id, "--yes"]);
        let call =
            json!([{ "type": "toolCall", "name": "otolith_forget", "arguments": { "id": id } }]);
        let reply = match names_the_id {
            true => {
                vec![assistant("a3", &format!("Removed {id} (\"My pension is 31870 a year\")."))]
            }
            false => vec![
                with(assistant("a2", ""), "content", call),
                assistant("a3", "Done. I removed the pension of 31870 a year."),
            ],
        };
        home.converse("talk", &reply);
        home.converse(
            "talk",
            &[user("u3", "Is the tide out?"), assistant("a4", "It turns at noon.")],
        );
        for _ in 0..2 {
            home.scan();
            assert_eq!(home.files_holding("31870"), [""; 0]);
            assert!(home.raw().contains("turns at noon") && texts(&home).concat().contains("Teal"));
            fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
        }
    }
}
