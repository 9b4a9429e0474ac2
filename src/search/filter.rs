//! Which passages a request lets through. This comes before ranking, so a filter never empties the top.

use std::cmp::Reverse;
use std::io;

use super::day::Day;
use super::index::{Corpus, Doc, FileEntry, labels};
use super::rank::Ranked;
use super::{Retired, SearchRequest};
use crate::store::item::Status;

pub(super) fn retired(file: &FileEntry, today: Day) -> Option<Retired> {
    let item = file.item.as_ref()?;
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

/// By `Doc`.
pub(super) fn eligible(
    corpus: &Corpus,
    request: &SearchRequest,
    today: Day,
) -> io::Result<Vec<bool>> {
    let (since, until) = (request.since.map(Day::from), request.until.map(Day::from));
    let in_time =
        |day: Day| since.is_none_or(|since| since <= day) && until.is_none_or(|until| day <= until);
    let mut eligible = vec![false; corpus.doc_limit()];
    for (_, file, docs) in corpus.files() {
        let wanted = match &request.id {
            Some(id) => has_id(file, id),
            None => {
                (file.item.is_some() || !request.only_items)
                    && (request.all || retired(file, today).is_none())
            }
        };
        if wanted && since.or(until).is_some() {
            docs.for_each(|doc| eligible[doc as usize] = corpus.day(doc).is_some_and(in_time));
        } else if wanted {
            eligible[docs.start as usize..docs.end as usize].fill(true);
        }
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
    Ok(eligible)
}

/// Within a day, later lines and higher IDs are newer; but an item is shown by its opening.
pub(super) fn newest_first(corpus: &Corpus, eligible: &[bool]) -> Vec<Ranked> {
    let opening_only = |(_, file, docs): (_, &FileEntry, std::ops::Range<Doc>)| {
        docs.filter(|&doc| eligible[doc as usize]).take(if file.item.is_some() {
            1
        } else {
            usize::MAX
        })
    };
    let mut docs: Vec<Doc> = corpus.files().flat_map(opening_only).collect();
    docs.sort_by_cached_key(|&doc| Reverse((corpus.day(doc), corpus.place(doc))));
    docs.into_iter().map(|doc| Ranked { doc, score: 1.0, signals: Vec::new() }).collect()
}
