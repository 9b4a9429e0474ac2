//! A passage's score: its own words, those around it, those of its file, and its date.
//!
//! One pass over the postings gives every passage a rough score. The best are then scored in full.

use std::io;
use std::ops::Range;

use super::analyse::IS_TURN;
use super::bm25::{Saturation, rarity};
use super::{Ranked, Ranking, Ranks};
use crate::search::index::{Corpus, Dates, Doc, Postings, Term};

const SIGNALS: [(&str, f32); 4] = [("own", 0.4), ("window", 1.0), ("file", 0.4), ("date", 0.6)];
/// An answer seldom repeats the question before it, so neighbours' words count too.
const WINDOW: [(i32, f32); 5] = [(-2, 0.3), (-1, 0.5), (0, 1.0), (1, 0.3), (2, 0.2)];
/// Hits that have every word of the query, and this share of the best one's score, go newest first.
const NEAR_EQUAL: f32 = 0.75;
/// The share of the query's weight that makes a passage relevant beyond doubt.
const RELEVANT_SHARE: f32 = 0.4;

struct Matches {
    /// Each term of the query, with its weight.
    terms: Vec<(Term, f32)>,
    by_passage: Vec<f32>,
    by_file: Vec<f32>,
}

struct Candidate {
    doc: Doc,
    signals: [f32; 4],
    /// The share of the query's weight that is in the passage itself.
    share: f32,
}

pub(super) fn rank(ranking: &Ranking) -> io::Result<Ranks> {
    let matches = read_matches(ranking)?;
    let mut docs = roughly_best(ranking, &matches);
    let cut_short = docs.len() >= ranking.depth;
    docs.sort_unstable();
    let mut candidates = score_fully(ranking, &matches, &docs)?;
    candidates.retain(|candidate| {
        let [own, window, _, date] = candidate.signals;
        let answers = window > 0.0 && ranking.corpus.traits(candidate.doc) & IS_TURN != 0;
        if ranking.only_relevant {
            candidate.share >= RELEVANT_SHARE
        } else {
            own > 0.0 || date > 0.0 || answers
        }
    });
    Ok(Ranks { hits: blend(ranking, &candidates), cut_short })
}

fn read_matches(Ranking { corpus, query, .. }: &Ranking) -> io::Result<Matches> {
    let totals = corpus.totals;
    let passage = Saturation::new(totals.length as f32 / totals.passages as f32);
    let file = Saturation::new(totals.length as f32 / totals.files as f32);
    let mut matches = Matches {
        terms: Vec::new(),
        by_passage: vec![0.0; corpus.doc_limit()],
        by_file: vec![0.0; corpus.file_limit()],
    };
    let mut file_lengths = vec![0.0; corpus.file_limit()];
    corpus.files().for_each(|(number, entry, _)| file_lengths[number] = entry.length as f32);
    let (mut postings, mut file_counts) = (Postings::default(), vec![0; corpus.file_limit()]);
    for wanted in &query.terms {
        let term = corpus.term(&wanted.text)?;
        corpus.read_postings(&term, &mut postings)?;
        let weight = wanted.weight * rarity(postings.docs.len(), totals.passages);
        for (&doc, &count) in postings.docs.iter().zip(&postings.counts) {
            matches.by_passage[doc as usize] +=
                weight * passage.of(count as f32, corpus.length(doc).into());
            file_counts[corpus.file_number(doc)] += count;
        }
        let file_weight = wanted.weight
            * rarity(file_counts.iter().filter(|&&count| count > 0).count(), totals.files);
        for ((score, count), &length) in
            matches.by_file.iter_mut().zip(&mut file_counts).zip(&file_lengths)
        {
            *score += file_weight * file.of(std::mem::take(count) as f32, length);
        }
        matches.terms.push((term, weight));
    }
    Ok(matches)
}

/// The window is guessed from the neighbours' own scores.
fn roughly_best(ranking: &Ranking, matches: &Matches) -> Vec<Doc> {
    let Ranking { corpus, eligible, depth, .. } = *ranking;
    let [own, window, file, date] = SIGNALS.map(|(_, weight)| weight);
    let per_own = inverse(best(
        matches.by_passage.iter().zip(eligible).map(|(&score, &is)| if is { score } else { 0.0 }),
    ));
    let per_file = file * inverse(best(matches.by_file.iter().copied()));
    let (mut kept, mut floor) = (Vec::with_capacity(2 * depth), 0.0);
    let cut = |kept: &mut Vec<(f32, Doc)>| {
        let order = |a: &(f32, Doc), b: &(f32, Doc)| {
            b.0.total_cmp(&a.0).then(corpus.place(a.1).cmp(&corpus.place(b.1)))
        };
        let floor = kept.select_nth_unstable_by(depth - 1, order).1.0;
        kept.truncate(depth);
        floor
    };
    for (number, entry, docs) in corpus.files().filter(|(_, _, docs)| !docs.is_empty()) {
        let all_dated = (entry.dates != Dates::Mixed).then(|| is_dated(ranking, docs.start));
        if matches.by_file[number] == 0.0 && all_dated == Some(false) {
            continue;
        }
        for doc in docs.clone().filter(|&doc| eligible[doc as usize]) {
            let around: f32 = neighbours(doc, &docs)
                .map(|(doc, weight)| weight * matches.by_passage[doc as usize])
                .sum();
            let near = (own * matches.by_passage[doc as usize] + 0.7 * window * around) * per_own
                + date * f32::from(all_dated.unwrap_or_else(|| is_dated(ranking, doc)));
            let score = near + per_file * matches.by_file[number];
            if near > 0.0 && score > floor {
                kept.push((score, doc));
                if kept.len() == 2 * depth {
                    floor = cut(&mut kept);
                }
            }
        }
    }
    if kept.len() > depth {
        cut(&mut kept);
    }
    kept.into_iter().map(|(_, doc)| doc).collect()
}

