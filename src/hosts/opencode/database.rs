//! OpenCode's tables of sessions, messages and parts. Its logins lie in the same file.

use std::collections::HashMap;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::Environment;
use crate::hosts::event;
use crate::hosts::tables::{self, RowFate, Session, Tables, Visit, field};

pub(super) const TABLES: Tables = Tables {
    find,
    needs: &[
        ("session", &["id", "parent_id", "directory"]),
        ("message", &["id", "session_id", "time_created", "time_updated", "data"]),
        ("part", &["id", "message_id", "session_id", "data"]),
    ],
    rewrites: false,
    sessions,
    records,
    out_of_reach,
};

/// OpenCode follows the XDG layout on every system.
pub(super) fn folder(environment: &Environment) -> Option<PathBuf> {
    let base = environment.path("XDG_DATA_HOME");
    Some(base.or_else(|| Some(environment.home()?.join(".local/share")))?.join("opencode"))
}

/// A build from another channel than the stable one has a file of its own.
fn find(environment: &Environment) -> Vec<PathBuf> {
    let Some(folder) = folder(environment) else { return Vec::new() };
    let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    let names = names.filter(|name| name.starts_with("opencode") && name.ends_with(".db"));
    let chosen = environment.get("OPENCODE_DB").map(String::from);
    names.chain(chosen).map(|name| folder.join(name)).collect()
}

fn sessions(connection: &Connection) -> rusqlite::Result<Vec<Session>> {
    let by_session = |sql: &str| -> rusqlite::Result<HashMap<String, String>> {
        let sql = format!("SELECT session_id, {sql} GROUP BY session_id");
        connection.prepare(&sql)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    };
    let messages = by_session("concat_ws(' ', count(*), max(time_updated)) FROM message")?;
    let parts = by_session("concat(count(*)) FROM part")?;
    let mut statement = connection.prepare("SELECT * FROM session ORDER BY rowid")?;
    let sessions = statement.query_map([], |row| {
        let id: String = row.get("id")?;
        let revert = &tables::json(row, "revert")["messageID"];
        Ok(Session {
            stamp: json!([messages.get(&id), parts.get(&id), revert]).to_string(),
            // A session with a parent is a subagent's.
            attended: event::label(&tables::plain(row, "parent_id")).is_none(),
            id,
        })
    })?;
    sessions.collect()
}

fn records(connection: &Connection, session: &str, visit: Visit) -> rusqlite::Result<()> {
    let (folder, revert, permission, created) =
        connection.query_row("SELECT * FROM session WHERE id = ?1", [session], |row| {
            let [revert, permission] = ["revert", "permission"].map(|it| tables::json(row, it));
            Ok((tables::plain(row, "directory"), revert, permission, field(row, "time_created")))
        })?;
    // `opencode run` has nobody to put a question to.
    let is_from_shell = event::parts(&permission)
        .iter()
        .any(|rule| rule["permission"] == "question" && rule["action"] == "deny");
    let copied_until = copied_until(connection, session, created)?;
    let mut parts =
        connection.prepare_cached("SELECT * FROM part WHERE message_id = ?1 ORDER BY id")?;
    let mut statement = connection.prepare_cached(
        "SELECT *, id = (SELECT max(id) FROM message WHERE session_id = ?1) AS is_last
         FROM message WHERE session_id = ?1 ORDER BY time_created, id",
    )?;
    let (mut rows, mut is_reverted) = (statement.query([session])?, false);
    while let Some(row) = rows.next()? {
        let id: String = row.get("id")?;
        let parts = parts.query_map([&id], |part| Ok(tables::json(part, "data")))?;
        let record = json!({
            "id": id,
            "time": tables::plain(row, "time_created"),
            "cwd": folder,
            "info": tables::json(row, "data"),
            "parts": parts.collect::<rusqlite::Result<Vec<Value>>>()?,
            "isFromShell": is_from_shell,
            "isLast": field::<bool>(row, "is_last"),
        });
        // What `/undo` took back stays until the next prompt, for `/redo` to restore.
        is_reverted |= revert["messageID"] == id;
        let is_copy = field::<i64>(row, "time_created").is_some_and(|it| Some(it) <= copied_until);
        if !visit(record, if is_reverted || is_copy { RowFate::Background } else { RowFate::Live })
        {
            break;
        }
    }
    Ok(())
}

/// A fork starts with copies that have new IDs but keep their times. Returns the time of the last
/// copy whose original still exists.
fn copied_until(
    connection: &Connection,
    session: &str,
    created: Option<i64>,
) -> rusqlite::Result<Option<i64>> {
    let earlier = "SELECT time_created FROM message WHERE session_id = ?1 AND time_created < ?2";
    if created.is_none() || !connection.prepare_cached(earlier)?.exists((session, created))? {
        return Ok(None);
    }
    let sql = format!(
        "SELECT max(m.time_created) FROM session s JOIN message m ON m.session_id = s.id
         WHERE s.time_created < ?2 AND m.time_created IN ({earlier})"
    );
    connection.query_row(&sql, (session, created), |row| row.get(0))
}

/// OpenCode has a second table for messages, which so far notes only a change of agent or model.
fn out_of_reach(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let columns = tables::columns(connection, "session_message")?;
    let has = |column: &str| columns.contains(column);
    if !has("session_id") {
        return Ok(None);
    }
    let is_said = if has("type") { "type NOT LIKE '%switched'" } else { "1" };
    let is_as_new =
        if has("time_created") { "m.time_updated >= n.time_created - 60000" } else { "1" };
    let sql = format!(
        "SELECT 1 FROM session_message n WHERE {is_said} AND NOT EXISTS
         (SELECT 1 FROM message m WHERE m.session_id = n.session_id AND {is_as_new})"
    );
    let has_moved = connection.prepare(&sql)?.exists([])?;
    Ok(has_moved.then(|| t!("has messages in `session_message` that `message` lacks").into()))
}
