//! Whether a text overturns another.

use super::gist::{Class, Clause, Gist, NOT, Term};
use super::lexicon::{EMPLOYER, HOME};
use super::repeat::bare;
use super::values::{self, Attribute, Kind};

/// With one of these, a clause adds a case or makes an exception.
const QUALIFIERS: &str = "also too anoth other second sometim when while dure until only except unless but or \
    today tonight tomorrow temporarili 也 还 另 又 或 但 暂 偶";

pub(super) fn changes(new: &Gist, old: &Gist) -> bool {
    // Replacing a text that says two things would hide the one that still holds.
    let [old] = &old.clauses[..] else {
        return false;
    };
    let is_firm = |clause: &Clause| !clause.pending && !clause.is_unsure();
    let is_limited = |clause: &Clause| {
        clause.is_unsure() || clause.terms.first().is_some_and(|term| term.is(QUALIFIERS))
    };
    // Later clauses may lean on the subject of the first, so only it is compared.
    let Some(first) = new.clauses.first() else {
        return false;
    };
    let overturns = || {
        denies(first, old)
            || gives_up(first, old)
            || revalues(first, old)
            || recounts(first, old)
            || reverses(first, old)
            || prefers_another(first, old)
    };
    is_firm(old)
        && is_firm(first)
        && (!old.past || old.copula.is_some() && first.changed)
        && (!first.past || first.changed)
        && overturns()
        && !new.clauses[1..].iter().any(|later| {
            is_limited(later) || later.terms.ends_with(last(&old.terms)) && !later.has(NOT)
        })
}

fn last(terms: &[Term]) -> &[Term] {
    &terms[terms.len().saturating_sub(1)..]
}

/// "I drink coffee", then "I don't drink coffee any more", or the other way round.
fn denies(new: &Clause, old: &Clause) -> bool {
    fn affirmed(clause: &Clause) -> impl Iterator<Item = &Term> {
        clause.terms.iter().filter(|term| term.text != NOT && term.text != "again")
    }
    // Giving a thing up ends the habit too, but taking it up says nothing of how often.
    let is_habit = |term: &Term| {
        new.has(NOT)
            && !new.terms.contains(term)
            && term.is("everi day morn daili often usual 每 天 早 上 经 常")
    };
    affirmed(new).eq(affirmed(old).filter(|term| !is_habit(term)))
        && new.has(NOT) != old.has(NOT)
        && affirmed(new).count() > 0
}

/// "I use vim", then "I switched from vim to helix".
fn gives_up(new: &Clause, old: &Clause) -> bool {
    if new.former.is_empty() || new.has(NOT) || old.has(NOT) {
        return false;
    }
    let is_light = |term: &&Term| term.is("use prefer at <home> <employer>");
    old.terms.strip_suffix(bare(&new.former)).is_some_and(|subject| {
        let subject: Vec<&Term> = subject.iter().filter(|term| !is_light(term)).collect();
        let new_subject = new.sides().map_or(&new.terms[..], |(subject, _)| subject);
        let mut new_subject = new_subject.iter().filter(|term| !is_light(term));
        let starts_alike = subject.iter().all(|&term| new_subject.next() == Some(term));
        // Without "is", the subject is whatever comes before the verb.
        let has_no_more = match new.copula {
            Some(_) => new_subject.next().is_none(),
            None => new.terms.first() == old.terms.first(),
        };
        starts_alike && has_no_more
    })
}

/// "The port is 5433", then "the port changed to 6544".
fn revalues(new: &Clause, old: &Clause) -> bool {
    let Some((subject, value)) = sides(new) else {
        return false;
    };
    // 周报周五发 has no "is": 周报改到周四发 shows where its subject ends.
    let implied = || {
        Some((
            subject,
            old.terms
                .strip_prefix(subject)
                .filter(|rest| new.became && rest.iter().any(values::is_quantity))?,
        ))
    };
    let Some((old_subject, old_value)) = sides(old).or_else(implied) else {
        return false;
    };
    let moved_house = new.moved
        && old_subject.split_last().is_some_and(|(home, who)| home.text == HOME && who == subject);
    if !(moved_house || subject == old_subject)
        || old_subject.is_empty()
        || new.has(NOT)
        || old.has(NOT)
    {
        return false;
    }
    let is_place = |value: &[Term]| bare(value).len() < value.len();
    let (is_place, was_place) = (is_place(value), is_place(old_value));
    let (value, old_value) = (bare(value), bare(old_value));
    let kind = values::kind(value);
    let is_comparable = !holds(value, old_value)
        && !holds(old_value, value)
        && !value.iter().any(|term| term.is(QUALIFIERS))
        && (kind == values::kind(old_value) || is_new_home(new, subject))
        && (kind != Kind::Quantity
            || values::same_unit(value, old_value)
            || old_subject.last().is_some_and(|term| term.is("address 址")));
    // A person can be in a choir and in hospital at once, and 在 may only mean "is doing".
    let stays_a_place = was_place
        && (new.became || is_place && old.copula.is_some() && !values::is_person(old_subject));
    is_comparable
        && match (values::attribute(old_subject), kind) {
            (Some(Attribute::Setting), Kind::Other) if is_lived_or_worked(old_subject) => {
                new.changed
                    && !moved_house
                    && value.iter().chain(old_value).all(|term| term.class == Class::Character)
            }
            (Some(Attribute::Setting), Kind::Other) => {
                is_place == was_place && is_setting(new, old_subject, value, old_value)
            }
            (Some(Attribute::Setting), _) | (Some(Attribute::Measure), Kind::Quantity) => true,
            (Some(Attribute::Role), Kind::Name) if !is_place && !was_place => true,
            (_, Kind::Quantity) => new.changed,
            _ => {
                new.became && is_place == was_place && kind == Kind::Name
                    || new.changed && stays_a_place
            }
        }
}

