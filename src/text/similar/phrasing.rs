//! Brings different ways to build a clause into one order.

use super::gist::{Class, Clause, NOT, Term};
use super::lexicon::{CHANGES, EMPLOYER, HOME};
use super::values::{self, Attribute, Kind};

pub(super) fn normalise(mut clause: Clause) -> Clause {
    changed_it_to(&mut clause);
    replaced_with(&mut clause);
    holder_last(&mut clause);
    got_a_new(&mut clause);
    has_allergy(&mut clause);
    month_first(&mut clause.terms);
    works_at(&mut clause);
    moved_house(&mut clause);
    if let Some(copula) = clause.copula {
        let mut value = clause.terms.split_off(copula);
        owner_first(&mut clause.terms);
        if values::proper_name(&value).is_none() && !value.iter().any(values::is_quantity) {
            owner_first(&mut value);
        }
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

/// "I changed my number, it is 5" and 换手机号了，新号码是5 name their subject in the clause before.
pub(super) fn carry_subject(previous: &Clause, clause: &mut Clause) {
    let topic = match &previous.terms[..] {
        [verb, topic @ ..] | [topic @ .., verb] if verb.is("chang switch 换 变 改") => topic,
        _ => return,
    };
    let Some((subject, value)) = clause.sides().filter(|_| previous.past && !previous.has(NOT))
    else {
        return;
    };
    if values::attribute(topic).is_some()
        && subject.iter().all(|term| term.is("it 1 number 新 号 码"))
    {
        clause.terms = [topic, value].concat();
        clause.copula = Some(topic.len());
        (clause.changed, clause.personal) = (true, true);
    }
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

/// "Changed the port from 80 to 81" and "the port was bumped up to 81" say what the port is now.
fn changed_it_to(clause: &mut Clause) {
    const PARTICLES: &str = "back up down forward over out again";
    let terms = &clause.terms;
    let Some(to) = position(terms, "to until").filter(|_| clause.past && !clause.pending) else {
        return;
    };
    let from = position(&terms[..to], "from");
    let head = without_trailing(&terms[..from.unwrap_or(to)], PARTICLES);
    let (verb, subject) = match head {
        [subject @ .., verb]
            if verb.is(CHANGES)
                && clause.copula.is_none_or(|at| at == subject.len())
                && !terms[0].is(CHANGES) =>
        {
            (verb, without_trailing(subject, "get have"))
        }
        [verb, subject @ ..] if verb.is(CHANGES) && clause.copula.is_none() => {
            (verb, &subject[subject.iter().take_while(|term| term.is(PARTICLES)).count()..])
        }
        _ => return,
    };
    if subject.iter().any(|term| term.text == NOT) || verb.is("set") && terms[1].is("up") {
        return;
    }
    if !is_value(verb, subject, &terms[to + 1..]) {
        return;
    }
    if let Some(from) = from {
        clause.former = terms[from + 1..to].to_vec();
    }
    clause.verb = Some(verb.clone());
    clause.copula = Some(subject.len());
    clause.terms = [subject, &terms[to + 1..]].concat();
    (clause.changed, clause.became) = (true, true);
}

/// "To" may also give a purpose, "changed it to log errors", or a destination, "pushed it to main".
fn is_value(verb: &Term, subject: &[Term], value: &[Term]) -> bool {
    let Some(first) = value.first() else {
        return false;
    };
    let is_amount =
        values::is_quantity(first) || values::is_unit(first) || first.is("$ £ € tomorrow");
    is_amount
        || !verb.is("push extend drop cut")
            && (value.len() == 1
                || first.class == Class::Name
                || values::attribute(subject).is_some())
}

fn without_trailing<'a>(terms: &'a [Term], list: &str) -> &'a [Term] {
    &terms[..terms.iter().rposition(|term| !term.is(list)).map_or(0, |at| at + 1)]
}

/// "We replaced Jenkins with Drone" is "we switched from Jenkins to Drone", and "Tom replaced Priya
/// as my manager" is "my manager is now Tom".
fn replaced_with(clause: &mut Clause) {
    let terms = &clause.terms;
    let verb = position(terms, "replac")
        .filter(|_| clause.past && clause.copula.is_none() && !clause.has(NOT));
    let Some((verb, link)) =
        verb.zip(position(terms, "with as")).filter(|(verb, link)| verb + 1 < *link)
    else {
        return;
    };
    let (doer, former, rest) =
        (without_trailing(&terms[..verb], "have"), &terms[verb + 1..link], &terms[link + 1..]);
    // "Replaced the valve with a new one" is a repair.
    let is_named = |part: &[Term]| part.iter().any(|term| term.class == Class::Name);
    let (subject, value) = match terms[link].is("as") {
        true if is_named(doer) && values::attribute(rest).is_some() => (rest, doer),
        false if doer.is_empty() && is_named(former) && is_named(rest) => (doer, rest),
        _ => return,
    };
    clause.verb = Some(terms[verb].clone());
    (clause.former, clause.copula) = (former.to_vec(), Some(subject.len()));
    clause.terms = [subject, value].concat();
    (clause.changed, clause.became) = (true, true);
}

/// "Tom is my manager" is "my manager is Tom".
fn holder_last(clause: &mut Clause) {
    let is_inverted = clause.sides().is_some_and(|(subject, value)| {
        values::kind(subject) == Kind::Name
            && !subject.is_empty()
            && values::attribute(value) == Some(Attribute::Role)
    });
    if let Some(copula) = clause.copula.filter(|_| is_inverted && clause.own_value) {
        clause.terms.rotate_left(copula);
        clause.copula = Some(clause.terms.len() - copula);
    }
}

/// "I got a new dentist: Dr Sato" is "my dentist is now Dr Sato".
fn got_a_new(clause: &mut Clause) {
    let names_attribute = clause.sides().is_some_and(|(subject, _)| {
        subject.len() > 1 && subject[0].is("get have") && values::attribute(subject).is_some()
    });
    if clause.changed && names_attribute {
        remove(clause, 0);
        clause.past = false;
    }
}

/// "I have a nut allergy" is "I am allergic to nuts".
fn has_allergy(clause: &mut Clause) {
    let Some(have) = position(&clause.terms, "have").filter(|_| clause.copula.is_none()) else {
        return;
    };
    let cause = match &clause.terms[have + 1..] {
        [allergy, to, cause @ ..] if allergy.is("allerg") && to.is("to") => cause,
        [cause @ .., allergy] if allergy.is("allerg") => cause,
        _ => return,
    };
    clause.terms = [&clause.terms[..have], &["allerg", "to"].map(Term::word), cause].concat();
    clause.copula = Some(have);
}

/// "12 May" is "May 12".
fn month_first(terms: &mut [Term]) {
    if let [.., day, month] = terms
        && day.class == Class::Number
        && month.is(values::MONTHS)
    {
        std::mem::swap(day, month);
    }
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
    let is_town = copula == 0
        && values::proper_name(&undated.terms).is_some_and(|town| values::kind(town) == Kind::Name);
    if is_town {
        undated.terms.insert(0, Term::word(HOME));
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
