//! Text as the words that are indexed and searched for.
//!
//! English is stemmed. Chinese, Japanese and Korean become single characters and pairs, which
//! needs no dictionary and finds a word inside unspaced text. Traditional characters are read as
//! simplified ones. Search reads other languages through a [`Reader`].

mod compounds;
mod forms;
mod key;
mod languages;
mod reader;
mod spelling;

use std::borrow::Cow;
use std::ops::Range;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) use compounds::for_each_other_form;
pub(crate) use forms::is_irregular_past;
pub(crate) use languages::Languages;
pub(crate) use reader::{LANGUAGE_MARK, Reader, STEM_MARK, as_function_word, stems_in};
use spelling::{WORD_BYTES, fold};

use super::languages::lists;
use super::simplified::PLAIN_HAN;
pub(crate) use super::simplified::simplified;

/// The fewest digits that a commit's hash is written with.
pub(crate) const HASH_DIGITS: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum WordKind {
    /// A stemmed word or a number.
    Stem,
    /// A stop word. It counts only in a query that has nothing else.
    Common,
    /// One character of an unspaced script.
    Character,
    /// Two neighbouring characters of an unspaced script.
    Pair,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Word<'a> {
    /// Never empty, and never with white space.
    pub text: &'a str,
    pub kind: WordKind,
    /// Where it was written, in bytes.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Spaced,
    Unspaced,
    Gap,
}

/// Calls `visit` with each word, in order.
pub(crate) fn for_each(text: &str, visit: impl FnMut(Word<'_>)) {
    for_each_given(text, |_| None, visit);
}

/// As [`for_each`], but `is_common` may overrule the English list of stop words.
fn for_each_given(
    text: &str,
    is_common: impl Fn(&str) -> Option<bool>,
    mut visit: impl FnMut(Word<'_>),
) {
    let stemmer = Stemmer::new(Algorithm::English);
    let mut folded = String::new();
    for (script, span) in runs(text) {
        if script == Script::Unspaced {
            characters_and_pairs(text, span, &mut visit);
            continue;
        }
        let written = &text[span.clone()];
        fold(written, &mut folded);
        if folded.is_empty() {
            continue;
        }
        // French "thé" is no English "the".
        let is_unaccented = || written.is_ascii() || written.nfkc().all(|c| c.is_ascii());
        if is_common(written).unwrap_or_else(|| lists::COMMON.has(&folded) && is_unaccented()) {
            visit(Word { text: &folded, kind: WordKind::Common, span });
        } else if is_hash(&folded) {
            visit(Word { text: &folded, kind: WordKind::Stem, span });
        } else {
            // The "won" of "won't" is no past tense.
            let is_cut = text[span.end..].starts_with("'t") || text[span.end..].starts_with("’t");
            let plain = if is_cut { &folded } else { forms::regular(&folded) };
            visit(Word { text: &stemmer.stem(plain), kind: WordKind::Stem, span });
        }
    }
}

/// Whether a word in lower case is a hash or a number of seven digits or more, as a commit's name is.
pub(crate) fn is_hash(word: &str) -> bool {
    word.len() >= HASH_DIGITS
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.bytes().any(|byte| byte.is_ascii_digit())
}

/// A text's stems and pairs of Chinese characters, without stop words.
pub(crate) fn keywords(text: &str) -> std::collections::BTreeSet<String> {
    let mut found = std::collections::BTreeSet::new();
    for_each(text, |word| {
        let is_telling = matches!(word.kind, WordKind::Stem | WordKind::Pair);
        found.extend(is_telling.then(|| word.text.to_string()));
    });
    found
}

/// The stem of one English word in lower case.
pub(crate) fn stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(forms::regular(word)).into()
}

/// Addresses and versions, such as `10.0.2.15`, whose parts mean little in another order.
pub(crate) fn dotted_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
    let mut end = 0;
    memchr::memchr_iter(b'.', text.as_bytes()).filter_map(move |dot| {
        let bytes = text.as_bytes();
        if dot < end || !bytes[..dot].last()?.is_ascii_digit() {
            return None;
        }
        let start =
            dot - bytes[..dot].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        end = dot + bytes[dot..].iter().take_while(is_part).count();
        let number = text[start..end].trim_end_matches('.');
        let is_one = number.len() <= WORD_BYTES && number.matches('.').count() > 1;
        is_one.then_some(start..start + number.len())
    })
}

