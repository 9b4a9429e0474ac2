//! Whether two texts are one text, saved twice.

use unicode_normalization::UnicodeNormalization;

use super::tokens::{GistShape, GistToken, tokens};

/// A form under which the same text saved twice is equal. Width, letter case, spacing, list markers
/// and closing punctuation go. Words, their order, numbers, symbols and the case of a flag stay.
pub(crate) fn identity(text: &str) -> String {
    identity_of(text, &tokens(text))
}

pub(crate) fn identical(a: &str, b: &str) -> bool {
    identity(a) == identity(b)
}

pub(super) fn identity_of(text: &str, tokens: &[GistToken]) -> String {
    let mut parts: Vec<&str> = Vec::new();
    let mut is_paused = false;
    for token in tokens {
        match token.shape {
            // A label's colon, brackets and the end of a line are layout. Any other pause can turn
            // the meaning round, as in "No, deploys on Friday".
            GistShape::Pause | GistShape::Stop => is_paused |= !":()\n".contains(&token.text),
            _ => {
                parts.extend((is_paused && !parts.is_empty()).then_some(","));
                parts.push(&token.text);
                is_paused = false;
            }
        }
    }
    if parts.is_empty() {
        // ":)" and ":(" are all punctuation.
        return text.nfkc().filter(|c| !c.is_whitespace()).collect();
    }
    parts.join(" ")
}
