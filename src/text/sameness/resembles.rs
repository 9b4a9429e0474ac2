//! Whether two texts look as if they were about one thing.

use unicode_normalization::UnicodeNormalization;

use super::gist::Gist;
use super::lexicon::{self, *};
use super::tokens::{Shape, Token};
use crate::text::words::{self, WordKind};

/// With fewer digits, a number is met too often to tell one fact from another.
const DIGITS_OF_A_VALUE: usize = 4;
const LENGTH_OF_A_CODE: usize = 5;

/// Whether the two share a distinctive number or code, or most of the shorter one's words.
/// It is loose, so it only chooses what to list, or what to look at in a reply that is already tied to the text.
pub(crate) fn resembles(a: &Gist, b: &Gist) -> bool {
    let is_code = |word: &String| {
        word.len() >= LENGTH_OF_A_CODE
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_alphabetic())
    };
    // Years and small numbers, and so dates and times, are shared by too many texts to count.
    let counts = |word: &&String| !(is_year(word) || word.len() < 3 && word.parse::<u8>().is_ok());
    let shared =
        || a.words().iter().filter(counts).filter(|word| b.words().binary_search(word).is_ok());
    let length = |gist: &Gist| gist.words().iter().filter(counts).count();
    a.values.iter().any(|value| b.values.contains(value))
        || shared().any(is_code)
        || 2 * shared().count() > length(a).min(length(b))
}

impl Gist {
    /// False only where `line` can't resemble this text. It costs one pass over the line's words.
    pub(crate) fn may_resemble(&self, line: &str) -> bool {
        if !self.values.is_empty() {
            let digits: String = match line.is_ascii() {
                true => digits(line),
                false => line.nfkc().filter(char::is_ascii_digit).collect(),
            };
            if self.values.iter().any(|value| digits.contains(value)) {
                return true;
            }
        }
        let mut is_shared = false;
        words::for_each(line, |word| {
            is_shared |= self.words().binary_search_by(|own| own.as_str().cmp(word.text)).is_ok();
        });
        is_shared
    }
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

fn is_year(number: &str) -> bool {
    number.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

/// The digits of each long number that is no year, date or time.
pub(super) fn values(tokens: &[Token]) -> Vec<String> {
    let is_when = |number: &str| {
        number.contains(':') || number.split(['-', '/']).any(is_year) && number.len() <= 10
    };
    let numbers =
        tokens.iter().filter(|token| token.shape == Shape::Number && !is_when(&token.text));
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
