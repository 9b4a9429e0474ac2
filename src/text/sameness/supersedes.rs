//! Whether a text gives a new value to what another says, or denies it.

use super::claim::Claim;
use super::clause::{ClauseTerm, any, ends, starts};
use super::gist::Gist;
use super::lexicon::*;

/// Whether `old` no longer holds once `new` does. It errs towards no, since keeping both costs a
/// line, while a wrong replacement hides something true.
pub(crate) fn supersedes(new: &Gist, old: &Gist) -> bool {
    // Replacing a text that says two things would hide the one that still holds.
    let mut claims = old.claims.iter().filter(|claim| !starts(&claim.terms, REASON));
    let (Some(old), None) = (claims.next(), claims.next()) else { return false };
    let is_hedged = |claim: &Claim| claim.mood.has(UNSURE | ALSO) || any(&claim.terms, LIMIT);
    if old.mood.has(PAST | PENDING | UNSURE) || new.claims.iter().any(is_hedged) {
        return false;
    }
    // A later clause may lean on an earlier one, as in "at work, my editor is Zed", unless the
    // earlier one is news in itself.
    let is_news = |claim: &Claim| claim.mood.has(PAST) || claim.terms.iter().all(|it| it.is(NOT));
    let stands_alone =
        |at: usize| at == 0 || new.clauses[at].is_personal && new.claims[..at].iter().all(is_news);
    (0..new.claims.len()).filter(|at| stands_alone(*at)).any(|at| {
        let (claim, later) = (&new.claims[at], &new.claims[at + 1..]);
        !claim.mood.has(PENDING | NEEDLESS)
            && !later.iter().any(|later| starts(&later.terms, AT | PREPOSITION))
            && (denies(claim, old) || revalues(claim, old, new.clauses[at].is_personal))
    })
}

fn denies(new: &Claim, old: &Claim) -> bool {
    let affirmed = |claim: &Claim| -> Vec<ClauseTerm> {
        claim.terms.iter().filter(|term| !term.is(NOT)).cloned().collect()
    };
    // 了 after a denial marks a change, and not the past.
    let is_current = !new.mood.has(PAST) || any(&new.terms, CHARACTER) && any(&new.terms, NOT);
    let (said, known) = (affirmed(new), affirmed(old));
    // Whoever no longer drinks coffee does not drink it every morning either.
    let is_covered = any(&new.terms, NOT) && new.mood.has(NOW | PAST) && said.len() > 1 && {
        let known = &known[usize::from(starts(&known, HABIT))..];
        known
            .strip_prefix(&said[..])
            .is_some_and(|rest| rest.is_empty() || starts(rest, HABIT | AT | AS))
    };
    is_current
        && any(&new.terms, NOT) != any(&old.terms, NOT)
        && said.iter().any(|term| !term.is(IS))
        && (said == known || is_covered)
}

/// Two claims as what they share before and after, and the value that each has between.
struct Difference<'a> {
    before: &'a [ClauseTerm],
    new: &'a [ClauseTerm],
    old: &'a [ClauseTerm],
    after: &'a [ClauseTerm],
}

fn difference<'a>(new: &'a [ClauseTerm], old: &'a [ClauseTerm]) -> Option<Difference<'a>> {
    let start = new.iter().zip(old).take_while(|(a, b)| a == b).count();
    let (before, new, old) = (&new[..start], &new[start..], &old[start..]);
    let end = new.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a == b).count();
    let (new, after) = new.split_at(new.len() - end);
    let old = &old[..old.len() - end];
    (!new.is_empty() && !old.is_empty()).then_some(Difference { before, new, old, after })
}

fn revalues(new: &Claim, old: &Claim, is_personal: bool) -> bool {
    let is_marked = new.mood.has(NOW);
    let is_past = new.mood.has(PAST) && !(is_marked && any(&new.terms, CHARACTER));
    let Some(change) = difference(&new.terms, &old.terms) else { return false };
    if is_past || any(&new.terms, NOT) || any(&old.terms, NOT) || any(change.after, IS) {
        return false;
    }
    let names_old_value =
        change.old == new.former || old.terms[change.before.len()..] == new.former;
    if names_old_value && !change.before.is_empty() {
        return true;
    }
    match (new.sides(), old.sides()) {
        (Some((subject, value)), Some((old_subject, old_value))) => {
            subject == old_subject && is_new_value(new, subject, value, old_value, change.after)
        }
        (None, None) => is_new_object(new, &change, is_personal),
        _ => false,
    }
}

