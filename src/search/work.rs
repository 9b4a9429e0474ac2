//! What is particular to searching the lists of what the agent did.

use std::io;

use super::index::{Corpus, labels};
use super::query::Query;
use super::rank::Ranked;
use super::snippet::{self, SNIPPET_BYTES};
use crate::store::document::Layer;
use crate::store::raw::steps::WorkStep;
use crate::text::languages::Phrases;
use crate::text::words;

/// A list that scores below this is not about the question.
const LOWEST_SCORE: f32 = 0.25;
/// Lists with this share of the best list's score are taken for other runs of the same work.
const ALIKE: f32 = 0.6;
/// A longer query is a paste, not a question.
const QUESTION_BYTES: usize = 400;

/// For a question on how something is done, moves the latest matching steps up, below any items.
pub(super) fn lead_with_last_time(
    corpus: &Corpus,
    query: &str,
    hits: &mut [Ranked],
) -> io::Result<()> {
    let mut lists = corpus.docs_with(&labels::actions())?;
    lists.sort_unstable();
    let found = hits.iter().enumerate().filter(|(_, hit)| lists.binary_search(&hit.doc).is_ok());
    let mut found = found.peekable();
    // The phrases go last, as loading them takes a one-shot search some milliseconds.
    if found.peek().is_none() || query.len() > QUESTION_BYTES || !Phrases::of(query).has("method") {
        return Ok(());
    }
    let floor = found.peek().map_or(0.0, |(_, best)| ALIKE * best.score).max(LOWEST_SCORE);
    let alike = found.filter(|(_, hit)| hit.score >= floor);
    let last = alike.max_by_key(|(_, hit)| (corpus.day(hit.doc), corpus.place(hit.doc)));
    if let Some(at) = last.map(|(at, _)| at) {
        let first = hits.iter().take_while(|hit| corpus.file(hit.doc).layer == Layer::Item).count();
        hits[at].score = hits[first].score;
        hits[first..=at].rotate_right(1);
    }
    Ok(())
}

/// Whole steps, starting just before the best match, so that an error comes with what followed it.
pub(super) fn snippet(text: &str, query: &Query) -> String {
    if text.len() <= SNIPPET_BYTES {
        return text.into();
    }
    let matches = |line: &str| {
        let mut terms = std::collections::BTreeSet::new();
        words::for_each(line, |word| terms.extend(query.position(&word)));
        terms.len()
    };
    let lines = Vec::from_iter(text.lines());
    let best = (0..lines.len()).rev().max_by_key(|at| matches(lines[*at])).unwrap_or(0);
    let start = best.saturating_sub(1);
    let is_shown = |at: &usize| {
        (start..=best).contains(at)
            || !WorkStep::parse(lines[*at]).is_some_and(|step| step.only_looks())
    };
    let mut room = SNIPPET_BYTES - "…\n\n…".len();
    let fits =
        |at: &usize| room.checked_sub(lines[*at].len() + 1).map(|left| room = left).is_some();
    let order = (start..lines.len()).chain((0..start).rev());
    let mut shown = Vec::from_iter(order.filter(is_shown).take_while(fits));
    if !shown.contains(&best) {
        return snippet::around_match(text, query, SNIPPET_BYTES);
    }
    shown.sort_unstable();
    let gap = |is_cut: bool| is_cut.then_some("…");
    let (before, after) = (gap(shown[0] > 0), gap(shown.last() != Some(&(lines.len() - 1))));
    Vec::from_iter(before.into_iter().chain(shown.iter().map(|at| lines[*at])).chain(after))
        .join("\n")
}
