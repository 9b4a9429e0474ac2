//! OpenClaw's SQLite transcripts. The file also holds credentials, so it is only ever queried.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};

use super::sessions::Session;
use crate::hosts::event::Chat;
use crate::hosts::lines::{self, JsonLine};
use crate::hosts::tables::{self, field};
use crate::hosts::{Host, format};
use crate::{Error, Result, limits};

/// What a SQLite file starts with.
pub const MAGIC: &[u8] = b"SQLite format 3\0";

const EVENTS: &str = "transcript_events";
const LIVE: &str = "session_transcript_active_events";
const GENERATIONS: &str = "transcript_rewrite_watermarks";
const COLD: &str = "session_transcript_cold_archives";
/// The first schema known to hold the transcripts.
const SCHEMA_WITH_EVENTS: i64 = 23;
const TOMBSTONES: &str = "memory_session_tombstones";

/// One snapshot of an agent's database. Every table but that of the events may be missing.
pub struct Database<'a> {
    path: &'a Path,
    connection: Connection,
    tables: BTreeSet<String>,
}

/// An event's place in a session's history. A rewrite or a change of branch moves what is there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventPosition {
    generation: Option<String>,
    /// Whether `position` counts along the live branch, rather than all events.
    live: bool,
    pub position: i64,
    pub seq: i64,
    pub created: Option<i64>,
}

impl<'a> Database<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let open = || {
            let connection = tables::snapshot(path)?;
            let tables =
                column(&connection, "SELECT name FROM sqlite_schema WHERE type = 'table'")?;
            Ok(Self { path, connection, tables })
        };
        let database = open().map_err(|cause| unreadable(path, &cause))?;
        let columns = tables::columns(&database.connection, EVENTS);
        let columns = columns.map_err(|cause| unreadable(path, &cause))?;
        match ["session_id", "seq", "event_json"].iter().find(|it| !columns.contains(**it)) {
            Some(column) if database.has_transcripts() => {
                let cause = t!(
                    "{path} has no column `{events}.{column}`",
                    events = EVENTS,
                    column,
                    path = path.display()
                );
                Err(Error::damaged(format::changed(Some(Host::OpenClaw), &cause)))
            }
            _ => Ok(database),
        }
    }

    /// Before 2026.8 the same file held everything but transcripts.
    pub fn has_transcripts(&self) -> bool {
        self.tables.contains(EVENTS)
    }

    /// Whether it is of a version that has conversations, and yet has no table of them.
    pub fn keeps_them_elsewhere(&self) -> Result<bool> {
        let schema = self.query("PRAGMA user_version", [], |row| row.get::<_, i64>(0))?;
        let is_recent =
            schema >= Some(SCHEMA_WITH_EVENTS) || self.tables.contains("session_windows");
        Ok(is_recent && !self.has_transcripts())
    }

    /// The sessions whose events were moved to cold storage, each with the `seq` of its last.
    pub fn cold_sessions(&self) -> Result<BTreeMap<String, i64>> {
        if !self.tables.contains(COLD) {
            return Ok(BTreeMap::new());
        }
        let read = || -> rusqlite::Result<BTreeMap<String, i64>> {
            let mut statement = self.connection.prepare(&format!("SELECT * FROM {COLD}"))?;
            let last = |row: &Row| field(row, "last_seq").unwrap_or(i64::MAX);
            statement.query_map([], |row| Ok((row.get("session_id")?, last(row))))?.collect()
        };
        read().map_err(|cause| unreadable(self.path, &cause))
    }

    /// Whether an event after `read` has its row here and its text somewhere else.
    pub fn has_hollow_events(&self, session: &str, read: Option<&EventPosition>) -> bool {
        let columns = tables::columns(&self.connection, EVENTS).unwrap_or_default();
        let packed = if columns.contains("event_zstd") { "event_zstd" } else { "NULL" };
        let sql = format!(
            "SELECT 1 FROM {EVENTS} WHERE session_id = ?1 AND seq > ?2 \
             AND event_json IS NULL AND {packed} IS NULL LIMIT 1"
        );
        let found = self.query(&sql, (session, read.map_or(-1, |place| place.seq)), |_| Ok(()));
        found.is_ok_and(|row| row.is_some())
    }

    pub fn tombstones(&self) -> Result<BTreeSet<String>> {
        if !self.tables.contains(TOMBSTONES) {
            return Ok(BTreeSet::new());
        }
        let sql = format!("SELECT session_id FROM {TOMBSTONES}");
        column(&self.connection, &sql).map_err(|cause| unreadable(self.path, &cause))
    }

    /// The sessions' IDs, found by hopping along the index, as `DISTINCT` would walk every event.
    pub fn sessions(&self) -> Result<Vec<String>> {
        let sql =
            format!("SELECT session_id FROM {EVENTS} WHERE session_id > ?1 ORDER BY 1 LIMIT 1");
        let mut sessions: Vec<String> = Vec::new();
        while self.has_transcripts()
            && let Some(next) =
                self.one(&sql, sessions.last().map_or("", |id| id), |row| row.get(0))?
        {
            sessions.push(next);
        }
        Ok(sessions)
    }

    pub fn chat(&self, session: &str) -> Result<Chat> {
        let table = ["session_windows", "sessions"].into_iter().find(|t| self.tables.contains(*t));
        let Some(table) = table else { return Ok(Chat::default()) };
        let chat =
            self.one(&format!("SELECT * FROM {table} WHERE session_id = ?1"), session, |row| {
                let session = Session {
                    chat_type: field(row, "chat_type"),
                    spawned_by: field(row, "spawned_by"),
                    hook_external_content_source: field(row, "hook_external_content_source"),
                    ..Session::default()
                };
                Ok(session.chat(&field::<String>(row, "session_key").unwrap_or_default()))
            });
        Ok(chat?.unwrap_or_default())
    }

    /// The place of the session's last event.
    pub fn end(&self, session: &str) -> Result<Option<EventPosition>> {
        if self.tables.contains(LIVE)
            && let Some(place) = self.place(session, true, i64::MAX)?
        {
            return Ok(Some(place));
        }
        self.place(session, false, i64::MAX)
    }

    /// Whether the history that ends at `end` still passes through `earlier`.
    pub fn continues(
        &self,
        session: &str,
        earlier: &EventPosition,
        end: &EventPosition,
    ) -> Result<bool> {
        Ok(self.place(session, end.live, earlier.position)?.as_ref() == Some(earlier))
    }

    /// Visits the events at `positions` on the way to `end`, with their position and `seq`.
    pub fn each_event(
        &self,
        session: &str,
        end: Option<&EventPosition>,
        positions: std::ops::RangeInclusive<i64>,
        mut visit: impl FnMut(i64, i64, JsonLine) -> Result<()>,
    ) -> Result<()> {
        let failed = |cause| unreadable(self.path, &cause);
        let (events, position) = history(end.is_some_and(|end| end.live));
        let sql =
            format!("SELECT {position}, e.* {events} AND {position} BETWEEN ?2 AND ?3 ORDER BY 1");
        let mut statement = self.connection.prepare_cached(&sql).map_err(failed)?;
        let mut rows =
            statement.query((session, positions.start(), positions.end())).map_err(failed)?;
        while let Some(row) = rows.next().map_err(failed)? {
            visit(
                row.get(0).map_err(failed)?,
                field(row, "seq").unwrap_or_default(),
                event_in(row),
            )?;
        }
        Ok(())
    }

    /// The place of the last event at or before `position`.
    fn place(&self, session: &str, live: bool, position: i64) -> Result<Option<EventPosition>> {
        let mut generation = None;
        if self.tables.contains(GENERATIONS) {
            let sql = format!("SELECT generation FROM {GENERATIONS} WHERE session_id = ?1");
            generation = self.one(&sql, session, |row| row.get(0))?;
        }
        let (events, order) = history(live);
        let sql = format!("SELECT {order}, e.* {events} AND {order} <= ?2 ORDER BY 1 DESC LIMIT 1");
        self.query(&sql, (session, position), |row| {
            let (position, seq, created) = (row.get(0)?, row.get("seq")?, field(row, "created_at"));
            Ok(EventPosition { generation, live, position, seq, created })
        })
    }

    fn one<T>(
        &self,
        sql: &str,
        session: &str,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.query(sql, [session], read)
    }

    fn query<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let statement = self.connection.prepare_cached(sql);
        statement
            .and_then(|mut statement| statement.query_row(parameters, read).optional())
            .map_err(|cause| unreadable(self.path, &cause))
    }
}

