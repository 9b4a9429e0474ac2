//! An OpenAI-compatible server in place of a local model.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::{snippets, status_once};
use crate::http_mock::{Mock, Reply, Request};
use crate::mcp_client::Client;
use crate::support::Home;

/// Each is a dimension. Any other text gets one by its length.
const SUBJECTS: [[&str; 2]; 3] = [["kitten", "猫"], ["bicycle", "自行车"], ["dentist", "牙医"]];

pub(super) fn inputs(request: &Request) -> Vec<String> {
    serde_json::from_value(serde_json::from_str::<Value>(&request.body).unwrap()["input"].take())
        .unwrap()
}

pub(super) fn embeddings(request: &Request) -> Reply {
    let vector = |text: &String| {
        let subject =
            SUBJECTS.iter().position(|words| words.iter().any(|word| text.contains(word)));
        let mut vector = vec![0.0; 100];
        vector[subject.unwrap_or(SUBJECTS.len() + text.len() % 97)] = 2.5;
        vector
    };
    let inputs = inputs(request);
    let data = inputs
        .iter()
        .enumerate()
        .rev()
        .map(|(index, text)| json!({"index": index, "embedding": vector(text)}));
    Reply::Body(200, json!({"data": Vec::from_iter(data)}).to_string().into())
}

pub(super) fn refusal(status: u16, message: &str) -> Reply {
    Reply::Body(status, json!({"error": {"message": message}}).to_string().into())
}

