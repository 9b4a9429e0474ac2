//! Importing ChatGPT's and Claude's exports and Claude Code's memory, and what `setup` finds.

#[cfg(unix)]
mod auto_memory;
mod chatgpt;
mod claude;
mod packing;
#[cfg(unix)]
mod setup;

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::Home;

/// 10:00 UTC on 2 June 2025.
const JUNE: f64 = 1_748_858_400.0;

/// Writes a file of the home, where commands start, and returns its path from there.
fn put<'a>(home: &Home, path: &'a str, contents: impl AsRef<[u8]>) -> &'a str {
    let file = home.path().join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, contents).unwrap();
    path
}

fn packed(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    packed(CompressionMethod::Deflated, files)
}

fn bytes(value: Value) -> Vec<u8> {
    value.to_string().into_bytes()
}

fn import(home: &Home, conversations: &[Value]) -> Value {
    home.json(&["import", put(home, "conversations.json", bytes(json!(conversations)))])
}

/// One of ChatGPT's messages.
fn said(role: &str, text: &str) -> Value {
    json!({
        "author": { "role": role, "name": null },
        "content": { "content_type": "text", "parts": [text] },
        "recipient": "all",
        "metadata": {},
    })
}

/// A conversation with ChatGPT that has one branch, whose nodes are `ID-0`, `ID-1` and so on.
fn chat_of(id: &str, start: f64, messages: Vec<Value>) -> Value {
    let (mut mapping, mut last) = (json!({ "root": { "message": null } }), "root".to_string());
    for (number, mut message) in messages.into_iter().enumerate() {
        let node = format!("{id}-{number}");
        message["create_time"] = json!(start + 60.0 * number as f64);
        mapping[&node] = json!({ "id": node, "parent": last, "message": message });
        last = node;
    }
    json!({ "id": id, "title": null, "create_time": start, "current_node": last, "mapping": mapping })
}

/// The owner speaks first, and then every other time.
fn chat(id: &str, turns: &[&str]) -> Value {
    let turns = turns.iter().zip(["user", "assistant"].into_iter().cycle());
    chat_of(id, JUNE, turns.map(|(text, role)| said(role, text)).collect())
}

/// The marker of the raw message that starts with `text`.
#[track_caller]
fn marker(home: &Home, text: &str) -> String {
    let raw = home.raw();
    let before = &raw[..raw.find(&format!("> {text}")).unwrap()];
    before.lines().nth_back(1).unwrap().into()
}
