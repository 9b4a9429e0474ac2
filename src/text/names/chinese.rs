//! Where a Chinese name ends. Its shape tells, or the small word that follows it.

use super::reading::NameReader;
use super::tokens::NameShape;

/// Whether the preceding words lead one to expect a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Expectation {
    Anywhere,
    /// After 我女儿, where a name may follow, and so may anything else.
    AfterRole,
    /// After 叫, where a name must follow.
    Announced,
}

/// How far 过敏 may stand from the 对 that leads to it.
const ALLERGEN_CHARACTERS: usize = 8;

pub(super) fn name_end(reading: &NameReader, at: usize, place: Expectation) -> Option<usize> {
    let is_han = |at: usize| reading.shape(at) == NameShape::Han;
    let is_word =
        reading.is_general(at) || reading.phrases(at).any(|(_, meaning)| meaning.role.is_some());
    if !is_han(at) || !is_han(at + 1) || is_word {
        return None;
    }
    let is_expected = place != Expectation::Anywhere;
    let starts_word =
        is_expected || at == 0 || !is_han(at - 1) || reading.before(at, "function").is_some();
    let ends_word = |end: usize| {
        !is_han(end)
            || reading.has(end, &["function", "general", "personal", "intimate", "nickname"])
    };
    let is_intimate = |end: usize| {
        let allergy = || (end..end + ALLERGEN_CHARACTERS).any(|at| reading.has(at, &["allergy"]));
        reading.has(end, &["intimate"]) || reading.word(end) == "对" && allergy()
    };
    let (has_surname, has_prefix) =
        (reading.has(at, &["surname"]), reading.has(at, &["pet-prefix"]));
    // The character of an honorific such as 工 may start another word.
    let honoured = |start: usize| {
        reading
            .after(start, "honorific")
            .filter(|end| *end > start + 1 || ends_word(*end) && starts_word)
    };
    if let Some(end) = honoured(at + 1).filter(|_| has_surname) {
        return Some(end);
    }
    let is_doubled = reading.word(at) == reading.word(at + 1);
    let is_pet_name = is_doubled || has_prefix && !reading.has(at + 1, &["function"]);
    if has_prefix && reading.has(at + 1, &["surname"]) && (starts_word || ends_word(at + 2))
        || is_pet_name && is_expected && reading.word(at) != "老"
        || is_doubled && starts_word && ends_word(at + 2)
    {
        return Some(at + 2);
    }
    let longest = if place == Expectation::Announced { 4 } else { 3 };
    let end = (at + 2..=at + longest).find(|end| ends_word(*end))?;
    let is_name = match place {
        Expectation::Announced => true,
        _ if reading.word(end - 1) == "人" || reading.has(at + 1, &["function"]) => false,
        Expectation::AfterRole => has_surname || is_intimate(end),
        Expectation::Anywhere => {
            reading.opens_clause(at)
                && (is_intimate(end)
                    || (has_surname || has_prefix) && reading.has(end, &["personal"]))
        }
    };
    is_name.then_some(end)
}
