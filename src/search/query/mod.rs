//! A query is plain text: no character in it is an operator.

mod cues;
mod filler;
mod related;
mod terms;

use jiff::civil::Date;

pub(crate) use cues::{Cues, Party, Tense};
pub(crate) use related::related;
pub(crate) use terms::QueryTerm;

use super::day::Day;
use crate::text::dates;
use crate::text::words::{self, Word, WordKind};

/// More dates than this are a pasted table, not a question about them.
const MOST_STRETCHES: usize = 6;

#[derive(Debug)]
pub(crate) struct Query {
    /// Each once, in the order of their text.
    pub terms: Vec<QueryTerm>,
    /// The days and months that it names.
    pub periods: Vec<Period>,
    pub cues: Cues,
}

/// Both ends are included.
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
        let days = stretches.iter().flat_map(|stretch| &stretch.days);
        Self {
            terms: terms::of(&text, &stretches),
            periods: days
                .map(|&(first, last)| Period { first: first.into(), last: last.into() })
                .collect(),
            cues: Cues::of(&text),
        }
    }

    /// Which of the terms a word of a text is, if any. Snippets and the search for copies ask this.
    pub fn position(&self, word: &Word) -> Option<usize> {
        match word.kind {
            WordKind::Common => {
                self.terms.iter().position(|term| term.text.strip_prefix('_') == Some(word.text))
            }
            _ => self.terms.binary_search_by(|term| term.text.as_str().cmp(word.text)).ok(),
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