/// Whether `subject` gets a new value. Without a word such as "now", only single-valued things do.
fn is_new_value(
    claim: &Claim,
    subject: &[ClauseTerm],
    new: &[ClauseTerm],
    old: &[ClauseTerm],
    after: &[ClauseTerm],
) -> bool {
    let is_marked = claim.mood.has(NOW);
    let is_name = |terms: &[ClauseTerm]| {
        terms.iter().all(|term| term.is(NAME | CHARACTER) && !term.is(DAY | NUMERAL | LANGUAGE))
    };
    if ends(subject, HOME | EMPLOYER) {
        let is_town =
            |terms: &[ClauseTerm]| is_name(terms) && terms.len() <= 3 && !any(terms, BROAD);
        let is_employer = |terms: &[ClauseTerm]| {
            ends(subject, EMPLOYER)
                && ends(terms, WORKPLACE)
                && !any(terms, AT | AS | AND | PREPOSITION)
        };
        let are_names = [new, old].iter().all(|terms| is_name(terms) || is_employer(terms));
        return are_names && claim.verb.is_some() && !starts(new, BROAD)
            || are_names && is_marked && !any(new, BROAD) && !any(old, BROAD)
            || ends(subject, HOME) && is_town(new) && is_town(old);
    }
    let is_single = ends(subject, SETTING | ROLE | CALLED) || any(subject, SOLE);
    let (new_core, old_core) = (&new[..new.len() - after.len()], &old[..old.len() - after.len()]);
    if quantity(new).is_some() || quantity(old).is_some() || quantity(old_core).is_some() {
        let is_comparable = are_comparable(new, old) || are_comparable(new_core, old_core);
        return is_comparable && (is_marked || is_single) && !subject.is_empty();
    }
    let is_address = |terms: &[ClauseTerm]| {
        terms.iter().any(|term| term.text == "@")
            || starts(terms, NUMERAL) && terms.len() > 2 && is_name(&terms[1..])
    };
    let shares_title = starts(new, TITLE) && starts(old, TITLE) || ends(after, ROLE);
    let is_place = |terms: &[ClauseTerm]| starts(terms, AT) || any(terms, BROAD);
    is_single
        && match &claim.verb {
            // A setting can be changed to anything, while a person who moved is the same person.
            Some(verb) if ends(subject, ROLE) => verb.is(REPLACE) && is_name(new) && is_name(old),
            Some(_) => !any(new, AT | AND | PREPOSITION) && !any(old, AND | PREPOSITION),
            None if any(subject, SOLE) && is_name(new) && is_name(old) => true,
            None if is_address(new) && is_address(old) => true,
            None => (is_marked || shares_title) && is_name(new) && is_name(old) && !is_place(new),
        }
}

/// Whether a verb's new object replaces its old one, as only a few kinds of object do.
fn is_new_object(claim: &Claim, change: &Difference, is_personal: bool) -> bool {
    let Difference { before, new, old, after } = *change;
    let is_marked = claim.mood.has(NOW);
    if are_comparable(new, old) {
        let is_setting = matches!(before, [.., at, setting] if at.is(AT) && setting.is(SETTING))
            || ends(before, SETTING)
                && after.is_empty()
                && before.iter().all(|it| it.is(CHARACTER | NAME));
        // After any other word a number may be a label: "flat 4", "Python 3.12".
        let is_measure = ends(before, AT | HAVE)
            || any(new, DAY | CLOCK | DURATION | SIZE | UNIT)
            || starts(after, CLOCK | DURATION | SIZE | UNIT);
        return is_setting || is_marked && is_measure && (is_personal || !before.is_empty());
    }
    let is_tool = |terms: &[ClauseTerm]| terms.len() == 1 || terms.iter().all(|term| term.is(NAME));
    let has_part = starts(after, AS) || claim.verb.is_some() && starts(after, PREPOSITION);
    let takes_its_part = ends(before, USE) && has_part && is_tool(new) && is_tool(old);
    let is_language = |terms: &[ClauseTerm]| matches!(terms, [only] if only.is(LANGUAGE));
    let is_reversed =
        matches!((new, old), ([a, over, b], [c, _, d]) if a == d && b == c && over.text == "over");
    takes_its_part && claim.mood.has(NOW | DECIDED)
        || is_marked && ends(before, AT | USE) && is_language(new) && is_language(old)
        || is_reversed && before.last().is_some_and(|verb| verb.text == "prefer")
}

/// What a value measures, if it is made of numbers, days and units alone.
fn quantity(terms: &[ClauseTerm]) -> Option<Classes> {
    let units = DAY | CLOCK | DURATION | SIZE | UNIT;
    let is_quantity =
        any(terms, NUMERAL | DAY) && terms.iter().all(|term| term.is(units | NUMERAL | AT));
    let found =
        terms.iter().fold(Classes::default(), |found, term| found | term.classes.only(units));
    is_quantity.then_some(if found.has(DAY) { DAY } else { found })
}

/// Whether two quantities measure one thing. The new may omit the unit, but not bring in another.
fn are_comparable(new: &[ClauseTerm], old: &[ClauseTerm]) -> bool {
    // "May 12" is no other day than "12 May".
    let is_news = new.iter().any(|term| !term.is(AT) && !old.contains(term));
    is_news
        && quantity(new).zip(quantity(old)).is_some_and(|(new, old)| {
            new.has(DAY) == old.has(DAY) && new.without(old | CLOCK) == Classes::default()
        })
}
