//! Which hit comes first. The rest are ranked by value for their bytes, but the first should simply be right.

use super::Ranking;
use super::matches::Sought;
use super::score::Contender;
use super::signal::Signal;
use crate::search::query::{Side, Tense};
use crate::text::words::WordKind;

/// How much size still counts in choosing the first hit.
const SIZE_SHARE: f32 = 0.3;
/// The share of the query that the first hit must cover before a newer hit may pass it.
const ON_THE_SUBJECT: f32 = 0.5;
/// In a longer passage, "now" or "moved" is likelier about something else than the match.
const CORRECTION_BYTES: u16 = 140;
const MOST_PASSING: usize = 3;
/// The difference in score that keeps hits in their new order.
pub(super) const STEP: f32 = 0.02;

pub(super) fn settle(ranking: &Ranking, sought: &[Sought], candidates: &mut [Contender]) {
    let place = |at: usize| ranking.corpus.place(candidates[at].doc);
    let merits: Vec<f32> = candidates.iter().map(merit).collect();
    let by_merit =
        |&a: &usize, &b: &usize| merits[a].total_cmp(&merits[b]).then(place(b).cmp(&place(a)));
    let Some(first) = (0..candidates.len()).max_by(by_merit) else { return };

    let passes = |&at: &usize| {
        let leeway = Leeway::of(ranking, corrects(sought, &candidates[at], &candidates[first]));
        merits[at] >= merits[first] - leeway.score
            && updates(ranking, leeway, &candidates[at], &candidates[first])
    };
    let mut newer: Vec<usize> = (0..candidates.len()).filter(passes).collect();
    newer.sort_by_key(|&at| (candidates[at].day, place(at)));

    candidates[first].signals[Signal::Size] = 0.0;
    let mut score = candidates[first].signals.total();
    for &at in &newer[newer.len().saturating_sub(MOST_PASSING)..] {
        score += STEP;
        candidates[at].signals[Signal::Newer] = score - candidates[at].signals.total();
    }
}

fn merit(candidate: &Contender) -> f32 {
    let mut signals = candidate.signals;
    signals[Signal::Size] *= SIZE_SHARE;
    signals.total()
}

/// How far behind a newer hit may be and still pass. Age alone is free, or old facts would sink.
#[derive(Clone, Copy)]
struct Leeway {
    score: f32,
    /// The shares of the older hit's coverage and `own` signal that the newer hit needs.
    coverage: f32,
    own: f32,
}

impl Leeway {
    fn of(ranking: &Ranking, corrects: bool) -> Self {
        let query = ranking.query;
        let asks_past = query.cues.tense == Tense::Past
            || !query.periods.is_empty()
            || query.side == Some(Side::Before);
        let (score, coverage, own) = match query.cues.tense {
            // "It has moved to…" seldom repeats all the words of what it corrects.
            _ if corrects && !asks_past => (8.5, 0.4, 0.3),
            Tense::Latest => (6.0, 0.75, 0.5),
            _ if asks_past => (0.2, 0.99, 0.5),
            _ => (3.5, 0.99, 0.5),
        };
        Self { score, coverage, own }
    }
}

/// Whether `later` tells of a change, and has every word of the subject that `earlier` has.
fn corrects(sought: &[Sought], later: &Contender, earlier: &Contender) -> bool {
    let names_it = |(term, (now, before)): (&Sought, (&f32, &f32))| {
        let wanted = term.wanted;
        now >= before || !wanted.is_subject || wanted.is_predicate || wanted.kind == WordKind::Pair
    };
    later.traits.tells_change
        && later.traits.bytes <= CORRECTION_BYTES
        && sought.iter().zip(later.wording.held.iter().zip(&earlier.wording.held)).all(names_it)
}

/// Whether `later` speaks of the same thing as `earlier`, and after it.
fn updates(ranking: &Ranking, leeway: Leeway, later: &Contender, earlier: &Contender) -> bool {
    let (corpus, asks_latest) = (ranking.corpus, ranking.query.cues.tense == Tense::Latest);
    let is_further_down =
        corpus.file_number(later.doc) == corpus.file_number(earlier.doc) && later.doc > earlier.doc;
    let is_later = earlier.day.is_some() && later.day > earlier.day
        || asks_latest && later.day == earlier.day && is_further_down;
    is_later
        && earlier.coverage.share >= ON_THE_SUBJECT
        && later.coverage.share >= earlier.coverage.share * leeway.coverage
        && later.signals[Signal::Own] >= leeway.own * earlier.signals[Signal::Own]
        && later.signals[Signal::Speaker] >= earlier.signals[Signal::Speaker]
        && (!later.traits.ends_in_question || asks_latest && later.traits.person > 0)
}
