//! Whether a text says that a task is done, or called off.

use super::clause::{Clause, ClauseTerm, any, ends, starts};
use super::gist::Gist;
use super::lexicon::*;

/// Whether `done` settles all that `task` asks for. It errs towards no: the report must have the
/// task's words, and no others that could name another doer or another thing.
pub(crate) fn closes(done: &Gist, task: &Gist) -> bool {
    let is_hedged = |clause: &Clause| clause.mood.has(UNSURE) || any(&clause.terms, LIMIT);
    // "It expires soon" says why, and asks for nothing.
    let is_aside = |clause: &&Clause| starts(&clause.terms, REASON) || clause.terms[0].text == "it";
    let asked = task.clauses.iter().filter(|clause| !is_aside(clause)).flat_map(parts);
    let asked = Vec::from_iter(asked.map(errand).filter(|errand| !errand.is_empty()));
    let is_settled = |errand: &Vec<ClauseTerm>| {
        done.clauses.iter().any(|clause| {
            if clause.mood.has(NEEDLESS) {
                calls_off(clause, errand)
            } else {
                !clause.mood.has(PENDING | DECIDED) && reports(clause, errand)
            }
        })
    };
    !asked.is_empty() && !done.clauses.iter().any(is_hedged) && asked.iter().all(is_settled)
}

fn parts(clause: &Clause) -> impl Iterator<Item = &[ClauseTerm]> {
    clause.terms.split(|term| term.is(AND))
}

/// What a task asks to be done, without its date. "I haven't booked it" asks the same as "book it".
fn errand(terms: &[ClauseTerm]) -> Vec<ClauseTerm> {
    let terms = terms.iter().take_while(|term| !term.is(DEADLINE));
    terms
        .filter(|term| !term.is(NOT | AHEAD | LATELY | CLOCK) && !is_due_day(term))
        .cloned()
        .collect()
}

/// Whether a term is a weekday or a whole date. A month may only say which: "the March invoice".
fn is_due_day(term: &ClauseTerm) -> bool {
    term.is(DAY)
        && (term.is(NUMERAL) || term.text.ends_with("day") || term.text.starts_with(['周', '星']))
}

fn is_weighty(term: &&ClauseTerm) -> bool {
    !term.is(LIGHT | IS | AT | TO | HAVE | RECIPIENT)
}

fn calls_off(clause: &Clause, errand: &[ClauseTerm]) -> bool {
    let (said, asked) = (clause.terms.iter().filter(is_weighty), errand.iter().filter(is_weighty));
    // 不用订票 alone may be an instruction, and 了 makes it a change of plan.
    (clause.mood.has(PAST) || !any(&clause.terms, CHARACTER))
        && said.clone().all(|term| errand.contains(term))
        && asked.clone().all(|term| clause.terms.contains(term))
        && asked.count() > 0
}

fn reports(clause: &Clause, errand: &[ClauseTerm]) -> bool {
    let is_finished = clause.mood.has(FINISHED);
    let mut asked = Vec::from_iter(errand.iter().filter(is_weighty));
    asked.retain(|term| !(is_finished && term.is(MAKE)));
    let Some(verb) = asked.first() else { return false };
    // A part after "and" shares the first part's doer, known only if that starts with a verb.
    let is_own = |at: usize| at == 0 || starts(&clause.terms, PAST);
    parts(clause).enumerate().filter(|(at, _)| is_own(*at)).any(|(_, part)| {
        let last = part.iter().rposition(|term| asked.contains(&term)).map_or(0, |at| at + 1);
        let (report, rest) = part.split_at(last);
        let is_known =
            |term: &ClauseTerm| errand.contains(term) || term.is(LATELY) || is_due_day(term);
        let said = Vec::from_iter(report.iter().filter(is_weighty).filter(|it| !it.is(LATELY)));
        let is_passive = any(report, IS) || report.first().is_some_and(|it| it.text == "get");
        let is_done = if verb.is(CHARACTER) || any(report, CHARACTER) {
            // 在 before the verb says that it is under way.
            clause.mood.has(PAST | FINISHED) && (!starts(report, AT) || starts(errand, AT))
        } else if said.first() == Some(verb) {
            // The "broken" of "fix the broken gate" does not put it in the past.
            let is_past = clause.mood.has(PAST) && !any(errand, PAST);
            is_finished || if is_passive { ends(report, PAST) } else { is_past || said[0].is(PAST) }
        } else {
            // "The dentist was called" reports the task, and "the dentist called" does not.
            is_passive
                && said.last().is_some_and(|last| last == verb && last.is(PAST))
                && !starts(rest, DEADLINE)
        };
        is_done
            && !any(part, NOT)
            && asked.iter().all(|term| report.contains(term))
            && said.iter().all(|term| is_known(term))
            && (is_detail(rest) || names_whom(rest) && !any(errand, OWN))
            && keeps_direction(report, errand)
    })
}

/// Whether what follows a report only says when, how much, how or where to.
fn is_detail(rest: &[ClauseTerm]) -> bool {
    let is_measured = any(rest, DAY | CLOCK | UNIT);
    let is_known = |term: &ClauseTerm| {
        term.is(LATELY | DAY | CLOCK | UNIT | LIGHT | IS | AT) || is_measured && term.is(NUMERAL)
    };
    rest.iter().all(is_known) || starts(rest, DEADLINE | TO) && !any(rest, CHARACTER)
}

/// Whether the rest only names someone. "For Dad" may finish "book the jab", but not "book my jab".
fn names_whom(rest: &[ClauseTerm]) -> bool {
    matches!(rest, [word, whom] if word.text == "for" && whom.is(NAME))
}

/// Whether both point the same way: "replaced A with B" is not "replaced B with A", and 房东打电话了 is
/// not 给房东打电话了.
fn keeps_direction(report: &[ClauseTerm], errand: &[ClauseTerm]) -> bool {
    errand.windows(2).filter(|two| two[0].is(TO | FROM | PREPOSITION | RECIPIENT)).all(|two| {
        report.windows(2).any(|other| other == two)
            || !two[0].is(RECIPIENT) && !report.contains(&two[0])
    })
}
