//! Keeps one source from filling the answer. A long reply matches with line after line, and the
//! one line of the owner's, or the one note, would be lost below them.

use std::collections::HashMap;
use std::io;

use super::Ranking;
use super::bm25::best;
use super::exchanges::Exchanges;
use super::lead::STEP;
use super::score::Contender;
use super::signal::Signal;
use crate::search::analyse::PREFERENCE;
use crate::search::index::Doc;
use crate::search::query::Party;

/// How much faster the assistant's lines lose value than those of one message.
const FURTHER_REPLY: f32 = 1.3;
const LIFTED_PREFERENCES: usize = 5;
/// The bonus of the best preference, and how fast it falls for the next ones.
const PREFERENCE_BONUS: f32 = 5.0;
const PREFERENCE_DECAY: f32 = 0.3;
/// A note is lifted only if it has this share of the best passage's coverage.
const NOTE_COVERAGE: f32 = 0.75;

/// The preferences that match best. They may share only one word, and so miss the shortlist.
pub(super) fn preferences(ranking: &Ranking, by_passage: &[f32]) -> io::Result<Vec<Doc>> {
    let mut docs = ranking.corpus.docs_with(PREFERENCE)?;
    let score = |doc: Doc| by_passage[doc as usize];
    docs.retain(|&doc| ranking.eligible[doc as usize] && score(doc) > 0.0);
    let place = |doc| ranking.corpus.place(doc);
    docs.sort_by(|&a, &b| score(b).total_cmp(&score(a)).then_with(|| place(a).cmp(&place(b))));
    docs.truncate(LIFTED_PREFERENCES);
    Ok(docs)
}

/// Lowers each further line of one message, and each further line of the assistant's. The
/// assistant's lines are spared when the query asks what it said.
pub(super) fn spread(ranking: &Ranking, exchanges: &Exchanges, candidates: &mut [Contender]) {
    let wants_reply = ranking.query.cues.party == Some(Party::Assistant);
    let mut by_message = HashMap::new();
    for at in best_first(ranking, candidates, |each| each.traits.party.is_some()) {
        let Contender { doc, traits, signals, .. } = &mut candidates[at];
        let Some(exchange) = exchanges.number(*doc) else { continue };
        let lines = by_message.entry((exchange, traits.party)).or_insert(0.0_f32);
        *lines += 1.0;
        let is_wanted = wants_reply && traits.party == Some(Party::Assistant);
        signals[Signal::Repeat] = if is_wanted { 0.0 } else { -lines.ln() };
    }
    let is_unwanted =
        |each: &Contender| !wants_reply && each.traits.party == Some(Party::Assistant);
    for (before, at) in best_first(ranking, candidates, is_unwanted).into_iter().enumerate() {
        candidates[at].signals[Signal::Repeat] -= FURTHER_REPLY * (before as f32).ln_1p();
    }
}

/// Lifts what was written down on purpose, though never to the first place: the best note on the
/// subject comes second, and the preferences that match best come near the top.
pub(super) fn lift_kept(ranking: &Ranking, candidates: &mut [Contender]) {
    let ceiling = best(candidates.iter().map(|each| each.signals.total())) - STEP / 2.0;
    let is_preference = |each: &Contender| each.traits.is_preference && each.wording.own > 0.0;
    let preferences = best_first(ranking, candidates, is_preference);
    for (before, at) in preferences.into_iter().take(LIFTED_PREFERENCES).enumerate() {
        let signals = &mut candidates[at].signals;
        let room = (ceiling - STEP - signals.total()).max(0.0);
        signals[Signal::Kept] +=
            room.min(PREFERENCE_BONUS / (1.0 + before as f32 * PREFERENCE_DECAY));
    }
    if candidates.iter().all(|each| each.traits.party.is_none()) {
        return;
    }
    let floor = NOTE_COVERAGE * best(candidates.iter().map(|each| each.coverage.share));
    let is_note = |each: &Contender| {
        each.traits.is_kept && each.wording.own > 0.0 && each.coverage.share >= floor
    };
    if let Some(&at) = best_first(ranking, candidates, is_note).first() {
        let signals = &mut candidates[at].signals;
        signals[Signal::Kept] += (ceiling - signals.total()).max(0.0);
    }
}

/// The positions of the chosen candidates.
fn best_first(
    ranking: &Ranking,
    candidates: &[Contender],
    is_chosen: impl Fn(&Contender) -> bool,
) -> Vec<usize> {
    let chosen = candidates.iter().enumerate().filter(|(_, each)| is_chosen(each));
    let mut order = Vec::from_iter(
        chosen.map(|(at, each)| (each.signals.total(), ranking.corpus.place(each.doc), at)),
    );
    order.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    order.into_iter().map(|(.., at)| at).collect()
}
