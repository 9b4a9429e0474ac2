//! The words and numbers by which one text is told from another.

use super::lexicon::{self, *};
use super::tokens::{GistShape, GistToken};
use crate::text::words::{self, WordKind};

/// With fewer digits, a number is met too often to tell one fact from another.
const DIGITS_OF_A_VALUE: usize = 4;

/// The digits of each long number that is no year, date or time.
pub(super) fn values(tokens: &[GistToken]) -> Vec<String> {
    let is_when = |number: &str| {
        number.contains(':') || number.split(['-', '/']).any(is_year) && number.len() <= 10
    };
    let numbers =
        tokens.iter().filter(|token| token.shape == GistShape::Number && !is_when(&token.text));
    let mut values = Vec::from_iter(numbers.map(|token| digits(&token.text)));
    values.retain(|digits| digits.len() >= DIGITS_OF_A_VALUE);
    values.sort_unstable();
    values.dedup();
    values
}

/// Stems, and pairs of Chinese characters, without small words. A character that is in no such pair counts alone.
pub(super) fn content_words(text: &str) -> Vec<String> {
    let is_small = |word: &str| lexicon::classes(word).has(FILLER | IS | AT | PAST | AND | NOT);
    let mut found = Vec::new();
    let (mut paired_until, mut lone) = (0, None::<String>);
    words::for_each(text, |word| match word.kind {
        // The "don" of "don't" is no word.
        WordKind::Stem
            if !["'t", "’t"].iter().any(|end| text[word.span.end..].starts_with(end)) =>
        {
            found.push(word.text.to_string());
        }
        WordKind::Pair if !word.text.chars().any(|c| is_small(c.encode_utf8(&mut [0; 4]))) => {
            found.push(word.text.to_string());
            (paired_until, lone) = (word.span.end, None);
        }
        WordKind::Character => {
            found.extend(lone.take());
            lone = (word.span.end > paired_until && !is_small(word.text)).then(|| word.text.into());
        }
        _ => {}
    });
    found.extend(lone);
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

pub(super) fn is_year(number: &str) -> bool {
    number.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}
