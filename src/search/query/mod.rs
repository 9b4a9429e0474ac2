//! A query is plain text: no character in it is an operator.

mod periods;

use std::collections::BTreeMap;

use jiff::civil::Date;

pub(crate) use periods::Period;

use crate::text::words::{self, Word, WordKind};

/// Past this many different words, the rest of a pasted page only costs time.
const MOST_TERMS: usize = 400;

#[derive(Debug)]
pub(crate) struct Query {
    /// Each once.
    pub terms: Vec<QueryTerm>,
    /// The days and months that it names.
    pub periods: Vec<Period>,
}

#[derive(Debug)]
pub(crate) struct QueryTerm {
    /// As `push_term` spells it.
    pub text: String,
    pub weight: f32,
}

impl Query {
    pub fn parse(text: &str, today: Date) -> Self {
        let mut kinds = BTreeMap::new();
        words::for_each(text, |word| {
            if kinds.len() < MOST_TERMS {
                kinds.insert(term(&word), word.kind);
            }
        });
        if kinds.values().any(|&kind| kind != WordKind::Common) {
            kinds.retain(|_, kind| *kind != WordKind::Common);
        }
        let periods = periods::find(text, today);
        // A date counts as a date; its digits would only favour notes that are full of numbers.
        let is_of_date = |term: &str| {
            !periods.is_empty()
                && term.chars().all(|c| c.is_ascii_digit() || "年月日份".contains(c))
        };
        let weighed =
            |text: String| QueryTerm { weight: if is_of_date(&text) { 0.2 } else { 1.0 }, text };
        Self { terms: kinds.into_keys().map(weighed).collect(), periods }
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

fn term(word: &Word) -> String {
    let mut term = String::new();
    push_term(&mut term, word);
    term
}
