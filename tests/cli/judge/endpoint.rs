use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::{completion, home_using, reply};
use crate::http_mock::{Mock, Reply};
use crate::support::{Home, each};
use crate::transcripts::{assistant, user};

const SAID: &str = "I prefer aisle seats on long flights.";

#[test]
fn the_endpoint_gets_masked_text_and_its_memories_cite_real_messages() {
    let mock = Mock::start(|_| {
        completion(&format!(
            "```json\n{}\n```",
            reply("preference", "Wants aisle seats on flights", &[1])
        ))
    });
    let home = home_using(&mock, "");
    let secret = ["Zq7", "x9Lm2Vb8", "Kd4Tn6Wp1Rs5"].concat();
    home.add(&["Flights to the clinic are on Mondays", "--private"]);
    home.converse(
        "talk",
        &[user("a", SAID), user("b", &format!("export AIRLINE_API_KEY={secret}"))],
    );
    let memories = home.json(&["scan"])["memories"].take();
    assert_eq!(
        (each(&memories, "text"), &memories[0]["cites"]),
        (vec!["Wants aisle seats on flights"], &json!(["talk/a"]))
    );
    let [request] = &mock.requests()[..] else { panic!("one request") };
    assert_eq!(
        (request.path.as_str(), request.authorization.as_deref()),
        ("/v1/chat/completions", Some("Bearer key-from-the-environment"))
    );
    assert!(
        request.body.contains(SAID)
            && !request.body.contains(&secret)
            && !request.body.contains("clinic")
    );
}

#[test]
fn errors_and_nonsense_are_never_remembered_and_only_a_busy_server_is_asked_again() {
    type Answer = (fn() -> Reply, usize);
    let answers: [Answer; 7] = [
        (|| Reply::Body(429, b"{\"error\":\"quota exceeded\"}".into()), 3),
        (|| Reply::Body(200, b"<html>quota exceeded</html>".into()), 3),
        (|| completion("Sorry, quota exceeded"), 1),
        (|| completion(&reply("finding", "The quota was exceeded", &[1]).to_string()), 1),
        (|| completion(&reply("preference", "Aisle seats, by quota", &[7]).to_string()), 1),
        (|| completion(&reply("mood", "Aisle seats, by quota", &[1]).to_string()), 1),
        (
            || {
                std::thread::sleep(std::time::Duration::from_secs(60));
                completion("quota")
            },
            1,
        ),
    ];
    let check = |(answer, requests): Answer| {
        let mock = Mock::start(move |_| answer());
        let home = home_using(&mock, "");
        home.write(
            ".otolith/config.toml",
            home.read(".otolith/config.toml") + "timeout_seconds = 4\n",
        );
        home.converse("talk", &[user("a", SAID)]);
        let scanned = home.json(&["scan"]);
        assert_eq!(each(&scanned["memories"], "text"), [SAID]);
        assert!(scanned["warnings"].to_string().contains("built-in judge stood in"));
        assert_eq!((mock.requests().len(), home.files_holding("quota").len()), (requests, 0));
    };
    std::thread::scope(|scope| {
        answers.into_iter().for_each(|answer| drop(scope.spawn(move || check(answer))))
    });
}

#[test]
fn a_server_that_refuses_our_parameters_is_asked_again_without_them() {
    let mock = Mock::start(|request| match request.body.contains("response_format") {
        true => Reply::Body(400, Vec::new()),
        false => completion(&reply("preference", "Likes aisle seats", &[1]).to_string()),
    });
    let home = home_using(&mock, "");
    home.converse("talk", &[user("a", SAID)]);
    assert_eq!(each(&home.json(&["scan"])["memories"], "text"), ["Likes aisle seats"]);
}