fn runs(text: &str) -> impl Iterator<Item = (Script, Range<usize>)> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|&(_, c)| script(c) != Script::Gap)?;
        let kind = script(first);
        let continues = |c: char| script(c) == kind || !c.is_ascii() && is_combining_mark(c);
        while characters.next_if(|&(_, c)| continues(c)).is_some() {}
        Some((kind, start..characters.peek().map_or(text.len(), |&(end, _)| end)))
    })
}

fn script(c: char) -> Script {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Script::Spaced,
        '\0'..='\x7f' | '・' => Script::Gap,
        // The commonest marks of Chinese are spared the slow test below.
        '，' | '。' | '、' | '：' | '；' | '！' | '？' | '（' | '）' | '“' | '”' => Script::Gap,
        '\u{3400}'..='\u{9fff}' // Han
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{323af}'
        | '々' | '〇'
        | '\u{3041}'..='\u{3096}' // kana
        | '\u{309d}'..='\u{30ff}'
        | '\u{ff66}'..='\u{ff9f}'
        | '\u{1100}'..='\u{11ff}' // Hangul
        | '\u{3131}'..='\u{318e}'
        | '\u{ac00}'..='\u{d7a3}'
        | '\u{0e01}'..='\u{0e4e}' => Script::Unspaced, // Thai
        _ if c.is_alphanumeric() => Script::Spaced,
        _ => Script::Gap,
    }
}

fn characters_and_pairs(text: &str, span: Range<usize>, visit: &mut impl FnMut(Word<'_>)) {
    let written = &text[span.clone()];
    // Normalising costs more than all the rest, and plain Han never needs it.
    let run: Cow<str> = if written.chars().all(|c| PLAIN_HAN.contains(&c)) {
        written.into()
    } else {
        written.nfkc().collect::<String>().into()
    };
    let unchanged = run == written;
    let run = simplified(&run);
    let mut emit = |part: Range<usize>, kind| {
        let span =
            if unchanged { span.start + part.start..span.start + part.end } else { span.clone() };
        visit(Word { text: &run[part], kind, span });
    };
    let mut previous = None;
    for (start, c) in run.char_indices() {
        let end = start + c.len_utf8();
        if let Some(before) = previous.replace(start) {
            emit(before..end, WordKind::Pair);
        }
        emit(start..end, WordKind::Character);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        for_each(text, |word| {
            found.extend((word.kind != WordKind::Common).then(|| word.text.to_string()))
        });
        found
    }

    #[test]
    fn english_is_stemmed_and_folded() {
        assert_eq!(
            words("The Café's ovens were RUNNING at ２２０"),
            ["cafe", "oven", "run", "220"]
        );
    }

    #[test]
    fn scripts_that_run_together_are_parted() {
        assert_eq!(words("Redis缓存，v2"), ["redi", "缓", "缓存", "存", "v2"]);
    }

    #[test]
    fn other_spellings_of_the_same_characters_give_the_same_words() {
        assert_eq!(words("ｶﾞｽ"), words("ガス"));
        assert_eq!(words(&"우산 ガス".nfd().collect::<String>()), words("우산 ガス"));
    }

    #[test]
    fn irregular_and_traditional_forms_give_the_plain_words() {
        assert_eq!(words("children wrote 圖書館"), words("child writes 图书馆"));
        assert_eq!(words("won, won't"), ["win", "won"]);
    }

    #[test]
    fn a_span_points_at_the_word_as_written() {
        let text = "two Kettles 水壶";
        let mut written = Vec::new();
        for_each(text, |word| written.push(&text[word.span]));
        assert_eq!(written, ["two", "Kettles", "水", "水壶", "壶"]);
    }
}
