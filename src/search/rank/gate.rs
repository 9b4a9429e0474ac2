//! Whether a prompt that nobody meant as a search is about anything in memory.

use super::bm25::best;
use super::coverage::{Coverage, Subject};
use super::score::{Candidate, Scorer};
use crate::search::query::Query;

/// In a prompt of more terms than this, "my" is likelier part of a pasted text.
const SHORT_PROMPT_TERMS: usize = 60;
/// Once one hit is relevant, others need only this part of its coverage.
const BESIDE_THE_BEST: f32 = 0.45;

pub(super) fn keep_relevant(scorer: &Scorer, subject: &Subject, candidates: &mut Vec<Candidate>) {
    let query = scorer.ranking.query;
    let is_open = candidates.iter().any(|each| opens(query, scorer.names_speaker, each.coverage));
    // "What did we do yesterday?" has no subject but its date.
    let asks_for_day = query.cues.is_personal && subject.is_empty();
    let floor = BESIDE_THE_BEST * best(candidates.iter().map(|each| each.coverage.share));
    candidates.retain(|each| {
        is_open && (each.coverage.share >= floor || each.coverage.has_own)
            || asks_for_day && scorer.is_timely(each.doc, each.day)
    });
}

/// Whether the passage alone is reason enough to speak.
fn opens(query: &Query, names_speaker: bool, coverage: Coverage) -> bool {
    let Coverage { share, words, surprise, has_own } = coverage;
    let is_personal = query.cues.is_personal || names_speaker;
    let several = words >= 1.5;
    if has_own && query.terms.len() <= SHORT_PROMPT_TERMS {
        true
    } else if is_personal {
        share >= 0.3 || several && share >= 0.2
    } else if query.cues.is_order {
        several && share >= 0.6
    } else {
        share >= 0.7 || several && share >= 0.3 && surprise >= 1.0
    }
}
