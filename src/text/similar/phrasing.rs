//! Brings different ways to build a clause into one order.

use super::gist::{Class, Clause, NOT, Term};
use super::lexicon::{EMPLOYER, HOME};
use super::values::{self, Kind};

pub(super) fn normalise(mut clause: Clause) -> Clause {
    changed_it_to(&mut clause);
    works_at(&mut clause);
    moved_house(&mut clause);
    if let Some(copula) = clause.copula {
        let mut value = clause.terms.split_off(copula);
        owner_first(&mut clause.terms);
        owner_first(&mut value);
        clause.copula = Some(clause.terms.len());
        clause.terms.append(&mut value);
    }
    // "I have moved" and "it has expired" possess nothing.
    if clause.past
        && clause.terms.len() > 2
        && let Some(at) = position(&clause.terms, "have")
    {
        remove(&mut clause, at);
    }
    while let Some(at) =
        clause.terms.windows(2).position(|pair| pair[0].is("at") && pair[1].is_date())
    {
        remove(&mut clause, at);
    }
    // 不喝咖啡了 and "moved to York" tell how things stand now.
    let ceased = clause.has(NOT) && clause.terms.iter().any(|term| term.class == Class::Character);
    clause.past &= !(clause.became || ceased);
    clause
}

fn position(terms: &[Term], list: &str) -> Option<usize> {
    terms.iter().position(|term| term.is(list))
}

fn remove(clause: &mut Clause, at: usize) {
    clause.terms.remove(at);
    clause.copula = clause.copula.map(|copula| copula - usize::from(at < copula));
}

/// "The port of the test database" is "the test database's port".
fn owner_first(terms: &mut Vec<Term>) {
    if let Some(at) = position(terms, "of for")
        .filter(|&at| at > 0 && at + 1 < terms.len() && !terms[0].is("at <not>"))
    {
        terms.remove(at);
        terms.rotate_left(at);
    }
}

/// "Changed the port from 80 to 81" is "the port changed from 80 to 81".
fn changed_it_to(clause: &mut Clause) {
    const VERBS: &str =
        "chang move switch updat reschedul rais lower bump set increas reduc decreas";
    let has_verb = clause.past && clause.copula.is_none() && clause.terms[0].is(VERBS);
    let Some(to) = position(&clause.terms, "to").filter(|&to| has_verb && to > 1) else {
        return;
    };
    let value = clause.terms.split_off(to).split_off(1);
    clause.terms.remove(0);
    if let Some(from) = position(&clause.terms, "from") {
        clause.former = clause.terms.split_off(from).split_off(1);
    }
    clause.copula = Some(clause.terms.len());
    clause.terms.extend(value);
    (clause.changed, clause.became) = (true, true);
}

/// "I moved to York last month" is "I live in York".
fn moved_house(clause: &mut Clause) {
    let Some(copula) = clause.copula.filter(|_| clause.moved || clause.became && clause.has(HOME))
    else {
        return;
    };
    let mut undated = clause.clone();
    while let Some(at) = undated.terms.iter().position(Term::is_date) {
        remove(&mut undated, at);
    }
    let is_town =
        copula == 0 && !undated.terms.is_empty() && values::kind(&undated.terms) == Kind::Name;
    if is_town {
        undated.terms.insert(0, Term { text: HOME.into(), class: Class::Word });
        undated.copula = Some(1);
    }
    if undated.has(HOME) {
        *clause = undated;
    }
}

/// 在北斗工作 is "works at 北斗".
fn works_at(clause: &mut Clause) {
    let [.., first, second] = &clause.terms[..] else {
        return;
    };
    let is_work = (first.is("工") && second.is("作")) || (first.is("上") && second.is("班"));
    let end = clause.terms.len() - 2;
    if is_work
        && clause.copula.is_none()
        && let Some(at) = position(&clause.terms[..end], "at")
    {
        clause.terms.truncate(end);
        clause.terms[at].text = EMPLOYER.into();
        clause.copula = Some(at + 1);
    }
}