fn score_fully(ranking: &Ranking, matches: &Matches, docs: &[Doc]) -> io::Result<Vec<Candidate>> {
    let corpus = ranking.corpus;
    let window_of =
        |doc| neighbours(doc, &corpus.docs_of(corpus.file_number(doc))).collect::<Vec<_>>();
    let windows: Vec<Vec<(Doc, f32)>> = docs.iter().map(|&doc| window_of(doc)).collect();
    let mut needed: Vec<Doc> = windows.iter().flatten().map(|&(doc, _)| doc).collect();
    needed.sort_unstable();
    needed.dedup();
    let slot = |doc: Doc| needed.partition_point(|&other| other < doc);
    let slots: Vec<(usize, usize)> =
        docs.iter().zip(&windows).map(|(&doc, window)| (slot(doc), slot(window[0].0))).collect();
    let lengths: Vec<f32> = windows.iter().map(|window| window_length(corpus, window)).collect();

    let width: f32 = WINDOW.iter().map(|(_, weight)| weight).sum();
    let saturation =
        Saturation::new(width * corpus.totals.length as f32 / corpus.totals.passages as f32);
    let total_weight: f32 = matches.terms.iter().map(|(_, weight)| weight).sum();
    let start = |&doc: &Doc| {
        let (own, file) =
            (matches.by_passage[doc as usize], matches.by_file[corpus.file_number(doc)]);
        Candidate { doc, signals: [own, 0.0, file, is_dated(ranking, doc).into()], share: 0.0 }
    };
    let mut candidates: Vec<Candidate> = docs.iter().map(start).collect();
    for (term, weight) in &matches.terms {
        let counts = corpus.counts_at(term, &needed)?;
        for (at, candidate) in candidates.iter_mut().enumerate() {
            let (own, first) = slots[at];
            let count = windows[at]
                .iter()
                .zip(&counts[first..])
                .map(|((_, share), &count)| share * count as f32)
                .sum();
            candidate.signals[1] += weight * saturation.of(count, lengths[at]);
            candidate.share += if counts[own] > 0 { weight / total_weight } else { 0.0 };
        }
    }
    Ok(candidates)
}

/// Each signal is divided by its best value, so that the weights mean the same for any query.
fn blend(ranking: &Ranking, candidates: &[Candidate]) -> Vec<Ranked> {
    let corpus = ranking.corpus;
    let bests: [f32; 4] =
        std::array::from_fn(|at| best(candidates.iter().map(|candidate| candidate.signals[at])));
    let in_play: f32 = SIGNALS
        .iter()
        .zip(bests)
        .filter(|(_, best)| *best > 0.0)
        .map(|((_, weight), _)| weight)
        .sum();
    let ranked = |candidate: &Candidate| {
        let share = |at: usize| {
            (SIGNALS[at].0, SIGNALS[at].1 * candidate.signals[at] * inverse(bests[at]) / in_play)
        };
        let signals: [_; 4] = std::array::from_fn(share);
        let score = signals.iter().map(|(_, share)| share).sum::<f32>().min(1.0);
        Ranked {
            doc: candidate.doc,
            score,
            signals: if ranking.explain { signals.into() } else { Vec::new() },
        }
    };
    let mut hits: Vec<(Ranked, bool)> =
        candidates.iter().map(|each| (ranked(each), each.share > 0.999)).collect();
    hits.sort_by(|(a, _), (b, _)| {
        b.score.total_cmp(&a.score).then(corpus.place(a.doc).cmp(&corpus.place(b.doc)))
    });

    let floor = NEAR_EQUAL * hits.first().map_or(0.0, |(hit, _)| hit.score);
    let rivals: Vec<usize> =
        (0..hits.len()).filter(|&at| hits[at].1 && hits[at].0.score >= floor).collect();
    let mut newest_first: Vec<Ranked> = rivals.iter().map(|&at| hits[at].0.clone()).collect();
    newest_first.sort_by_key(|hit| std::cmp::Reverse(corpus.day(hit.doc)));
    if ranking.query.periods.is_empty()
        && newest_first.iter().all(|hit| corpus.day(hit.doc).is_some())
    {
        for (&at, newer) in rivals.iter().zip(newest_first) {
            hits[at].0 = Ranked { score: hits[at].0.score, ..newer };
        }
    }
    hits.into_iter().map(|(hit, _)| hit).collect()
}

fn neighbours(doc: Doc, file: &Range<Doc>) -> impl Iterator<Item = (Doc, f32)> {
    let shifted =
        WINDOW.into_iter().map(move |(offset, weight)| (doc.wrapping_add_signed(offset), weight));
    shifted.filter(|(doc, _)| file.contains(doc))
}

fn window_length(corpus: &Corpus, window: &[(Doc, f32)]) -> f32 {
    window.iter().map(|&(doc, weight)| weight * f32::from(corpus.length(doc))).sum()
}

fn is_dated(Ranking { corpus, query, .. }: &Ranking, doc: Doc) -> bool {
    let within =
        |day| query.periods.iter().any(|period| (period.first..=period.last).contains(&day));
    !query.periods.is_empty() && corpus.day(doc).is_some_and(within)
}

fn best(scores: impl Iterator<Item = f32>) -> f32 {
    scores.fold(0.0, f32::max)
}

fn inverse(best: f32) -> f32 {
    if best > 0.0 { 1.0 / best } else { 0.0 }
}
