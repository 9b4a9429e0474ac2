//! Whether a text overturns another: which of their clauses count.

use super::gist::{Class, Clause, Gist, Joint, NOT};
use super::{denial, revalue, reword, swap, values};

/// Stems that start a detail of the clause before.
const DETAILS: &str = "due near includ plus";

pub(super) fn changes(new: &Gist, old: &Gist) -> bool {
    let is_outright = new.clauses.iter().any(|clause| clause.changed);
    let Some(old) = only_claim(old, is_outright) else {
        return false;
    };
    let is_taken_back = |later: &Clause| {
        let keeps_old_value = later.terms.last() == old.terms.last() && !later.has(NOT);
        later.joint != Joint::Reason
            && (later.is_unsure()
                || later.has("revert undid rollback 滚")
                || later.terms.first().is_some_and(values::is_qualifier)
                || keeps_old_value && !later.past)
    };
    (0..new.clauses.len()).any(|at| {
        stands_alone(&new.clauses[at], &new.clauses[..at])
            && overturns(&new.clauses[at], old)
            && !new.clauses[at + 1..].iter().any(is_taken_back)
    })
}

fn is_firm(clause: &Clause) -> bool {
    !clause.pending && !clause.is_unsure()
}

/// What a text says, without its reasons and its history. Replacing a text that says two things
/// would hide the one that still holds, but an outright change is worth a detail such as "due on the 1st".
fn only_claim(gist: &Gist, without_details: bool) -> Option<&Clause> {
    let is_detail = |clause: &Clause| {
        clause.joint == Joint::Pause
            && clause.copula.is_none()
            && clause.terms.first().is_some_and(|term| term.is(DETAILS))
    };
    let is_claim =
        |clause: &&Clause| clause.joint != Joint::Reason && !(without_details && is_detail(clause));
    let mut claims = gist.clauses.iter().filter(is_claim);
    match (claims.next()?, claims.next(), claims.next()) {
        (claim, None, _) => Some(claim),
        (first, Some(claim), None) if announces(first) && claim.changed => Some(claim),
        _ => None,
    }
    .filter(|claim| is_firm(claim))
}

/// "I changed jobs", 我搬家了: the speaker says that something changed, and goes on to say how.
fn announces(clause: &Clause) -> bool {
    clause.past
        && clause.copula.is_none()
        && clause.terms.len() <= 4
        && clause
            .terms
            .first()
            .is_some_and(|verb| verb.is("<finished> leav chang switch move 换 搬 辞 跳"))
}

/// A later clause may lean on an earlier one: "my sister left, and now works at Norvik".
fn stands_alone(clause: &Clause, earlier: &[Clause]) -> bool {
    // "At work, I use Firefox" holds only there.
    let is_news = |clause: &Clause| is_firm(clause) && (clause.past || clause.changed);
    earlier.iter().all(|clause| announces(clause) && is_firm(clause))
        || clause.personal && clause.changed && earlier.iter().all(is_news)
}

fn overturns(new: &Clause, old: &Clause) -> bool {
    let is_current = (!old.past || old.changed || old.copula.is_some() && new.changed)
        && (!new.past || new.changed);
    // "Due on the 5th" says when the rent is, and "950 a month" how much.
    let dates_an_amount = new.ordinal
        && !old.ordinal
        && !old.has(values::MONTHS)
        && !old.has(values::DAYS)
        && old.terms.iter().any(|term| term.class == Class::Number && !term.is_date());
    is_firm(new)
        && !dates_an_amount
        && (denial::leaves(new, old)
            || is_current
                && (denial::denies(new, old)
                    || denial::gives_up(new, old)
                    || revalue::revalues(new, old)
                    || reword::rewords(new, old)
                    || swap::swaps(new, old)
                    || swap::reverses(new, old)))
}
