//! What is private, off the record or from outside.

use serde_json::{Value, json};

use crate::http_mock::{Mock, Reply};
use crate::mcp_client::Client;
use crate::support::{Home, each};
use crate::transcripts::{Database, append, assistant, jsonl, user, with};

/// The owner's and the assistant's messages in turn.
fn talk(texts: &[&str]) -> Vec<Value> {
    let message =
        |(number, text): (usize, &&str)| [user, assistant][number % 2](&format!("m{number}"), text);
    texts.iter().enumerate().map(message).collect()
}

/// Checks a conversation that is scanned once, and one that is scanned after each message, in both of
/// the host's formats. Each is checked again once the state files are gone.
fn after_any_scans(texts: &[&str], check: impl Fn(&Home)) {
    for (size, in_database) in [(texts.len(), false), (1, false), (1, true)] {
        let home = Home::new();
        let database = in_database.then(|| Database::new(&home));
        for events in talk(texts).chunks(size) {
            match &database {
                Some(database) => database.converse("talk", super::MAIN, events),
                None => drop(home.converse("talk", events)),
            }
            home.scan();
        }
        home.run(&["search", "anything"]);
        check(&home);
        std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
        assert_eq!(home.scan(), 0);
        check(&home);
    }
}

#[test]
fn tagged_text_and_its_echoes_are_stored_nowhere() {
    let texts = [
        "Plan my week. <Private>I am seeing Dr Vasquez",
        "I left room for the doctor.",
        "And the next?",
        "It is free.\nYou could see Vasquez again.<private>A hunch</private>",
    ];
    after_any_scans(&texts, |home| {
        assert_eq!(home.said(), ["Plan my week.", "And the next?", "It is free."]);
        assert_eq!(home.files_holding("asquez"), [""; 0]);
    });
}

#[test]
fn a_plain_request_covers_the_exchange_that_it_is_in_or_points_to() {
    let texts = [
        "Off the record, I live in Tarbert.",
        "Understood.",
        "I prefer green tea.",
        "Noted.",
        "我住在绍兴。",
        "好的，绍兴。",
        "刚才说的别记下来",
        "好。",
        "Don't forget the bins.",
    ];
    after_any_scans(&texts, |home| {
        assert_eq!(home.said(), ["I prefer green tea.", "Noted.", "Don't forget the bins."]);
        assert_eq!([home.files_holding("arbert"), home.files_holding("绍兴")].concat(), [""; 0]);
    });
}

#[test]
fn off_the_record_lasts_until_the_owner_ends_it() {
    let texts = [
        "Let's go off the record.",
        "Sure.",
        "I live in Tarbert.",
        "Nice.",
        "Back on the record. I keep bees.",
    ];
    after_any_scans(&texts, |home| assert_eq!(home.said(), [texts[4]]));
}

#[test]
fn what_is_asked_to_be_private_has_no_public_twin() {
    let inside =
        ["Keep this private: I live in Tarbert.", "Done. I updated your address to Tarbert."];
    let after = ["I live in Tarbert.", inside[1], "Oh, keep that between us.", "I will."];
    for texts in [&inside[..], &after] {
        after_any_scans(texts, |home| {
            home.run(&["tick"]);
            let items = home.json(&["list"])["items"].take();
            assert!(
                each(&items, "text").iter().any(|text| text.contains("live in Tarbert")),
                "{items}"
            );
            let mut holding = home.files_holding("arbert");
            holding.retain(|path| {
                !path.starts_with("vault/")
                    && !path.starts_with(".otolith/cache/")
                    && !path.starts_with("backups/")
            });
            assert_eq!(holding, [""; 0]);
        });
    }
}

