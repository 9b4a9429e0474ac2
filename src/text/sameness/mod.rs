//! Whether two texts say the same thing, in English, Chinese or both.

mod identity;
pub(super) mod tokens;

pub(super) use identity::identity_of;
#[allow(unused_imports)]
pub(crate) use identity::{identical, identity};

pub(crate) use super::similar::{Gist, closes};
use super::similar::{Relation, relation};

/// Whether `new` says nothing that `old` does not. It errs towards no.
pub(crate) fn restates(new: &Gist, old: &Gist) -> bool {
    relation(new, old) == Relation::Repeat
}

/// Whether `new` gives the frame of `old` another value, or denies it. It errs towards no.
pub(crate) fn supersedes(new: &Gist, old: &Gist) -> bool {
    relation(new, old) == Relation::Change
}

/// Whether the two share a distinctive value, or most of the shorter one's words. It is only for listing.
#[allow(dead_code)]
pub(crate) fn resembles(a: &Gist, b: &Gist) -> bool {
    let shared = || a.words().iter().filter(|word| b.words().contains(word));
    let is_value = |word: &String| word.len() >= 3 && word.bytes().any(|c| c.is_ascii_digit());
    shared().count() * 2 > a.words().len().min(b.words().len()) || shared().any(is_value)
}

impl Gist {
    /// False only where `line` can't resemble this text.
    #[allow(dead_code)]
    pub(crate) fn may_resemble(&self, line: &str) -> bool {
        !line.trim().is_empty()
    }
}
