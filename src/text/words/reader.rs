//! Reads a passage or a query in the language that its own function words and letters show.
//!
//! Every word keeps the term that it has in English text, so a wrong guess loses no exact match. A
//! word of another language gets its stems as further terms. A query of one word shows no language,
//! so it is stemmed in each one that the index has a mark for.

use std::ops::Range;

use super::languages::{LanguageVotes, Languages};
use super::spelling::{folded, plain};
use super::{Script, Word, WordKind, for_each_given, runs};
use crate::text::languages::lists;

/// Opens the term of a stem in another language than English.
pub(crate) const STEM_MARK: &str = "~";
/// Opens the term that says that a passage has stems in a language, whose code follows.
pub(crate) const LANGUAGE_MARK: &str = "=";
/// A text that opens with this many signs of English, and none of another language, is English.
const ENOUGH_SIGNS: usize = 2;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reader {
    /// The languages besides English that the text may be in.
    possible: Languages,
    /// The likeliest of them, if it is beyond doubt. Only their function words are left out.
    sure: Languages,
    /// It has a function word that only English has, or it is in a script with no spaces.
    pub is_english: bool,
}

impl Reader {
    pub fn of(text: &str) -> Self {
        let (mut score, mut function_words) = (LanguageVotes::new(), LanguageVotes::new());
        let (mut shown, mut english_signs) = (Languages::default(), 0);
        let is_plain = !has_other_letters(text);
        for (script, span) in runs(text) {
            let written = &text[span.clone()];
            if script == Script::Unspaced {
                score.count(Languages::ENGLISH);
                english_signs += 1;
            } else if !is_code(text, &span) {
                let word = if written.is_ascii() { written.into() } else { plain(written) };
                let (having, is_homonym) = Languages::with_function_word(&word);
                score.count(having);
                function_words.count(having);
                english_signs += usize::from(having == Languages::ENGLISH);
                if !word.is_ascii() {
                    let writing = Languages::able_to_write(&word);
                    score.count(writing);
                    shown = shown | writing;
                } else if !is_homonym && !having.meets(Languages::ENGLISH) && word.len() > 1 {
                    let is_name = is_capital_inside(text, &span);
                    shown = shown | if is_name { Languages::default() } else { having };
                }
            }
            if is_plain && english_signs >= ENOUGH_SIGNS && shown.is_empty() {
                break;
            }
        }
        let best = score.highest(shown);
        // Accents alone don't outweigh English grammar, as in "Met José at the café".
        let grammar = function_words.highest(Languages::ENGLISH);
        if best <= score.highest(Languages::ENGLISH)
            || grammar > function_words.highest(shown).max(1)
        {
            return Self { is_english: english_signs > 0, ..Self::default() };
        }
        Self {
            // Close kin, such as Danish and Norwegian, may differ by a word.
            possible: score.at_least(best - u16::from(best > 2), shown),
            sure: function_words.at_least(2, score.at_least(best, shown)),
            is_english: false,
        }
    }

    /// Whether the text is surely not in English, whose lists of words then don't apply.
    pub fn is_foreign(self) -> bool {
        !self.sure.is_empty()
    }

    /// Whether a word is a function word in a possible language: "danke", or "der" in "der Hund".
    pub fn may_be_function_word(self, written: &str) -> bool {
        let (having, is_homonym) = Languages::with_function_word(&plain(written));
        having.meets(self.possible) && !is_homonym
    }

