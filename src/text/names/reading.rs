//! A text's tokens, with the classes of the phrases that start at each.

use std::ops::Range;

use super::lexicon::{self, PhraseSense};
use super::tokens::{self, NameShape, NameToken};

pub(super) struct NameReader<'a> {
    pub text: &'a str,
    pub tokens: Vec<NameToken>,
    /// For each token, the phrases that start there and where each ends, shortest first.
    phrases: Vec<Vec<(usize, &'static PhraseSense)>>,
}

impl<'a> NameReader<'a> {
    /// The most tokens in a phrase of the lexicon.
    const LONGEST: usize = 6;

    pub fn of(text: &'a str) -> Self {
        let tokens = tokens::of(text);
        let starting_at = |at: usize| {
            let (mut phrase, mut found) = (String::new(), Vec::new());
            for (end, token) in (at + 1..).zip(&tokens[at..]) {
                phrase += &token.word;
                let Some(meaning) = lexicon::meaning(&phrase) else { break };
                found.push((end, meaning));
                phrase.push(' ');
            }
            found
        };
        let phrases = (0..tokens.len()).map(starting_at).collect();
        Self { text, tokens, phrases }
    }

    pub fn phrases(&self, at: usize) -> impl Iterator<Item = (usize, &'static PhraseSense)> {
        self.phrases.get(at).into_iter().flatten().rev().copied()
    }

    /// Where the longest phrase of the class that starts at `at` ends.
    pub fn after(&self, at: usize, class: &str) -> Option<usize> {
        self.phrases(at).find(|(_, meaning)| meaning.classes.contains(&class)).map(|(end, _)| end)
    }

    /// Where the longest phrase of the class that ends at `end` starts.
    pub fn before(&self, end: usize, class: &str) -> Option<usize> {
        (end.saturating_sub(Self::LONGEST)..end).find(|at| {
            self.phrases(*at).any(|(own, meaning)| own == end && meaning.classes.contains(&class))
        })
    }

    pub fn has(&self, at: usize, classes: &[&str]) -> bool {
        classes.iter().any(|class| self.after(at, class).is_some())
    }

    pub fn shape(&self, at: usize) -> NameShape {
        self.tokens.get(at).map_or(NameShape::Mark, |token| token.shape)
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// Those tokens as they were written.
    pub fn written(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end]
    }

    pub fn opens_clause(&self, at: usize) -> bool {
        at == 0 || self.shape(at - 1) == NameShape::Mark
    }

    /// Whether a sentence opens at `at`, where any word would have a capital.
    pub fn opens_sentence(&self, at: usize) -> bool {
        at == 0
            || self.opens_clause(at)
                && ![",", "，", "、", "(", "（", "&"].contains(&self.word(at - 1))
    }

    /// Whether it is a word that any notes might have, in the singular or the plural.
    pub fn is_general(&self, at: usize) -> bool {
        let singular = self.word(at).strip_suffix('s');
        self.has(at, &["function", "general"])
            || singular.is_some_and(|word| lexicon::is(word, "general"))
    }
}
