//! Named classes of words and phrases, from one file for each language.
//!
//! A line of a file is `class: entry, entry`, and a class may take several lines. Letter case,
//! apostrophes and traditional Chinese characters make no difference. In an entry:
//!
//! | Written | Matches |
//! | --- | --- |
//! | `i\|we decided` | Either word. An empty choice, as in `really\|`, may be left out. `_` joins the words of one choice. |
//! | `^always`, `done$` | The whole entry, only at the start or the end of a clause. |
//! | `*` | A few more words of the clause, or none. |
//! | `{kin}` | Any entry of that class, which stands earlier in the file and has plain entries. |
//! | `<name>`, `<number>`, `<past>`, `<does>`, `<adverb>` | A word with a capital or a digit, or in quotes; a number; a word in -ed, -s or -ly. |
//! | `!never mind` | An exception: the class does not match where this does. |
//!
//! A clause starts after a mark, and after a phrase of the classes `filler` and `link`.

mod entries;
mod tokens;

use std::ops::Range;

use entries::ENTRIES;
pub(crate) use tokens::{Shape, Token, hash, quotations};

/// A sentence's words, and the classes that they fall in. What it quotes is one word, of no class.
pub(crate) struct Phrases {
    pub tokens: Vec<Token>,
    /// In the order of their first tokens.
    found: Vec<(&'static str, Range<usize>)>,
}

impl Phrases {
    pub fn of(sentence: &str) -> Self {
        let tokens = tokens::of(sentence);
        let mut opens_clause = vec![false; tokens.len() + 1];
        let (mut found, mut exceptions) = (Vec::new(), Vec::new());
        for at in 0..tokens.len() {
            opens_clause[at] |= at == 0 || tokens[at - 1].shape == Shape::Mark;
            for (entry, end) in ENTRIES.matching(&tokens, at, opens_clause[at]) {
                if entry.is_exception {
                    exceptions.push((entry.class, at..end));
                } else {
                    opens_clause[end] |= matches!(entry.class, "filler" | "link");
                    found.push((entry.class, at..end));
                }
            }
        }
        found.retain(|(class, own)| {
            let overlaps = |other: &Range<usize>| other.start < own.end && own.start < other.end;
            !exceptions.iter().any(|(excepted, other)| excepted == class && overlaps(other))
        });
        Self { tokens, found }
    }

    pub fn has(&self, class: &str) -> bool {
        self.places(class).next().is_some()
    }

    pub fn has_any(&self, classes: &[&str]) -> bool {
        classes.iter().any(|class| self.has(class))
    }

    /// Whether only fillers, links and marks come before a phrase of the class.
    pub fn opens_with(&self, class: &str) -> bool {
        self.places(class)
            .next()
            .is_some_and(|place| place.start <= self.after(&["filler", "link"]))
    }

    /// The bytes of the first phrase of the class, and of the longest if several start there.
    pub fn find(&self, class: &str) -> Option<Range<usize>> {
        let place = self.places(class).min_by_key(|place| (place.start, usize::MAX - place.end))?;
        Some(self.tokens[place.start].span.start..self.tokens[place.end - 1].span.end)
    }

    /// The index of the first token that is neither a mark nor in a phrase of these classes.
    pub fn after(&self, classes: &[&str]) -> usize {
        let covered = self.covered(classes);
        let is_lead = |at: &usize| covered[*at] || self.tokens[*at].shape == Shape::Mark;
        (0..self.tokens.len()).take_while(is_lead).count()
    }

    /// The words that say what it is about: all but marks and the phrases of these classes.
    pub fn words_outside(&self, classes: &[&str]) -> impl Iterator<Item = &Token> + use<'_> {
        let outside = self.tokens.iter().zip(self.covered(classes)).filter(|(_, covered)| !covered);
        outside.map(|(token, _)| token).filter(|token| token.shape != Shape::Mark)
    }

    /// How many those words are, in halves: two Chinese characters count as one word.
    pub fn half_words_outside(&self, classes: &[&str]) -> usize {
        let halves = |token: &Token| if token.shape == Shape::Character { 1 } else { 2 };
        self.words_outside(classes).map(halves).sum()
    }

    fn covered(&self, classes: &[&str]) -> Vec<bool> {
        let mut covered = vec![false; self.tokens.len()];
        for place in classes.iter().flat_map(|class| self.places(class)) {
            covered[place.clone()].fill(true);
        }
        covered
    }

    fn places(&self, class: &str) -> impl Iterator<Item = &Range<usize>> {
        debug_assert!(ENTRIES.has_class(class), "no language has the class {class}");
        self.found.iter().filter(move |(own, _)| *own == class).map(|(_, place)| place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_however_it_is_typed() {
        for text in ["I don't like figs", "i DONT like figs", "I don’t like figs", "我不喜歡無花果"]
        {
            assert!(Phrases::of(text).has("taste"), "{text}");
        }
        assert_eq!(Phrases::of("好，從現在起用中文").find("henceforth"), Some(6..18));
    }

    #[test]
    fn anchors_exceptions_and_quotations_limit_a_match() {
        assert!(Phrases::of("ok so please never guess").has("rule"));
        for text in ["it would never load", "never mind", "she wrote \"ok, never guess\" on it"] {
            assert!(!Phrases::of(text).has("rule"), "{text}");
        }
    }
}
