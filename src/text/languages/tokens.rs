//! A sentence as the words and marks that the language files are matched against.

use std::ops::Range;

use crate::text::simplified::simplified;

/// An apostrophe opens a quotation only if another closes it within this many characters.
const LONGEST_IN_APOSTROPHES: usize = 300;
/// Without their apostrophes, these would be other words.
const KEEP_APOSTROPHE: [&str; 3] = ["we'll", "we're", "it's"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Plain,
    /// It ends in -ed.
    Past,
    /// It ends in -s.
    Does,
    /// It ends in -ly.
    Adverb,
    /// It has a capital though it is not first, or it is a path, code or a quotation.
    Name,
    Number,
    /// One character of a script that has no spaces.
    Character,
    /// Punctuation between two clauses.
    Mark,
}

#[derive(Debug, Clone)]
pub(crate) struct PhraseToken {
    /// The hash of its plain spelling.
    pub word: u32,
    /// The hash of its first letters, which its inflections share.
    pub stem: u32,
    pub shape: Shape,
    pub span: Range<usize>,
}

/// FNV-1a, which is the same on every machine.
pub(crate) const fn hash(text: &str) -> u32 {
    let (mut sum, mut rest) = (0x811c_9dc5_u32, text.as_bytes());
    while let [byte, later @ ..] = rest {
        (sum, rest) = ((sum ^ *byte as u32).wrapping_mul(0x0100_0193), later);
    }
    sum
}

pub(super) fn of(sentence: &str) -> Vec<PhraseToken> {
    let text = simplified(sentence);
    let mut quoted = quotations(&text).into_iter().peekable();
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let mut end = at + first.len_utf8();
        let mut push = |spelling: &str, shape, end| {
            let stem = spelling.get(..5).unwrap_or(spelling).trim_end_matches(['s', 'e']);
            tokens.push(PhraseToken {
                word: hash(spelling),
                stem: hash(stem),
                shape,
                span: at..end,
            });
        };
        if let Some(quotation) = quoted.next_if(|quotation| quotation.start <= at) {
            end = quotation.end.max(end);
            push(&text[at..end], Shape::Name, end);
        } else if is_letter(first) {
            end = at + word_length(&text[at..]);
            let (spelling, shape) = read_word(&text[at..end], at == 0);
            push(&spelling, shape, end);
        } else if first.is_alphabetic() {
            push(&text[at..end], Shape::Character, end);
        } else if let Some(mark) = mark(first, &text[end..]) {
            push(mark, Shape::Mark, end);
        }
        at = end;
    }
    tokens
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2e80}'
}

fn word_length(text: &str) -> usize {
    let goes_on = |at: usize, c: char| {
        let next = text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        is_letter(c)
            || matches!(c, '\'' | '’' | '_' | '.' | '/' | '@') && is_letter(next)
            || matches!(c, ':' | ',') && (next.is_ascii_digit() || next == '/')
    };
    text.char_indices().find(|&(at, c)| !goes_on(at, c)).map_or(text.len(), |(at, _)| at)
}

fn read_word(word: &str, is_first: bool) -> (String, Shape) {
    let mut spelling = word.to_lowercase().replace('’', "'");
    if !KEEP_APOSTROPHE.contains(&spelling.as_str()) {
        spelling.retain(|c| c != '\'');
    }
    let is_i = word == "I" || word.starts_with("I'") || word.starts_with("I’");
    let ends = |ending: &str| spelling.len() > 3 && spelling.ends_with(ending);
    let shape = if word.starts_with(|c: char| c.is_ascii_digit()) {
        Shape::Number
    } else if word.contains(['_', '.', '/', '@']) {
        Shape::Name
    } else if ends("ed") && !ends("eed") && !ends("bed") {
        Shape::Past
    } else if !is_first && !is_i && word.contains(char::is_uppercase) {
        Shape::Name
    } else if ends("s") && !ends("ss") && !ends("us") {
        Shape::Does
    } else if ends("ly") && !ends("ply") {
        Shape::Adverb
    } else {
        Shape::Plain
    };
    (spelling, shape)
}

fn mark(c: char, after: &str) -> Option<&'static str> {
    match c {
        ',' | '，' | ';' | '；' | '—' | '–' | '(' | '（' | '…' => Some(","),
        '-' if after.starts_with(' ') => Some(","),
        '.' | '。' | '!' | '！' if !after.starts_with(is_letter) => Some("."),
        ':' | '：' => Some(":"),
        '?' | '？' => Some("?"),
        _ => None,
    }
}

/// The bytes of each quotation and piece of inline code, with its marks. One that is never closed
/// runs to the end.
pub(crate) fn quotations(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices() {
        // The mark in `a 27" screen` opens nothing.
        if found.last().is_some_and(|last| at < last.end)
            || c.is_ascii() && text[..at].ends_with(is_letter)
        {
            continue;
        }
        let start = at + c.len_utf8();
        let rest = &text[start..];
        let until =
            |closing: char| rest.find(closing).map_or(rest.len(), |at| at + closing.len_utf8());
        let length = match c {
            '"' | '`' => Some(until(c)),
            '“' => Some(until('”')),
            '„' => Some(until('“')),
            '「' => Some(until('」')),
            '『' => Some(until('』')),
            '\'' | '‘' => (rest.char_indices().take(LONGEST_IN_APOSTROPHES))
                .filter(|(_, c)| matches!(c, '\'' | '’'))
                .map(|(at, c)| at + c.len_utf8())
                .find(|end| !rest[*end..].starts_with(is_letter)),
            _ => None,
        };
        found.extend(length.map(|length| at..start + length));
    }
    found
}
