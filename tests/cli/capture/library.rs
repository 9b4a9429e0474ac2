//! What capture tells the judge, `status`, `doctor` and `forget`.

use jiff::ZonedDateTime;
use jiff::civil::date;
use jiff::tz::TimeZone;
use otolith::internal::{CaptureRequest, Host};
use otolith::{Config, Workspace};

use super::MAIN;
use crate::support::Home;
use crate::transcripts::*;

fn open(home: &Home) -> (Workspace, ZonedDateTime) {
    let environment = [("HOME", home.path())].into_iter().collect();
    let workspace = Workspace::open(Config::load(home.workspace(), environment).unwrap()).unwrap();
    (
        workspace,
        "2026-03-05T09:00:00Z".parse::<jiff::Timestamp>().unwrap().to_zoned_datetime(TimeZone::UTC),
    )
}

#[test]
fn a_named_file_reports_its_days_whether_or_not_they_are_new() {
    let home = Home::new();
    let path =
        home.converse("s", &[at(user("1", "early"), "2025-01-02T10:00:00Z"), user("2", "late")]);
    home.scan();
    let (workspace, now) = open(&home);
    let mut request = CaptureRequest::default();
    request.transcripts.push(path);
    for _ in 0..2 {
        let named = Vec::from_iter(workspace.capture(&request, &now).unwrap().named);
        assert_eq!(named, [(date(2025, 1, 2), "s".into()), (date(2026, 3, 4), "s".into())]);
    }
}

#[test]
fn a_file_from_a_hook_vouches_for_nobody() {
    let home = Home::new();
    let (workspace, now) = open(&home);
    let mut request = CaptureRequest::default();
    request
        .reported
        .push(home.converse("s", &[user("1", "mine"), user("2", &wrapped("42", "theirs"))]));
    assert!(workspace.capture(&request, &now).unwrap().named.is_empty());
    assert_eq!(home.said(), ["mine"]);
}

#[test]
fn health_shows_what_is_unread_and_when_a_host_was_last_heard() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("d", MAIN, &[user("1", "one")]);
    database.forget("gone");
    home.converse("s", &[user("1", "two")]);
    let (workspace, now) = open(&home);
    assert_eq!(workspace.capture_health().unwrap().unread, 2);
    let captured = workspace.capture(&CaptureRequest::default(), &now).unwrap();
    assert_eq!(Vec::from_iter(captured.tombstoned), ["gone"]);
    assert_eq!(workspace.capture_health().unwrap().unread, 0);
    assert_eq!(workspace.last_captures().unwrap()[&Host::OpenClaw].captured, now.timestamp());
}

#[test]
fn the_hosts_copies_of_a_text_or_conversation_are_named() {
    let home = Home::new();
    let database = Database::new(&home);
    database.converse("d", MAIN, &[user("1", "hello"), user("2", "The gate\ncode is blue")]);
    let deleted = home.sessions().join("x.jsonl.deleted.1");
    append(&deleted, session_text("x", &[user("1", "the GATE code")]));
    let other = home.converse("s", &[user("1", "unrelated")]);
    let (workspace, _) = open(&home);
    assert_eq!(
        workspace.transcripts_holding(&[], Some("gate code")).unwrap(),
        [database.path, deleted]
    );
    assert_eq!(workspace.transcripts_holding(&["s".into()], None).unwrap(), [other]);
}
