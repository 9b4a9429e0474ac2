//! A memory's earlier texts, and where each came from.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use crate::Result;
use crate::store::daily_log::entries;
use crate::store::decisions::{self, Act, EarlierText, Record};
use crate::store::item::{self, Item, Status};
use crate::store::root::Root;
use crate::store::shelf::{self, write};

/// A memory as it stood at one time.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    /// The memory's ID, or that of one whose place it took.
    pub id: String,
    /// The change that led to this version.
    pub change: Act,
    /// Who made the change, if it is on record.
    pub by: Option<String>,
    pub date: Option<Date>,
    pub time: Option<Timestamp>,
    /// `None` after a drop, and where the text is only on another machine.
    pub text: Option<String>,
    pub status: Option<Status>,
    /// The raw messages that the first text came from.
    pub cites: Vec<String>,
    /// Where the first text came from, in words.
    pub source: Option<String>,
    #[serde(skip)]
    pub(crate) memory: Option<Item>,
}

/// The records of a memory and of the entry that it was lifted from. An entry's ID also finds
/// the drop of the item that it became.
pub(crate) fn records(root: &Root, id: &str, current: Option<&Item>) -> Result<Vec<Record>> {
    let entry = current.and_then(Item::entry_id);
    let mut records = decisions::load(
        root,
        |_| true,
        |line| line.contains(id) || entry.is_some_and(|id| line.contains(id)),
    )?;
    let is_its_drop = |record: &Record| {
        record.act == Act::Dropped && record.from.iter().any(|source| source.id() == Some(id))
    };
    records.retain(|record| {
        record.id == id || Some(record.id.as_str()) == entry || is_its_drop(record)
    });
    Ok(records)
}

pub(crate) fn read(snapshot: &EarlierText) -> Option<Item> {
    match shelf::is_item_path(&snapshot.path) {
        true => Some(item::parse(&snapshot.path, &snapshot.text).item),
        false => entries::read(&snapshot.path, &snapshot.text).pop().map(|(_, entry)| entry),
    }
}

pub(crate) fn snapshot(root: &Root, memory: &Item) -> EarlierText {
    match memory.is_entry() {
        true => EarlierText { path: memory.path.clone(), text: entries::alone(root, memory) },
        false => write::as_new(root, memory),
    }
}

/// One memory's versions, oldest first and masked. Empty if nothing is known of it.
pub(crate) fn versions(root: &Root, id: &str, current: Option<&Item>) -> Result<Vec<Version>> {
    let records = records(root, id, current)?;
    let made = records.iter().find(|record| record.act == Act::Made);
    let is_change = |record: &&Record| {
        matches!(record.act, Act::Edited | Act::Dropped | Act::Withdrawn | Act::Undone)
    };
    let changes = Vec::from_iter(records.iter().filter(is_change));
    if current.is_none() && changes.is_empty() {
        return Ok(Vec::new());
    }
    // Each record has the memory as it was before, which is what the change before it left.
    let states =
        changes.iter().map(|record| record.before.first().and_then(read)).chain([current.cloned()]);
    let causes = [(Act::Made, made)]
        .into_iter()
        .chain(changes.iter().map(|record| (record.act, Some(*record))));
    let mut versions = Vec::<Version>::new();
    for ((change, record), mut memory) in causes.zip(states) {
        memory.iter_mut().for_each(|memory| _ = memory.mask());
        let first = memory.as_ref().filter(|_| change == Act::Made);
        versions.push(Version {
            id: id.into(),
            change,
            by: record.map(|record| record.by.clone()),
            date: first.and_then(|memory| memory.date),
            time: record.map(|record| record.time),
            text: memory.as_ref().map(Item::summary),
            status: memory.as_ref().map(|memory| memory.status),
            cites: first.map(|memory| memory.cites.clone()).unwrap_or_default(),
            source: first.and_then(|memory| memory.source.clone()),
            memory,
        });
    }
    Ok(versions)
}
