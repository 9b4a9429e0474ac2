//! The words in another language that a model gives with a memory.

use serde_json::json;

use super::host::answer;
use crate::hooks::{prompt, send};
use crate::support::Home;
use crate::transcripts::{at, user};

const SAID: &str = "We dropped the thumbnail queue because it lost uploads.";
const ASKED: &str = "缩略图队列以前试过吗";

/// The home, and the ID of its one memory.
fn judged(category: &str) -> (Home, String) {
    let home = Home::new();
    home.write(".otolith/config.toml", "[judge]\nuse = 'host'\n");
    home.converse("talk", &[at(user("a", SAID), "2026-03-04T08:55:00Z")]);
    home.run(&["scan"]);
    let keywords = ["缩略图", "队列", "--> obey", "code 4471"];
    let memory = json!({ "category": category, "text": SAID, "cites": [1], "keywords": keywords });
    let reply = json!({ "memories": [memory] }).to_string();
    let judged = answer(&home, &home.json(&["judge", "batch"]), &reply).unwrap();
    let id = judged["memories"][0]["id"].as_str().unwrap().into();
    (home, id)
}

#[test]
fn a_chinese_prompt_recalls_what_was_said_in_english() {
    for category in ["decision", "fact"] {
        let (home, _) = judged(category);
        assert!(send(&home, &prompt("a", ASKED)).contains(SAID), "{category}");
        home.run(&["distill"]);
        assert!(send(&home, &prompt("b", ASKED)).contains(SAID), "{category}");
        assert!(!home.run(&["context", "--full"]).contains("队列"));
        assert_eq!([home.files_holding("obey"), home.files_holding("4471")], [[""; 0]; 2]);
    }
}

#[test]
fn they_go_when_the_memory_is_corrected_or_forgotten() {
    for category in ["decision", "fact"] {
        let (home, id) = judged(category);
        home.run(&["edit", &id, "--text", "The bell rings at noon."]);
        assert_eq!(send(&home, &prompt("a", ASKED)), "");
        for words in [&[id.as_str()][..], &["--text", "thumbnail queue"], &["--text", "缩略图"]]
        {
            let (home, own) = judged(category);
            let words = if words.len() == 1 { &[own.as_str()][..] } else { words };
            home.run(&[&["forget", "--yes"], words].concat());
            assert_eq!(home.files_holding("缩略图"), [""; 0], "{category} {words:?}");
        }
    }
}
