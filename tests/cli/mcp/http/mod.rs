//! MCP over HTTP: the real server on loopback, and a client that can send anything.

mod guards;
mod tokens;
mod tools;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::Home;

const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

struct Server {
    process: Child,
    /// Its first line of output.
    started: Value,
    address: String,
}

struct Answer {
    status: u16,
    /// In lower case.
    head: String,
    body: String,
}

impl Server {
    fn start(home: &Home, flags: &[&str]) -> Self {
        Self::spawn(&mut home.command(&[&["--json", "mcp", "--http", "0"], flags].concat()))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        let url = started["url"].as_str().unwrap();
        let address = url.strip_prefix("http://").unwrap().strip_suffix("/mcp").unwrap().into();
        Self { process, started, address }
    }

    #[track_caller]
    fn token(&self) -> &str {
        self.started["token"].as_str().unwrap()
    }

    /// Sends a request's head. `headers` take the place of the usual ones of the same name.
    fn open(&self, headers: &[(&str, &str)]) -> TcpStream {
        let usual = [
            ("Host", self.address.as_str()),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("Connection", "close"),
        ];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|given| given.0 != *name));
        let lines = usual.chain(headers).map(|(name, value)| format!("{name}: {value}\r\n"));
        let head = format!("POST /mcp HTTP/1.1\r\n{}\r\n", String::from_iter(lines));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    fn send(&self, headers: &[(&str, &str)], body: &str) -> Answer {
        let length = body.len().to_string();
        finish(self.open(&[headers, &[("Content-Length", &length)]].concat()), body)
    }

    fn post(&self, token: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        self.send(&[headers, &[("Authorization", &bearer(token))]].concat(), body)
    }

    fn ping(&self, token: &str) -> u16 {
        self.post(token, &[], PING).status
    }

    #[track_caller]
    fn call(&self, token: &str, tool: &str, arguments: Value) -> Value {
        let answer = self.post(token, &[], &tool_call(tool, arguments));
        assert_eq!(answer.status, 200, "{}", answer.body);
        serde_json::from_str::<Value>(&answer.body).unwrap()["result"].take()
    }

    /// The snippets that a search finds, as one text.
    #[track_caller]
    fn search(&self, token: &str, query: &str) -> String {
        let found = self.call(token, "memory_search", json!({ "query": query }));
        crate::support::each(&found["structuredContent"]["results"], "snippet").join("\n")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn finish(mut stream: TcpStream, body: &str) -> Answer {
    stream.write_all(body.as_bytes()).unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    Answer { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
}

fn bearer(token: &str) -> String {
    format!("Bearer {token}")
}

fn tool_call(tool: &str, arguments: Value) -> String {
    let params = json!({ "name": tool, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string()
}

fn add_token(home: &Home, name: &str, profile: &str) -> String {
    home.json(&["mcp", "token", "add", name, "--as", profile])["token"].as_str().unwrap().into()
}

/// A home with one memory for the owner and one for anybody.
fn home_with_two_gates() -> Home {
    let home = Home::new();
    home.add(&["The back gate sticks in winter"]);
    home.add(&["The front gate opens at nine", "--tag", "public"]);
    home
}
