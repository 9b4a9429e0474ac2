//! The wording around a prompt's subject, as in "any news on the roof?" or 装修进展如何.

use crate::text::languages::Phrases;

/// The classes of the words that name no subject.
const EMPTY: [&str; 7] = ["filler", "link", "common", "question", "framing", "inquiry", "preamble"];

/// The prompt with its framing words blanked, unless it has no other words.
pub(super) fn without(prompt: &str) -> String {
    let (phrases, mut text) = (Phrases::of(prompt), prompt.to_string());
    if phrases.words_outside(&EMPTY).next().is_some() {
        for span in phrases.spans("inquiry").chain(phrases.spans("preamble")) {
            text.replace_range(span.clone(), &" ".repeat(span.len()));
        }
    }
    text
}
