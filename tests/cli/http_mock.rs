//! An HTTP server on loopback that answers as a test says, and keeps what it was asked.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Default)]
pub struct Request {
    pub path: String,
    pub authorization: Option<String>,
    pub range: Option<String>,
    pub body: String,
}

pub enum Reply {
    Body(u16, Vec<u8>),
    /// Promises all of the bytes, and hangs up halfway.
    CutShort(Vec<u8>),
    Redirect(String),
    /// Too many requests: come back in so many seconds.
    RetryAfter(u32),
    /// A status and more header lines. It promises all of the bytes, and sends so many.
    Detailed {
        status: u16,
        headers: String,
        body: Vec<u8>,
        sent: usize,
    },
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (requests, answer) = (Arc::clone(&mock.requests), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, answer) = (Arc::clone(&requests), Arc::clone(&answer));
                thread::spawn(move || {
                    let request = read(&stream);
                    requests.lock().unwrap().push(request.clone());
                    let _ = stream.write_all(&bytes(answer(&request)));
                });
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        headers
            .find(|(found, _)| found.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.to_string())
    };
    let mut body = String::new();
    reader
        .take(header("content-length").map_or(0, |length| length.parse().unwrap()))
        .read_to_string(&mut body)
        .unwrap();
    Request {
        path: head[0].split(' ').nth(1).unwrap().into(),
        authorization: header("authorization"),
        range: header("range"),
        body,
    }
}

fn bytes(reply: Reply) -> Vec<u8> {
    let head = |status: u16, length: usize, more: &str| {
        format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{more}\r\n"
        )
        .into_bytes()
    };
    match reply {
        Reply::Body(status, body) => [head(status, body.len(), ""), body].concat(),
        Reply::CutShort(body) => [&head(200, body.len(), ""), &body[..body.len() / 2]].concat(),
        Reply::RetryAfter(seconds) => head(429, 0, &format!("Retry-After: {seconds}\r\n")),
        Reply::Detailed { status, headers, body, sent } => {
            [&head(status, body.len(), &headers), &body[..sent.min(body.len())]].concat()
        }
        Reply::Redirect(to) => head(302, 0, &format!("Location: {to}\r\n")),
    }
}
