//! The classes of `[names]` in the language files.

use rustc_hash::FxHashMap;

use super::tokens;
use crate::text::languages::sections::{self, LanguageTables};

/// What a phrase can be.
#[derive(Debug, Default)]
pub(super) struct PhraseSense {
    pub classes: Vec<&'static str>,
    /// The role's key, which is the first entry on its line of the language file.
    pub role: Option<&'static str>,
}

/// The phrases, keyed by their words with spaces between. Each prefix is there too, in no class.
static LEXICON: LanguageTables<FxHashMap<String, PhraseSense>> =
    LanguageTables::new(sections::NAMES, |lines| {
        let mut lexicon: FxHashMap<String, PhraseSense> = FxHashMap::default();
        for (class, entries) in lines.lines().filter_map(|line| line.split_once(": ")) {
            let role = entries.split(", ").next().filter(|_| class.ends_with("role"));
            for entry in entries.split(", ") {
                let mut phrase = String::new();
                for token in tokens::of(entry) {
                    if !phrase.is_empty() {
                        lexicon.entry(phrase.clone()).or_default();
                        phrase.push(' ');
                    }
                    phrase += &token.word;
                }
                let meaning = lexicon.entry(phrase).or_default();
                meaning.classes.push(class);
                meaning.role = meaning.role.or(role);
            }
        }
        lexicon
    });

pub(super) fn meaning(phrase: &str) -> Option<&'static PhraseSense> {
    LEXICON.of(phrase).get(phrase)
}

pub(super) fn is(word: &str, class: &str) -> bool {
    meaning(word).is_some_and(|meaning| meaning.classes.contains(&class))
}
