//! Search by meaning.

mod default_model;
mod download;
mod endpoint;
mod install;
#[cfg(unix)]
mod lending;
mod limits;
mod proxies;
mod tiny;
mod vectors;

use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::support::Home;
use tiny::Tiny;

fn install_tiny(home: &Home) -> Tiny {
    let tiny = Tiny::new(1);
    home.run(&["model", "install", &tiny.write(&home.path().join("tiny"), "F32")]);
    tiny
}

/// The names of the files where the model is kept, sorted.
fn model_files(home: &Home) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(home.path().join(".local/share/otolith")).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let mut names: Vec<String> =
        files.map(|entry| entry.file_name().to_str().unwrap().into()).collect();
    names.sort();
    names
}

/// Waits for the background worker, which runs only when the machine has nothing else to do.
#[track_caller]
fn status_once(home: &Home, reached: impl Fn(&Value) -> bool) -> Value {
    for _ in 0..1500 {
        let status = home.json(&["model", "status"]);
        if reached(&status) {
            return status;
        }
        thread::sleep(Duration::from_millis(200));
    }
    panic!("still {}", home.json(&["model", "status"]));
}

fn snippets(found: &Value) -> Vec<&str> {
    crate::support::each(&found["results"], "snippet")
}
