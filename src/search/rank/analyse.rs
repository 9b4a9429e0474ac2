//! What ranking wants kept of each passage. A change here needs a new `FORMAT` in `index/cache.rs`.

use crate::search::query::push_term;
use crate::store::document::{Document, Layer, Passage};
use crate::store::root;
use crate::text::words::{self, WordKind};

/// In `Analysis::traits`: somebody's turn in a conversation, which may answer the turn before it.
pub(super) const IS_TURN: u64 = 1;
const LABEL_CHARACTERS: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Analysis {
    /// Parted by spaces, and indexed as they are.
    pub terms: String,
    pub length: u16,
    pub traits: u64,
}

/// One for each of the document's passages.
pub(crate) fn analyse(path: &str, document: &Document) -> Vec<Analysis> {
    // An item's file name only repeats its title, or an older one.
    let name = Some(root::file_stem(path))
        .filter(|name| document.layer == Layer::Note && *name != "MEMORY");
    let name = name.map(|name| name.trim_start_matches("topic-"));
    let analyse_one = |passage: &Passage| {
        let mut analysis = Analysis {
            terms: String::with_capacity(passage.text.len() * 4),
            ..Analysis::default()
        };
        let above = name.into_iter().chain(passage.headings.iter().map(String::as_str));
        above.filter(|heading| has_words(heading)).for_each(|heading| analysis.add(heading));
        analysis.add(&passage.text);
        if passage.role.is_some() || opens_with_name(&passage.text) {
            analysis.traits |= IS_TURN;
        }
        analysis
    };
    document.passages.iter().map(analyse_one).collect()
}

/// A heading that is only a date or a time says nothing that the passage's date doesn't.
pub(crate) fn has_words(heading: &str) -> bool {
    heading.chars().any(char::is_alphabetic)
}

impl Analysis {
    fn add(&mut self, text: &str) {
        words::for_each(text, |word| {
            push_term(&mut self.terms, &word);
            self.terms.push(' ');
            self.length = self.length.saturating_add(u16::from(word.kind != WordKind::Common));
        });
    }
}

fn opens_with_name(text: &str) -> bool {
    let mut label =
        text.char_indices().take(LABEL_CHARACTERS).skip_while(|(_, c)| c.is_alphabetic());
    label.next().is_some_and(|(at, c)| at > 0 && (c == '：' || text[at..].starts_with(": ")))
}
