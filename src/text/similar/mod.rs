//! The earlier names of the tests in [`super::sameness`].
#![allow(dead_code, unused_imports, reason = "its last users are being rewritten")]

pub(crate) use super::sameness::{Gist, closes, identity as fingerprint};
use super::sameness::{restates, supersedes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Repeat,
    Change,
    Unrelated,
}

pub(crate) fn relation(new: &Gist, old: &Gist) -> Relation {
    if restates(new, old) {
        Relation::Repeat
    } else if supersedes(new, old) {
        Relation::Change
    } else {
        Relation::Unrelated
    }
}
