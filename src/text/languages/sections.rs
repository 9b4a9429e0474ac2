//! The sections that their readers parse for themselves.

use std::sync::OnceLock;

/// A section's lines, with no comments or blank ones.
pub(crate) struct LanguageSection {
    pub english: &'static str,
    pub chinese: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/sections.rs"));

/// A table for each language of a section, built when a word of that language is first looked up.
pub(crate) struct LanguageTables<T> {
    section: LanguageSection,
    read: fn(&'static str) -> T,
    tables: [OnceLock<T>; 2],
}

impl<T> LanguageTables<T> {
    pub const fn new(section: LanguageSection, read: fn(&'static str) -> T) -> Self {
        Self { section, read, tables: [OnceLock::new(), OnceLock::new()] }
    }

    /// The table that would have a phrase that starts with `word`.
    pub fn of(&self, word: &str) -> &T {
        let is_chinese = word.starts_with(|c| c >= '\u{2e80}');
        let lines = if is_chinese { self.section.chinese } else { self.section.english };
        self.tables[usize::from(is_chinese)].get_or_init(|| (self.read)(lines))
    }
}
