//! Ruling out, at little cost, the great many texts that can't resemble any of a few.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gist::Gist;
use crate::text::plain::letters;
use crate::text::words;

/// The most words that `met` keeps: enough for those that recur. The rest are mostly met once.
const MOST_REMEMBERED: usize = 50_000;
const WORD_BYTES: usize = 24;

pub(crate) struct Screen {
    values: Vec<String>,
    words: FxHashSet<String>,
    /// Whether all of `words` are ASCII, in which case Chinese can be skipped.
    is_ascii: bool,
    /// By word as it was written: whether it is one of `words`. Stemming it again costs far more.
    met: RefCell<FxHashMap<Box<str>, bool>>,
}

impl Screen {
    pub fn of<'a>(gists: impl Iterator<Item = &'a Gist> + Clone) -> Self {
        let words = FxHashSet::from_iter(gists.clone().flat_map(Gist::words).cloned());
        Self {
            values: gists.flat_map(|gist| &gist.values).cloned().collect(),
            is_ascii: words.iter().all(|word| word.is_ascii()),
            words,
            met: RefCell::default(),
        }
    }

    /// False only if no part of `text` resembles any of the screen's gists.
    pub fn passes(&self, text: &str) -> bool {
        let is_gap =
            |c: char| c.is_whitespace() || self.is_ascii && ('\u{4e00}'..='\u{9fff}').contains(&c);
        let written = text.split(is_gap).filter(|word| !word.is_empty());
        self.has_value(text) || written.into_iter().any(|word| self.has_word(word))
    }

    fn has_value(&self, text: &str) -> bool {
        if self.values.is_empty() {
            return false;
        }
        let digits = letters(text).into_iter().filter(u8::is_ascii_digit).map(char::from);
        let digits = String::from_iter(digits);
        self.values.iter().any(|value| digits.contains(value))
    }

    fn has_word(&self, written: &str) -> bool {
        let mut met = self.met.borrow_mut();
        if let Some(is_shared) = met.get(written) {
            return *is_shared;
        }
        let mut is_shared = false;
        words::for_each(written, |word| is_shared |= self.words.contains(word.text));
        if written.len() <= WORD_BYTES && met.len() < MOST_REMEMBERED {
            met.insert(written.into(), is_shared);
        }
        is_shared
    }
}
