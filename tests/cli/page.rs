//! The web page, over plain HTTP: here its guards. `tests/web/` drives it in a browser.

mod changes;
mod lists;
mod markdown;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::Home;
use crate::transcripts::user;

const PATHS: [&str; 22] = [
    "/?",
    "/health?",
    "/search?q=gate&",
    "/item?id=K-20260304-001&",
    "/forget?id=K-20260304-001&",
    "/review?",
    "/agent?prompt=gate&",
    "/timeline?",
    "/timeline?kind=conversation&",
    "/search?since=2026-03-04&until=2026-03-04&",
    "/day?date=2026-03-04&",
    "/agenda?",
    "/add?",
    "/conversations?",
    "/projects?",
    "/calls?",
    "/audit?show=all&",
    "/tags?",
    "/topics?",
    "/reports?",
    "/audit?",
    "/file?path=memory/2026-03-04.md&",
];

pub struct Site {
    server: Child,
    host: String,
    token: String,
}

impl Site {
    pub fn start(home: &Home, flags: &[&str]) -> Self {
        let mut server = home
            .command(&["ui", "--port", "0", "--json"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<serde_json::Value>(&line).unwrap()["url"].take();
        let (host, token) =
            url.as_str().unwrap().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { server, host: host.into(), token: token.into() }
    }

    /// The status, and the whole response.
    fn send(&self, method_and_path: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let form = format!(
            "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}",
            body.len()
        );
        stream.write_all(format!("{method_and_path} HTTP/1.1\r\n{headers}\r\n{form}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    /// `path` ends in `?` or `&`.
    pub fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}token={}", self.token), &format!("Host: {}", self.host), "")
    }

    pub fn post(&self, path: &str, origin: &str, body: &str) -> (u16, String) {
        self.send(
            &format!("POST {path}token={}", self.token),
            &format!("Host: {}\r\nOrigin: {origin}", self.host),
            body,
        )
    }

    /// The page that a form leads to, which must not have been refused.
    #[track_caller]
    fn submit(&self, path: &str, body: &str) -> String {
        let (status, response) = self.post(path, &self.origin(), body);
        assert_eq!(status, 303, "{response}");
        self.follow(response.lines().find_map(|line| line.strip_prefix("location: ")).unwrap())
    }

    /// The page at an address that another page gave.
    #[track_caller]
    fn follow(&self, address: &str) -> String {
        let address = address.replace("&#38;", "&").replace("&amp;", "&");
        let address = address.split('#').next().unwrap();
        let (status, page) =
            self.send(&format!("GET {address}"), &format!("Host: {}", self.host), "");
        assert_eq!(status, 200, "{page}");
        page
    }

    #[track_caller]
    fn page(&self, path: &str) -> String {
        self.follow(&format!("{path}token={}", self.token))
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.host)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

/// Each stretch of `page` that stands between `start` and `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn without_tags(html: &str) -> String {
    let texts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    Vec::from_iter(String::from_iter(texts).split_whitespace()).join(" ")
}

/// The text of each memory in a list.
fn cards(page: &str) -> Vec<String> {
    let links = between(page, "<a class=\"text\"", "</a>").into_iter();
    links.map(|link| without_tags(&format!("<{link}"))).collect()
}

/// The address of the first link that has these words.
#[track_caller]
fn link<'a>(page: &'a str, words: &str) -> &'a str {
    let links = between(page, "<a ", "</a>");
    between(links.iter().find(|link| link.contains(words)).unwrap(), "href=\"", "\"")[0]
}

fn version(page: &str) -> &str {
    &page.split_once("name=\"version\" value=\"").unwrap().1[..16]
}

fn with_a_gate() -> Home {
    let home = Home::new();
    home.add(&["The gate is green"]);
    home.run(&["log", "Oiled the gate"]);
    home
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let site = Site::start(&Home::new(), &[]);
    let port: u16 = site.host.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let listening =
        sockets.lines().filter(|line| line.contains(&format!(":{port:04X} 00000000:0000 0A")));
    assert_eq!(
        listening.map(|line| line.split_whitespace().nth(1).unwrap()).collect::<Vec<_>>(),
        [format!("0100007F:{port:04X}")]
    );
}

#[test]
fn every_path_needs_the_token_and_carries_the_policy() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    for path in PATHS.into_iter().chain(["/backups?", "/page.js?"]) {
        let (status, response) = site.get(path);
        assert_eq!(status, 200, "{response}");
        assert!(
            response.contains("content-security-policy: default-src 'none'; script-src 'self';")
                && !response.contains("unsafe-")
        );
        for token in ["", "token=", &format!("token={}", "0".repeat(32))] {
            let (status, response) =
                site.send(&format!("GET {path}{token}"), &format!("Host: {}", site.host), "");
            assert_eq!(
                (status, response.contains("gate"), response.contains(&site.token)),
                (403, false, false),
                "{path}"
            );
        }
    }
    assert_ne!(site.token, Site::start(&home, &[]).token);
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_token() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    let with_host = |host: &str| {
        site.send(&format!("GET /?token={}", site.token), &format!("Host: {host}"), "").0
    };
    let hosts = ["localhost", "rebound.example", "127.0.0.1.example"]
        .map(|name| site.host.replace("127.0.0.1", name));
    assert_eq!(hosts.map(|host| with_host(&host)), [200, 403, 403]);
    for origin in ["https://other.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(site.post("/forget?id=K-20260304-001&", origin, "").0, 403);
    }
    assert_eq!(home.files("memory/items").len(), 1);
    assert_eq!(site.post("/forget?id=K-20260304-001&", &site.origin(), "").0, 200);
    assert!(home.files("memory/items").is_empty());
}

