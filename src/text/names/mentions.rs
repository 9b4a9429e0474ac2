//! Finding names, and what their bearers are to the owner.

use std::ops::Range;

use super::chinese::{self, Expectation};
use super::reading::NameReader;
use super::tokens::NameShape;
use super::{Evidence, Mention, Tie};

/// A longer run of capitals is a title.
const MOST_WORDS: usize = 3;

pub(crate) fn mentions(text: &str) -> Vec<Mention> {
    let reading = &NameReader::of(text);
    let (mut found, mut at) = (Vec::<Mention>::new(), 0);
    while at < reading.tokens.len() {
        let bearer = found.iter().rposition(|mention| mention.evidence == Evidence::Person);
        let bearer = bearer.or(found.len().checked_sub(1));
        if let Some((bearer, name)) = bearer.zip(nickname(reading, at)) {
            found[bearer].names.push(reading.written(name.clone()).into());
            found[bearer].evidence = Evidence::Person;
            at = name.end;
        } else if let Some((mention, end)) = by_role(reading, at).or_else(|| by_name(reading, at)) {
            found.push(mention);
            at = end;
        } else {
            let is_capital = |at: &usize| reading.shape(*at) == NameShape::Capital;
            let run = (at..).take_while(is_capital).count();
            at += if run > MOST_WORDS + 1 { run } else { 1 };
        }
    }
    found
}

/// A word for a person, with its role if it tells one, and where it ends.
pub(super) fn role_at(reading: &NameReader, at: usize) -> Option<(Option<Tie>, usize)> {
    let (end, meaning) = reading
        .phrases(at)
        .find(|(_, meaning)| meaning.role.is_some() || meaning.classes.contains(&"person"))?;
    let role = meaning.role.map(|key| Tie {
        key,
        word: reading.written(at..end).to_lowercase(),
        is_shared: meaning.classes.contains(&"shared-role"),
    });
    Some((role, end))
}

/// "My sister", "my sister Dana", "her doctor is Dr Okoro", 我女儿叫朵朵.
fn by_role(reading: &NameReader, at: usize) -> Option<(Mention, usize)> {
    let (role, end) = role_at(reading, at)?;
    let start = reading.before(at, "modifier").unwrap_or(at);
    let own = reading.before(start, "own");
    // A lone character, such as that for a cat, is as often part of another word.
    if own.is_none() && end == at + 1 && reading.shape(at) == NameShape::Han {
        return None;
    }
    let is_others = own.is_none() && reading.before(start, "other").is_some();
    let stands_alone = reading.opens_clause(start) || reading.before(start, "function").is_some();
    let is_familiar = reading.has(at, &["familiar"]);
    let can_be_named = own.is_some()
        || is_others
        || is_familiar
        || stands_alone
        || reading.shape(at) == NameShape::Han;
    let name = name_after_role(reading, end).filter(|_| can_be_named);
    let is_owners = own.is_some() || !is_others && (is_familiar || stands_alone && name.is_some());
    let role = role.filter(|role| is_owners && (name.is_some() || !role.is_shared));
    if role.is_none() && name.is_none() {
        return None;
    }
    let (names, end) = name.map_or((Vec::new(), end), |name| with_translation(reading, name));
    let is_first = own.unwrap_or(start) <= usize::from(reading.word(0) == "the");
    Some((Mention { names, role, evidence: Evidence::Person, is_first }, end))
}

fn name_after_role(reading: &NameReader, at: usize) -> Option<Range<usize>> {
    if let Some(after) = reading.after(at, "naming") {
        return name_at(reading, after, Expectation::Announced);
    }
    let is_set_off = [",", "(", "（", ":", "："].contains(&reading.word(at));
    let start = reading.after(at, "being").unwrap_or(at + usize::from(is_set_off));
    let is_foreign =
        reading.shape(at - 1) != NameShape::Han && reading.shape(start) == NameShape::Han;
    name_at(
        reading,
        start,
        if is_foreign { Expectation::Announced } else { Expectation::AfterRole },
    )
}

fn name_at(reading: &NameReader, at: usize, place: Expectation) -> Option<Range<usize>> {
    let at = at + usize::from(["\"", "“", "「", "'", "‘"].contains(&reading.word(at)));
    Some(at..capitals(reading, at, place).or_else(|| chinese::name_end(reading, at, place))?)
}

