//! Hermes's tables of sessions and messages.
//!
//! Compacting or branching a conversation inserts copies of its messages, with no mark on them.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Row};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::audience::{Audience, in_key};
use super::{HEADER, prompt};
use crate::hosts::tables::{self, RowFate, Session, Tables, Visit, field};
use crate::hosts::{Host, event, lines};

pub(super) const TABLES: Tables = Tables {
    find: |variables| Vec::from_iter(Host::Hermes.folder(variables).map(|it| it.join("state.db"))),
    needs: &[
        ("sessions", &["id", "source", "user_id"]),
        ("messages", &["id", "session_id", "role", "content", "timestamp"]),
    ],
    rewrites: true,
    sessions,
    records,
    out_of_reach,
};

/// Copies are written within this many seconds of one another, which no model's reply is.
const BURST: f64 = 0.05;
/// The limit of `BURST` at a branch's start, whose copies are written one by one.
const SLOW_BURST: f64 = 2.0;
/// More ancestors than any conversation has. The limit stops a session that is its own parent.
const MOST_ANCESTORS: usize = 200;

/// A row of `sessions`.
pub(super) struct SessionRow {
    id: String,
    source: String,
    sender: Option<String>,
    chat_type: Option<String>,
    folder: Option<String>,
    branch: Option<String>,
    parent: Option<String>,
    started: Option<f64>,
    ended: Option<f64>,
    /// Whether a session that starts when this one ends is its continuation.
    was_continued: bool,
    /// Whether it is a subagent's, where it says.
    is_delegated: Option<bool>,
}

impl SessionRow {
    fn of(row: &Row) -> rusqlite::Result<Self> {
        let label = |name| event::label(&tables::plain(row, name));
        let (config, key) = (tables::json(row, "model_config"), label("session_key"));
        // A session that was handed from the terminal to a chat keeps its source.
        let (platform, kind) = key.as_deref().and_then(in_key).unzip();
        let is_own = !config["_branched_from"].is_null() || key.is_some();
        Ok(Self {
            id: row.get("id")?,
            source: platform.map(String::from).or(label("source")).unwrap_or_default(),
            sender: label("user_id"),
            chat_type: label("chat_type").or(kind.map(String::from)),
            folder: label("cwd").or(event::label(&config["cwd"])),
            branch: label("git_branch"),
            parent: label("parent_session_id"),
            started: field(row, "started_at"),
            ended: field(row, "ended_at"),
            was_continued: matches!(
                label("end_reason").as_deref(),
                Some("compression" | "branched")
            ),
            is_delegated: config.get("_delegate_from").map(|_| true).or(is_own.then_some(false)),
        })
    }

    /// Older versions give a subagent's session its parent's source, and no mark.
    fn continues(&self, parent: &Self) -> bool {
        let is_later = parent.ended.zip(self.started).is_none_or(|(end, start)| end <= start);
        self.is_delegated.map_or(parent.was_continued && is_later, |is| !is)
    }
}

/// A session, then those that it continues. Empty for a subagent's session, or a missing one.
pub(super) fn lineage(connection: &Connection, session: &str) -> rusqlite::Result<Vec<SessionRow>> {
    let mut statement = connection.prepare_cached("SELECT * FROM sessions WHERE id = ?1")?;
    let (mut lineage, mut next) = (Vec::<SessionRow>::new(), Some(session.to_string()));
    while let Some(id) = next.filter(|_| lineage.len() < MOST_ANCESTORS)
        && let Some(link) = statement.query_row([id], SessionRow::of).optional()?
    {
        let is_spawned = lineage.last().is_some_and(|child| !child.continues(&link));
        if is_spawned || link.is_delegated == Some(true) {
            return Ok(Vec::new());
        }
        next = link.parent.clone();
        lineage.push(link);
    }
    Ok(lineage)
}

/// A session's audience. A continuation may leave fields out, and then inherits them.
pub(super) fn audience(lineage: &[SessionRow]) -> Audience {
    let Some(own) = lineage.first() else { return Audience::Other };
    let inherited = |get: fn(&SessionRow) -> Option<&str>| lineage.iter().find_map(get);
    Audience::of(
        &own.source,
        inherited(|link| link.sender.as_deref()),
        inherited(|link| link.chat_type.as_deref()),
        inherited(|link| link.folder.as_deref()),
    )
}

