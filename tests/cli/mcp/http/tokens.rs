//! Making, keeping and revoking tokens, and the profile that each gives.

use std::path::PathBuf;

use super::*;
use crate::support::each;

pub(super) fn file(home: &Home) -> PathBuf {
    let files = walkdir::WalkDir::new(home.path()).into_iter().flatten().map(|it| it.into_path());
    files.into_iter().find(|path| path.extension().is_some_and(|it| it == "tokens")).unwrap()
}

#[test]
fn the_first_token_is_shown_once_and_stored_nowhere() {
    let home = home_with_two_gates();
    let token = Server::start(&home, &[]).token().to_string();
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    let server = Server::start(&home, &[]);
    assert_eq!(server.started.get("token"), None);
    server.call(
        &token,
        "memory_add",
        json!({ "text": format!("The container was given {token}") }),
    );

    for entry in walkdir::WalkDir::new(home.path()).into_iter().flatten() {
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        assert!(memchr::memmem::find(&bytes, &token.as_bytes()[20..]).is_none(), "{entry:?}");
    }
    assert!(!file(&home).starts_with(home.workspace()));
    assert!(!home.run(&["--json", "mcp", "token", "list"]).contains("sha256"));
    let elsewhere = Server::start(&home, &["--workspace", "other"]);
    assert_eq!(elsewhere.ping(&token), 401);
}

#[test]
fn each_token_has_its_own_profile_and_its_name_in_the_audit_log() {
    let home = home_with_two_gates();
    let (laptop, kiosk) = (add_token(&home, "laptop", "owner"), add_token(&home, "kiosk", "guest"));
    let server = Server::start(&home, &[]);
    for _ in 0..2 {
        assert!(server.search(&laptop, "gate").contains("back gate"));
        let found = server.search(&kiosk, "gate");
        assert!(found.contains("front gate") && !found.contains("back gate"), "{found}");
        let context =
            |token| server.call(token, "memory_context", json!({ "query": "gate" })).to_string();
        assert!(context(&laptop).contains("back gate") && !context(&kiosk).contains("back gate"));
    }
    assert_eq!(server.call(&kiosk, "memory_add", json!({ "text": "Forged" }))["isError"], true);

    let entries = home.json(&["audit", "--by", "kiosk"])["entries"].take();
    assert!(each(&entries, "operation").contains(&"search"));
    assert!(each(&entries, "profile").iter().all(|profile| *profile == "guest"));
    let log = home.run(&["audit"]);
    assert!(
        log.contains("owner (token laptop) search") && log.contains("token add kiosk"),
        "{log}"
    );
}

#[test]
fn revoking_holds_at_once_even_for_a_request_under_way() {
    let home = Home::new();
    let [lost, leaked, kept] = ["lost", "leaked", "kept"].map(|it| add_token(&home, it, "owner"));
    let server = Server::start(&home, &[]);
    assert_eq!(server.ping(&lost), 200);
    let add = tool_call("memory_add", json!({ "text": "Forged" }));
    let mut begun = server.open(&[
        ("Authorization", &bearer(&lost)),
        ("Content-Length", &add.len().to_string()),
        ("Expect", "100-continue"),
    ]);
    let mut go_on = [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()];
    begun.read_exact(&mut go_on).unwrap();

    home.run(&["mcp", "token", "revoke", "lost"]);
    home.run(&["mcp", "token", "revoke", &leaked]);
    assert_eq!(finish(begun, &add).status, 401);
    assert_eq!([&lost, &leaked, &kept].map(|token| server.ping(token)), [401, 401, 200]);
    assert_eq!(each(&home.json(&["mcp", "token", "list"])["tokens"], "name"), ["kept"]);
    assert!(!home.error(&["mcp", "token", "revoke", &leaked]).contains(&leaked));
}

#[test]
fn a_guests_server_gives_no_more_than_a_guest_has() {
    let home = home_with_two_gates();
    home.write(".otolith/config.toml", "version = 2\n[profiles.family]\nread = ['memory']\n");
    let (owner, family) = (add_token(&home, "mine", "owner"), add_token(&home, "ours", "family"));
    let server = Server::start(&home, &["--profile", "guest"]);
    assert_eq!(server.started["profile"], "guest");
    let owners_server = Server::start(&home, &[]);
    for (server, token) in
        [(&server, server.token()), (&server, &owner), (&owners_server, server.token())]
    {
        let found = server.search(token, "gate");
        assert!(found.contains("front gate") && !found.contains("back gate"), "{found}");
    }
    assert_eq!(server.ping(&family), 403);

    assert!(owners_server.search(&family, "gate").contains("back gate"));
    home.write(".otolith/config.toml", "version = 2\n");
    assert_eq!(owners_server.ping(&family), 403);
}

#[test]
fn only_the_owner_manages_tokens_and_gets_none_unasked_beside_narrower_ones() {
    let home = Home::new();
    add_token(&home, "kiosk", "guest");
    for action in [&["add", "more", "--as", "guest"][..], &["list"], &["revoke", "kiosk"]] {
        let error = home.error(&[&["--profile", "guest", "mcp", "token"], action].concat());
        assert!(error.contains("may not"), "{error}");
    }
    for (arguments, cause) in [
        (&["Kiosk"][..], "already"),
        (&["two words"], "can't be a token's name"),
        (&["more", "--as", "famly"], "no profile"),
    ] {
        assert!(home.error(&[&["mcp", "token", "add"], arguments].concat()).contains(cause));
    }
    assert_eq!(Server::start(&home, &[]).started.get("token"), None);
    assert_eq!(each(&home.json(&["mcp", "token", "list"])["tokens"], "name"), ["kiosk"]);
}
