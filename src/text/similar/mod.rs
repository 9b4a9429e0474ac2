//! Whether two memories say the same thing, in English, Chinese or both.
//!
//! Every rule here errs towards "unrelated": keeping both costs a line, while a wrong match hides
//! something true.

mod change;
mod closing;
mod deadline;
mod denial;
mod gist;
mod lexicon;
mod phrasing;
mod preamble;
mod reader;
mod repeat;
mod revalue;
mod reword;
mod swap;
#[cfg(test)]
mod tests;
mod tokens {
    pub(super) use crate::text::sameness::identity_of as fingerprint_of;
    pub(super) use crate::text::sameness::tokens::*;
}
mod values;

pub(crate) use closing::closes;
pub(crate) use gist::Gist;

pub(crate) use super::sameness::identity as fingerprint;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    /// The new text says nothing that the old one does not.
    Repeat,
    /// The new text gives the same thing another value, or denies it: the old one no longer holds.
    Change,
    Unrelated,
}

pub(crate) fn relation(new: &Gist, old: &Gist) -> Relation {
    if repeat::repeats(new, old) {
        Relation::Repeat
    } else if change::changes(new, old) {
        Relation::Change
    } else {
        Relation::Unrelated
    }
}

/// Whether `word` is in a list of words with spaces between them.
fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
