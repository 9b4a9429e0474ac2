//! Which passages a request allows. Filters run before ranking, so they never empty the top hits.

use std::cmp::Reverse;
use std::io;
use std::ops::Range;

use super::day::Day;
use super::index::{Corpus, Doc, FileEntry, ItemFacts, labels};
use super::rank::Ranked;
use super::{Retired, SearchRequest};
use crate::store::item::Status;
use crate::store::place::Place;

pub(super) fn retired(item: Option<&ItemFacts>, today: Day) -> Option<Retired> {
    let item = item?;
    match item.status {
        Status::Replaced => Some(Retired::Replaced),
        _ if item.expires.is_some_and(|expires| expires <= today) => Some(Retired::Expired),
        Status::Archived => Some(Retired::Archived),
        Status::Active | Status::Completed => None,
    }
}

pub(super) fn has_id(file: &FileEntry, id: &str) -> bool {
    file.item.as_ref().is_some_and(|item| item.id.eq_ignore_ascii_case(id.trim()))
}

/// A file's passages as one run or, where it holds several records, as a run for each.
pub(super) fn by_item(
    file: &FileEntry,
    docs: Range<Doc>,
) -> impl Iterator<Item = (Option<&ItemFacts>, Range<Doc>)> {
    let Range { start, end } = docs;
    let ends = file.records.iter().skip(1).map(move |(first, _)| start + first).chain([end]);
    let records = file
        .records
        .iter()
        .zip(ends)
        .map(move |((first, record), end)| (Some(record), start + first..end));
    records.chain(file.records.is_empty().then_some((file.item.as_deref(), docs)))
}

/// Whether each passage passes the request's filters, indexed by `Doc`.
pub(super) fn eligible(
    corpus: &Corpus,
    request: &SearchRequest,
    today: Day,
) -> io::Result<Vec<bool>> {
    let (since, until) = (request.since.map(Day::from), request.until.map(Day::from));
    let in_time =
        |day: Day| since.is_none_or(|since| since <= day) && until.is_none_or(|until| day <= until);
    let mut eligible = vec![false; corpus.doc_limit()];
    for (item, docs) in corpus.files().flat_map(|(_, file, docs)| by_item(file, docs)) {
        let wanted = match &request.id {
            Some(id) => item.is_some_and(|item| item.id.eq_ignore_ascii_case(id.trim())),
            None => {
                (item.is_some() || !request.only_items)
                    && request.layer.is_none_or(|layer| {
                        item.is_none() && !docs.is_empty() && corpus.file(docs.start).layer == layer
                    })
                    && (request.all || retired(item, today).is_none())
            }
        };
        if wanted && since.or(until).is_some() {
            docs.for_each(|doc| eligible[doc as usize] = corpus.day(doc).is_some_and(in_time));
        } else if wanted {
            eligible[docs.start as usize..docs.end as usize].fill(true);
        }
    }
    // An entry has no file of its own.
    if let Some(id) = &request.id {
        corpus
            .docs_with(&labels::id(id))?
            .into_iter()
            .for_each(|doc| eligible[doc as usize] |= corpus.item(doc).is_none());
    }
    for label in
        request.tags.iter().map(|tag| labels::tag(tag)).chain(request.kind.map(labels::kind))
    {
        let mut labelled = vec![false; eligible.len()];
        corpus
            .docs_with(&label)?
            .into_iter()
            .for_each(|doc| labelled[doc as usize] = eligible[doc as usize]);
        eligible = labelled;
    }
    match &request.only_of {
        Place::Anywhere => {}
        Place::Outside => {
            let placed = corpus.docs_with(&labels::in_a_project())?;
            placed.into_iter().for_each(|doc| eligible[doc as usize] = false);
        }
        Place::In(project) => {
            let mut own = vec![false; eligible.len()];
            for id in &project.ids {
                let docs = corpus.docs_with(&labels::project(id))?;
                docs.into_iter().for_each(|doc| own[doc as usize] = eligible[doc as usize]);
            }
            eligible = own;
        }
    }
    Ok(eligible)
}

/// Lists passages newest first: by day, then later line or higher ID. An item gives only its first.
pub(super) fn newest_first(corpus: &Corpus, eligible: &[bool]) -> Vec<Ranked> {
    let opening_only = |(item, docs): (Option<&ItemFacts>, Range<Doc>)| {
        docs.filter(|&doc| eligible[doc as usize]).take(if item.is_some() { 1 } else { usize::MAX })
    };
    let mut docs: Vec<Doc> = corpus
        .files()
        .flat_map(|(_, file, docs)| by_item(file, docs))
        .flat_map(opening_only)
        .collect();
    docs.sort_by_cached_key(|&doc| Reverse((corpus.day(doc), corpus.place(doc))));
    docs.into_iter().map(|doc| Ranked { doc, score: 1.0, signals: Vec::new() }).collect()
}
