//! Other forms of one word, which a stemmer cannot know.

use crate::text::languages::lists;

pub(crate) fn is_irregular_past(word: &str) -> bool {
    regular(word) != word && !lists::NO_PAST.has(word)
}

/// The plain form of an irregular English verb or plural.
pub(super) fn regular(word: &str) -> &str {
    include!(concat!(env!("OUT_DIR"), "/irregular.rs"))
}
