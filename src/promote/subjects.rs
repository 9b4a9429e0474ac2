//! Whether an entry and an item are about the same thing, where only their headings say so.
//!
//! Under two headings of one log, the same words are two things. On another day they may be one
//! task that was carried over, since headings drift.

use super::Candidate;
use crate::store::item::{Item, Kind};
use crate::store::subject;
use crate::text::sameness::{Gist, identical, restates, supersedes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Repeat,
    Change,
    Unrelated,
}

fn relation(new: &Gist, old: &Gist) -> Relation {
    match () {
        () if restates(new, old) => Relation::Repeat,
        () if supersedes(new, old) => Relation::Change,
        () => Relation::Unrelated,
    }
}

/// The words that a task needs to stand alone: "Add disk alert" does, "Send the invoice" doesn't.
const WORDS_TO_STAND_ALONE: usize = 3;

/// As [`relation`], for the texts under their subjects. The gists are those of the bare texts.
pub(super) fn compare(new: &Candidate, new_gist: &Gist, old: &Item, old_gist: &Gist) -> Relation {
    let bare = relation(new_gist, old_gist);
    let under = |subject: &str, text: &str| Gist::of(&format!("{subject} {text}"));
    let with_subject = match (new.subject.as_deref(), old.subject()) {
        (None, None) => return bare,
        (Some(_), Some(_)) if bare == Relation::Unrelated => return bare,
        (Some(own), Some(other)) => {
            let is_carried_over = old.kind != Kind::Event
                && bare == Relation::Repeat
                && old.date != Some(new.date)
                && may_have_drifted(own, other, &old.text);
            let is_one = is_carried_over || subject::is_same(own, other);
            return if is_one { bare } else { Relation::Unrelated };
        }
        (Some(own), None) => subject::is_named(own, &old.summary())
            .then(|| relation(&under(own, &new.text), old_gist)),
        (None, Some(other)) => subject::is_named(other, &new.text)
            .then(|| relation(new_gist, &under(other, &old.text))),
    };
    // "Port: 3000" under Grafana is changed only by something that is about Grafana too.
    match (bare, with_subject) {
        (Relation::Unrelated, Some(with_subject)) => with_subject,
        (Relation::Change, None) => Relation::Unrelated,
        _ => bare,
    }
}

/// Whether `done` is about `task`, among all the `tasks` that its words would finish.
pub(super) fn is_meant(done: &Candidate, task: &Item, tasks: &[&Item]) -> bool {
    let Some(wanted) = task.subject() else { return true };
    let is_rival = |other: &&Item| {
        (other.date == task.date || other.holds(done.date))
            && other.subject().is_some_and(|other| !subject::is_same(wanted, other))
    };
    let own = done.subject.as_deref();
    if subject::is_named(wanted, &done.text) {
        true
    } else if tasks.iter().any(is_rival) {
        own.is_some_and(|own| subject::is_same(own, wanted))
    } else {
        own.is_none_or(|own| may_have_drifted(own, wanted, &task.text))
    }
}

fn may_have_drifted(heading: &str, earlier: &str, text: &str) -> bool {
    subject::overlap(heading, earlier)
        || word_count(text) >= WORDS_TO_STAND_ALONE && !subject::are_siblings(heading, earlier)
}

/// Whether two texts are one entry, though one may add a label such as `TODO:` or some details.
pub(super) fn is_same_entry(a: &str, b: &str) -> bool {
    let is_part_of = |whole: &str, part: &str| {
        whole.split_once(": ").is_some_and(|(head, rest)| {
            identical(rest, part) || identical(head, part) && word_count(head) > 1
        })
    };
    identical(a, b) || is_part_of(a, b) || is_part_of(b, a)
}

/// Counts a text's words. Chinese has a pair for each character, and so about two pairs a word.
fn word_count(text: &str) -> usize {
    let halves = |word: &String| if word.is_ascii() { 2 } else { 1 };
    Gist::of(text).words().iter().map(halves).sum::<usize>().div_ceil(2)
}
