//! One pass over the postings: how well each passage and each file matches the query's words.

use std::io;

use super::Ranking;
use super::bm25::{Saturation, best, rarity};
use super::exchanges::Exchanges;
use super::forms::{Form, FormFinder};
use crate::search::index::{Corpus, Doc, Postings};
use crate::search::query::QueryTerm;
use crate::text::words::WordKind;

/// What the words of a date count for, once the date itself finds notes.
const DATE_WORD_WEIGHT: f32 = 0.15;
/// What a word such as "tell" or "mention" counts beside the words of the subject.
const SMALL_WORD_WEIGHT: f32 = 0.4;

/// A term of the query, with what the index has of it.
pub(super) struct Sought<'a> {
    pub wanted: &'a QueryTerm,
    pub forms: Vec<Form>,
    /// How many passages have it; one that has only a lesser form counts in part.
    pub holders: f32,
    pub weight: f32,
}

pub(super) struct Matches<'a> {
    /// In the order of the query's terms.
    pub sought: Vec<Sought<'a>>,
    pub by_passage: Vec<f32>,
    /// The part of `by_passage` that an event's words earned. Empty if the query names no event.
    pub by_landmark: Vec<f32>,
    pub by_file: Vec<f32>,
    pub exchanges: Exchanges,
    /// Below 1 if only discounted terms matched, so that their best match doesn't look good.
    pub trust: f32,
}

pub(super) fn read<'a>(ranking: &Ranking<'a>, date_finds_notes: bool) -> io::Result<Matches<'a>> {
    let Ranking { corpus, query, .. } = *ranking;
    let totals = corpus.totals;
    let passage = Saturation::new(totals.length as f32 / totals.passages as f32);
    let mut files = FileScores::new(corpus);
    let mut exchanges = Exchanges::read(corpus)?;
    let mut by_passage = vec![0.0; corpus.doc_limit()];
    let mut by_landmark = vec![0.0; query.side.map_or(0, |_| corpus.doc_limit())];
    let (mut finder, mut postings, mut counts) =
        (FormFinder::new(corpus, &query.terms), Postings::default(), Vec::new());
    let (mut sought, mut matched_weights) = (Vec::new(), Vec::new());
    let has_subject = query.terms.iter().any(|term| term.is_subject);
    // With nothing else to go by, the 5 of "January 5" would put "room 5" above that day's notes.
    let is_only_a_date = date_finds_notes && !has_subject && !is_date_spelled_out(ranking)?;
    for wanted in &query.terms {
        let forms =
            if is_only_a_date && wanted.is_date { Vec::new() } else { finder.forms(wanted)? };
        read_counts(corpus, &forms, &mut postings, &mut counts)?;
        let holders = if forms.len() == 1 {
            counts.len() as f32
        } else {
            counts.iter().map(|&(_, count)| f64::from(count.min(1.0))).sum::<f64>() as f32
        };
        let discount = if wanted.is_date && date_finds_notes { DATE_WORD_WEIGHT } else { 1.0 };
        let is_small = has_subject && !wanted.is_subject && !wanted.is_date;
        let discount = if is_small { SMALL_WORD_WEIGHT } else { discount };
        let weight = discount * wanted.weight * rarity(holders, totals.passages);
        let add_to = |scores: &mut [f32]| {
            for &(doc, count) in &counts {
                scores[doc as usize] += weight * passage.of(count, corpus.length(doc).into());
            }
        };
        add_to(&mut by_passage);
        if wanted.is_landmark && query.side.is_some() {
            add_to(&mut by_landmark);
        }
        if !counts.is_empty() {
            files.add(&counts, discount * wanted.weight);
            exchanges.add(&counts, discount * wanted.weight);
            matched_weights.push(discount);
        }
        sought.push(Sought { wanted, forms, holders, weight });
    }
    exchanges.finish(&by_passage, ranking.eligible);
    Ok(Matches {
        exchanges,
        sought,
        by_passage,
        by_landmark,
        by_file: files.scores,
        trust: best(matched_weights),
    })
}

/// Whether any passage has all the words of the query's date, as "Dentist on March 20" does.
fn is_date_spelled_out(Ranking { corpus, query, .. }: &Ranking) -> io::Result<bool> {
    let mut holders: Option<Vec<Doc>> = None;
    for term in query.terms.iter().filter(|term| term.is_date && term.kind != WordKind::Pair) {
        let docs = corpus.docs_with(&term.text)?;
        holders.get_or_insert_with(|| docs.clone()).retain(|doc| docs.binary_search(doc).is_ok());
    }
    Ok(holders.is_some_and(|holders| !holders.is_empty()))
}

/// Each passage that has any of the forms, in order, with their weighted count.
fn read_counts(
    corpus: &Corpus,
    forms: &[Form],
    postings: &mut Postings,
    counts: &mut Vec<(Doc, f32)>,
) -> io::Result<()> {
    counts.clear();
    for form in forms {
        corpus.read_postings(&form.term, postings)?;
        counts.extend(
            postings
                .docs
                .iter()
                .zip(&postings.counts)
                .map(|(&doc, &count)| (doc, form.weight * count as f32)),
        );
    }
    if forms.len() > 1 {
        // A stable sort merges the sorted runs, and keeps the sums the same however the index was built.
        counts.sort_by_key(|&(doc, _)| doc);
        counts.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 += if is_same { later.1 } else { 0.0 };
            is_same
        });
    }
    Ok(())
}

struct FileScores<'a> {
    corpus: &'a Corpus<'a>,
    lengths: Vec<f32>,
    scores: Vec<f32>,
    /// By file: how often it has the term in hand. All zero between terms.
    counts: Vec<f32>,
    /// The files that have the term in hand.
    holders: Vec<usize>,
}

impl<'a> FileScores<'a> {
    fn new(corpus: &'a Corpus<'a>) -> Self {
        let mut lengths = vec![0.0; corpus.file_limit()];
        corpus.files().for_each(|(number, entry, _)| lengths[number] = entry.length as f32);
        let zeros = vec![0.0; lengths.len()];
        Self {
            corpus,
            scores: zeros.clone(),
            counts: zeros,
            holders: vec![0; lengths.len() + 1],
            lengths,
        }
    }

    fn add(&mut self, counts: &[(Doc, f32)], weight: f32) {
        // Branch-free, since where one file's passages end can't be predicted.
        let (mut found, mut last) = (0, usize::MAX);
        for &(doc, count) in counts {
            let file = self.corpus.file_number(doc);
            self.counts[file] += count;
            self.holders[found] = file;
            found += usize::from(file != last);
            last = file;
        }
        let files = &self.holders[..found];
        let totals = self.corpus.totals;
        let saturation = Saturation::new(totals.length as f32 / totals.files as f32);
        let holders = files.iter().map(|&file| f64::from(self.counts[file].min(1.0))).sum::<f64>();
        let weight = weight * rarity(holders as f32, totals.files);
        for &file in files {
            let count = std::mem::take(&mut self.counts[file]);
            self.scores[file] += weight * saturation.of(count, self.lengths[file]);
        }
    }
}
