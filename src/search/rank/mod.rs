//! Which passages answer a query best. It sees the index only as a [`Corpus`].
//!
//! One pass over the postings gives every passage a rough score. The best are then scored in full,
//! from postings and traits alone: no text is read.

mod bm25;
mod coverage;
mod exchanges;
mod forms;
mod gate;
mod lead;
mod links;
mod matches;
mod meaning;
mod order;
mod score;
mod shortlist;
mod signal;
#[cfg(test)]
mod tests;
mod time;
mod variety;
mod wording;

use std::io;

pub(crate) use forms::shares_start;
pub(crate) use meaning::QueryMeaning;

use self::coverage::QuerySubject;
use self::meaning::Likeness;
use self::score::{Contender, Scorer};
use self::signal::{Signal, Signals};
use self::time::Timing;
use super::analyse::Traits;
use super::index::{Corpus, Doc};
use super::query::Query;

/// The score of a hit whose size outweighs all its other signals.
const LOWEST_SCORE: f32 = 0.01;

pub(crate) struct Ranking<'a> {
    pub corpus: &'a Corpus<'a>,
    pub query: &'a Query,
    /// By `Doc`: whether it passes the filters. The others still count as neighbours.
    pub eligible: &'a [bool],
    /// `None` without a model.
    pub meaning: Option<QueryMeaning<'a>>,
    /// How many candidates to score in full.
    pub depth: usize,
    /// Leave out what matches too little of the query to be worth an agent's attention.
    pub only_relevant: bool,
    pub explain: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Ranked {
    pub doc: Doc,
    /// From 0 to 1.
    pub score: f32,
    /// If asked for: each signal's share of the score.
    pub signals: Vec<(&'static str, f32)>,
}

impl Ranked {
    /// The hit with only this share of its score. The loss is explained as `repeat`.
    pub fn lowered(&self, share: f32) -> Self {
        let (score, mut signals) = (self.score * share, self.signals.clone());
        let is_explained = !signals.is_empty();
        match signals.iter_mut().find(|(name, _)| *name == Signal::Repeat.name()) {
            Some((_, repeat)) => *repeat += score - self.score,
            None => {
                signals.extend(is_explained.then(|| (Signal::Repeat.name(), score - self.score)))
            }
        }
        Self { doc: self.doc, score, signals }
    }
}

pub(crate) struct Ranks {
    /// Best first; ties by `Corpus::place`.
    pub hits: Vec<Ranked>,
    /// Whether a greater depth could find more.
    pub cut_short: bool,
}

pub(crate) fn rank(ranking: &Ranking) -> io::Result<Ranks> {
    let Ranking { corpus, query, eligible, .. } = *ranking;
    let timing = &Timing::new(corpus, &query.periods)?;
    let matches = &matches::read(ranking, timing.finds_notes())?;
    let likeness = &Likeness::new(ranking.meaning, eligible);
    let links = &links::follow(corpus, &matches.by_passage);

    let mut docs = shortlist::of(ranking, matches, timing, likeness);
    let cut_short = docs.len() >= ranking.depth;
    let mut pointed_at: Vec<Doc> = links
        .keys()
        .chain(&timing.mentions)
        .copied()
        .filter(|&doc| eligible[doc as usize])
        .collect();
    pointed_at.sort_by_key(|&doc| corpus.place(doc));
    docs.extend(pointed_at.into_iter().take(ranking.depth));
    docs.extend(variety::preferences(ranking, &matches.by_passage)?);
    docs.sort_unstable();
    docs.dedup();

    let (wordings, names_speaker) = wording::of(corpus, &matches.sought, &docs)?;
    let subject = QuerySubject::new(&matches.sought, corpus);
    let scorer = Scorer { ranking, matches, timing, likeness, links, names_speaker };
    let candidate = |(&doc, wording): (&Doc, wording::Wording)| Contender {
        doc,
        day: corpus.day(doc),
        traits: Traits::unpack(corpus.traits(doc)),
        coverage: subject.coverage(&wording.held, corpus.length(doc)),
        wording,
        signals: Signals::default(),
    };
    let mut candidates: Vec<Contender> =
        docs.iter().zip(wordings).map(candidate).filter(|each| scorer.is_hit(each)).collect();
    scorer.score(&mut candidates);
    if ranking.only_relevant {
        gate::keep_relevant(&scorer, &subject, &mut candidates);
    }
    variety::spread(ranking, &matches.exchanges, &mut candidates);
    lead::settle(ranking, &matches.sought, &mut candidates);
    variety::lift_kept(ranking, &mut candidates);
    Ok(Ranks { hits: in_order(ranking, &candidates), cut_short })
}

/// Sorts the candidates, and gives each its score as a share of the first hit's.
fn in_order(ranking: &Ranking, candidates: &[Contender]) -> Vec<Ranked> {
    let place = |candidate: &Contender| ranking.corpus.place(candidate.doc);
    let mut totals: Vec<(f32, &Contender)> =
        candidates.iter().map(|each| (each.signals.total(), each)).collect();
    totals.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| place(a.1).cmp(&place(b.1))));
    let best = totals.first().map_or(1.0, |&(total, _)| total.max(f32::EPSILON));
    let ranked = |(total, candidate): (f32, &Contender)| {
        let shares =
            candidate.signals.shares().filter(|&(_, share)| ranking.explain && share != 0.0);
        let signals = shares.map(|(name, share)| (name, share / best)).collect();
        Ranked { doc: candidate.doc, score: (total / best).max(LOWEST_SCORE), signals }
    };
    totals.into_iter().map(ranked).collect()
}
