//! A text, read once for all the tests of sameness.

use super::claim::Claim;
use super::clause::{self, Clause};
use super::content::{content_words, values};
use super::identity::identity_of;
use super::lexicon::{IS, NOT};
use super::tokens::tokens;
use crate::text::fence::OUTSIDE;

/// A longer text can only be identical to another, and settles nothing. This bounds the cost.
const MOST_TOKENS: usize = 400;

#[derive(Debug, Clone)]
pub(crate) struct Gist {
    pub(super) identity: String,
    pub(super) clauses: Vec<Clause>,
    /// One claim for each clause.
    pub(super) claims: Vec<Claim>,
    pub(super) values: Vec<String>,
    words: Vec<String>,
    terms: Vec<String>,
}

impl Gist {
    pub(crate) fn of(text: &str) -> Self {
        let text = text.strip_prefix(OUTSIDE).unwrap_or(text);
        let tokens = tokens(text);
        let clauses = if tokens.len() > MOST_TOKENS { Vec::new() } else { clause::read(text) };
        let claims = Vec::from_iter(clauses.iter().map(Claim::of));
        let (identity, words, values) =
            (identity_of(text, &tokens), content_words(text), values(&tokens));
        let read = clauses.iter().map(|it| &it.terms).chain(claims.iter().map(|it| &it.terms));
        let read = read.flatten().filter(|term| !term.is(IS | NOT)).map(|term| &term.text);
        let mut terms = Vec::from_iter(read.chain(&words).chain(&values).cloned());
        if terms.is_empty() {
            // Texts of small words alone, such as "it is not", all share one key.
            terms.push(String::new());
        }
        terms.push(identity.chars().take(64).collect());
        terms.sort_unstable();
        terms.dedup();
        Self { identity, clauses, claims, values, words, terms }
    }

    /// Its stems, numbers and pairs of Chinese characters, sorted and distinct, without small words.
    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// Keys for an inverted map. Two texts that pass any test of sameness share at least one.
    pub(crate) fn terms(&self) -> &[String] {
        &self.terms
    }
}
