//! BERT's own tokenizer: split at spaces and punctuation, then take the longest known piece.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::ModelFlaw;

/// A longer word, such as a hash, is one unknown token.
const WORD_CHARS: usize = 100;
const PUNCTUATION: &str = r"\p{P}[:punct:]";
const IDEOGRAPHS: &str =
    r"\u{3400}-\u{4DBF}\u{4E00}-\u{9FFF}\u{F900}-\u{FAFF}\u{20000}-\u{2CEAF}\u{2F800}-\u{2FA1F}";

static INVISIBLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\p{Cc}\p{Cf}\p{Co}\u{FFFD}--\t\n\r]"));
static ACCENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Mn}"));

pub(super) struct WordPiece {
    ids: HashMap<String, u32>,
    unknown: u32,
    words: Regex,
    lowercase: bool,
    strip_accents: bool,
}

impl WordPiece {
    pub fn new(
        ids: HashMap<String, u32>,
        unknown: &str,
        normalizer: Option<&Value>,
    ) -> Result<Self, ModelFlaw> {
        let flag = |name: &str| normalizer.and_then(|normalizer| normalizer[name].as_bool());
        let lowercase = flag("lowercase").unwrap_or(false);
        let ideographs = if flag("handle_chinese_chars") == Some(true) { IDEOGRAPHS } else { "" };
        Ok(Self {
            unknown: *ids
                .get(unknown)
                .ok_or_else(|| t!("its vocabulary has no {unknown}", unknown))?,
            ids,
            words: pattern(&format!(
                r"[{PUNCTUATION}{ideographs}]|[^\s{PUNCTUATION}{ideographs}]+"
            )),
            lowercase,
            strip_accents: flag("strip_accents").unwrap_or(lowercase),
        })
    }

    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) {
        for word in self.words.find_iter(&self.normalize(text)) {
            ids.extend(self.split(word.as_str()).unwrap_or_else(|| vec![self.unknown]));
        }
    }

    fn normalize(&self, text: &str) -> String {
        let mut text = INVISIBLE.replace_all(text, "").into_owned();
        if self.strip_accents {
            text = ACCENTS.replace_all(&text.nfd().collect::<String>(), "").into_owned();
        }
        // Letter by letter, as in training: `str::to_lowercase` would give a word a final sigma.
        if self.lowercase { text.chars().flat_map(char::to_lowercase).collect() } else { text }
    }

    /// `None` unless known pieces cover the whole word.
    fn split(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > WORD_CHARS {
            return None;
        }
        let (mut ids, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let marker = if ids.is_empty() { "" } else { "##" };
            let marked = format!("{marker}{rest}");
            let mut lengths = (1..=rest.len()).rev();
            let (length, id) = lengths.find_map(|length| {
                Some((length, self.ids.get(marked.get(..marker.len() + length)?)?))
            })?;
            ids.push(*id);
            rest = &rest[length..];
        }
        Some(ids)
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns of this file are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<&'static str> {
        let vocabulary = ["[UNK]", "cafe", "play", "pl", "##ing", "##ay", "$", "，", "猫", "5"];
        let ids = vocabulary.iter().map(|piece| piece.to_string()).zip(0..).collect();
        let settings = serde_json::json!({"lowercase": true, "handle_chinese_chars": true});
        let mut found = Vec::new();
        WordPiece::new(ids, "[UNK]", Some(&settings)).unwrap().encode(text, &mut found);
        found.into_iter().map(|id| vocabulary[id as usize]).collect()
    }

    #[test]
    fn takes_the_longest_piece_after_folding_case_and_accents() {
        assert_eq!(pieces("Play\u{200B}ing\tCAFÉ"), ["play", "##ing", "cafe"]);
    }

    #[test]
    fn punctuation_and_ideographs_stand_alone() {
        assert_eq!(pieces("$5，猫狗play"), ["$", "5", "，", "猫", "[UNK]", "play"]);
    }

    #[test]
    fn a_word_that_is_only_partly_known_is_unknown() {
        assert_eq!(pieces("playful play"), ["[UNK]", "play"]);
    }
}
