//! Whether a text says only what another already does.

use super::claim::Claim;
use super::clause::{ClauseTerm, any, starts};
use super::gist::Gist;
use super::lexicon::*;

/// Whether `new` says nothing that `old` does not. It errs towards no.
pub(crate) fn restates(new: &Gist, old: &Gist) -> bool {
    let is_known = |said| sentences(old).any(|known| sentence_restates(said, known));
    new.identity == old.identity || !new.claims.is_empty() && sentences(new).all(is_known)
}

fn sentences(gist: &Gist) -> impl Iterator<Item = &[Claim]> {
    let mut end = 0;
    gist.clauses.chunk_by(|a, b| a.sentence == b.sentence).map(move |clauses| {
        end += clauses.len();
        &gist.claims[end - clauses.len()..end]
    })
}

/// Whether `new` matches the start of the sentence `old`, and the rest takes none of it back.
fn sentence_restates(new: &[Claim], old: &[Claim]) -> bool {
    old.split_at_checked(new.len()).is_some_and(|(matched, rest)| {
        new.iter().zip(matched).all(|(new, old)| claim_restates(new, old))
            && !rest
                .iter()
                .any(|claim| claim.mood.has(UNSURE) || starts(&claim.terms, LIMIT | NOT | AT))
    })
}

fn claim_restates(new: &Claim, old: &Claim) -> bool {
    let mood = |claim: &Claim| claim.mood.only(PAST | PENDING | FINISHED | UNSURE | NEEDLESS);
    // "Renamed a to b" is not "moved a to b", though any verb that gives a number gives that number.
    let has_other_verb =
        new.verb.is_some() && new.verb != old.verb && !any(&new.terms, NUMERAL | HOME);
    let undated = old.terms.split(|term| term.is(DEADLINE | AHEAD)).next().unwrap_or_default();
    mood(new) == mood(old)
        && !has_other_verb
        && (new.former.is_empty() || new.former == old.former)
        && (said(&new.terms).eq(said(&old.terms)) || new.mood.has(PENDING) && new.terms == undated)
}

/// A claim's terms, each with whether it is a past form. "Port 5433" says "port is 5433", and "is
/// Monday" says "is on Monday".
fn said(terms: &[ClauseTerm]) -> impl Iterator<Item = (&ClauseTerm, bool)> {
    let is_silent = move |at: usize| {
        let next = &terms[at + 1..];
        terms[at].is(IS | AT) && starts(next, DAY | CLOCK)
            || terms[at].is(IS)
                && (starts(next, NUMERAL) || starts(next, AT) && starts(&next[1..], DAY | CLOCK))
    };
    (0..terms.len()).filter(move |at| !is_silent(*at)).map(|at| (&terms[at], terms[at].is(PAST)))
}
