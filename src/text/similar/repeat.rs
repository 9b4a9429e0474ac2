//! Whether a text says only what another already does.

use super::deadline::without_deadline;
use super::gist::{Clause, Gist, Joint, NOT, Term};
use super::values;

/// A clause that starts with one of these limits the one before it.
const LIMITS: &str = "<unsure> but only except unless until when while or 但 只 除 不 或";

pub(super) fn repeats(new: &Gist, old: &Gist) -> bool {
    new.fingerprint == old.fingerprint
        || (!new.clauses.is_empty()
            && sentences(new).all(|said| sentences(old).any(|known| sentence_repeats(said, known))))
}

fn sentences(gist: &Gist) -> impl Iterator<Item = &[Clause]> {
    gist.clauses.chunk_by(|_, next| next.joint != Joint::Sentence)
}

/// Only the start of a sentence stands alone: its later clauses may lean on an earlier subject.
fn sentence_repeats(new: &[Clause], old: &[Clause]) -> bool {
    let Some((matched, rest)) = old.split_at_checked(new.len()) else {
        return false;
    };
    new.iter().zip(matched).all(|(new, old)| clause_repeats(new, old))
        && !rest.iter().any(|clause| {
            clause.question || clause.terms.first().is_some_and(|term| term.is(LIMITS))
        })
}

fn clause_repeats(new: &Clause, old: &Clause) -> bool {
    let mood = |clause: &Clause| (clause.past, clause.pending, clause.question);
    let adds_history = !new.former.is_empty() && new.former != old.former;
    if new.terms.len() > old.terms.len() + 1 || mood(new) != mood(old) || adds_history {
        return false;
    }
    match (new.sides(), old.sides()) {
        (Some((subject, value)), Some((old_subject, old_value))) => {
            let is_same_value = bare(value) == bare(old_value)
                || new.has("<home> <employer>") && values::proper_name(old_value) == Some(value);
            (unnamed(subject) == unnamed(old_subject) && is_same_value)
                || (subject == old_value && value == old_subject)
        }
        (Some(sides), None) => same_without_copula(sides, old),
        (None, Some(sides)) => same_without_copula(sides, new),
        (None, None) => {
            same_words(&new.terms, &old.terms)
                || new.pending && new.terms == without_deadline(&old.terms)
        }
    }
}

/// 女儿的名字是 says 女儿叫.
fn unnamed(subject: &[Term]) -> &[Term] {
    match subject {
        [who @ .., name] if name.is("name") && !who.is_empty() => who,
        _ => subject,
    }
}

fn same_words(new: &[Term], old: &[Term]) -> bool {
    let is_taste = new.len() > 1 && new.iter().any(|term| term.is("like prefer"));
    let is_same = |(new, old): (&Term, &Term)| {
        new == old
            || is_taste
                && ["like prefer", "over to"].iter().any(|pair| new.is(pair) && old.is(pair))
    };
    new.len() == old.len() && new.iter().zip(old).all(is_same)
}

/// A value without its leading "at" or "on".
pub(super) fn bare(value: &[Term]) -> &[Term] {
    match value {
        [first, rest @ ..] if first.is("at") && !rest.is_empty() => rest,
        _ => value,
    }
}

/// 端口 5433 says 端口是 5433, and "renewed the cert" says "the cert was renewed".
fn same_without_copula((subject, value): (&[Term], &[Term]), other: &Clause) -> bool {
    let is_passive = other.past && value.len() == 1 && !other.has(NOT);
    // "Ines was paid" is not "Ines paid".
    let (first, second) = if is_passive { (value, subject) } else { (subject, value) };
    other.terms.iter().eq(first.iter().chain(second))
}
