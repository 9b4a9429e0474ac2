//! The words that stand where a sentence names what it is about.

use std::ops::Range;

use super::reading::NameReader;
use super::tokens::NameShape;

const MOST_CHARACTERS: usize = 6;

/// The words that may name a text's subject, if other texts have them too. In English they follow
/// "the", "my" or "our". In Chinese they open a clause, and every length is offered.
pub(crate) fn things(text: &str) -> Vec<String> {
    let reading = &NameReader::of(text);
    let mut found = Vec::new();
    for at in 0..reading.tokens.len() {
        if let Some(start) = reading.after(at, "determiner") {
            found.extend(nouns(reading, start));
        } else if reading.opens_clause(at) {
            found.extend(openings(reading, at));
        }
    }
    let as_name = |tokens: Range<usize>| {
        let written = reading.written(tokens);
        if written.contains(char::is_lowercase) { written.to_lowercase() } else { written.into() }
    };
    found.into_iter().map(as_name).collect()
}

fn is_telling(reading: &NameReader, at: usize) -> bool {
    !reading.is_general(at) && super::mentions::role_at(reading, at).is_none()
}

/// "The new kitchen renovation starts" gives "kitchen", "renovation" and both together.
fn nouns(reading: &NameReader, start: usize) -> Vec<Range<usize>> {
    let is_noun = |at: usize, endings: &[&str]| {
        let word = reading.word(at);
        reading.shape(at) == NameShape::Plain
            && word.len() > 2
            && is_telling(reading, at)
            && !reading.has(at, &["verb"])
            && !endings.iter().any(|ending| word.len() > 4 && word.ends_with(ending))
    };
    let at = reading.after(start, "modifier").unwrap_or(start);
    match (is_noun(at, &["ed", "ly", "est"]), is_noun(at + 1, &["ed", "ly", "ing", "s"])) {
        (true, true) => vec![at..at + 1, at + 1..at + 2, at..at + 2],
        (true, false) => std::iter::once(at..at + 1).collect(),
        (false, _) => Vec::new(),
    }
}

fn openings(reading: &NameReader, mut at: usize) -> Vec<Range<usize>> {
    while let Some(end) = reading.after(at, "own").max(reading.after(at, "function")) {
        at = end;
    }
    let is_part = |at: &usize| reading.shape(*at) == NameShape::Han && is_telling(reading, *at);
    let length = (at..).take(MOST_CHARACTERS).take_while(is_part).count();
    (2..=length).map(|length| at..at + length).collect()
}