    /// As `words::for_each`, with the stop words of this text's language.
    pub fn for_each(self, text: &str, visit: impl FnMut(Word<'_>)) {
        for_each_given(text, |written| self.is_function_word(written), visit);
    }

    /// Calls `visit` with the further terms of a note: each word's stems, then a mark for each language.
    pub fn for_each_stem(self, text: &str, mut visit: impl FnMut(Word<'_>)) {
        if self.possible.is_empty() && !has_other_letters(text) {
            return;
        }
        let mut emit = |mark: &str, term: &str, span| {
            visit(Word { text: &[mark, term].concat(), kind: WordKind::Stem, span })
        };
        let mut used = Languages::default();
        for (_, span) in runs(text).filter(|(script, _)| *script == Script::Spaced) {
            let written = &text[span.clone()];
            if self.is_function_word(written) != Some(true) {
                let word = plain(written);
                let languages = self.languages_of(&word);
                used = used | languages;
                for stem in languages.stems(&word, false) {
                    emit(STEM_MARK, &stem, span.clone());
                }
            }
        }
        used.codes().for_each(|code| emit(LANGUAGE_MARK, code, 0..0));
    }

    /// The stems of one of its words, with no mark.
    pub fn stems(self, written: &str) -> Vec<String> {
        let word = plain(written);
        self.languages_of(&word).stems(&word, true)
    }

    /// The languages to stem a word in. A word in its own alphabet shows its language by itself.
    fn languages_of(self, word: &str) -> Languages {
        let writing = Languages::able_to_write(word);
        if is_latin(word) || writing.meets(self.possible) {
            writing & self.possible
        } else {
            writing
        }
    }

    /// Whether a word is a function word. `None` leaves that to the English list.
    fn is_function_word(self, written: &str) -> Option<bool> {
        if self.sure.is_empty() && is_latin(written) {
            return None;
        }
        let word = plain(written);
        let (having, _) = Languages::with_function_word(&word);
        if !is_latin(&word) {
            return Some(having.meets(self.languages_of(&word)));
        }
        let is_in_latin = self.sure.meets(Languages::able_to_write("a"));
        // "Mia" and "Ben" may be names, though Italian and Turkish have such function words.
        let may_be_name = written.starts_with(char::is_uppercase) && lists::FIRST_NAME.has(&word);
        is_in_latin.then_some(having.meets(self.sure) && !may_be_name)
    }
}

/// The stems that a query's word would have in these languages, with no mark.
pub(crate) fn stems_in(languages: Languages, written: &str) -> Vec<String> {
    let word = plain(written);
    let languages = languages & Languages::able_to_write(&word);
    let mut stems = languages.stems(&word, true);
    // A stemmer may cut a word's plain form shorter than it cuts the others.
    stems.extend(
        Some(folded(&word)).filter(|whole| !languages.is_empty() && !stems.contains(whole)),
    );
    stems
}

/// The term that a word has where it is a function word, if it is one in any language but English.
pub(crate) fn as_function_word(written: &str) -> Option<String> {
    let (having, _) = Languages::with_function_word(&plain(written));
    having.meets(Languages::OTHERS).then(|| folded(written))
}

fn is_latin(word: &str) -> bool {
    word.starts_with(|c| c < '\u{370}')
}

/// Whether it has a character from À to the end of Greek, by the first bytes of those in UTF-8.
fn has_other_letters(text: &str) -> bool {
    !text.is_ascii() && text.bytes().any(|byte| matches!(byte, 0xc3..=0xe1))
}

/// Whether the word is part of a path, an address, a flag or an identifier, as `de` is in `example.de`.
fn is_code(text: &str, span: &Range<usize>) -> bool {
    let (before, after) = text.as_bytes().split_at(span.start);
    matches!(
        before,
        [.., b'.' | b'/' | b'_' | b'@' | b'`' | b'\\' | b'=' | b'<'] | [.., b' ' | b'-', b'-']
    ) || matches!(
        after[span.len()..],
        [b'/' | b'_' | b'@' | b'(' | b'=', ..] | [b'.', b'a'..=b'z', ..]
    )
}

/// Whether a word in ASCII has a capital that the start of a sentence does not account for.
fn is_capital_inside(text: &str, span: &Range<usize>) -> bool {
    let follows_word = || text[..span.start].trim_end_matches(' ').ends_with(char::is_alphabetic);
    let word = &text[span.clone()];
    word[1..].contains(char::is_uppercase) || word.starts_with(char::is_uppercase) && follows_word()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(text: &str) -> String {
        let mut found = Vec::new();
        Reader::of(text).for_each(text, |word| {
            found.extend((word.kind != WordKind::Common).then(|| &text[word.span]))
        });
        found.join(" ")
    }

    #[test]
    fn function_words_are_those_of_the_texts_own_language() {
        for (text, expected) in [
            ("Der Hut war noch nicht im Schrank", "Hut Schrank"),
            ("Old hat from the war may die out", "Old hat war die"),
            ("Son's car van die cast", "Son car van die cast"),
            ("Le but est de garder l'or, car il monte", "but garder or monte"),
            ("Un thé pour Ben", "thé Ben"),
            ("Ho detto a Mia che non posso", "detto Mia"),
            ("Я ещё не купил the ticket", "купил ticket"),
            ("Ran du -sh on /srv/de and os.tmp", "Ran du sh srv de os tmp"),
            ("用 du 和 vi 查磁盘", "用 du 和 vi 查 查磁 磁 磁盘 盘"),
        ] {
            assert_eq!(content(text), expected);
        }
    }

    #[test]
    fn english_and_chinese_get_no_further_terms() {
        for text in ["Met José at the café", "Flaky login test", "Dan Kim via Tom", "周五交 PR"]
        {
            Reader::of(text).for_each_stem(text, |word| panic!("{text}: {word:?}"));
        }
    }
}
