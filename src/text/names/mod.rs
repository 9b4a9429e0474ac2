//! Who and what a text names, known by structure: there is no dictionary of names.

mod chinese;
mod lexicon;
mod mentions;
mod reading;
mod things;
mod tokens;

#[cfg(test)]
mod tests;

pub(crate) use mentions::mentions;
pub(crate) use things::things;
pub(crate) use tokens::is_han;

use crate::text::languages::lists;
use reading::NameReader;
use tokens::NameShape;

/// One place where a text names someone or something.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    /// The name and then any nicknames. "My sister" has none.
    pub names: Vec<String>,
    pub role: Option<Tie>,
    pub evidence: Evidence,
    /// Whether the text starts with it.
    pub is_first: bool,
}

/// How much the words around a name say of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// A single word that opens a sentence, where any word has a capital.
    Opening,
    Name,
    Person,
}

/// What someone is to the owner.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tie {
    /// The same for "mum", "mother" and 妈妈.
    pub key: &'static str,
    /// The word that was used.
    pub word: String,
    /// Whether several people can have the role, as with colleagues.
    pub is_shared: bool,
}

impl Tie {
    /// The role that a word such as "sister" stands for.
    pub fn named(word: &str) -> Option<Self> {
        let reading = NameReader::of(word);
        mentions::role_at(&reading, 0).filter(|(_, end)| *end == reading.tokens.len())?.0
    }

    /// The role as the owner would say it, such as "my sister".
    pub fn name(&self) -> String {
        format!("{}{}", if self.word.starts_with(is_han) { "我" } else { "my " }, self.word)
    }

    fn term(&self) -> String {
        format!(" @{} ", self.key)
    }
}

/// A text in the form that [`key`]s are looked for in. It ends with a term for each role that it
/// has with no name, so that "my mum" is found by 我妈.
pub(crate) fn searchable(text: &str, mentions: &[Mention]) -> String {
    let unnamed = mentions.iter().filter(|mention| mention.names.is_empty());
    unnamed
        .filter_map(|mention| mention.role.as_ref())
        .fold(fold(text), |text, role| text + &role.term())
}

/// What a [`searchable`] text holds if it has this name as whole words.
pub(crate) fn key(name: &str) -> String {
    let reading = NameReader::of(name);
    let start = reading.after(0, "own").unwrap_or(0);
    let role = mentions::role_at(&reading, start).filter(|(_, end)| *end == reading.tokens.len());
    match role.and_then(|(role, _)| role) {
        Some(role) if start > 0 || reading.has(0, &["familiar"]) => role.term(),
        _ => fold(name),
    }
}

/// The terms to look a text's names up by: its words, and its pairs of characters. A key is filed
/// under its first term.
pub(crate) fn terms(searchable: &str) -> impl Iterator<Item = &str> {
    searchable.match_indices(' ').filter_map(|(at, _)| {
        let rest = &searchable[at + 1..];
        let words = if rest.starts_with(is_han) { 2 } else { 1 };
        let (end, _) = rest.match_indices(' ').nth(words - 1)?;
        (end > 0).then(|| &rest[..end])
    })
}

/// Whether the name is only a word that any notes might have.
pub(crate) fn is_general(name: &str) -> bool {
    let reading = NameReader::of(name);
    let mut at = 0;
    while at < reading.tokens.len() {
        at = match reading.after(at, "general").or(reading.after(at, "function")) {
            Some(end) => end,
            None if reading.is_general(at) || reading.shape(at) == NameShape::Mark => at + 1,
            None if reading.word(at).chars().all(char::is_numeric) => at + 1,
            None => return false,
        };
    }
    true
}

/// Whether it opens with the owner, as "I live in" and 我住在 do.
pub(crate) fn opens_with_owner(text: &str) -> bool {
    NameReader::of(text).has(0, &["self"])
}

fn fold(text: &str) -> String {
    let mut folded = String::from(" ");
    for token in tokens::of(text) {
        let word = token.word.as_str();
        if token.shape == NameShape::Capital && lexicon::is(word, "ambiguous") {
            folded.push('^');
        }
        folded += word.strip_suffix('s').filter(|rest| rest.len() > 3).unwrap_or(word);
        folded.push(' ');
    }
    folded
}

/// Whether a word is a title, such as "Dr" or "Mrs.".
pub(crate) fn is_title(word: &str) -> bool {
    lexicon::is(&word.trim_end_matches('.').to_lowercase(), "title")
}

/// Whether it opens with "she", "his" or the like.
pub(crate) fn opens_with_pronoun(text: &str) -> bool {
    NameReader::of(text).has(0, &["pronoun"])
}

/// Whether the word only frames a question about a subject, as "news" and 情况 do.
pub(crate) fn is_filler(word: &str) -> bool {
    lists::ENQUIRY.has_stem(word) || NameReader::of(word).has(0, &["function"])
}

/// "Ines" of "Ines Duarte", and "Okoro" of "Dr Okoro".
pub(crate) fn first_name(name: &str) -> &str {
    name.split(' ').find(|word| !is_title(word)).unwrap_or(name)
}
