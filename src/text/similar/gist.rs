//! What a text says, reduced to clauses of terms.

use super::tokens::{fingerprint_of, tokens};
use super::{is_listed, lexicon, reader, swap};

pub(super) const NOT: &str = "<not>";
/// Longer texts are compared by their fingerprints alone, which bounds the cost of a comparison.
const MOST_TOKENS: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    /// Written with a capital.
    Name,
    Number,
    Character,
}

#[derive(Debug, Clone)]
pub(super) struct Term {
    pub text: String,
    pub class: Class,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Term {
    pub fn is(&self, list: &str) -> bool {
        is_listed(list, &self.text)
    }

    pub fn is_date(&self) -> bool {
        self.class == Class::Number && self.text.find('-') == Some(4)
    }

    pub fn word(text: &str) -> Self {
        Self { text: text.into(), class: Class::Word }
    }
}

/// How a clause hangs on the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Joint {
    #[default]
    Sentence,
    Pause,
    And,
    /// It explains the one before: "because".
    Reason,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Clause {
    pub joint: Joint,
    pub terms: Vec<Term>,
    /// Where "is" stood: the subject comes before, and its value from here on.
    pub copula: Option<usize>,
    /// The value that was given up: the vim of "helix instead of vim".
    pub former: Vec<Term>,
    /// The verb of "raised the limit to 5", which is not among the terms.
    pub verb: Option<Term>,
    /// It starts with "I" or "my", so it leans on no earlier subject.
    pub personal: bool,
    /// What follows "is" starts with "my".
    pub own_value: bool,
    pub past: bool,
    pub pending: bool,
    /// It is pending on someone else: "waiting for".
    pub awaited: bool,
    pub question: bool,
    /// A word such as "now" says that something changed.
    pub changed: bool,
    /// That word is "new", which may also bring in a second of the kind.
    pub novel: bool,
    /// The verb itself does: "moved to".
    pub became: bool,
    pub moved: bool,
    /// It has a number such as "5th", whose ending is not among the terms.
    pub ordinal: bool,
}

impl Clause {
    pub fn has(&self, list: &str) -> bool {
        self.terms.iter().any(|term| term.is(list))
    }

    pub fn sides(&self) -> Option<(&[Term], &[Term])> {
        self.copula.map(|at| self.terms.split_at(at))
    }

    /// What it may overturn without naming it: a bare "moved to York" changes where someone lives.
    fn implied_terms(&self) -> impl Iterator<Item = &'static str> {
        let is_switch = self.became && self.copula == Some(0);
        [(self.moved, lexicon::HOME), (is_switch, "use"), (self.has(swap::DIETS), "<diet>")]
            .into_iter()
            .filter_map(|(is_implied, term)| is_implied.then_some(term))
    }

    pub fn is_unsure(&self) -> bool {
        self.question || self.has("<unsure>")
    }
}

/// A text made ready for [`relation`](super::relation) and [`closes`](super::closes).
#[derive(Debug, Clone)]
pub(crate) struct Gist {
    pub(super) fingerprint: String,
    pub(super) clauses: Vec<Clause>,
    terms: Vec<String>,
}

impl Gist {
    pub(crate) fn of(text: &str) -> Self {
        let text = text.strip_prefix(crate::text::fence::OUTSIDE).unwrap_or(text);
        let tokens = tokens(text);
        let clauses =
            if tokens.len() > MOST_TOKENS { Vec::new() } else { reader::clauses(&tokens) };
        let fingerprint = fingerprint_of(text, &tokens);
        let mut terms: Vec<String> = clauses
            .iter()
            .flat_map(|clause| clause.terms.iter().chain(&clause.former))
            .filter(|term| term.text != NOT)
            .map(|term| term.text.clone())
            .collect();
        terms.extend(clauses.iter().flat_map(Clause::implied_terms).map(String::from));
        terms.sort_unstable();
        terms.dedup();
        terms.push(fingerprint.chars().take(64).collect());
        Self { fingerprint, clauses, terms }
    }

    /// Its stems, numbers and single Chinese characters, sorted and distinct.
    pub(crate) fn words(&self) -> &[String] {
        &self.terms[..self.terms.len() - 1]
    }

    /// Keys for an inverted map: its words, and the start of its fingerprint.
    /// Two texts that are related, or of which one closes the other, share at least one.
    pub(crate) fn terms(&self) -> &[String] {
        &self.terms
    }
}
