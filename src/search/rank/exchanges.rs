//! How well each exchange with an assistant matches as a whole: a request together with its reply.
//!
//! The request names the subject that the reply's lines leave out, and the reply has the other words
//! for what the owner said. So each is found through the other.

use std::io;
use std::ops::Range;

use super::bm25::{Saturation, best, rarity, scale};
use crate::search::analyse::{AFTER_EXCHANGE, IN_REPLY, OPENS_EXCHANGE};
use crate::search::index::{Corpus, Doc};

/// A passage with none of the query's words may be a hit if its exchange matches this well.
const ON_THE_SUBJECT: f32 = 0.6;

pub(super) struct Exchanges {
    /// Each exchange's passages, in ascending order.
    ranges: Vec<Range<Doc>>,
    lengths: Vec<f32>,
    saturation: Saturation,
    scores: Vec<f32>,
    /// The assistant's passages, ascending.
    pub replies: Vec<Doc>,
}

impl Exchanges {
    pub fn read(corpus: &Corpus) -> io::Result<Self> {
        let (starts, stops) =
            (corpus.docs_with(OPENS_EXCHANGE)?, corpus.docs_with(AFTER_EXCHANGE)?);
        let range = |(at, &start): (usize, &Doc)| {
            let next = [starts.get(at + 1), stops.get(stops.partition_point(|&stop| stop < start))];
            let end_of_file = corpus.docs_of(corpus.file_number(start)).end;
            start..next.into_iter().flatten().fold(end_of_file, |end, &next| end.min(next))
        };
        let ranges = Vec::from_iter(starts.iter().enumerate().map(range));
        let length = |docs: &Range<Doc>| -> u64 {
            docs.clone().map(|doc| u64::from(corpus.length(doc))).sum()
        };
        let lengths = Vec::from_iter(ranges.iter().map(length));
        Ok(Self {
            saturation: Saturation::new(lengths.iter().sum::<u64>() as f32 / lengths.len() as f32),
            scores: vec![0.0; ranges.len()],
            lengths: lengths.into_iter().map(|length| length as f32).collect(),
            replies: corpus.docs_with(IN_REPLY)?,
            ranges,
        })
    }

    /// Scores one term. `counts` ascend by passage.
    pub fn add(&mut self, mut counts: &[(Doc, f32)], weight: f32) {
        let (mut holders, mut at) = (Vec::new(), 0);
        while let Some(&(first, _)) = counts.first() {
            at += self.ranges[at..].partition_point(|docs| docs.end <= first);
            let Some(docs) = self.ranges.get(at) else { break };
            let passed = counts.iter().take_while(|(doc, _)| *doc < docs.end).count();
            let inside = counts[..passed].iter().filter(|(doc, _)| *doc >= docs.start);
            let count: f32 = inside.map(|(_, count)| count).sum();
            holders.extend((count > 0.0).then_some((at, count)));
            counts = &counts[passed..];
        }
        let held = holders.iter().map(|(_, count)| f64::from(count.min(1.0))).sum::<f64>();
        let weight = weight * rarity(held as f32, self.ranges.len());
        for (at, count) in holders {
            self.scores[at] += weight * self.saturation.of(count, self.lengths[at]);
        }
    }

    /// Scales the scores to at most 1. The best exchange is capped by the best passage of any
    /// exchange, or a chat that barely matches would rank with a note that matches well.
    pub fn finish(&mut self, by_passage: &[f32], eligible: &[bool]) {
        if self.ranges.is_empty() {
            return;
        }
        let of = |doc: usize| if eligible[doc] { by_passage[doc] } else { 0.0 };
        let mut best_said = 0.0;
        for (docs, score) in self.ranges.iter().zip(&mut self.scores).filter(|(_, it)| **it > 0.0) {
            let said = best(docs.clone().map(|doc| of(doc as usize)));
            *score = if said > 0.0 { *score } else { 0.0 };
            best_said = said.max(best_said);
        }
        let per_score =
            scale(self.scores.iter().copied()) * best_said * scale((0..eligible.len()).map(of));
        self.scores.iter_mut().for_each(|score| *score *= per_score);
    }

    /// The number of the exchange that a passage is part of.
    pub fn number(&self, doc: Doc) -> Option<usize> {
        let at = self.ranges.partition_point(|docs| docs.end <= doc);
        self.ranges.get(at).is_some_and(|docs| docs.start <= doc).then_some(at)
    }

    pub fn strength(&self, doc: Doc) -> Option<f32> {
        self.number(doc).map(|at| self.scores[at])
    }

    pub fn is_on_the_subject(&self, doc: Doc) -> bool {
        self.strength(doc).is_some_and(|strength| strength >= ON_THE_SUBJECT)
    }

    /// The exchanges among these passages, each with its strength.
    pub fn within(&self, docs: &Range<Doc>) -> impl Iterator<Item = (Range<Doc>, f32)> {
        let first = self.ranges.partition_point(|each| each.start < docs.start);
        let exchanges =
            self.ranges[first..].iter().cloned().zip(self.scores[first..].iter().copied());
        exchanges.take_while(|(each, _)| each.start < docs.end)
    }
}
