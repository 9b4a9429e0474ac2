//! Links from a memory to where it came from.
//!
//! A link names a raw message or a file, with a hash of each sentence or passage that it means.
//! Offsets would not do, since people edit those files.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::raw::Message;
use crate::text::sameness::Gist;
use crate::text::{markdown, sentences};

/// The characters to encode, so that a path can't end its link or the comment around it.
const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b',').add(b'<').add(b'>');

/// A memory that is said again and again keeps only its first links.
const MOST_SOURCES: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Origin {
    /// A raw message, as `conversation/message`.
    Message(String),
    /// A file that someone else writes, by its path.
    File(String),
    /// Another memory, by its ID.
    Memory(String),
}

/// Written as `c3b1/0ba0#9f2c01aa`, `@memory/2026-03-04.md#77aa01bc` or `D-20260304-48291307`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Source {
    pub origin: Origin,
    /// The [`hash`] of each sentence of the message, or the key of each passage of the file.
    pub parts: Vec<String>,
}

impl Source {
    pub fn memory(id: &str) -> Self {
        Self { origin: Origin::Memory(id.into()), parts: Vec::new() }
    }

    pub fn file(path: &str, parts: Vec<String>) -> Self {
        Self { origin: Origin::File(path.into()), parts }
    }

    /// The sentences of a message that overlap any of `spans`.
    pub fn spanning(message: &Message, spans: &[Range<usize>]) -> Self {
        let overlaps = |sentence: &Range<usize>| {
            spans.iter().any(|span| span.start < sentence.end && sentence.start < span.end)
        };
        let sentences = sentences::ranges(&message.text).into_iter().filter(overlaps);
        let parts = sentences.map(|sentence| hash(&message.text[sentence])).collect();
        Self { origin: Origin::Message(message.citation()), parts }
    }

    /// The link for a memory in a model's own words: the fewest sentences that cover the words it
    /// shares with the message. Worked out once, when the memory is made.
    pub fn behind(message: &Message, memory: &str) -> Self {
        let said = Vec::from_iter(
            sentences::ranges(&message.text)
                .into_iter()
                .map(|span| (Gist::of(&message.text[span.clone()]), span)),
        );
        let mut wanted = Gist::of(memory).words().to_vec();
        let mut spans = Vec::new();
        loop {
            let shared =
                |gist: &Gist| wanted.iter().filter(|word| gist.words().contains(word)).count();
            let best = said.iter().rev().max_by_key(|(gist, _)| shared(gist));
            // One stray word is no reason to take a second sentence.
            let Some((gist, span)) =
                best.filter(|(gist, _)| shared(gist) > usize::from(!spans.is_empty()))
            else {
                return Self::spanning(message, &spans);
            };
            wanted.retain(|word| !gist.words().contains(word));
            spans.push(span.clone());
        }
    }

    pub fn message(&self) -> Option<&str> {
        if let Origin::Message(citation) = &self.origin { Some(citation) } else { None }
    }

    pub fn path(&self) -> Option<&str> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn id(&self) -> Option<&str> {
        if let Origin::Memory(id) = &self.origin { Some(id) } else { None }
    }

    /// Whether both mean the same memory, or share a sentence or a passage.
    pub fn meets(&self, other: &Self) -> bool {
        self.origin == other.origin
            && (self.id().is_some() || self.parts.iter().any(|part| other.parts.contains(part)))
    }
}

/// Adds `more` to `sources`, with one link for each message or file.
pub(crate) fn merge(sources: &mut Vec<Source>, more: &[Source]) {
    for source in more {
        let has_room = sources.len() < MOST_SOURCES;
        match sources.iter_mut().find(|own| own.origin == source.origin) {
            Some(own) => {
                let new = source.parts.iter().filter(|part| !own.parts.contains(part));
                own.parts.extend(Vec::from_iter(new.cloned()));
            }
            None => sources.extend(has_room.then(|| source.clone())),
        }
    }
}

/// Eight hex digits for a text's letters and digits. Stored files hold these, so it must never change.
///
/// Markup, punctuation and a ticked box don't count, so a link outlasts a little tidying.
pub(crate) fn hash(text: &str) -> String {
    let text = text.trim_start_matches(['>', ' ', '\t']);
    let text = markdown::after_list_marker(text).unwrap_or(text);
    let text = ["[x]", "[X]"].iter().find_map(|tick| text.strip_prefix(tick)).unwrap_or(text);
    let letters = text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    exact_hash(&String::from_iter(letters))
}

/// Eight hex digits that any change to a text alters, but for its spacing.
pub(crate) fn exact_hash(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(words.as_bytes()) >> 32)
}

/// A key for each passage of one file, in order. The same words a second time get `~2`.
pub(crate) fn keys<'a>(passages: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::new();
    let key = |text: &str| {
        let hash = hash(text);
        match counts.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => hash,
            count => format!("{hash}~{count}"),
        }
    };
    passages.map(key).collect()
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(name) | Self::Memory(name) => f.write_str(name),
            Self::File(path) => write!(f, "@{}", utf8_percent_encode(path, RESERVED)),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.parts.is_empty() { "" } else { "#" };
        write!(f, "{}{mark}{}", self.origin, self.parts.join("."))
    }
}

impl From<&str> for Source {
    fn from(link: &str) -> Self {
        let (name, parts) = link.split_once('#').unwrap_or((link, ""));
        let origin = match name.strip_prefix('@') {
            Some(path) => Origin::File(percent_decode_str(path).decode_utf8_lossy().into()),
            None if !name.contains('/') => Origin::Memory(name.to_ascii_uppercase()),
            None => Origin::Message(name.into()),
        };
        let parts = parts.split('.').filter(|part| !part.is_empty()).map(String::from);
        Self { origin, parts: parts.collect() }
    }
}

impl From<String> for Source {
    fn from(link: String) -> Self {
        link.as_str().into()
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_reads_back_whatever_its_path_holds() {
        let source = Source::file("memory/a b #1 --> 日志.md", vec!["0a".into(), "1b~2".into()]);
        let written = source.to_string();
        assert!(!written.contains([' ', '>']), "{written}");
        assert_eq!(Source::from(written), source);
        assert_eq!(Source::from("c3/m1").message(), Some("c3/m1"));
        assert_eq!(Source::from("d-20260304-001").id(), Some("D-20260304-001"));
    }

    #[test]
    fn a_hash_outlasts_markup_and_a_tick_but_not_another_number() {
        assert_eq!(hash("Pay the roofer 450"), "52430ed1");
        assert_eq!(hash("- [x] **Pay** the roofer ４５０."), hash("[ ] Pay the roofer 450"));
        assert_ne!(hash("Pay the roofer 540"), hash("Pay the roofer 450"));
        let keys = keys(["Send it", "Other", "send it!"].into_iter());
        assert_eq!(keys[2], format!("{}~2", keys[0]));
    }
}
