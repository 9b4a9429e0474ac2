//! Values of several parts: headers and seed phrases.

use std::ops::Range;

use super::label::LabelKind;
use super::value::{Binding, Value};
use super::{ahead, is_listed, leading, looks, skip};

/// What follows the scheme in `Authorization: Basic …`.
pub(super) fn credentials(text: &str, start: usize) -> Option<Range<usize>> {
    let start = skip(text, start, "\"'\\");
    let scheme = leading(ahead(text, start, 12), |c| c.is_ascii_alphabetic());
    is_listed("basic bearer token bot apikey key", scheme).then_some(())?;
    Value::read(text, skip(text, start + scheme.len(), " "))?.secret(
        text,
        LabelKind::Credential,
        Binding::Equals,
    )
}

/// Every `name=value` of a cookie header.
pub(super) fn cookies(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST_HEADER: usize = 4096;
    let start = skip(text, start, "\"'\\");
    let name = leading(ahead(text, start, 64), |c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    text[start + name.len()..].starts_with('=').then_some(())?;
    let header =
        leading(ahead(text, start, LONGEST_HEADER), |c| c.is_ascii() && !"\"'`\\".contains(c));
    let mut length = 0;
    for pair in header.split_inclusive(' ') {
        length += pair.len();
        if !pair.ends_with("; ") {
            break;
        }
    }
    let header = header[..length].trim_end();
    let holds_value = |pair: &str| {
        pair.split_once('=')
            .is_some_and(|(_, value)| value.len() >= 6 && !looks::is_placeholder(value))
    };
    header.split(';').any(holds_value).then(|| start..start + header.len())
}

pub(super) fn seed_phrase(text: &str, start: usize) -> Option<Range<usize>> {
    const FEWEST_WORDS: usize = 12;
    let start = skip(text, start, "\"'`“");
    let phrase =
        leading(ahead(text, start, 300), |c| c.is_ascii_lowercase() || c == ' ').trim_end();
    // The standard's words have three to eight letters.
    let words = phrase
        .split(' ')
        .take_while(|word| (3..=8).contains(&word.len()) && !is_listed("the and for was", word));
    let (count, length) =
        words.fold((0, 0), |(count, length), word| (count + 1, length + word.len() + 1));
    (count >= FEWEST_WORDS).then(|| start..start + length - 1)
}
