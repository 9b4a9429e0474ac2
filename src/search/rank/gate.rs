//! Whether a prompt that nobody meant as a search is about anything in memory.

use std::collections::BTreeSet;

use super::bm25::best;
use super::coverage::{Coverage, QuerySubject};
use super::score::{Contender, Scorer};
use super::signal::Signal;
use crate::search::query::{Cues, Party};

/// In a prompt of more terms than this, "my" is likelier part of a pasted text.
const SHORT_PROMPT_TERMS: usize = 60;
/// Once one hit is relevant, others need only this share of the best coverage.
const BESIDE_THE_BEST: f32 = 0.45;
/// Or, for a turn in a conversation, this share of the best window's score.
const NEAR_THE_BEST: f32 = 0.65;
/// How far from unrelated to identical a model must put a passage: for a question about the
/// asker's own life, and for any other prompt.
const ALIKE_IF_PERSONAL: f32 = 0.2;
const ALIKE: f32 = 0.4;
/// A value that was noted on this many days is taken for a daily reading.
const READING_DAYS: usize = 3;

pub(super) fn keep_relevant(
    scorer: &Scorer,
    subject: &QuerySubject,
    candidates: &mut Vec<Contender>,
) {
    let cues = scorer.ranking.query.cues;
    if subject.is_empty() {
        // "Where were we on 3 May?" has no subject but its date.
        let asks = cues.asks && cues.is_personal;
        candidates.retain(|each| asks && scorer.is_timely(each.doc, each.day));
        return;
    }
    let opens_by_words = |each: &&Contender| opens(scorer, subject, each.coverage);
    let opening = Vec::from_iter(candidates.iter().filter(opens_by_words));
    if is_stale(scorer, &opening) {
        return candidates.clear();
    }
    let is_open = !opening.is_empty();
    let floor = BESIDE_THE_BEST * best(candidates.iter().map(|each| each.coverage.share));
    candidates.retain(|each| {
        let Contender { coverage, traits, signals, .. } = each;
        let is_beside = coverage.share >= floor
            || coverage.has_own
            || traits.is_turn() && signals[Signal::Window] >= NEAR_THE_BEST;
        is_open && is_beside || is_alike(scorer, each)
    });
}

/// Whether a passage's words alone are reason enough to recall it. The more a prompt sounds like a
/// question about the asker's own life, the less of it has to match.
fn opens(scorer: &Scorer, subject: &QuerySubject, coverage: Coverage) -> bool {
    let query = scorer.ranking.query;
    let Cues { asks, is_personal, is_order, .. } = query.cues;
    let Coverage { beyond_chance: share, words, surprise, is_whole, .. } = coverage;
    let (one, several) = (words >= 0.9, words >= 1.5);
    // Without spaces, a question's small words count as its subject, and labels are seldom names.
    let is_diluted = is_personal || subject.is_unspaced;
    let names_speaker =
        scorer.names_speaker && (!subject.is_unspaced || asks && surprise >= subject.crowding);
    let has_own = coverage.has_own && query.terms.len() <= SHORT_PROMPT_TERMS;
    if has_own || is_diluted && asks && !is_order && share >= 0.12 && surprise >= 1.1 {
        true
    } else if names_speaker {
        share >= 0.2
    } else if is_personal {
        share >= 0.3 || several && share >= 0.2 && surprise >= 1.0
    } else if is_order {
        several && share >= 0.6
    } else {
        // In a large workspace, some note will have the single word of any remark.
        let is_sought = asks || subject.is_all || surprise >= subject.crowding;
        one && share >= 0.7 && is_sought
            || is_whole && words >= 1.2 && surprise >= 1.0
            || several && share >= if asks { 0.35 } else { 0.6 } && surprise >= 1.0
    }
}

fn is_alike(scorer: &Scorer, candidate: &Contender) -> bool {
    let Cues { asks, is_personal, party, .. } = scorer.ranking.query.cues;
    let is_own = asks && (is_personal || party == Some(Party::Owner));
    let least = if is_own { ALIKE_IF_PERSONAL } else { ALIKE };
    scorer.ranking.meaning.is_some_and(|meaning| {
        let cosine = meaning.cosines[candidate.doc as usize];
        cosine >= meaning.floor + least * (1.0 - meaning.floor)
    })
}

/// Whether the prompt asks for today's price or count, and memory has only those of other days.
fn is_stale(scorer: &Scorer, opening: &[&Contender]) -> bool {
    let cues = scorer.ranking.query.cues;
    let is_of_another_day = |each: &&Contender| {
        each.day.is_some()
            && scorer.timing.nearness(each.day) < 1.0
            && scorer.ranking.corpus.item(each.doc).is_none()
    };
    cues.asks_of_today
        && !cues.is_personal
        && opening.iter().all(is_of_another_day)
        && BTreeSet::from_iter(opening.iter().map(|each| each.day)).len() >= READING_DAYS
}
