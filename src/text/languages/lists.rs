//! The classes of `[words]`. The class `small-talk` is the constant `SMALL_TALK`.
//!
//! They are compiled in, so asking one costs a `match` and nothing is built at run time.

use std::ops::Range;

/// One class, in every language.
#[derive(Clone, Copy)]
pub(crate) struct List {
    entries: &'static [&'static str],
    has: fn(&str) -> bool,
    has_stem: fn(&str) -> bool,
}

include!(concat!(env!("OUT_DIR"), "/lists.rs"));

impl List {
    /// Whether the list has the word, spelled exactly so.
    #[inline]
    pub fn has(self, word: &str) -> bool {
        (self.has)(word)
    }

    /// Whether the list has any form of a stem that `text::words` gave.
    #[inline]
    pub fn has_stem(self, stem: &str) -> bool {
        (self.has_stem)(stem)
    }

    pub fn has_in_any_case(self, word: &str) -> bool {
        self.has(&word.to_ascii_lowercase())
    }

    pub fn has_char(self, c: char) -> bool {
        self.has(c.encode_utf8(&mut [0; 4]))
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.entries.iter().copied()
    }

    /// Its entries in scripts that have no spaces.
    pub fn unspaced(self) -> impl Iterator<Item = &'static str> {
        self.iter().filter(|entry| entry.starts_with(|c| c >= '\u{2e80}'))
    }

    pub fn is_in_unspaced(self, text: &str) -> bool {
        self.unspaced().any(|entry| text.contains(entry))
    }

    /// Where its entries stand in a text in lower case, in no order. None starts or ends inside a spaced word.
    pub fn places(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let is_inside =
            move |at: usize| text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter);
        let found = self.iter().flat_map(|entry| text.match_indices(entry));
        found
            .map(|(start, entry)| start..start + entry.len())
            .filter(move |place| !is_inside(place.start) && !is_inside(place.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_spelled_in_full_and_found_by_stems() {
        assert!(FRAME.has("describe") && !FRAME.has("describ") && FRAME.has_stem("describ"));
        let places = |text| Vec::from_iter(RULE.places(text).map(|place| place.start));
        assert_eq!(
            (places("we must"), places("mustard"), places("你必须")),
            (vec![3], vec![], vec![3])
        );
    }
}
