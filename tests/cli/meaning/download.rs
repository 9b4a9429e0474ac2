//! A model's download, through a hub that sends its weights on to another host.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use sha2::{Digest, Sha256};

use super::model_files;
use super::tiny::{Tiny, assert_same_direction};
use crate::http_mock::{Mock, Reply, Request};
use crate::support::Home;

const WEIGHTS: &str = "model.safetensors";
const INSTALL: [&str; 3] = ["model", "install", "acme/tiny"];

fn weights(seed: u64) -> Vec<u8> {
    Tiny::new(seed).files("F32").remove(WEIGHTS).unwrap()
}

/// Serves the small files itself, and sends the weights on to `storage` with their hash.
fn hub(home: &mut Home, seed: u64, storage: &str) -> Mock {
    let files = Tiny::new(seed).files("F32");
    let hash = hex::encode(Sha256::digest(&files[WEIGHTS]));
    let headers =
        format!("Location: {storage}/blob?signature=s1gned\r\nX-Linked-ETag: \"{hash}\"\r\n");
    let hub = Mock::start(move |request| {
        match request.path.trim_start_matches("/acme/tiny/resolve/main/") {
            WEIGHTS => {
                Reply::Detailed { status: 302, headers: headers.clone(), body: Vec::new(), sent: 0 }
            }
            file => files
                .get(file)
                .map_or(Reply::Body(404, Vec::new()), |it| Reply::Body(200, it.clone())),
        }
    });
    home.set("HF_ENDPOINT", &hub.url);
    hub
}

/// Honours a range, and hangs up at byte `end` of the file.
fn stored(request: &Request, bytes: &[u8], end: usize) -> Reply {
    let start = request.range.as_ref().map(|it| it["bytes=".len()..it.len() - 1].parse().unwrap());
    let (status, headers) = match start {
        Some(start) => {
            (206, format!("Content-Range: bytes {start}-{}/{}\r\n", bytes.len() - 1, bytes.len()))
        }
        None => (200, String::new()),
    };
    let start = start.unwrap_or(0);
    Reply::Detailed {
        status,
        headers,
        body: bytes[start..].into(),
        sent: end.saturating_sub(start),
    }
}

fn ranges(storage: &Mock) -> Vec<Option<String>> {
    storage.requests().into_iter().map(|request| request.range).collect()
}

#[track_caller]
fn assert_installed(home: &Home, seed: u64) {
    let found = home.json(&["model", "embed", "key"]);
    assert_same_direction(&found, &Tiny::new(seed).mean("[CLS] key [SEP]"));
    assert_eq!(
        model_files(home),
        ["config.json", "installed.json", "lock", WEIGHTS, "tokenizer.json"]
    );
}

#[test]
fn a_download_goes_on_from_where_it_dropped_and_waits_out_a_rate_limit() {
    let (mut home, bytes, requests) = (Home::new(), weights(1), AtomicUsize::new(0));
    let most = bytes.len() * 95 / 100;
    let storage = Mock::start(move |request| match requests.fetch_add(1, SeqCst) {
        0 => stored(request, &bytes, most),
        1 => Reply::RetryAfter(1),
        _ => stored(request, &bytes, usize::MAX),
    });
    let _hub = hub(&mut home, 1, &storage.url);
    home.set("HF_TOKEN", "let-me-in");
    home.run(&INSTALL);
    assert_installed(&home, 1);
    let rest = Some(format!("bytes={most}-"));
    assert_eq!(ranges(&storage), [None, rest.clone(), rest]);
    assert!(storage.requests().iter().all(|request| request.authorization.is_none()));
}

#[test]
fn the_next_run_goes_on_too_unless_the_file_has_changed() {
    for (seed, starts_over) in [(1, false), (2, true)] {
        let (mut home, bytes) = (Home::new(), weights(1));
        let dropping = Mock::start(move |request| match request.range {
            None => stored(request, &bytes, 1000),
            Some(_) => Reply::RetryAfter(3600),
        });
        let _hub = hub(&mut home, 1, &dropping.url);
        assert!(home.error(&INSTALL).contains("answered 429"));

        let bytes = weights(seed);
        let storage = Mock::start(move |request| stored(request, &bytes, usize::MAX));
        let _hub = hub(&mut home, seed, &storage.url);
        home.run(&INSTALL);
        assert_installed(&home, seed);
        let expected = [Some("bytes=1000-".to_string()), None];
        assert_eq!(ranges(&storage), expected[..1 + usize::from(starts_over)]);
    }
}

#[test]
fn a_host_that_knows_no_ranges_is_read_from_the_start() {
    let (mut home, bytes, was_cut) = (Home::new(), weights(1), AtomicBool::new(false));
    let storage = Mock::start(move |_| match was_cut.swap(true, SeqCst) {
        false => Reply::CutShort(bytes.clone()),
        true => Reply::Body(200, bytes.clone()),
    });
    let _hub = hub(&mut home, 1, &storage.url);
    home.run(&INSTALL);
    assert_installed(&home, 1);
}

#[test]
fn weights_that_run_but_are_not_the_hubs_are_refused() {
    let (mut home, others) = (Home::new(), Arc::new(weights(2)));
    let storage = Mock::start(move |request| stored(request, &others, usize::MAX));
    let _hub = hub(&mut home, 1, &storage.url);
    assert!(home.error(&INSTALL).contains("don't match the file's SHA-256 hash"));
    assert_eq!(model_files(&home), ["lock"]);
}

#[test]
fn the_error_names_the_host_that_failed() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let hanging_up = format!("http://{}", silent.local_addr().unwrap());
    std::thread::spawn(move || silent.incoming().for_each(drop));
    let [forbidding, lacking] =
        [403, 404].map(|it| Mock::start(move |_| Reply::Body(it, Vec::new())));
    for (storage, cause) in [
        (&hanging_up, "can't be reached"),
        (&forbidding.url, "answered 403"),
        (&lacking.url, "answered 404"),
    ] {
        let mut home = Home::new();
        let _hub = hub(&mut home, 1, storage);
        let error = home.error(&INSTALL);
        let blamed = format!("sends it on to {}, which {cause}", &storage["http://".len()..]);
        assert!(error.contains(&blamed) && !error.contains("s1gned"), "{error}");
    }
}
