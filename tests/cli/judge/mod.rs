//! From raw messages to memories, by each kind of judge.

mod command;
mod endpoint;
mod exchange;
mod host;
mod keywords;
mod promoting;
mod providers;
mod summaries;
mod tidy;
mod waiting;

use serde_json::{Value, json};

use crate::http_mock::{Mock, Reply};
use crate::support::Home;

const NOTHING: &str = r#"{"memories":[]}"#;

fn completion(content: &str) -> Reply {
    let answer = json!({ "choices": [{ "message": { "content": content } }] });
    Reply::Body(200, answer.to_string().into_bytes())
}

/// A home whose judge is the mock, with more `settings` for it.
fn home_using(mock: &Mock, settings: &str) -> Home {
    let mut home = Home::new();
    home.set("OTOLITH_JUDGE_KEY", "key-from-the-environment");
    let config = format!("[judge]\nurl = '{}/v1'\nmodel = 'small'\n{settings}\n", mock.url);
    home.write(".otolith/config.toml", config);
    home
}

/// The prompt of each request that the mock has had.
fn prompts(mock: &Mock) -> Vec<Value> {
    let prompt = |body: &str| {
        let body: Value = serde_json::from_str(body).unwrap();
        serde_json::from_str(body["messages"][1]["content"].as_str().unwrap()).unwrap()
    };
    mock.requests().iter().map(|request| prompt(&request.body)).collect()
}

/// Adds a message that holds nothing to keep, and scans.
fn say(home: &Home, number: usize) -> Value {
    let remark = crate::transcripts::user(&number.to_string(), &format!("Remark {number}"));
    home.converse("talk", &[remark]);
    home.json(&["scan"])
}

/// A model's reply with one memory.
fn reply(category: &str, text: &str, cites: &[u32]) -> Value {
    json!({ "memories": [{ "category": category, "text": text, "cites": cites }] })
}
