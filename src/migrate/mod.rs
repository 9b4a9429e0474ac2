//! Brings whatever is in format 1 up to date, in a workspace or in an import.
//!
//! Format 1 has no links, so they are worked out here, once, by likeness. [`upgrade`] touches no
//! file and knows no clock, locale or machine, so the same files give the same bytes anywhere.
//! What is in format 2 already is left alone.

mod copies;
mod due;
mod fingerprint;
mod in_place;
mod items;
mod logs;
mod records;
mod rulings;
mod talk;

use std::collections::BTreeMap;

pub(crate) use in_place::{Checked, Look, Migration};
pub(crate) use rulings::Rulings;

use self::fingerprint::fingerprint;
use self::logs::Logs;
use self::talk::Talk;
use crate::store::daily_log;
use crate::store::decisions::Record;
use crate::store::item::Item;
use crate::store::marked::{self, Marked};
use crate::text::{dates, fence};

/// The sort of the mark that ended each of format 1's lines, as in `<!-- otolith:from c3b1/0ba0 -->`.
const OLD_SORT: &str = "from";

/// Texts by path, the raw layer's among them.
pub(crate) type Notes = BTreeMap<String, String>;

/// Gives `items`, and our old lines in `notes`, their IDs, links, standing and dates. Returns the records
/// that keep what the owner did to them from being undone.
pub(crate) fn upgrade(items: &mut [Item], notes: &mut Notes, rulings: &Rulings) -> Vec<Record> {
    let talk = Talk::read(notes, rulings);
    let mut logs = Logs::read(notes, items, &talk, rulings);
    items::link(items, &mut logs, notes, &talk, rulings);
    logs.doubt_the_deleted();
    let mut records = records::of(items, &logs, &talk, rulings);
    logs.write(notes);
    records.extend(copies::mark(notes, items, &logs, &talk, rulings));
    items.iter_mut().for_each(|item| due::give(item, rulings));
    records
}

/// Whether an item with no stamp was made by the judge or by upkeep, and has no links yet.
pub(crate) fn is_unlinked(item: &Item) -> bool {
    let is_bare = item.sources.iter().all(|it| it.message().is_some() && it.parts.is_empty());
    is_bare && (!item.sources.is_empty() || item.distilled_from().is_some())
}

fn has_old_lines(text: &str) -> bool {
    marked::find(text, OLD_SORT).iter().any(|line| !cites_of(line).is_empty())
}

fn cites_of(line: &Marked) -> Vec<String> {
    line.pairs.split_whitespace().filter(|cite| cite.contains('/')).map(String::from).collect()
}

/// What a memory and its copies have in common, whatever label, tags or dates each was given.
fn wording(text: &str) -> String {
    let text = text.strip_prefix(fence::OUTSIDE).unwrap_or(text).replace('\\', "");
    fingerprint(&dates::without_notes(daily_log::bare(&text)))
}

/// Whether one wording stands whole in another.
fn quotes(outer: &str, inner: &str) -> bool {
    !inner.is_empty() && format!(" {outer} ").contains(&format!(" {inner} "))
}