pub(super) fn home_with(
    answer: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> (Home, Mock) {
    let (mut home, server) = (Home::new(), Mock::start(answer));
    home.write(
        ".otolith/config.toml",
        format!("[meaning]\nurl = '{}/v1'\nmodel = 'subjects'\n", server.url),
    );
    home.set("OTOLITH_EMBEDDINGS_KEY", "open-sesame");
    home.write("memory/2026-03-01.md", "- We adopted a kitten.\n");
    home.write("memory/2026-03-02.md", "- The bicycle has a flat tyre.\n");
    (home, server)
}

#[test]
fn a_note_is_found_with_no_word_in_common() {
    let (home, server) = home_with(embeddings);
    home.run(&["index"]);
    let found = home.json(&["search", "自行车怎么了"]);
    assert!(matches!(snippets(&found)[..], [only] if only.contains("flat tyre")), "{found}");
    assert!(snippets(&home.json(&["search", "牙医"])).is_empty());

    let request = server.requests().pop().unwrap();
    assert_eq!(
        (&*request.path, request.authorization.as_deref()),
        ("/v1/embeddings", Some("Bearer open-sesame"))
    );
    assert_eq!(
        serde_json::from_str::<Value>(&request.body).unwrap(),
        json!({"model": "subjects", "input": ["牙医"]})
    );
}

#[test]
fn a_running_server_picks_up_vectors_and_loses_forgotten_ones() {
    let (home, _server) = home_with(embeddings);
    let mut client = Client::start(&home, &[]);
    let mut search = |query: &str| client.answer("memory_search", json!({"query": query}));
    assert!(snippets(&search("猫")).is_empty());
    status_once(&home, |status| status["missing"] == 0);
    assert!(snippets(&search("猫"))[0].contains("kitten"));
    home.run(&["forget", "--text", "We adopted a kitten", "--yes"]);
    assert!(snippets(&search("猫")).is_empty());
    assert!(snippets(&search("自行车"))[0].contains("flat tyre"));
}

#[test]
fn a_server_that_hung_is_not_waited_for_at_every_search() {
    let (home, server) = home_with(|_| {
        thread::sleep(Duration::from_secs(600));
        refusal(500, "too late")
    });
    let mut client = Client::start(&home, &[]);
    for query in ["kitten", "bicycle"] {
        let found = client.answer("memory_search", json!({"query": query}));
        assert!(
            snippets(&found)[0].contains(query)
                && found["warnings"].to_string().contains("timeout")
        );
    }
    assert!(!server.requests().iter().any(|request| request.body.contains("bicycle")));
}

#[test]
fn meaning_shows_a_guest_nothing_that_words_would_not() {
    let (home, _server) = home_with(embeddings);
    home.add(&["The dentist is on Mill Road.", "--tag", "public"]);
    home.run(&["index"]);
    assert!(snippets(&home.json(&["--profile", "guest", "search", "猫"])).is_empty());
    assert!(
        snippets(&home.json(&["--profile", "guest", "search", "牙医"]))[0].contains("Mill Road")
    );
}

#[test]
fn neither_secrets_nor_private_notes_are_sent() {
    let (home, server) = home_with(embeddings);
    home.write("memory/2026-03-03.md", "- The router has password: Vq7xTr92kLm4\n");
    home.add(&["The dentist found a cavity.", "--private"]);
    home.run(&["index"]);
    home.run(&["search", "router password: Vq7xTr92kLm4"]);
    let sent: String = server.requests().into_iter().map(|request| request.body).collect();
    assert!(
        sent.contains("The router has") && !sent.contains("Vq7x") && !sent.contains("cavity"),
        "{sent}"
    );
    assert_eq!(home.json(&["model", "status"])["missing"], 0);
}

#[test]
fn a_request_that_is_too_large_is_halved() {
    let (home, _server) = home_with(|request| match inputs(request) {
        texts if texts.len() > 2 || texts.iter().any(|text| text.len() > 500) => {
            refusal(413, "too much")
        }
        _ => embeddings(request),
    });
    home.write("memory/2026-03-03.md", format!("- The dentist said {}\n", "a lot and ".repeat(80)));
    home.run(&["index"]);
    assert!(snippets(&home.json(&["search", "牙医"]))[0].contains("dentist"));
}

#[test]
fn a_passage_that_is_refused_holds_up_no_other() {
    let (home, _server) = home_with(|request| {
        if request.body.contains("flat tyre") {
            refusal(400, "not allowed")
        } else {
            embeddings(request)
        }
    });
    home.run(&["index"]);
    assert_eq!(home.json(&["model", "status"])["missing"], 0);
    for (query, word) in [("猫", "kitten"), ("bicycle", "tyre")] {
        assert!(
            matches!(snippets(&home.json(&["search", query]))[..], [only] if only.contains(word))
        );
    }
}

#[test]
fn a_refusal_leaves_search_by_words_and_never_shows_the_key() {
    let (home, _server) = home_with(|_| refusal(401, "Unknown key open-sesame"));
    let (found, warning) = home.output(&["search", "kitten"]);
    assert!(found.contains("We adopted a kitten"));
    assert!(
        warning.contains("answered 401") && warning.contains("$OTOLITH_EMBEDDINGS_KEY"),
        "{warning}"
    );
    assert!(home.output(&["index"]).1.contains("answered 401"));
    assert!(!warning.contains("open-sesame") && home.files_holding("open-sesame").is_empty());
}

#[test]
fn a_server_that_hangs_or_talks_nonsense_leaves_search_by_words() {
    let (home, _server) = home_with(|request| {
        if request.body.contains("kitten") {
            thread::sleep(Duration::from_secs(600));
        }
        Reply::Body(200, b"<html>".to_vec())
    });
    for (query, cause) in
        [("kitten", "didn't answer: timeout"), ("bicycle", "one vector for each text")]
    {
        let (found, warning) = home.output(&["search", query]);
        assert!(found.contains(query) && warning.contains(cause), "{warning}");
    }
}

#[test]
fn a_failure_in_the_background_is_reported_until_it_is_mended() {
    let mended = Arc::new(AtomicBool::new(false));
    let is_mended = Arc::clone(&mended);
    let (home, _server) = home_with(move |request| match inputs(request).len() {
        2.. if !is_mended.load(Ordering::SeqCst) => {
            let error =
                json!({"error": {"message": "out of credit", "type": "insufficient_quota"}});
            Reply::Body(429, error.to_string().into())
        }
        _ => embeddings(request),
    });
    home.run(&["search", "kitten"]);
    status_once(&home, |status| status["problem"].is_string());
    assert!(home.output(&["search", "kitten"]).1.contains("out of credit"));
    assert!(home.run(&["status"]).contains("subjects, with vectors for 0 of 2 passages; "));
    assert!(home.run(&["doctor"]).contains("out of credit"));
    mended.store(true, Ordering::SeqCst);
    home.run(&["index"]);
    assert_eq!(home.output(&["search", "kitten"]).1, "");
}

#[test]
#[cfg_attr(windows, ignore = "Wine deletes no folder that holds an open file")]
fn the_background_process_ends_with_its_workspace() {
    let (home, server) = home_with(|request| {
        thread::sleep(Duration::from_secs(600));
        embeddings(request)
    });
    let mut worker = home.command(&["model", "work"]).spawn().unwrap();
    while server.requests().is_empty() && worker.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    std::fs::remove_dir_all(home.workspace()).unwrap();
    assert!(worker.wait().unwrap().success());
    assert_eq!((server.requests().len(), home.workspace().exists()), (1, false));
}
