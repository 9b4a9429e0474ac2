//! A change in which the same subject is given another value.

use super::gist::{Class, Clause, NOT, Term};
use super::lexicon::{EMPLOYER, HOME};
use super::repeat::bare;
use super::values::{self, Attribute, Kind};

/// "The port is 5433", then "the port changed to 6544".
pub(super) fn revalues(new: &Clause, old: &Clause) -> bool {
    let Some((subject, value)) = sides(new) else {
        return false;
    };
    // 周报周五发 has no "is": 周报改到周四发 shows where its subject ends.
    let implied = || {
        let rest = old.terms.strip_prefix(subject)?;
        let rest = &rest[rest.iter().take_while(|term| term.is("use run")).count()..];
        (new.became && rest.iter().any(values::is_quantity)).then_some((subject, rest))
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
    let is_qualified = value.iter().any(values::is_qualifier);
    let (value, old_value) = match (values::proper_name(value), values::proper_name(old_value)) {
        (Some(name), Some(old_name)) if is_lived_or_worked(old_subject) => (name, old_name),
        // "Dr. Okafor on Mill Road" is a person, and where to find them.
        _ if new.changed && values::attribute(old_subject) == Some(Attribute::Role) => {
            (values::before_place(value), values::before_place(old_value))
        }
        _ => (value, old_value),
    };
    let (kind, old_kind) = (values::kind(value), values::kind(old_value));
    let attribute = values::attribute(old_subject)
        .or((sets(new, value) && sets(old, old_value)).then_some(Attribute::Setting));
    // A capital does not matter to a setting: "vim", then "Zed".
    let is_word = |kind| matches!(kind, Kind::Name | Kind::Other);
    let (kind, old_kind) = match attribute {
        Some(Attribute::Setting)
            if kind != old_kind
                && is_word(kind)
                && is_word(old_kind)
                && !is_lived_or_worked(old_subject)
                && new.changed =>
        {
            (Kind::Other, Kind::Other)
        }
        _ => (kind, old_kind),
    };
    let is_comparable = !holds(value, old_value)
        && !holds(old_value, value)
        && !is_qualified
        && (kind == old_kind || is_new_home(new, subject))
        && (kind != Kind::Quantity
            || values::same_unit(value, old_value, new.became)
            || old_subject.last().is_some_and(|term| term.is("address 址")));
    // A person can be in a choir and in hospital at once, and 在 may only mean "is doing".
    let stays_a_place = was_place
        && (new.became || is_place && old.copula.is_some() && !values::is_person(old_subject));
    is_comparable
        && match (attribute, kind) {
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

/// What was set before can be set again, whatever it is called. A move or a long value is no setting.
fn sets(clause: &Clause, value: &[Term]) -> bool {
    let is_move = clause.moved || clause.verb.as_ref().is_some_and(|verb| verb.is("move"));
    clause.became && !is_move && (value.len() <= 2 || value.iter().any(values::is_quantity))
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