/// The SQL for a session's events, and the column that orders them.
fn history(live: bool) -> (String, &'static str) {
    if live {
        let join = "e.session_id = a.session_id AND e.seq = a.event_seq";
        (
            format!("FROM {LIVE} a CROSS JOIN {EVENTS} e ON {join} WHERE a.session_id = ?1"),
            "a.active_position",
        )
    } else {
        (format!("FROM {EVENTS} e WHERE e.session_id = ?1"), "e.seq")
    }
}

fn column(connection: &Connection, sql: &str) -> rusqlite::Result<BTreeSet<String>> {
    connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

fn event_in(row: &Row) -> JsonLine {
    let bytes = |name| tables::bytes(row, name);
    let unpack = || -> io::Result<Vec<u8>> {
        let mut json = Vec::new();
        let packed = zstd::Decoder::with_buffer(bytes("event_zstd").unwrap_or_default())?;
        packed.take(limits::RECORD_BYTES as u64).read_to_end(&mut json)?;
        Ok(json)
    };
    match bytes("event_json") {
        Some(json) => lines::parse(json),
        None if bytes("event_zstd").is_none() => Ok(serde_json::Value::Null),
        None => unpack().map_or(Err(t!("can't be unpacked")), |json| lines::parse(&json)),
    }
}

fn unreadable(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::damaged(t!("can't read {path}: {cause}", cause, path = path.display()))
        .hint(t!("check its permissions, or run `openclaw doctor`"))
}