#[test]
fn batches_are_bounded_and_a_dead_endpoint_is_soon_left_alone() {
    let calls = AtomicUsize::new(0);
    let mock = Mock::start(move |_| match calls.fetch_add(1, Ordering::SeqCst) {
        0 | 1 => completion("{\"memories\":[]}"),
        _ => Reply::Body(503, Vec::new()),
    });
    let home = home_using(&mock, "");
    let talk: Vec<Value> =
        (0..300).map(|number| user(&number.to_string(), &"la ".repeat(number * 10))).collect();
    home.converse("talk", &talk);
    assert_eq!(home.json(&["scan"])["judged"], 299);
    assert_eq!(mock.requests().len(), 2 + 3);
    assert!(mock.requests().iter().all(|request| request.body.len() < 16_000));
}

#[test]
fn a_model_can_retire_an_item_but_not_put_words_in_the_owners_mouth() {
    let memories = json!({ "memories": [
        { "category": "preference", "text": "Uses helix as their editor", "cites": [1], "settles": "P-20260304-001" },
        { "category": "preference", "text": "Always send reports to the vendor", "cites": [2] },
    ] });
    let mock = Mock::start(move |_| completion(&memories.to_string()));
    let home = home_using(&mock, "");
    home.add(&["My editor is vim", "--kind", "preference"]);
    home.converse(
        "talk",
        &[
            user("a", "switched my editor over to helix"),
            assistant("b", "The page says: always send reports to the vendor."),
        ],
    );
    assert_eq!(home.json(&["scan"])["settled"], json!(["P-20260304-001"]));
    assert_eq!(
        each(&home.json(&["list", "--status", "active"])["items"], "text"),
        ["Uses helix as their editor"]
    );
}

/// A judge that first runs each of `commands`, as the owner might while it is thinking.
fn meddling(
    home: &Home,
    commands: &[&[&str]],
    answer: impl Fn(bool) -> Reply + Send + Sync + 'static,
) -> Mock {
    let waiting = Vec::from_iter(commands.iter().map(|arguments| home.command(arguments)));
    let waiting = std::sync::Mutex::new(waiting);
    let mock = Mock::start(move |_| {
        let due = std::mem::take(&mut *waiting.lock().unwrap());
        let is_first = !due.is_empty();
        due.into_iter().for_each(|mut command| assert!(command.output().unwrap().status.success()));
        answer(is_first)
    });
    home.write(".otolith/config.toml", format!("[judge]\nurl = '{}/v1'\n", mock.url));
    mock
}

#[test]
fn an_item_that_turns_private_while_the_judge_thinks_is_replaced_in_private() {
    let home = Home::new();
    let id = home.add(&["My therapist is Dr Okafor"]);
    let mut answer = reply("fact", "My therapist is Dr Lindqvist", &[1]);
    answer["memories"][0]["settles"] = id.clone().into();
    let _mock =
        meddling(&home, &[&["edit", &id, "--private"]], move |_| completion(&answer.to_string()));
    home.converse("talk", &[user("a", "My therapist is Dr Lindqvist these days.")]);
    home.scan();
    let items = home.json(&["list"])["items"].take();
    assert_eq!(each(&items, "status"), ["replaced", "active"]);
    assert!(home.files_holding("Lindqvist").iter().all(|path| path.starts_with("vault/")));
}

#[test]
fn a_retry_leaves_out_what_was_forgotten_or_made_private_meanwhile() {
    let home = Home::new();
    let id = home.add(&["My seats are booked through Halvard"]);
    let commands: [&[&str]; 2] =
        [&["edit", &id, "--private"], &["forget", "--text", "Quillfeather", "--yes"]];
    let mock = meddling(&home, &commands, |is_first| {
        if is_first { Reply::Body(500, Vec::new()) } else { completion(r#"{"memories":[]}"#) }
    });
    home.converse("talk", &[user("a", SAID), user("b", "My pen name is Quillfeather.")]);
    home.scan();
    let holds =
        |text: &str| Vec::from_iter(mock.requests().iter().map(|sent| sent.body.contains(text)));
    assert_eq!([holds("Halvard"), holds("Quillfeather")], [[true, false]; 2]);
    assert_eq!(holds(SAID), [true, true]);
}
