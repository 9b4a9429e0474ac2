//! Hosts that keep their conversations in SQLite tables, and change the rows in place.
//!
//! Such a file may hold credentials too, so it is never copied, and only the tables that a reader
//! names are queried.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::{FromSql, ValueRef};
use rusqlite::{Connection, OpenFlags, Row};
use serde_json::Value;

use super::{Host, format};
use crate::{Environment, Error, Result};

/// How one host's database is read.
pub(super) struct Tables {
    /// Where the host's databases would be.
    pub find: fn(&Environment) -> Vec<PathBuf>,
    /// The tables and columns without which a conversation would be misread.
    pub needs: &'static [(&'static str, &'static [&'static str])],
    /// Whether the host may replace a whole history for reasons of its own.
    pub rewrites: bool,
    pub sessions: fn(&Connection) -> rusqlite::Result<Vec<Session>>,
    pub records: fn(&Connection, &str, Visit) -> rusqlite::Result<()>,
    /// Why some conversations are out of the reader's reach, if any are.
    pub out_of_reach: fn(&Connection) -> rusqlite::Result<Option<String>>,
}

/// Takes each record of a session in order, and returns whether to go on.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Value, RowFate) -> bool;

pub(crate) struct Session {
    pub id: String,
    /// Changes whenever the session's records may have changed.
    pub stamp: String,
    /// Whether a person may take part in the session.
    pub attended: bool,
}

/// What may become of a record.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum RowFate {
    Live,
    /// Context for what follows, not itself stored: another session's record, or a turn that may
    /// yet be restored.
    Background,
    /// A copy of a record that came before it.
    Repeated,
    /// The owner took it back.
    Undone,
}

/// One snapshot of a host's database.
pub(crate) struct Conversations<'a> {
    pub host: Host,
    path: &'a Path,
    connection: Connection,
    tables: &'static Tables,
}

impl<'a> Conversations<'a> {
    /// `None` for a host that keeps no such tables. A table or column that is missing is an error.
    pub fn open(host: Host, path: &'a Path) -> Result<Option<Self>> {
        let Some(tables) = host.description().tables else { return Ok(None) };
        let connection = snapshot(path).map_err(|cause| unreadable(host, path, &cause))?;
        for (table, needed) in tables.needs {
            let found = columns(&connection, table).map_err(|it| unreadable(host, path, &it))?;
            let lack = match needed.iter().find(|column| !found.contains(**column)) {
                Some(_) if found.is_empty() => t!("has no table `{table}`", table),
                Some(column) => t!("has no column `{table}.{column}`", table, column),
                None => continue,
            };
            let cause = format!("{} {lack}", path.display());
            return Err(Error::damaged(format::changed(Some(host), &cause)));
        }
        Ok(Some(Self { host, path, connection, tables }))
    }

    /// The sessions, oldest first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.checked((self.tables.sessions)(&self.connection))
    }

    pub fn each_record(&self, session: &str, visit: Visit) -> Result<()> {
        self.checked((self.tables.records)(&self.connection, session, visit))
    }

    pub fn out_of_reach(&self) -> Result<Option<String>> {
        let cause = self.checked((self.tables.out_of_reach)(&self.connection))?;
        let path = self.path.display();
        Ok(cause.map(|cause| format::changed(Some(self.host), &format!("{path} {cause}"))))
    }

    pub fn may_be_rewritten(&self) -> bool {
        self.tables.rewrites
    }

    fn checked<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        outcome.map_err(|cause| unreadable(self.host, self.path, &cause))
    }
}

impl Host {
    /// The host with the most of its tables in a database. One table alone is not enough.
    pub(crate) fn of_database(path: &Path) -> Option<Self> {
        let connection = snapshot(path).ok()?;
        let share = |host: Self| {
            let needs = host.description().tables?.needs.iter();
            let is_there = |table| columns(&connection, table).is_ok_and(|it| !it.is_empty());
            Some((needs.filter(|(table, _)| is_there(table)).count(), host))
        };
        Self::ALL.into_iter().filter_map(share).max().filter(|it| it.0 > 1).map(|it| it.1)
    }

    pub(crate) fn databases(self, environment: &Environment) -> Vec<PathBuf> {
        self.description().tables.map(|tables| (tables.find)(environment)).unwrap_or_default()
    }
}

/// Opens a database read-only and in one transaction, so that all queries see the same state.
pub(super) fn snapshot(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.execute_batch("BEGIN")?;
    Ok(connection)
}

/// A table's column names. Empty if there is no such table.
pub(super) fn columns(connection: &Connection, table: &str) -> rusqlite::Result<BTreeSet<String>> {
    let mut statement = connection.prepare_cached("SELECT name FROM pragma_table_info(?1)")?;
    statement.query_map([table], |row| row.get(0))?.collect()
}

/// A column's value. `None` if it is null, or this version of the schema lacks the column.
pub(super) fn field<T: FromSql>(row: &Row, name: &str) -> Option<T> {
    row.get(name).ok().flatten()
}

/// A column's text or blob.
pub(super) fn bytes<'r>(row: &'r Row, name: &str) -> Option<&'r [u8]> {
    match row.get_ref(name) {
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => Some(bytes),
        _ => None,
    }
}

/// A column as it is, whatever its type.
pub(super) fn plain(row: &Row, name: &str) -> Value {
    match row.get_ref(name) {
        Ok(ValueRef::Integer(number)) => number.into(),
        Ok(ValueRef::Real(number)) => number.into(),
        _ => bytes(row, name).map(String::from_utf8_lossy).into(),
    }
}

/// The JSON in a column. `Null` if it holds none.
pub(super) fn json(row: &Row, name: &str) -> Value {
    bytes(row, name).and_then(|json| super::lines::parse(json).ok()).unwrap_or_default()
}

fn unreadable(host: Host, path: &Path, cause: &rusqlite::Error) -> Error {
    Error::damaged(t!(
        "can't read {title}'s database {path}: {cause}",
        cause,
        title = host.title(),
        path = path.display()
    ))
    .hint(t!("check its permissions; its conversations are captured once it can be read"))
}