/// As [`Clause::sides`], with 在 standing for "is at".
fn sides(clause: &Clause) -> Option<(&[Term], &[Term])> {
    let chinese_at = || {
        clause
            .terms
            .windows(2)
            .position(|pair| pair[0].class == Class::Character && pair[1].is("at"))
    };
    let (subject, value) =
        clause.sides().or_else(|| Some(clause.terms.split_at(chinese_at()? + 1)))?;
    (!value.is_empty()).then_some((subject, value))
}

fn is_lived_or_worked(subject: &[Term]) -> bool {
    subject.last().is_some_and(|term| term.text == HOME || term.text == EMPLOYER)
}

/// 搬到 can only mean a new home, whatever kind of place follows.
fn is_new_home(new: &Clause, subject: &[Term]) -> bool {
    new.became && is_lived_or_worked(subject)
}

/// "My editor is vim" names the editor, while "my editor is slow" only describes it.
fn is_setting(new: &Clause, subject: &[Term], value: &[Term], old_value: &[Term]) -> bool {
    const DESCRIPTIONS: &str = "slow fast broken down up good bad great nice fine wrong long short old privat public \
        full empti readi hard easi expens cheap sold close open out off";
    let is_plain = |value: &[Term]| {
        let longest = if value[0].class == Class::Character { 6 } else { 4 };
        value.len() <= longest
            && !value.iter().any(|term| term.is(DESCRIPTIONS) || term.is("to for with from by"))
    };
    let is_address = |value: &[Term]| value.iter().any(|term| term.text.contains(['@', '.', '/']));
    let has_many =
        subject.last().is_some_and(|term| term.is("languag model branch domain 言 型 支"))
            && !subject.iter().any(|term| term.is("favorit default prefer main 默"));
    (new.changed || !has_many)
        && is_address(value) == is_address(old_value)
        && (is_address(value) || is_plain(value) && is_plain(old_value))
}

fn holds(whole: &[Term], part: &[Term]) -> bool {
    whole.windows(part.len()).any(|window| window == part)
}

/// "The API runs on port 80", then "the API now runs on port 81".
fn recounts(new: &Clause, old: &Clause) -> bool {
    let is_exclusive = new.changed || (new.has("run") && new.has("port"));
    let Some(at) =
        only_difference(new, old).filter(|_| is_exclusive && !new.past && new.copula.is_none())
    else {
        return false;
    };
    let before = &new.terms[..at];
    // Any other number may be part of a name: "room 4".
    let is_amount =
        before.last().is_some_and(|term| term.is("at have cost pay take weigh everi $ £ € 周"))
            || (at > 1 && values::attribute(before) == Some(Attribute::Measure));
    is_amount
        && values::is_quantity(&new.terms[at])
        && values::is_quantity(&old.terms[at])
        && !new.has(NOT)
}

/// Where two clauses differ, if that is in one term.
fn only_difference(new: &Clause, old: &Clause) -> Option<usize> {
    let mut differences =
        new.terms.iter().zip(&old.terms).enumerate().filter(|(_, (new, old))| new != old);
    let (at, _) = differences.next().filter(|_| new.terms.len() == old.terms.len())?;
    differences.next().is_none().then_some(at)
}

/// "I prefer dark mode", then "I prefer light mode".
fn prefers_another(new: &Clause, old: &Clause) -> bool {
    const RIVALS: &[&str] = &[
        "dark light",
        "tab space",
        "metric imperi",
        "celsius fahrenheit",
        "aisl window",
        "formal casual",
        "short long",
        "concis detail",
        "english chines japanes german french spanish",
        "深 浅",
        "中 英 日",
    ];
    let Some(at) = only_difference(new, old) else {
        return false;
    };
    let is_choice = new.terms[..at].iter().any(|term| term.is("prefer repli respond answer"))
        || (new.changed && new.has("use"));
    is_choice
        && !new.has(NOT)
        && RIVALS.iter().any(|rivals| new.terms[at].is(rivals) && old.terms[at].is(rivals))
}

/// "I prefer tea to coffee", then "I prefer coffee to tea".
fn reverses(new: &Clause, old: &Clause) -> bool {
    fn ranking(clause: &Clause) -> Option<[&[Term]; 3]> {
        let (who, rest) =
            clause.terms.split_at(clause.terms.iter().position(|term| term.text == "prefer")?);
        let over = rest.iter().position(|term| term.is("over to"))?;
        Some([who, &rest[1..over], &rest[over + 1..]])
    }
    match (ranking(new), ranking(old)) {
        (Some([who, better, worse]), Some(old)) => better != worse && [who, worse, better] == old,
        _ => false,
    }
}
