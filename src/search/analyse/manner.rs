//! How a passage is said, apart from its subject: by whom, as a question or not, about when.

use std::ops::Range;

use crate::text::languages::lists;
use crate::text::sentences;
use crate::text::words::{Word, WordKind};

const LABEL_CHARACTERS: usize = 32;
const LABEL_WORDS: usize = 3;
/// How many words count as the opening. A later pronoun mostly refers to the passage itself.
const OPENING_WORDS: usize = 3;

#[derive(Default)]
pub(super) struct Manner {
    first_person: u32,
    second_person: u32,
    /// How many of its opening words have been read.
    words: usize,
    pub refers_back: bool,
    pub sounds_lasting: bool,
    pub tells_change: bool,
}

impl Manner {
    pub fn note(&mut self, word: &Word, is_in_label: bool) {
        self.first_person += u32::from(lists::FIRST_PERSON.has(word.text));
        self.second_person += u32::from(lists::SECOND_PERSON.has(word.text));
        self.tells_change |= lists::CHANGE.has_stem(word.text);
        self.sounds_lasting |= lists::LASTING.has_stem(word.text);
        if !is_in_label && self.words < OPENING_WORDS {
            self.refers_back |= lists::REFERS_BACK.has(word.text);
            self.words += usize::from(word.kind != WordKind::Pair);
        }
    }

    /// From -127 for "you" to 127 for "I". People state their own facts, and react to others'.
    pub fn person(&self) -> i8 {
        let (first, second) = (self.first_person as f32, self.second_person as f32);
        (127.0 * (first - second) / (first + second + 1.0)) as i8
    }
}

/// The `Ana` of `Ana: on my way`.
pub(super) fn label(text: &str) -> Option<&str> {
    let (end, mark) = text
        .char_indices()
        .take(LABEL_CHARACTERS)
        .find(|(_, c)| "：,!?，。！？\n".contains(*c))
        .unwrap_or((text.len(), ' '));
    let head = &text[..end.min(text.ceil_char_boundary(LABEL_CHARACTERS))];
    let label = head
        .split_once(": ")
        .or_else(|| head.split_once(":** "))
        .map(|(label, _)| label)
        .or((mark == '：').then(|| &text[..end]))?;
    let words = label.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    (1..=LABEL_WORDS).contains(&words).then_some(label)
}

/// The sentences that end in a question mark.
pub(super) fn questions(text: &str) -> Vec<Range<usize>> {
    if !text.contains(['?', '？']) {
        return Vec::new();
    }
    let asks = |sentence: &str| {
        sentence.chars().rev().take_while(|c| !c.is_alphanumeric()).any(|c| matches!(c, '?' | '？'))
    };
    sentences::ranges(text).into_iter().filter(|range| asks(&text[range.clone()])).collect()
}

/// Whether the text has a mid-sentence capital or a quoted title, as "who" and "where" ask for.
pub(super) fn has_name(text: &str) -> bool {
    let is_capital = |four: &[u8]| matches!(four, [b'a'..=b'z', b' ', b'A'..=b'Z', b'a'..=b'z']);
    text.contains(['"', '“', '《']) || text.as_bytes().windows(4).any(is_capital)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_a_few_words_before_a_colon() {
        assert_eq!(label("Ana Ruiz: on my way"), Some("Ana Ruiz"));
        assert_eq!(label("[09:12] Ana: late"), Some("[09:12] Ana"));
        assert_eq!(label("邮件（房东）：周五来修"), Some("邮件（房东）"));
        assert_eq!(label("**User:** hello"), Some("**User"));
        for text in [
            "See https://example.org",
            "Well, look: no",
            "At 10:30 we left",
            "it all came to this: no",
        ] {
            assert_eq!(label(text), None, "{text}");
        }
    }

    #[test]
    fn only_the_asking_sentence_is_a_question() {
        let text = "Saved. Is a.txt there? See x.org?q=1. 好。几点？";
        assert_eq!(
            Vec::from_iter(questions(text).into_iter().map(|span| text[span].trim())),
            ["Is a.txt there?", "几点？"]
        );
    }
}
