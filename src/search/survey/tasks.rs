//! What is still open: items, entries of the logs, and the to-dos in anyone's notes.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::io;

use jiff::civil::Date;

use super::question::Open;
use crate::search::day::Day;
use crate::search::index::{Doc, labels};
use crate::search::query::Query;
use crate::search::select::Selector;
use crate::store::document::Layer;
use crate::store::item::{Kind, Status};
use crate::store::source::Source;
use crate::store::to_do;
use crate::store::told::NEAR_DAYS;
use crate::text::words::WordKind;

/// How many of the to-dos in notes are read, newest first.
const MOST_READ: usize = 600;
/// How far "what is due?" looks ahead.
const SOON_DAYS: i32 = 31;

/// What is overdue or near, then what has no date, newest first, then what is due later.
pub(super) fn open(selector: &Selector, open: &Open, today: Date) -> io::Result<Vec<Doc>> {
    let Selector { corpus, request, eligible, .. } = *selector;
    let now = selector.today;
    let soon = open.is_calendar.then_some(Day(now.0 + SOON_DAYS));
    let last = open.until.map(Day::from).or(soon);
    let (mut dated, mut undated) = (Vec::new(), to_dos(selector)?);
    for (_, file, docs) in corpus.files().filter(|(_, _, docs)| !docs.is_empty()) {
        let records = file.records.iter().map(|(first, record)| (docs.start + first, record));
        let items = file.item.as_deref().map(|item| (docs.start, item)).into_iter().chain(records);
        for (doc, item) in items.filter(|(doc, _)| docs.contains(doc) && eligible[*doc as usize]) {
            let is_task = item.kind == Kind::Task && item.status == Status::Active;
            match request.due.get(&item.id) {
                Some(day) if is_task || open.is_calendar => dated.push((Day::from(*day), doc)),
                None if is_task => undated.push(doc),
                _ => {}
            }
        }
    }
    dated.retain(|(day, _)| last.is_none_or(|last| *day <= last));
    // What has been overdue for long makes room for what is due now.
    let distance = |day: Day| i64::from(day.0.abs_diff(now.0));
    dated.sort_by_key(|&(day, doc)| {
        (distance(day) > NEAR_DAYS, day.max(now), Reverse(day), corpus.place(doc))
    });
    let near = dated.partition_point(|(day, _)| distance(*day) <= NEAR_DAYS);
    undated.retain(|_| !open.is_calendar || open.until.is_none());
    newest_first(selector, &mut undated);
    let mut docs = Vec::from_iter(dated.into_iter().map(|(_, doc)| doc));
    let at = if open.is_calendar { docs.len() } else { near };
    docs.splice(at..at, undated);
    about(selector, docs, &Query::parse(&open.subject, today))
}

/// Sorts newest first. A list with no date, such as `TODO.md`, counts as today's.
fn newest_first(Selector { corpus, today, .. }: &Selector, docs: &mut [Doc]) {
    docs.sort_by_cached_key(|doc| {
        (Reverse(corpus.day(*doc).unwrap_or(*today)), corpus.place(*doc))
    });
}

/// The notes' open to-dos, once each, except those that have an item or were ticked off since.
fn to_dos(selector: &Selector) -> io::Result<Vec<Doc>> {
    let Selector { corpus, eligible, .. } = *selector;
    let mut docs = corpus.docs_with(&labels::to_do())?;
    docs.retain(|doc| eligible[*doc as usize]);
    newest_first(selector, &mut docs);
    let (mut open, mut seen) = (Vec::new(), HashSet::new());
    for doc in docs.into_iter().take(MOST_READ) {
        let stored = corpus.stored(doc)?;
        let source = match &stored.links.id {
            Some(id) => Source::memory(id),
            None => selector.source_of(doc, &stored),
        };
        let words = to_do::words(&stored.text);
        let is_new = seen.insert((labels::says(words), stored.links.project.clone()));
        // In a list with no date, a ticked box may be from an earlier time.
        let closes = |other: &Doc| match (corpus.day(*other), corpus.day(doc)) {
            (Some(done), Some(noted)) => done >= noted,
            _ => false,
        };
        let speaks = |item: &Doc| {
            corpus.item(*item).is_some_and(|facts| {
                facts.kind == Kind::Task
                    && (facts.status == Status::Active || corpus.day(*item) >= corpus.day(doc))
            })
        };
        let made = selector.made_from(&source)?;
        if is_new
            && !made.iter().any(|memory| corpus.file(memory.doc).layer == Layer::Item)
            && !corpus.docs_with(&labels::says(words))?.iter().any(speaks)
            && !corpus.docs_with(&labels::ticked(words))?.iter().any(closes)
        {
            open.push(doc);
        }
    }
    Ok(open)
}

/// Keeps the `docs` that have at least half of the subject's words, in their text or above it.
fn about(
    Selector { corpus, .. }: &Selector,
    mut docs: Vec<Doc>,
    subject: &Query,
) -> io::Result<Vec<Doc>> {
    let has_pairs = subject.terms.iter().any(|term| term.kind == WordKind::Pair);
    let mut holders = Vec::new();
    for term in subject.terms.iter().filter(|term| !(has_pairs && term.kind == WordKind::Character))
    {
        holders.push(BTreeSet::from_iter(corpus.docs_with(&term.text)?));
    }
    let held = |doc: &Doc| holders.iter().filter(|holders| holders.contains(doc)).count();
    docs.retain(|doc| 2 * held(doc) >= holders.len());
    docs.sort_by_key(|doc| Reverse(held(doc)));
    Ok(docs)
}
