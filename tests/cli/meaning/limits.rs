//! An embeddings server that fails on a passage, is busy, or takes few texts at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::endpoint::{embeddings, home_with, inputs, refusal};
use super::snippets;
use crate::http_mock::Reply;
use crate::support::Home;

fn write_notes(home: &Home, day: &str, count: usize) {
    let lines = (0..count).map(|number| format!("- Crate {number} came in on {day}.\n"));
    home.write(&format!("memory/{day}.md"), String::from_iter(lines));
}

fn missing(home: &Home) -> u64 {
    home.json(&["model", "status"])["missing"].as_u64().unwrap()
}

#[test]
fn a_passage_that_the_server_chokes_on_is_skipped_and_not_sent_again() {
    let (home, server) = home_with(|request| match request.body.contains("flat tyre") {
        true => refusal(500, "json: unsupported value: NaN"),
        false => embeddings(request),
    });
    write_notes(&home, "2026-03-03", 70);
    assert_eq!(home.output(&["index"]).1, "");
    assert_eq!(missing(&home), 0);
    assert!(snippets(&home.json(&["search", "猫"]))[0].contains("kitten"));
    assert!(snippets(&home.json(&["search", "tyre"]))[0].contains("flat tyre"));
    assert!(home.error(&["model", "embed", "a flat tyre"]).contains("NaN"));

    let before = server.requests().len();
    write_notes(&home, "2026-02-27", 32);
    home.run(&["index"]);
    let sizes = Vec::from_iter(server.requests()[before..].iter().map(|it| inputs(it).len()));
    assert_eq!(sizes, [5, 32], "the sentences that measure the model, and then one whole batch");
}

#[test]
fn an_outage_in_the_middle_is_blamed_on_no_passage() {
    let (is_mended, requests) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    let mended = Arc::clone(&is_mended);
    let (home, _server) = home_with(move |request| match requests.fetch_add(1, SeqCst) {
        1.. if !mended.load(SeqCst) => refusal(500, "the runner has stopped"),
        _ => embeddings(request),
    });
    assert!(home.output(&["index"]).1.contains("the runner has stopped"));
    assert_eq!(missing(&home), 2);
    is_mended.store(true, SeqCst);
    home.run(&["index"]);
    assert!(snippets(&home.json(&["search", "自行车"]))[0].contains("flat tyre"));
}

#[test]
fn a_busy_server_is_waited_for_but_not_by_a_search() {
    let requests = AtomicUsize::new(0);
    let (home, server) = home_with(move |request| match requests.fetch_add(1, SeqCst) {
        _ if request.body.contains("牙医") => Reply::RetryAfter(1),
        2 | 3 => Reply::RetryAfter(1),
        5 => refusal(503, "loading the model"),
        _ => embeddings(request),
    });
    write_notes(&home, "2026-03-03", 100);
    assert_eq!(home.output(&["index"]).1, "");
    assert_eq!(missing(&home), 0);

    assert!(home.output(&["search", "牙医"]).1.contains("answered 429"));
    assert_eq!(server.requests().iter().filter(|it| it.body.contains("牙医")).count(), 1);
}

#[test]
fn a_limit_on_the_number_of_texts_is_found_once() {
    let (home, server) = home_with(|request| match inputs(request).len() {
        11.. => refusal(400, "batch size is invalid, it should not be larger than 10"),
        _ => embeddings(request),
    });
    let refused = || server.requests().iter().filter(|it| inputs(it).len() > 10).count();
    write_notes(&home, "2026-03-03", 318);
    home.run(&["index"]);
    assert_eq!((server.requests().len(), refused()), (43, 2));
    write_notes(&home, "2026-02-27", 64);
    home.run(&["index"]);
    assert_eq!((missing(&home), refused()), (0, 2));
}