#[test]
fn markup_in_a_memory_is_escaped_on_every_page() {
    let home = Home::new();
    let text =
        "gate \"'><script>x()</script></textarea><img src=//far.example> [a](javascript:x())";
    let id = home.add(&[text, "--title", text, "--tag", "gate\"><img", "--source", text]);
    home.add(&["other", "--title", text, "--link", &id]);
    home.run(&["log", text]);
    home.run(&["topic", "gate<img", text]);
    // The conversation's name is a file's, in which Windows allows no `<`.
    let name = if cfg!(windows) { "talk" } else { "<img" };
    home.converse(name, &[user("1", &format!("I always prefer the {text}"))]);
    home.scan();
    let site = Site::start(&home, &[]);
    for path in PATHS.into_iter().chain([
        "/search?q=%22%3E%3Cscript%3Ex&",
        "/item?id=%3Cscript%3Ex&",
        "/timeline?project=%22%3E%3Cscript%3Ex&",
        "/conversation?path=vault/raw/2026-03-04.md&line=5&",
        "/file?path=vault/raw/2026-03-04.md&line=5&",
    ]) {
        let page = site.get(path).1.replace("<img src=\"/icon.svg", "");
        assert!(
            ["<script>x", "<img", "href=\"javascript"].iter().all(|markup| !page.contains(markup)),
            "{path}: {page}"
        );
    }
}

#[test]
fn an_edit_of_a_file_that_changed_is_refused_and_what_was_typed_is_kept() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    let path = "/item?id=K-20260304-001&";
    let form =
        |page: &str| format!("version={}&text=The+gate+is+blue&kind=knowledge", version(page));
    let stale = form(&site.get(path).1);
    home.run(&["edit", "K-20260304-001", "--text", "The gate is red"]);
    let (status, page) = site.post(path, &site.origin(), &stale);
    assert_eq!(
        (status, page.contains(">The gate is blue</textarea>"), page.contains("The gate is red")),
        (409, true, true)
    );
    assert!(home.run(&["get", "K-20260304-001"]).contains("red"));
    assert_eq!(site.post(path, &site.origin(), &form(&page)).0, 303);
    assert!(home.run(&["get", "K-20260304-001"]).contains("blue"));
}

#[test]
fn making_an_item_private_names_a_copy_that_stays() {
    let home = Home::new();
    home.converse("talk", &[user("1", "TODO: call the bank")]);
    home.run(&["scan"]);
    home.run(&["distill"]);
    let log = "memory/2026-03-04.md";
    home.write(log, home.read(log).replace("the bank", "the bank (ask for Sue)"));
    let site = Site::start(&home, &[]);
    let path = "/item?id=T-20260304-001&";
    let text = "call+the+bank,+password:+hunter2hunter2";
    let form = format!("version={}&text={text}&kind=task&private=on", version(&site.get(path).1));
    let (status, page) = site.post(path, &site.origin(), &form);
    assert_eq!(status, 200);
    assert!(page.contains(&format!("Saved, but: {log} still holds the text")), "{page}");
    assert!(page.contains("Yours alone"));
    assert!(page.contains("with a secret in it masked") && !page.contains("hunter2"), "{page}");
}

#[test]
fn a_guests_page_shows_and_changes_nothing_of_the_owners() {
    let home = with_a_gate();
    home.converse("talk", &[user("1", "Remind me to paint the green gate tomorrow #greenhouse")]);
    home.scan();
    home.write("memory/topics/greenhouse.md", "- Oiled weekly");
    let project = home.path().join("greenery");
    std::fs::create_dir(&project).unwrap();
    home.add(&["The gate sticks", "--project", project.to_str().unwrap()]);
    let site = Site::start(&home, &["--profile", "guest"]);
    for path in PATHS.into_iter().chain([
        "/agent?profile=owner&",
        "/file?path=../openclaw.json&",
        "/conversation?path=vault/raw/2026-03-04.md&line=5&",
    ]) {
        let page = site.get(path).1;
        assert!(!page.contains("green") && !page.contains("Oiled"), "{path}");
    }
    for path in ["/add?", "/undo?", "/review?", "/move?id=K-20260304-001&"] {
        let form = "text=mine&undo.K-20260304-001=gone&ruling=keep";
        assert_eq!(site.post(path, &site.origin(), form).0, 403, "{path}");
    }
    assert_eq!(site.post("/forget?text=gate&", &site.origin(), "").0, 403);
    assert_eq!(site.post("/backups?", &site.origin(), "").0, 403);
}

#[test]
fn health_is_told_in_the_readers_language() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    assert!(site.get("/health?").1.contains("a backup is overdue"));
    let headers = format!("Host: {}\r\nAccept-Language: zh-CN", site.host);
    let (_, page) = site.send(&format!("GET /health?token={}", site.token), &headers, "");
    assert!(page.contains("还没有完好的备份") && !page.contains("overdue"), "{page}");
}

#[test]
fn the_review_queue_and_its_sources_are_audited() {
    let home = Home::new();
    home.converse("talk", &[user("1", "I am allergic to walnuts.")]);
    home.run(&["scan"]);
    assert!(Site::start(&home, &[]).get("/review?").1.contains("walnuts"));
    let audit = home.run(&["audit"]);
    let is_read = |line: &str| line.contains("get") && line.contains("vault/raw/");
    assert!(audit.contains("review") && audit.lines().any(is_read), "{audit}");
}