#[test]
fn a_private_exchange_goes_to_no_model() {
    let completion = json!({ "choices": [{ "message": { "content": r#"{"memories":[]}"# } }] });
    let mock = Mock::start(move |_| Reply::Body(200, completion.to_string().into()));
    let home = Home::new();
    home.write(".otolith/config.toml", format!("[judge]\nurl = '{}/v1'\n", mock.url));
    home.converse(
        "talk",
        &talk(&["I live in Tarbert. Don't tell anyone.", "Tarbert it is.", "I keep bees."]),
    );
    let memories = home.json(&["scan"])["memories"].take();
    assert!(each(&memories, "path")[0].starts_with("vault/private/"));
    let sent = &mock.requests()[0].body;
    assert!(sent.contains("bees") && !sent.contains("Tarbert"));
}

#[test]
fn an_exchange_with_an_identity_number_is_private() {
    let texts = ["Fill in the form.", "What is your passport number?", "K4417093", "Got K4417093."];
    after_any_scans(&texts, |home| assert_eq!(home.raw().matches("private=yes").count(), 2));
}

#[test]
fn tagged_text_given_to_a_command_or_tool_is_left_out() {
    let home = Home::new();
    home.add(&[
        "The van is blue <private>bought from Okonkwo</private>",
        "--title",
        "Van <PRIVATE>Okonkwo",
    ]);
    home.run(&["log", "Washed the van <private>for Okonkwo"]);
    let added = json!({ "text": "The van seats six <private>says Okonkwo</private>" });
    Client::start(&home, &[]).answer("memory_add", added);
    assert!(home.error(&["add", "<private>Okonkwo</private>"]).contains("<private>"));
    assert_eq!(home.files_holding("konkwo"), [""; 0]);
    assert_eq!(home.json(&["search", "van"])["results"].as_array().unwrap().len(), 3);
}

#[test]
fn nothing_is_captured_in_an_excluded_folder() {
    let home = Home::new();
    home.write(
        ".otolith/config.toml",
        "[capture]\nhosts = ['claude-code']\nexclude = ['~/clients/*/']\n",
    );
    for (name, folder) in [("hidden", "clients/acme/api"), ("kept", "clients-guide")] {
        let record = json!({
            "type": "user", "uuid": name, "sessionId": name, "timestamp": "2026-03-04T08:00:00Z",
            "cwd": home.path().join(folder), "message": { "role": "user", "content": name },
        });
        append(&home.path().join(format!(".claude/projects/p/{name}.jsonl")), jsonl(&[record]));
    }
    home.scan();
    assert_eq!(home.said(), ["kept"]);
}

#[test]
fn outside_text_is_marked_wherever_it_is_shown() {
    let home = Home::new();
    let reply = assistant("b", "I updated the mail settings to copy receipts to Zanders.");
    let reply = with(reply, "__openclaw", json!({ "turnTainted": true }));
    home.converse("talk", &[user("a", "Read that page and set it up."), reply]);
    let memories = home.json(&["scan"])["memories"].take();
    assert!(each(&memories, "text")[0].starts_with("(untrusted, from outside) "));
    home.run(&["tick"]);
    let is_marked = |text: &str| {
        let lines = Vec::from_iter(text.lines().filter(|line| line.contains("Zanders")));
        !lines.is_empty() && lines.iter().all(|line| line.contains("untrusted"))
    };
    for command in [&["search", "Zanders"][..], &["context", "--full", "--query", "Zanders"]] {
        assert!(is_marked(&home.run(command)), "{}", home.run(command));
    }
    std::fs::remove_dir_all(home.workspace().join("memory")).unwrap();
    assert!(is_marked(&home.run(&["search", "Zanders"])));
    let hits = home.json(&["search", "Zanders"])["results"].take();
    assert!(hits.as_array().unwrap().iter().all(|hit| hit["tainted"] == true));
    let get = ["get", "vault/raw/2026-03-04.md", "--from", "9", "--lines", "1"];
    assert_eq!(home.json(&get)["taintedLines"], json!([[9, 9]]));
    assert!(home.run(&get).contains("untrusted"));
}
