//! A text as words, Chinese characters and marks, with the classes of the phrases that start at each.

use std::ops::Range;

use super::lexicon::{LEXICON, Meaning};
use crate::text::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Plain,
    /// It has a capital first, and a small letter later.
    Capital,
    /// It has a digit, or is part of a path or of code.
    Code,
    Han,
    Mark,
}

#[derive(Debug)]
pub(super) struct Token {
    /// In lower case, and in simplified characters.
    pub word: String,
    pub shape: Shape,
    pub span: Range<usize>,
}

pub(crate) fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}

pub(super) fn of(text: &str) -> Vec<Token> {
    let is_letter = |c: char| c.is_alphanumeric() && !is_han(c);
    let run = |text: &str| text.find(|c| !is_letter(c)).unwrap_or(text.len());
    let (mut tokens, mut at, mut is_code) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = (&text[..at], &text[at + first.len_utf8()..]);
        let mut end = at + first.len_utf8();
        let shape = if is_han(first) {
            Some(Shape::Han)
        } else if is_letter(first) {
            end += run(rest);
            // "isn't" is one word, and the ending of "Dana's" is another.
            let ending =
                text[end..].strip_prefix(['\'', '’']).filter(|rest| &rest[..run(rest)] == "t");
            end = ending.map_or(end, |rest| text.len() - rest.len() + 1);
            let word = &text[at..end];
            let joints = ['.', '/', '_', '@', '\\'];
            let is_joined = before.ends_with(&joints[1..])
                || before.strip_suffix('.').is_some_and(|before| before.ends_with(is_letter))
                || text[end..].strip_prefix(joints).is_some_and(|rest| rest.starts_with(is_letter));
            Some(match () {
                () if is_code || is_joined || word.contains(|c: char| c.is_numeric()) => {
                    Shape::Code
                }
                () if first.is_uppercase() && word.contains(char::is_lowercase) => Shape::Capital,
                () => Shape::Plain,
            })
        } else if matches!(first, '\'' | '’') && &rest[..run(rest)] == "s" {
            end += 1;
            Some(Shape::Plain)
        } else {
            is_code ^= first == '`';
            let is_hyphen = first == '-' && before.ends_with(|c: char| c.is_alphanumeric());
            let is_space = first.is_whitespace() && first != '\n' || matches!(first, '*' | '_');
            (!is_hyphen && !is_space).then_some(Shape::Mark)
        };
        tokens.extend(shape.map(|shape| {
            let word = words::simplified(&text[at..end]).to_lowercase().replace('’', "'");
            Token { word, shape, span: at..end }
        }));
        at = end;
    }
    tokens
}

pub(super) struct Reading<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// For each token, the phrases that start there and where each ends, shortest first.
    phrases: Vec<Vec<(usize, &'static Meaning)>>,
}

impl<'a> Reading<'a> {
    /// No phrase of the lexicon has more tokens.
    const LONGEST: usize = 6;

    pub fn of(text: &'a str) -> Self {
        let tokens = of(text);
        let starting_at = |at: usize| {
            let (mut phrase, mut found) = (String::new(), Vec::new());
            for (end, token) in (at + 1..).zip(&tokens[at..]) {
                phrase += &token.word;
                let Some(meaning) = LEXICON.get(&phrase) else { break };
                found.push((end, meaning));
                phrase.push(' ');
            }
            found
        };
        let phrases = (0..tokens.len()).map(starting_at).collect();
        Self { text, tokens, phrases }
    }

    pub fn phrases(&self, at: usize) -> impl Iterator<Item = (usize, &'static Meaning)> {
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

    pub fn shape(&self, at: usize) -> Shape {
        self.tokens.get(at).map_or(Shape::Mark, |token| token.shape)
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// Those tokens as they were written.
    pub fn written(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end]
    }

    pub fn opens_clause(&self, at: usize) -> bool {
        at == 0 || self.shape(at - 1) == Shape::Mark
    }

    /// Whether any word there would have a capital.
    pub fn opens_sentence(&self, at: usize) -> bool {
        at == 0
            || self.opens_clause(at)
                && ![",", "，", "、", "(", "（", "&"].contains(&self.word(at - 1))
    }

    /// Whether it is a word that any notes might have, in the singular or the plural.
    pub fn is_general(&self, at: usize) -> bool {
        let singular = self.word(at).strip_suffix('s');
        self.has(at, &["function", "general"])
            || singular.is_some_and(|word| super::lexicon::is(word, "general"))
    }
}
