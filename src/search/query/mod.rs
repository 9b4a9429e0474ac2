//! A query is plain text: no character in it is an operator.

mod cues;
mod filler;
mod frames;
mod landmark;
mod related;
mod terms;

use jiff::civil::Date;

pub(crate) use cues::{Cues, Party, Tense};
pub(crate) use landmark::Side;
pub(crate) use related::related;
pub(crate) use terms::QueryTerm;

use super::day::Day;
use crate::text::dates;
use crate::text::words::{self, Word, WordKind};

/// More dates than this are a pasted table, not a question about them.
const MOST_STRETCHES: usize = 6;

#[derive(Debug)]
pub(crate) struct Query {
    /// The distinct terms, sorted by their text.
    pub terms: Vec<QueryTerm>,
    /// The days and months that it names.
    pub periods: Vec<Period>,
    /// Before or after, if the query names a time by an event.
    pub side: Option<Side>,
    pub cues: Cues,
}

/// A run of days, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Period {
    pub first: Day,
    pub last: Day,
}

impl Query {
    pub fn parse(text: &str, today: Date) -> Self {
        let text = words::simplified(text);
        let mut stretches = dates::stretches(&text, today);
        if stretches.len() > MOST_STRETCHES {
            stretches.clear();
        }
        let landmark = landmark::find(&text);
        if let Some(landmark) = &landmark {
            stretches.iter_mut().for_each(|stretch| landmark.shift(&text, stretch));
        }
        let days = stretches.iter().flat_map(|stretch| &stretch.days);
        let terms = terms::of(&text, &stretches, landmark.as_ref());
        let has_subject = |of_event: bool| {
            terms.iter().any(|term| term.is_subject && term.is_landmark == of_event)
        };
        // A date that is spelled out is surer than one worked out from an event.
        let landmark =
            landmark.filter(|_| stretches.is_empty() && has_subject(true) && has_subject(false));
        Self {
            terms,
            side: landmark.map(|landmark| landmark.side),
            periods: days
                .map(|&(first, last)| Period { first: first.into(), last: last.into() })
                .collect(),
            cues: Cues::of(&text),
        }
    }

    /// Parses a prompt without its framing words, so that it recalls what its subject alone would.
    pub fn parse_prompt(text: &str, today: Date) -> Self {
        Self { cues: Cues::of(text), ..Self::parse(&frames::without(text), today) }
    }

    /// For a query that is still being typed.
    pub fn parse_unfinished(text: &str, today: Date) -> Self {
        let mut query = Self::parse(text, today);
        words::for_each(text, |word| {
            let is_last = word.span.end == text.len() && word.kind == WordKind::Stem;
            if let Some(at) = query.position(&word).filter(|_| is_last && word.text.len() > 1) {
                query.terms[at].is_unfinished = true;
            }
        });
        query
    }

    /// Which of the terms a word of a text is, if any. Snippets and the search for copies ask this.
    pub fn position(&self, word: &Word) -> Option<usize> {
        match word.kind {
            WordKind::Common => {
                self.terms.iter().position(|term| term.text.strip_prefix('_') == Some(word.text))
            }
            _ => (self.terms.binary_search_by(|term| term.text.as_str().cmp(word.text)).ok())
                .or_else(|| self.terms.iter().position(|term| term.shares_stem(word.text))),
        }
    }
}

/// Spells a word as the index does. Stop words are marked, or "cans" would find every "can".
pub(crate) fn push_term(terms: &mut String, word: &Word) {
    if word.kind == WordKind::Common {
        terms.push('_');
    }
    terms.push_str(word.text);
}
