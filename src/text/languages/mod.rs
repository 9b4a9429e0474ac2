//! Named classes of words and phrases, from one file in `data/` for each language.
//!
//! `build.rs` reads the files. Each is in sections, and a class belongs to its section. Unless the
//! table says otherwise, a line is `class: entry, entry`, and a class may take several lines.
//!
//! | Section | Holds | Read by |
//! | --- | --- | --- |
//! | `[language]` | Its alphabet, stemmer and function words, for search | `text/words/languages.rs` |
//! | `[words]` | Plain lists, which cost nothing to load | [`lists`] |
//! | `[phrases]` | Patterns of words, written as below. A class is read when it is first asked for. | [`Phrases`] |
//! | `[sameness]` | What the tests of sameness know | `text/sameness/lexicon.rs` |
//! | `[names]` | The words around names and subjects | `text/names/lexicon.rs` |
//! | `[discretion]` | Requests for privacy, as regular expressions | `text/discretion/request.rs` |
//! | `[related]` | `a = b`: each finds the other. `a b > c d`: a or b finds c and d, which do not find it. | `search/query/related.rs` |
//! | `[irregular]` | The forms of a word, after its plain form | `text/words/forms.rs` |
//!
//! In `[phrases]`, letter case, apostrophes and traditional Chinese characters make no difference.
//!
//! | Written | Matches |
//! | --- | --- |
//! | `i\|we decided` | Either word. An empty choice, as in `really\|`, may be left out. `_` joins the words of one choice. |
//! | `^always`, `done$` | The whole entry, only at the start or the end of a clause. |
//! | `*` | A few more words of the clause, or none. |
//! | `{kin}` | Any entry of that class, which is in the same file and has plain entries. |
//! | `<name>`, `<number>`, `<past>`, `<does>`, `<adverb>` | A word with a capital or a digit, or in quotes; a number; a word in -ed, -s or -ly. |
//! | `!never mind` | An exception: the class does not match where this does. |
//!
//! A clause starts after a mark, and after a phrase of the classes `filler` and `link`.

mod entries;
pub(crate) mod lists;
pub(crate) mod sections;
mod tokens;

use std::ops::Range;

use entries::Class;
pub(crate) use tokens::{PhraseToken, Shape, hash, quotations};

/// A sentence's words, and the classes that they fall in. What it quotes is one word, of no class.
pub(crate) struct Phrases {
    pub tokens: Vec<PhraseToken>,
    /// Whether a clause opens at each token, with one more entry for the end.
    opens_clause: Vec<bool>,
    is_unspaced: bool,
}

impl Phrases {
    pub fn of(sentence: &str) -> Self {
        let tokens = tokens::of(sentence);
        let is_unspaced = tokens.iter().any(|token| token.shape == Shape::Character);
        let leads = ["filler", "link"].map(|name| Class::named(name, is_unspaced));
        let mut opens_clause = vec![false; tokens.len() + 1];
        for at in 0..tokens.len() {
            let opens = opens_clause[at] || at == 0 || tokens[at - 1].shape == Shape::Mark;
            opens_clause[at] = opens;
            for (entry, end) in leads.iter().flat_map(|class| class.matching(&tokens, at, opens)) {
                opens_clause[end] |= !entry.is_exception;
            }
        }
        Self { tokens, opens_clause, is_unspaced }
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

    /// The bytes of each phrase of the class.
    pub fn spans(&self, class: &str) -> impl Iterator<Item = Range<usize>> {
        let bytes = |place: Range<usize>| {
            self.tokens[place.start].span.start..self.tokens[place.end - 1].span.end
        };
        self.places(class).map(bytes)
    }

    /// The index of the first token that is neither a mark nor in a phrase of these classes.
    pub fn after(&self, classes: &[&str]) -> usize {
        let covered = self.covered(classes);
        let is_lead = |at: &usize| covered[*at] || self.tokens[*at].shape == Shape::Mark;
        (0..self.tokens.len()).take_while(is_lead).count()
    }

    /// The words that say what the sentence is about: all but marks and these classes' phrases.
    pub fn words_outside(&self, classes: &[&str]) -> impl Iterator<Item = &PhraseToken> + use<'_> {
        let outside = self.tokens.iter().zip(self.covered(classes)).filter(|(_, covered)| !covered);
        outside.map(|(token, _)| token).filter(|token| token.shape != Shape::Mark)
    }

    /// The count of [`Self::words_outside`] in halves: two Chinese characters make one word.
    pub fn half_words_outside(&self, classes: &[&str]) -> usize {
        let halves = |token: &PhraseToken| if token.shape == Shape::Character { 1 } else { 2 };
        self.words_outside(classes).map(halves).sum()
    }

    fn covered(&self, classes: &[&str]) -> Vec<bool> {
        let mut covered = vec![false; self.tokens.len()];
        for place in classes.iter().flat_map(|class| self.places(class)) {
            covered[place].fill(true);
        }
        covered
    }

    /// The tokens of each phrase of the class, in the order of their first ones.
    fn places(&self, class: &str) -> impl Iterator<Item = Range<usize>> + use<> {
        let class = Class::named(class, self.is_unspaced);
        let (mut found, mut exceptions) = (Vec::new(), Vec::new());
        for at in 0..self.tokens.len() {
            for (entry, end) in class.matching(&self.tokens, at, self.opens_clause[at]) {
                if entry.is_exception { &mut exceptions } else { &mut found }.push(at..end);
            }
        }
        found.into_iter().filter(move |own| {
            !exceptions.iter().any(|other| other.start < own.end && own.start < other.end)
        })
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