fn sessions(connection: &Connection) -> rusqlite::Result<Vec<Session>> {
    let can_undo = tables::columns(connection, "messages")?.contains("active");
    let sql = format!(
        "SELECT session_id, concat_ws(' ', count(*), max(id), {}) FROM messages
         GROUP BY session_id ORDER BY min(id)",
        if can_undo { "sum(active)" } else { "0" }
    );
    let mut statement = connection.prepare(&sql)?;
    let sessions = statement.query_map([], |row| {
        let id: String = row.get(0)?;
        let attended = audience(&lineage(connection, &id)?) != Audience::Other;
        Ok(Session { id, stamp: row.get(1)?, attended })
    })?;
    sessions.collect()
}

/// Visits a session's records, after those of the sessions it continues, whose requests still hold.
fn records(connection: &Connection, session: &str, visit: Visit) -> rusqlite::Result<()> {
    let lineage = lineage(connection, session)?;
    let (folder, channel, sender) = match audience(&lineage) {
        Audience::Local(folder) => (folder, None, None),
        Audience::Direct { channel, sender } => (None, Some(channel), Some(sender)),
        Audience::Other => (None, Some("unknown".into()), None),
    };
    let branch = lineage.iter().find_map(|link| link.branch.as_deref());
    visit(json!({ "role": HEADER, "cwd": folder, "git_branch": branch }), RowFate::Live);
    let ancestors = lineage.windows(2).rev().map(|pair| (pair[1].id.as_str(), pair[0].started));
    let mut statement = connection.prepare_cached(
        "SELECT m.*, gap FROM messages m JOIN (
             SELECT id, min(abs(timestamp - lag(timestamp, 1, 0) OVER byid),
                            abs(timestamp - lead(timestamp, 1, 0) OVER byid)) AS gap
             FROM messages WHERE session_id = ?1 WINDOW byid AS (ORDER BY id)
         ) USING (id) WHERE ?2 IS NULL OR timestamp <= ?2 ORDER BY id",
    )?;
    // The times at which each message was seen, by its content.
    let mut seen: HashMap<u128, Vec<Value>> = HashMap::new();
    for (id, until) in ancestors.chain([(session, None)]) {
        let (mut rows, mut burst) = (statement.query((id, until))?, SLOW_BURST);
        while let Some(row) = rows.next()? {
            let mut record = message_in(row);
            (record["channel"], record["sender"]) = (channel.clone().into(), sender.clone().into());
            let is_undone = field(row, "active") == Some(0) && field(row, "compacted") != Some(1);
            let standing = match id == session {
                true if is_undone => RowFate::Undone,
                true => RowFate::Live,
                false => RowFate::Background,
            };
            let call = [&record["tool_call_id"], &record["tool_calls"][0]["id"]];
            let content = json!([record["role"], record["content"], call]).to_string();
            let times = seen.entry(xxh3_128(content.as_bytes())).or_default();
            let is_copy = times.contains(&record["timestamp"])
                || !times.is_empty() && field::<f64>(row, "gap").is_some_and(|gap| gap < burst);
            burst = if is_copy { burst } else { BURST };
            times.push(record["timestamp"].clone());
            let is_workers =
                record["content"].as_str().is_some_and(|it| it.starts_with(prompt::KANBAN));
            let standing = if is_copy && !is_undone { RowFate::Repeated } else { standing };
            if is_workers && record["role"] == "user" || !visit(record, standing) {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn message_in(row: &Row) -> Value {
    let names = ["role", "timestamp", "tool_call_id", "tool_name", "finish_reason", "observed"];
    // What hooks added is only in `api_content`, which is never captured.
    let names = names.into_iter().chain(["api_content"]);
    let mut message = Value::from_iter(names.map(|name| (name, tables::plain(row, name))));
    message["tool_calls"] = tables::json(row, "tool_calls");
    // A NUL opens content that is more than text, and then comes the name of its encoding.
    message["content"] = match tables::bytes(row, "content").and_then(|it| it.strip_prefix(b"\0")) {
        Some(encoded) => {
            let parts = encoded.strip_prefix(b"json:").and_then(|json| lines::parse(json).ok());
            parts.unwrap_or_else(|| json!({}))
        }
        None => tables::plain(row, "content"),
    };
    message
}

/// Hermes counts each session's messages, so a count with no rows says that they are elsewhere.
fn out_of_reach(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let sql = "SELECT 1 FROM sessions s WHERE message_count > 0
               AND NOT EXISTS (SELECT 1 FROM messages WHERE session_id = s.id)";
    let has_moved = tables::columns(connection, "sessions")?.contains("message_count")
        && connection.prepare(sql)?.exists([])?;
    Ok(has_moved.then(|| t!("counts messages that `messages` lacks").into()))
}