/// Where a name made of capitalised words ends.
fn capitals(reading: &NameReader, at: usize, place: Expectation) -> Option<usize> {
    let title = reading.after(at, "title").filter(|_| reading.shape(at) == NameShape::Capital);
    let first = title.map_or(at, |end| end + usize::from(reading.word(end) == "."));
    let is_expected = place != Expectation::Anywhere || title.is_some();
    let is_name = |at: &usize| {
        reading.shape(*at) == NameShape::Capital
            && (!reading.is_general(*at)
                || is_expected && *at == first && reading.has(*at, &["ambiguous"]))
            && !reading.word(*at).contains('\'')
    };
    let words = (first..).take_while(is_name).count();
    (1..=MOST_WORDS).contains(&words).then_some(first + words)
}

/// "Dana", "Dana is my sister", 朵朵对花生过敏.
fn by_name(reading: &NameReader, at: usize) -> Option<(Mention, usize)> {
    if reading.has(at, &["errand"]) {
        return None;
    }
    let is_han = reading.shape(at) == NameShape::Han;
    let introduced = || {
        let end = chinese::name_end(reading, at, Expectation::Announced)?;
        (reading.opens_clause(at) && role_after_name(reading, end).is_some()).then_some(end)
    };
    let end = match is_han {
        true => chinese::name_end(reading, at, Expectation::Anywhere).or_else(introduced)?,
        false => capitals(reading, at, Expectation::Anywhere)?,
    };
    let (names, after) = with_translation(reading, at..end);
    let role = role_after_name(reading, after);
    let is_person = is_han
        || role.is_some()
        || reading.has(at, &["title"])
        || reading.has(after, &["personal", "intimate"]);
    let next = reading.word(after);
    let has_verb = reading.has(after, &["verb"])
        || reading.shape(after) == NameShape::Han
        || reading.shape(after) == NameShape::Plain
            && !reading.has(after, &["function"])
            && (next.ends_with('s') || next.ends_with("ed"));
    let is_verb = ["ed", "ing", "ly"].iter().any(|ending| reading.word(at).ends_with(ending));
    let evidence = match () {
        () if is_person && (end == at + 1 || !is_verb || !reading.opens_sentence(at)) => {
            Evidence::Person
        }
        () if !reading.opens_sentence(at) => Evidence::Name,
        () if !has_verb || is_verb => return None,
        () if end == at + 1 => Evidence::Opening,
        () => Evidence::Name,
    };
    let (role, end) = role.unwrap_or((None, after));
    Some((Mention { names, role, evidence, is_first: at == 0 }, end))
}

/// As in "Dana, my sister" and 朵朵是我女儿, but not "Dana is my sister's friend".
fn role_after_name(reading: &NameReader, at: usize) -> Option<(Option<Tie>, usize)> {
    let is_set_off = [",", "(", "（"].contains(&reading.word(at));
    let start = reading.after(at, "being").or(is_set_off.then_some(at + 1))?;
    let start = reading.after(start + usize::from(reading.word(start) == "the"), "own")?;
    let modified = || role_at(reading, reading.after(start, "modifier")?);
    let (role, end) = role_at(reading, start).or_else(modified)?;
    let goes_on = ["'s", "的"].contains(&reading.word(end))
        || reading.shape(end) == NameShape::Capital
        // In "I rang Dana, my sister was out", the role is that of the next clause's subject.
        || reading.word(at) == "," && reading.shape(end) != NameShape::Mark;
    (!goes_on).then_some((role, end))
}

/// The name, and its form in the other script if that follows in brackets.
fn with_translation(reading: &NameReader, name: Range<usize>) -> (Vec<String>, usize) {
    let other = name_at(reading, name.end + 1, Expectation::Announced).filter(|other| {
        ["(", "（"].contains(&reading.word(name.end))
            && [")", "）"].contains(&reading.word(other.end))
            && (reading.shape(name.start) == NameShape::Han)
                != (reading.shape(other.start) == NameShape::Han)
    });
    let end = other.as_ref().map_or(name.end, |other| other.end + 1);
    ([name].into_iter().chain(other).map(|name| reading.written(name).into()).collect(), end)
}

fn nickname(reading: &NameReader, at: usize) -> Option<Range<usize>> {
    let start = reading.after(at, "nickname")?;
    // 叫她 also means "tell her to", so what follows must have the shape of a name.
    let is_order = ["她", "他"].contains(&reading.word(start - 1));
    name_at(reading, start, if is_order { Expectation::AfterRole } else { Expectation::Announced })
}
