//! One spelling for texts that a reader would call the same, so that one can be sought in another.

mod sieve;

use unicode_normalization::UnicodeNormalization;

pub(crate) use self::sieve::{Sieve, letters};
use super::words;

/// In lower case and simplified Chinese, on one line, and without what Markdown and our own writing
/// put between and around words.
pub(crate) fn plain(text: &str) -> String {
    let text = text.nfkc().filter(|c| !matches!(c, '\\' | '*' | '`' | '\0')).map(|c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => c,
    });
    let text = String::from_iter(text.flat_map(char::to_lowercase));
    let text = words::simplified(&text);
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ']));
    lines.flat_map(str::split_whitespace).fold(String::new(), |mut plain, word| {
        // Beside Chinese a space is a matter of taste.
        if !(plain.is_empty() || plain.ends_with(is_han) || word.starts_with(is_han)) {
            plain.push(' ');
        }
        plain + word
    })
}

pub(crate) fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}
