//! Search: filter the index's passages, rank them, and pick the hits.

mod analyse;
mod day;
mod filter;
mod homes;
pub(crate) mod index;
pub(crate) mod listing;
mod marked;
mod named;
mod near_copies;
mod query;
mod rank;
mod reach;
mod request;
mod results;
mod retracted;
mod select;
mod snippet;
mod survey;
#[cfg(test)]
mod tests;
mod work;

use std::collections::BTreeMap;
use std::io;

use jiff::civil::Date;

pub use marked::marked;
pub use request::SearchRequest;
pub use results::{Hit, Retired, SearchResults};

pub(crate) use survey::{About, SurveyQuestion};

use self::index::Corpus;
use self::named::NamedTopic;
use self::query::Query;
use self::rank::Ranking;
use self::retracted::Retracted;
use self::select::{Selection, Selector};
use crate::meaning::Similarities;
use crate::store::root::Root;
use crate::{Error, Result};

/// How many passages are scored in full at first: `DEPTH`, plus `DEPTH_PER_HIT` per wanted hit.
const DEPTH: usize = 100;
const DEPTH_PER_HIT: usize = 4;
/// The greatest depth at which to look for distinct facts, when the candidates are all near copies.
const DEEPEST_FOR_VARIETY: usize = 2000;
/// About how many hits fit in the byte budget.
const USUAL_HITS: usize = 25;

/// Answers a request from the index. An error means that the index is damaged.
pub(crate) fn search(
    root: &Root,
    corpus: &Corpus,
    request: &SearchRequest,
    similarities: Option<&Similarities>,
    today: Date,
) -> io::Result<SearchResults> {
    let parse = match request {
        SearchRequest { being_typed: true, .. } => Query::parse_unfinished,
        SearchRequest { only_relevant: true, .. } => Query::parse_prompt,
        _ => Query::parse,
    };
    let query = &parse(&request.query, today);
    let mut eligible = filter::eligible(corpus, request, today.into())?;
    if let Some(project) = request.place.project() {
        reach::narrow(corpus, project, request.everywhere, &mut eligible)?;
    }
    let eligible = &eligible;
    let has_items = corpus.files().any(|(_, file, _)| file.item.is_some());
    let retracted = &Retracted::new(root);
    let selector =
        Selector { retracted, corpus, request, query, eligible, has_items, today: today.into() };
    if let Some(question) = SurveyQuestion::of(request, today)
        && let Some(Selection { hits, more, .. }) = survey::answer(&selector, &question, today)?
    {
        return Ok(SearchResults { results: hits, more, warnings: Vec::new() });
    }
    let meaning = similarities
        .map(|found| rank::QueryMeaning { cosines: &found.cosines, floor: found.floor });
    let mut depth = DEPTH
        + DEPTH_PER_HIT
            * request
                .limit
                .unwrap_or(USUAL_HITS)
                .clamp(USUAL_HITS, corpus.doc_limit().max(USUAL_HITS));
    let named = NamedTopic::find(&selector)?;
    let mut selection = loop {
        if request.is_listing() {
            break selector.select(&filter::newest_first(corpus, eligible))?;
        }
        let (only_relevant, explain) = (request.only_relevant, request.explain);
        let mut ranks = rank::rank(&Ranking {
            corpus,
            query,
            eligible,
            meaning,
            depth,
            only_relevant,
            explain,
        })?;
        ranks.hits = named.arrange(&selector, ranks.hits)?;
        work::lead_with_last_time(corpus, &request.query, &mut ranks.hits)?;
        let selection = selector.select(&ranks.hits)?;
        // Copies and retired facts can use up the candidates; then look deeper.
        let is_full = selection.more && !(selection.ran_out && depth < DEEPEST_FOR_VARIETY);
        if is_full || selection.reached_floor || only_relevant || !ranks.cut_short {
            break selection;
        }
        depth *= 4;
    };
    if let Some(project) = request.place.project() {
        selection
            .hits
            .sort_by_key(|hit| hit.project.is_some() && !project.owns(hit.project.as_deref()));
    }
    named.show_on_pages(&mut selection.hits);
    Ok(SearchResults { results: selection.hits, more: selection.more, warnings: Vec::new() })
}

/// An ID that names two files is refused, never guessed.
pub(crate) fn check_id(corpus: &Corpus, id: &str) -> Result<()> {
    let named = corpus.files().filter(|(_, file, _)| filter::has_id(file, id));
    let paths: Vec<&str> = named.map(|(_, file, _)| file.path.as_str()).collect();
    if paths.len() < 2 {
        return Ok(());
    }
    Err(Error::conflict(t!(
        "{id} names more than one file: {paths}",
        id = id.trim(),
        paths = paths.join(" and ")
    ))
    .hint(t!("run `otolith doctor --fix` to renumber one")))
}

pub(crate) fn passages_by_day(corpus: &Corpus) -> BTreeMap<Date, usize> {
    let mut counts = BTreeMap::new();
    for day in corpus.files().flat_map(|(_, _, docs)| docs).filter_map(|doc| corpus.day(doc)) {
        *counts.entry(day).or_default() += 1;
    }
    counts.into_iter().filter_map(|(day, count)| Some((day.date()?, count))).collect()
}
