//! Where the query's words stand in and around each candidate.

use std::io;
use std::ops::Range;

use super::bm25::Saturation;
use super::matches::Sought;
use crate::search::analyse::{IN_HEADING, IN_LABEL, IN_QUESTION};
use crate::search::index::{Corpus, Doc, Term};
use crate::text::words::WordKind;

const REACH: usize = 5;
type Kernel = [f32; 2 * REACH + 1];
/// An answer seldom repeats the question before it, so neighbours' words count too.
const WINDOW: Kernel = [0.0, 0.0, 0.0, 0.4, 0.5, 1.0, 0.3, 0.25, 0.0, 0.0, 0.0];
/// In chat, one thought runs over many short lines.
const CONTEXT: Kernel = [0.33, 0.41, 0.51, 0.64, 0.8, 1.0, 0.8, 0.64, 0.51, 0.41, 0.33];
/// How much a question one and two passages back counts.
const ASKED_BEFORE: [f32; 2] = [1.0, 0.6];
/// A word that is only asked about counts this much less.
const ASKING_DISCOUNT: f32 = 0.4;
/// A word that stands only in a heading or an outer list item counts this much less.
const HEADING_DISCOUNT: f32 = 0.6;
/// A term is a speaker's name if at least this share of its passages have it in their label.
const NAME_SHARE: f32 = 0.4;

/// How a candidate's words match the query. The first four fields are BM25 scores.
#[derive(Default, Clone)]
pub(super) struct Wording {
    pub own: f32,
    pub window: f32,
    pub context: f32,
    /// The scores of the questions one and two passages back.
    asked: [f32; 2],
    /// Its label has a speaker whom the query names.
    pub is_by_speaker: bool,
    pub names_speaker: bool,
    /// By term of the query: up to 1 if it has the term, or follows a question that has.
    pub held: Vec<f32>,
}

impl Wording {
    pub fn reply(&self) -> f32 {
        (ASKED_BEFORE[0] * self.asked[0]).max(ASKED_BEFORE[1] * self.asked[1])
    }
}

/// The candidates and their neighbours within a file, as consecutive rows.
struct Rows<'a> {
    corpus: &'a Corpus<'a>,
    docs: Vec<Doc>,
    lengths: Vec<f32>,
    /// By candidate: its row, and those within reach.
    places: Vec<(usize, Range<usize>)>,
}

/// The wording of each of the ascending `docs`, and whether the query names a speaker.
pub(super) fn of(
    corpus: &Corpus,
    sought: &[Sought],
    docs: &[Doc],
) -> io::Result<(Vec<Wording>, bool)> {
    let rows = Rows::new(corpus, docs);
    let average = corpus.totals.length as f32 / corpus.totals.passages as f32;
    let (passage, window) =
        (Saturation::new(average), Saturation::new(average * WINDOW.iter().sum::<f32>()));
    let window_lengths: Vec<f32> =
        rows.places.iter().map(|place| blur(&rows.lengths, place, &WINDOW)).collect();
    let mut wordings =
        vec![Wording { held: vec![0.0; sought.len()], ..Wording::default() }; docs.len()];
    let mut names_speaker = false;
    for (number, term) in sought.iter().enumerate().filter(|(_, term)| term.holders > 0.0) {
        let (counts, asked) = (rows.counts(term, None)?, rows.counts(term, Some(IN_QUESTION))?);
        let inherited = rows.counts(term, Some(IN_HEADING))?;
        let (labelled, is_name) = labels(corpus, term)?;
        names_speaker |= is_name;
        for (at, (wording, place)) in wordings.iter_mut().zip(&rows.places).enumerate() {
            let (row, reach) = place;
            let context = blur(&counts, place, &CONTEXT);
            if context == 0.0 {
                continue;
            }
            let count =
                counts[*row] - ASKING_DISCOUNT * asked[*row] - HEADING_DISCOUNT * inherited[*row];
            wording.own += term.weight * passage.of(count, rows.lengths[*row]);
            wording.window +=
                term.weight * window.of(blur(&counts, place, &WINDOW), window_lengths[at]);
            wording.context += term.weight * Saturation::plain(context);
            for (score, before) in wording.asked.iter_mut().zip((reach.start..*row).rev()) {
                *score += term.weight * passage.of(asked[before], rows.lengths[before]);
            }
            let just_asked = if *row > reach.start { asked[row - 1] } else { 0.0 };
            wording.held[number] = counts[*row].max(just_asked).min(1.0);
            let is_in_label = counts[*row] > 0.0 && labelled.binary_search(&docs[at]).is_ok();
            wording.is_by_speaker |= is_name && is_in_label;
            wording.names_speaker |= is_name && counts[*row] > 0.0;
        }
    }
    Ok((wordings, names_speaker))
}

/// The passages that have the term in their label, and whether that makes it a name.
fn labels(corpus: &Corpus, term: &Sought) -> io::Result<(Vec<Doc>, bool)> {
    if term.wanted.kind == WordKind::Character {
        return Ok((Vec::new(), false));
    }
    let labelled = corpus.docs_with(&format!("{IN_LABEL}{}", term.wanted.text))?;
    let is_name = labelled.len() > 1 && labelled.len() as f32 >= NAME_SHARE * term.holders;
    Ok((labelled, is_name))
}

fn blur(values: &[f32], (row, reach): &(usize, Range<usize>), kernel: &Kernel) -> f32 {
    values[reach.clone()]
        .iter()
        .zip(&kernel[REACH + reach.start - row..])
        .map(|(value, weight)| value * weight)
        .sum()
}

impl<'a> Rows<'a> {
    fn new(corpus: &'a Corpus<'a>, candidates: &[Doc]) -> Self {
        let (mut docs, mut places) = (Vec::<Doc>::new(), Vec::new());
        for &doc in candidates {
            let file = corpus.docs_of(corpus.file_number(doc));
            let near = doc.saturating_sub(REACH as Doc).max(file.start)
                ..(doc + REACH as Doc + 1).min(file.end);
            docs.extend(docs.last().map_or(near.start, |last| near.start.max(last + 1))..near.end);
            let reach = docs.len() - near.len()..docs.len();
            places.push((reach.start + (doc - near.start) as usize, reach));
        }
        let lengths = docs.iter().map(|&doc| corpus.length(doc).into()).collect();
        Self { corpus, docs, lengths, places }
    }

    /// By row: the weighted count of the term's forms, or of their marked copies.
    fn counts(&self, term: &Sought, mark: Option<char>) -> io::Result<Vec<f32>> {
        let mut sums = vec![0.0; self.docs.len()];
        for form in &term.forms {
            let marked: Option<Term> =
                mark.map(|mark| self.corpus.term(&format!("{mark}{}", form.text))).transpose()?;
            let found = marked.as_ref().unwrap_or(&form.term);
            if !found.is_absent() {
                let counts = self.corpus.counts_at(found, &self.docs)?;
                sums.iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum += form.weight * count as f32);
            }
        }
        Ok(sums)
    }
}
