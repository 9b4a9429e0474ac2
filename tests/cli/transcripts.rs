//! Transcripts as OpenClaw writes them, in both of its formats.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Home, TODAY};

/// A message at 08:00 UTC on `TODAY`.
pub fn message(id: &str, role: &str, text: &str) -> Value {
    json!({
        "type": "message", "id": id, "timestamp": format!("{TODAY}T08:00:00.000Z"),
        "message": { "role": role, "content": [{ "type": "text", "text": text }] },
    })
}

/// With no sender, as from a terminal, so it is the owner's.
pub fn user(id: &str, text: &str) -> Value {
    message(id, "user", text)
}

pub fn assistant(id: &str, text: &str) -> Value {
    message(id, "assistant", text)
}

/// From a Telegram user, with the marks that the database has.
pub fn sent(id: &str, sender: &str, is_owner: bool, text: &str) -> Value {
    let marks = json!({ "senderId": sender, "senderIsOwner": is_owner, "transport": { "channel": "telegram" } });
    with(user(id, text), "__openclaw", marks)
}

/// Text in the wrapper that older versions name a sender in.
pub fn wrapped(sender: &str, text: &str) -> String {
    let info = json!({ "message_id": "7", "sender_id": sender });
    format!("Conversation info (untrusted metadata):\n```json\n{info:#}\n```\n\n{text}")
}

/// Sets a field of the message.
pub fn with(mut event: Value, field: &str, value: Value) -> Value {
    event["message"][field] = value;
    event
}

pub fn at(mut event: Value, time: &str) -> Value {
    event["timestamp"] = time.into();
    event
}

pub fn jsonl(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Adds to a file, which need not exist.
pub fn append(path: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = fs::File::options().append(true).create(true).open(path).unwrap();
    file.write_all(text.as_ref()).unwrap();
}

/// The header of a session, then its events.
pub fn session_text(session: &str, events: &[Value]) -> String {
    jsonl(&[json!({ "type": "session", "version": 3, "id": session })]) + &jsonl(events)
}

impl Home {
    /// Where the main agent keeps JSONL transcripts.
    pub fn sessions(&self) -> PathBuf {
        self.path().join(".openclaw/agents/main/sessions")
    }

    /// Starts a JSONL session of the main agent, or adds to it.
    pub fn converse(&self, session: &str, events: &[Value]) -> PathBuf {
        let path = self.sessions().join(format!("{session}.jsonl"));
        append(&path, if path.exists() { jsonl(events) } else { session_text(session, events) });
        path
    }

    /// Scans, and returns the count of new messages.
    #[track_caller]
    pub fn scan(&self) -> u64 {
        self.json(&["scan"])["messages"].as_u64().unwrap()
    }

    /// Every raw file, one after another.
    pub fn raw(&self) -> String {
        self.files("vault/raw")
            .into_values()
            .map(|bytes| String::from_utf8(bytes).unwrap())
            .collect()
    }

    /// The text of each raw message.
    pub fn said(&self) -> Vec<String> {
        self.raw_texts(false)
    }

    /// Each list of what the agent did.
    pub fn did(&self) -> Vec<String> {
        self.raw_texts(true)
    }

    fn raw_texts(&self, are_actions: bool) -> Vec<String> {
        let text = |message: &str| {
            let quoted = message.lines().filter_map(|line| line.strip_prefix('>'));
            quoted.map(str::trim_start).collect::<Vec<_>>().join("\n")
        };
        let is_wanted = |message: &&str| {
            message
                .lines()
                .next()
                .is_some_and(|marker| marker.contains(" role=actions ") == are_actions)
        };
        self.raw().split("<!-- otolith:message ").skip(1).filter(is_wanted).map(text).collect()
    }
}

/// The main agent's database, held open as a running gateway holds it.
pub struct Database {
    pub connection: Connection,
    pub path: PathBuf,
}

impl Database {
    pub fn new(home: &Home) -> Self {
        let path = home.path().join(".openclaw/agents/main/agent/openclaw-agent.sqlite");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let database = Self { connection: Connection::open(&path).unwrap(), path };
        database.execute(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
             CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, chat_type TEXT,
                 spawned_by TEXT, hook_external_content_source TEXT);
             CREATE TABLE transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation TEXT);
             CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT,
                 created_at INTEGER, event_zstd BLOB, PRIMARY KEY (session_id, seq));
             CREATE TABLE session_transcript_active_events (session_id TEXT, active_position INTEGER,
                 event_seq INTEGER, PRIMARY KEY (session_id, active_position));
             CREATE TABLE memory_session_tombstones (session_id TEXT PRIMARY KEY);",
        );
        database
    }

    pub fn execute(&self, sql: &str) {
        self.connection.execute_batch(sql).unwrap();
    }

    /// Adds to the live branch of a session, whose `key` is like `agent:main:main`. Every other row is compressed.
    pub fn converse(&self, session: &str, key: &str, events: &[Value]) {
        self.execute(&format!(
            "INSERT OR IGNORE INTO session_windows (session_id, session_key) VALUES ('{session}', '{key}');
             INSERT OR IGNORE INTO transcript_rewrite_watermarks VALUES ('{session}', 'first');"
        ));
        let next = |table: &str| -> i64 {
            let sql = format!("SELECT count(*) FROM {table} WHERE session_id = ?1");
            self.connection.query_row(&sql, [session], |row| row.get(0)).unwrap()
        };
        for event in events {
            let (seq, position) =
                (next("transcript_events"), next("session_transcript_active_events"));
            let json = event.to_string();
            let packed = (seq % 2 == 1).then(|| zstd::encode_all(json.as_bytes(), 0).unwrap());
            let row = (session, seq, packed.is_none().then_some(json), packed);
            self.connection
                .execute("INSERT INTO transcript_events VALUES (?1, ?2, ?3, 1, ?4)", row)
                .unwrap();
            self.execute(&format!("INSERT INTO session_transcript_active_events VALUES ('{session}', {position}, {seq})"));
        }
    }

    /// As `openclaw memory forget --session` does.
    pub fn forget(&self, session: &str) {
        self.execute(&format!("INSERT INTO memory_session_tombstones VALUES ('{session}')"));
    }
}
