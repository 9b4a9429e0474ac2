//! A text as words, Chinese characters and marks.

use std::ops::Range;

use crate::text::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NameShape {
    Plain,
    /// It has a capital first, and a small letter later.
    Capital,
    /// It has a digit, or is part of a path or of code.
    Code,
    Han,
    Mark,
}

#[derive(Debug)]
pub(super) struct NameToken {
    /// In lower case, and in simplified characters.
    pub word: String,
    pub shape: NameShape,
    pub span: Range<usize>,
}

pub(crate) use crate::text::plain::is_han;

pub(super) fn of(text: &str) -> Vec<NameToken> {
    let is_letter = |c: char| c.is_alphanumeric() && !is_han(c);
    let run = |text: &str| text.find(|c| !is_letter(c)).unwrap_or(text.len());
    let (mut tokens, mut at, mut is_code) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = (&text[..at], &text[at + first.len_utf8()..]);
        let mut end = at + first.len_utf8();
        let shape = if is_han(first) {
            Some(NameShape::Han)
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
                    NameShape::Code
                }
                () if first.is_uppercase() && word.contains(char::is_lowercase) => {
                    NameShape::Capital
                }
                () => NameShape::Plain,
            })
        } else if matches!(first, '\'' | '’') && &rest[..run(rest)] == "s" {
            end += 1;
            Some(NameShape::Plain)
        } else {
            is_code ^= first == '`';
            let is_hyphen = first == '-' && before.ends_with(|c: char| c.is_alphanumeric());
            let is_space = first.is_whitespace() && first != '\n' || matches!(first, '*' | '_');
            (!is_hyphen && !is_space).then_some(NameShape::Mark)
        };
        tokens.extend(shape.map(|shape| {
            let word = words::simplified(&text[at..end]).to_lowercase().replace('’', "'");
            NameToken { word, shape, span: at..end }
        }));
        at = end;
    }
    tokens
}
