//! Whether a prompt that nobody meant as a search is about anything in memory.

use super::bm25::best;
use super::coverage::{Coverage, Subject};
use super::score::{Candidate, Scorer};
use super::signal::Signal;
use crate::search::query::Query;

/// In a prompt of more terms than this, "my" is likelier part of a pasted text.
const SHORT_PROMPT_TERMS: usize = 60;
/// Once one hit is relevant, others need only this part of its coverage.
const BESIDE_THE_BEST: f32 = 0.45;
/// Or to be a turn in the part of a conversation that matches best.
const NEAR_THE_BEST: f32 = 0.65;

pub(super) fn keep_relevant(scorer: &Scorer, subject: &Subject, candidates: &mut Vec<Candidate>) {
    let query = scorer.ranking.query;
    if subject.is_empty() {
        // "What did we do yesterday?" has no subject but its date.
        candidates.retain(|each| query.cues.is_personal && scorer.is_timely(each.doc, each.day));
    } else if candidates.iter().any(|each| opens(query, scorer.names_speaker, each.coverage)) {
        let floor = BESIDE_THE_BEST * best(candidates.iter().map(|each| each.coverage.share));
        candidates.retain(|Candidate { coverage, traits, signals, .. }| {
            coverage.share >= floor
                || coverage.has_own
                || traits.is_turn() && signals[Signal::Window] >= NEAR_THE_BEST
        });
    } else {
        candidates.clear();
    }
}

/// Whether a passage alone is reason enough to speak. The more a prompt sounds like a question
/// about the asker's own life, the less of it has to match.
fn opens(query: &Query, names_speaker: bool, coverage: Coverage) -> bool {
    let Coverage { share, words, surprise, has_own, is_whole } = coverage;
    let (one, several) = (words >= 0.9, words >= 1.5);
    if has_own && query.terms.len() <= SHORT_PROMPT_TERMS {
        true
    } else if names_speaker {
        share >= 0.2
    } else if query.cues.is_personal {
        share >= 0.3 || several && share >= 0.2 && surprise >= 1.0
    } else if query.cues.is_order {
        several && share >= 0.6
    } else {
        one && share >= 0.7
            || is_whole && words >= 1.2 && surprise >= 1.0
            || several && share >= 0.35 && surprise >= 1.0
    }
}
