//! What is refused before it reaches a tool.

use super::*;

#[test]
fn nothing_is_answered_without_a_token() {
    let home = home_with_two_gates();
    let server = Server::start(&home, &[]);
    assert!(server.address.starts_with("127.0.0.1:") && !server.address.ends_with(":0"));
    let (token, add) = (server.token(), tool_call("memory_add", json!({ "text": "Forged" })));
    let wrong = ["Bearer", "Bearer ", token, &format!("Basic {token}"), &bearer(&token[..40])];
    let answers = wrong.map(|given| server.send(&[("Authorization", given)], &add));
    for answer in answers.into_iter().chain([server.send(&[], &add)]) {
        assert_eq!(answer.status, 401);
        assert!(answer.head.contains("\r\nwww-authenticate: bearer "), "{}", answer.head);
    }
    assert_eq!(home.files_holding("Forged"), [""; 0]);
    assert_eq!(server.send(&[("authorization", &format!("bearer  {token}"))], PING).status, 200);
}

#[test]
fn a_web_page_is_refused_even_with_a_token() {
    let home = Home::new();
    let server = Server::start(&home, &["--allow-origin", "HTTPS://Chat.test:443/"]);
    let status = |origin| server.post(server.token(), &[("Origin", origin)], PING).status;
    for origin in
        ["https://evil.test", "null", "", "http://localhost.evil.test", "http://chat.test"]
    {
        assert_eq!(status(origin), 403, "{origin}");
    }
    for origin in ["https://chat.test", "http://localhost:6274", "http://[::1]:80"] {
        assert_eq!(status(origin), 200, "{origin}");
    }
}

#[test]
fn a_strange_host_passes_only_through_a_proxy_or_by_name() {
    let home = Home::new();
    let server = Server::start(&home, &["--allow-host", "Named.test"]);
    let status = |headers: &[_]| server.post(server.token(), headers, PING).status;
    let (strange, proxied) = (("Host", "memory.test"), ("X-Forwarded-For", "192.0.2.7"));
    assert_eq!(status(&[strange]), 403);
    assert_eq!(status(&[strange, proxied]), 200);
    assert_eq!(status(&[strange, proxied, ("Origin", "http://memory.test")]), 403);
    for host in ["localhost:9000", "[::1]:9000", "host.docker.internal:7318", "named.test:8443"] {
        assert_eq!(status(&[("Host", host)]), 200, "{host}");
    }
}

#[test]
fn a_request_that_is_too_large_is_refused_however_it_is_sent() {
    let home = Home::new();
    let server = Server::start(&home, &[]);
    let token = ("Authorization", &*bearer(server.token()));
    let padded = |bytes: usize| format!("{PING}{}", " ".repeat(bytes - PING.len()));
    assert_eq!(server.send(&[token], &padded(1 << 20)).status, 200);
    let large = padded((1 << 20) + 1);
    assert_eq!(server.send(&[token], &large).status, 413);
    let chunks = format!("{:x}\r\n{large}\r\n0\r\n\r\n", large.len());
    assert_eq!(
        finish(server.open(&[token, ("Transfer-Encoding", "chunked")]), &chunks).status,
        413
    );
    assert_eq!(finish(server.open(&[token, ("Content-Length", "9000000000")]), "").status, 413);
    assert_eq!(server.send(&[token, ("Cookie", &"a".repeat(100_000))], PING).status, 431);

    assert!((400..500).contains(&server.send(&[token], "{\"jsonrpc\":").status));
    assert_eq!(server.ping(server.token()), 200);
}

#[test]
fn a_token_that_asks_too_often_holds_up_no_other() {
    let home = Home::new();
    let [busy, calm] = ["busy", "calm"].map(|name| add_token(&home, name, "owner"));
    let server = Server::start(&home, &["--rate", "3"]);
    (0..10).for_each(|_| assert_eq!(server.ping("wrong"), 401));
    let answers = (0..100).map(|_| server.post(&busy, &[], PING));
    let (passed, refused) = answers.enumerate().find(|(_, it)| it.status != 200).unwrap();
    assert!(passed >= 3 && refused.status == 429 && refused.head.contains("\r\nretry-after: "));
    assert_eq!(server.ping(&calm), 200);
}

#[test]
fn a_broken_config_or_list_of_tokens_lets_nobody_in_and_names_no_file() {
    let home = Home::new();
    let server = Server::start(&home, &[]);
    home.write(".otolith/config.toml", "langage = 'en'");
    let answer = server.post(server.token(), &[], PING);
    assert!(answer.status == 503 && !answer.body.contains("config.toml"), "{}", answer.body);
    home.write(".otolith/config.toml", "");
    assert_eq!(server.ping(server.token()), 200);

    std::fs::write(super::tokens::file(&home), "{").unwrap();
    assert_eq!(server.ping(server.token()), 503);
    assert!(home.error(&["mcp", "token", "list"]).contains("is damaged"));
}
