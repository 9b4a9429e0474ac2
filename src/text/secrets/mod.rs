//! Finds secrets in text, by their shape or their place, and masks them.
//!
//! Every search masks its snippets, so the scanners are written by hand: compiling regexes for
//! them would take longer than the search. Each looks a bounded way around a trigger, which keeps
//! the whole linear.

mod assignment;
mod commands;
mod compound;
mod identity;
mod label;
mod logins;
mod looks;
mod nearby;
mod numbers;
mod private_key;
mod question;
mod shapes;
mod statement;
mod table;
#[cfg(test)]
mod tests;
mod url;
mod value;

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

pub(crate) use self::identity::holds_identity_number;
use self::label::SecretLabel;
pub(crate) use self::looks::is_distinctive;
pub(crate) use self::question::SecretRequest;

/// What stands in place of a secret.
pub(crate) const MASK: &str = "[masked]";

/// Byte ranges of secrets, in any order.
type Spans = Vec<Range<usize>>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Masked<'a> {
    pub text: Cow<'a, str>,
    /// How many places were masked.
    pub count: usize,
}

/// Replaces each secret, and each repeat of its value, by [`MASK`]. Line numbers stay true, and a
/// second pass changes nothing.
///
/// Mask before cutting a text: the middle of a key, or a value without its label, looks ordinary.
pub(crate) fn mask(text: &str) -> Masked<'_> {
    mask_known(text, &[])
}

/// As [`mask`], and also masks `known`, the [`values`] of earlier texts.
pub(crate) fn mask_known<'a>(text: &'a str, known: &[String]) -> Masked<'a> {
    // Masking shortens a line, which can bring a further value within reach of its label.
    const MAX_PASSES: usize = 8;
    let mut masked = Masked { text: Cow::Borrowed(text), count: 0 };
    for _ in 0..MAX_PASSES {
        let mut spans = find(&masked.text);
        let mut values: Vec<&str> = repeatable(&masked.text, &spans).collect();
        values.extend(
            known
                .iter()
                .map(String::as_str)
                .filter(|value| !value.is_empty() && !MASK.contains(value)),
        );
        spans.extend(repeats(&masked.text, values));
        if spans.is_empty() {
            break;
        }
        let spans = merged(spans);
        masked.count += spans.len();
        masked.text = Cow::Owned(replace(&masked.text, &spans));
    }
    masked
}

/// Masks a value under its key or title, such as `password`, which may be the only sign of a
/// secret.
pub(crate) fn mask_under(key: &str, value: &str) -> (String, bool) {
    let label = format!("{key}: ");
    let labelled = format!("{label}{value}");
    let masked = mask(&labelled);
    match masked.text.strip_prefix(&label) {
        Some(value) => (value.to_string(), masked.count > 0),
        None => (mask(value).text.into_owned(), true),
    }
}

/// The secrets in `text` that are distinctive enough to mask wherever they turn up again.
pub(crate) fn values(text: &str) -> Vec<String> {
    let mut values: Vec<String> = repeatable(text, &find(text)).map(String::from).collect();
    values.sort_unstable();
    values.dedup();
    values
}

fn find(text: &str) -> Spans {
    let mut spans = Spans::new();
    shapes::find(text, &mut spans);
    private_key::find(text, &mut spans);
    url::find(text, &mut spans);
    numbers::find_cards(text, &mut spans);
    logins::find(text, &mut spans);
    names(text).for_each(|name| commands::find(text, name, &mut spans));
    let labels = labels(text);
    table::find(text, &labels, &mut spans);
    for label in &labels {
        statement::find(text, label, &mut spans);
        question::find(text, label, &mut spans);
    }
    spans.retain(|span| !span.is_empty() && !text[span.clone()].starts_with(MASK));
    merged(spans)
}

/// A text's labels, in order.
fn labels(text: &str) -> Vec<SecretLabel> {
    let english = names(text).filter_map(|name| label::english(text, name));
    let mut labels: Vec<SecretLabel> = english.chain(label::chinese(text)).collect();
    labels.sort_by_key(|label| label.span.start);
    labels
}

/// What stands between spaces or Chinese characters, without the punctuation around it.
fn words(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let pieces = text[within].split(|c: char| !c.is_ascii_graphic() && c != '’' || c == '`');
    pieces.filter_map(move |piece| {
        let word = piece.trim_matches(|c| "\"'*(),;:.?<>|".contains(c));
        let start = offset_in(text, word);
        word.contains(char::is_alphanumeric).then(|| start..start + word.len())
    })
}

/// Where `part`, which is a slice of `text`, starts.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// Words and identifiers, such as `password`, `--api-key` and `DB_PASS`.
fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(in_name)?;
        end = start + bytes[start..].iter().take_while(|byte| in_name(byte)).count();
        Some(start..end)
    })
}

fn repeatable<'a>(text: &'a str, spans: &[Range<usize>]) -> impl Iterator<Item = &'a str> {
    spans
        .iter()
        .map(move |span| &text[span.clone()])
        .flat_map(|value| {
            // The `!` may be the sentence's, and `admin/hunter2` is a name and a password.
            let password = value.split_once('/').map(|(_, password)| password.trim());
            [Some(value), Some(value.trim_end_matches(['!', '?'])), password]
        })
        .flatten()
        .filter(|value| looks::is_distinctive(value))
}

fn repeats(text: &str, mut values: Vec<&str>) -> Spans {
    // A value this long is no accident, even inside a longer word.
    const UNMISTAKABLE: usize = 16;
    if values.is_empty() {
        return Spans::new();
    }
    values.sort_unstable();
    values.dedup();
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
        .build(values)
        .expect("building fails only past two thousand million states");
    let in_word = |c: char| c.is_ascii_alphanumeric();
    searcher
        .find_iter(text)
        .map(|found| found.range())
        .filter(|span| {
            span.len() >= UNMISTAKABLE
                || !(text[..span.start].ends_with(in_word) || text[span.end..].starts_with(in_word))
        })
        .collect()
}

fn merged(mut spans: Spans) -> Spans {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}

fn replace(text: &str, spans: &[Range<usize>]) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        out.push_str(&text[copied..span.start]);
        out.push_str(MASK);
        out.extend(text[span.clone()].matches(['\r', '\n']));
        copied = span.end;
    }
    out + &text[copied..]
}

/// At most `reach` bytes of the line, from `start` on.
fn ahead(text: &str, start: usize, reach: usize) -> &str {
    let window = &text[start..text.floor_char_boundary(start + reach)];
    window.split(['\r', '\n']).next().unwrap_or(window)
}

/// At most `reach` bytes of the line, up to `end`.
fn behind(text: &str, end: usize, reach: usize) -> &str {
    let window = &text[text.ceil_char_boundary(end.saturating_sub(reach))..end];
    window.rsplit(['\r', '\n']).next().unwrap_or(window)
}

/// The first position from `start` on whose character is not in `set`.
fn skip(text: &str, start: usize, set: &str) -> usize {
    start + leading(ahead(text, start, 64), |c| set.contains(c)).len()
}

/// The start of `text`, for as long as its characters pass `test`.
fn leading(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

/// Whether `word` is in a list of words with spaces between them, in any letter case.
fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
