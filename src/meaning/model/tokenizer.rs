//! Turns text into token IDs, as a model's `tokenizer.json` prescribes.
//!
//! BERT models use one of two schemes, and each is a page of code. The `tokenizers` crate reads
//! every scheme, but builds a trie of the 250,000 multilingual pieces at each start.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::unigram::{Spelling, Unigram};
use super::wordpiece::WordPiece;
use super::{ModelFlaw, card};

pub(super) const FILE: &str = "tokenizer.json";

/// No token is longer than this, so text past `max_tokens` times as much is never looked at.
const TOKEN_BYTES: usize = 64;

pub(super) struct Tokenizer {
    scheme: Scheme,
    first: u32,
    last: u32,
}

enum Scheme {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

#[derive(Deserialize)]
struct Description {
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
    #[serde(default)]
    post_processor: Value,
    model: TokenizerConfig,
}

#[derive(Deserialize)]
struct TokenizerConfig {
    r#type: Option<String>,
    vocab: Vocabulary,
    unk_token: Option<String>,
    unk_id: Option<u32>,
}

enum Vocabulary {
    Ids(HashMap<String, u32>),
    Scores(Vec<(Spelling, f32)>),
}

/// By hand, since `#[serde(untagged)]` would first copy all the pieces into a buffer.
impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Vocabulary;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a vocabulary")
            }

            fn visit_map<A: MapAccess<'de>>(self, ids: A) -> Result<Vocabulary, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(ids)).map(Vocabulary::Ids)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, scores: A) -> Result<Vocabulary, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(scores)).map(Vocabulary::Scores)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl Tokenizer {
    pub fn load(folder: &Path) -> Result<Self, ModelFlaw> {
        let Description { normalizer, pre_tokenizer, post_processor, model } =
            card::read_required(folder, FILE)?;
        let (normalizers, splitters) =
            (steps(&normalizer, "normalizers"), steps(&pre_tokenizer, "pretokenizers"));
        // Older files don't name their type.
        let scheme = match (model.r#type.as_deref(), model.vocab) {
            (Some("WordPiece") | None, Vocabulary::Ids(ids)) => {
                only(&normalizers, &["BertNormalizer"])?;
                only(&splitters, &["BertPreTokenizer"])?;
                let unknown = model.unk_token.as_deref().unwrap_or("[UNK]");
                Scheme::WordPiece(WordPiece::new(ids, unknown, normalizers.first().copied())?)
            }
            (Some("Unigram") | None, Vocabulary::Scores(pieces)) => {
                // `Replace` and `Strip` only tidy spaces, at which the text is split in any case.
                only(&normalizers, &["Precompiled", "Replace", "Strip"])?;
                only(&splitters, &["WhitespaceSplit", "Metaspace"])?;
                let map = normalizers.iter().find(|step| step["type"] == "Precompiled").copied();
                Scheme::Unigram(Unigram::new(pieces, model.unk_id, map)?)
            }
            (Some(other), _) => {
                return Err(t!(
                    "its tokenizer is {other}, and otolith runs WordPiece and Unigram",
                    other
                ));
            }
        };
        let (first, last) = frame(&post_processor)
            .ok_or_else(|| t!("{file} doesn't name a text's first and last token", file = FILE))?;
        Ok(Self { scheme, first, last })
    }

    /// At most `max_tokens` IDs, the two that frame the text included.
    pub fn encode(&self, text: &str, max_tokens: usize) -> Vec<u32> {
        let text = &text[..text.floor_char_boundary(max_tokens * TOKEN_BYTES)];
        let mut ids = vec![self.first];
        match &self.scheme {
            Scheme::WordPiece(scheme) => scheme.encode(text, &mut ids),
            Scheme::Unigram(scheme) => scheme.encode(text, &mut ids),
        }
        ids.truncate(max_tokens - 1);
        ids.push(self.last);
        ids
    }
}

/// The steps of a stage, which is absent, one step, or a sequence of them under `key`.
fn steps<'a>(stage: &'a Value, key: &str) -> Vec<&'a Value> {
    match stage[key].as_array() {
        Some(steps) => steps.iter().collect(),
        None if stage.is_null() => Vec::new(),
        None => vec![stage],
    }
}

fn only(steps: &[&Value], known: &[&str]) -> Result<(), ModelFlaw> {
    match steps.iter().find(|step| !known.iter().any(|known| step["type"] == *known)) {
        Some(step) => Err(t!(
            "its tokenizer has a {step} step, which otolith doesn't run",
            step = step["type"]
        )),
        None => Ok(()),
    }
}

/// The tokens around every text, such as `[CLS]` and `[SEP]`.
fn frame(processor: &Value) -> Option<(u32, u32)> {
    let Some(template) = processor["single"].as_array() else {
        return Some((id(&processor["cls"][1])?, id(&processor["sep"][1])?));
    };
    let special = |slot: &Value| {
        id(&processor["special_tokens"][slot["SpecialToken"]["id"].as_str()?]["ids"][0])
    };
    Some((special(template.first()?)?, special(template.last()?)?))
}

fn id(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}
