//! The word classes of `languages/names.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::tokens;

const FILE: &str = include_str!("../languages/names.txt");

/// What a phrase can be.
#[derive(Debug, Default)]
pub(super) struct Meaning {
    pub classes: Vec<&'static str>,
    /// The first word of its line of roles.
    pub role: Option<&'static str>,
}

/// By each phrase's words, with spaces between. The start of a phrase is there too, in no class.
pub(super) static LEXICON: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut lexicon: HashMap<String, Meaning> = HashMap::new();
    let lines = FILE.lines().filter(|line| !line.starts_with('#'));
    for (class, entries) in lines.filter_map(|line| line.split_once(": ")) {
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

pub(super) fn is(word: &str, class: &str) -> bool {
    LEXICON.get(word).is_some_and(|meaning| meaning.classes.contains(&class))
}
