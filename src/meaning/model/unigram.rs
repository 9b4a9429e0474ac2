//! SentencePiece's tokenizer, which multilingual models use: the likeliest way to cut each word.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use spm_precompiled::Precompiled;
use xxhash_rust::xxh3::xxh3_64;

use super::ModelFlaw;

/// Marks the start of a word in the vocabulary.
const WORD_START: char = '▁';
/// How far below the rarest piece an unknown character scores.
const UNKNOWN_PENALTY: f32 = 10.0;

pub(super) struct Unigram {
    pieces: FxHashMap<u64, Piece>,
    unknown: Piece,
    longest_chars: usize,
    normalizer: Option<Precompiled>,
}

/// All that is kept of a piece's text. A quarter of a million strings would double the time to load.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct Spelling {
    hash: u64,
    chars: usize,
}

impl From<String> for Spelling {
    fn from(text: String) -> Self {
        Self { hash: xxh3_64(text.as_bytes()), chars: text.chars().count() }
    }
}

#[derive(Clone, Copy)]
struct Piece {
    id: u32,
    log_probability: f32,
}

/// The last piece of the best cut that ends at some byte.
#[derive(Clone, Copy)]
struct LastPiece {
    start: usize,
    id: u32,
    score: f64,
}

impl Unigram {
    pub fn new(
        pieces: Vec<(Spelling, f32)>,
        unknown: Option<u32>,
        normalizer: Option<&Value>,
    ) -> Result<Self, ModelFlaw> {
        let rarest = pieces.iter().map(|(_, score)| *score).fold(0.0, f32::min);
        let normalizer = normalizer.map(|step| serde_json::from_str(&step.to_string())).transpose();
        Ok(Self {
            normalizer: normalizer
                .map_err(|cause| t!("its tokenizer's character map is damaged: {cause}", cause))?,
            unknown: Piece {
                id: unknown.ok_or(t!("its vocabulary has no token for unknown text"))?,
                log_probability: rarest - UNKNOWN_PENALTY,
            },
            longest_chars: pieces.iter().map(|(text, _)| text.chars).fold(1, usize::max),
            pieces: (pieces.into_iter().zip(0..))
                .map(|((text, log_probability), id)| (text.hash, Piece { id, log_probability }))
                .collect(),
        })
    }

    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) {
        let normalized =
            self.normalizer.as_ref().map(|normalizer| normalizer.normalize_string(text));
        let words = normalized
            .as_deref()
            .unwrap_or(text)
            .split(|c: char| c.is_whitespace() || c == WORD_START);
        for word in words.filter(|word| !word.is_empty()) {
            ids.extend(self.cut(&format!("{WORD_START}{word}")));
        }
    }

    /// The Viterbi algorithm.
    fn cut(&self, word: &str) -> Vec<u32> {
        let mut best = vec![
            LastPiece { start: 0, id: self.unknown.id, score: f64::NEG_INFINITY };
            word.len() + 1
        ];
        best[0].score = 0.0;
        for (start, _) in word.char_indices() {
            let ends = word[start..].char_indices().map(|(at, c)| start + at + c.len_utf8());
            for (more_chars, end) in ends.take(self.longest_chars).enumerate() {
                let lone_unknown = (more_chars == 0).then_some(&self.unknown);
                let Some(piece) =
                    self.pieces.get(&xxh3_64(&word.as_bytes()[start..end])).or(lone_unknown)
                else {
                    continue;
                };
                let score = best[start].score + f64::from(piece.log_probability);
                if score > best[end].score {
                    best[end] = LastPiece { start, id: piece.id, score };
                }
            }
        }
        let (mut ids, mut end) = (Vec::new(), word.len());
        while end > 0 {
            ids.push(best[end].id);
            end = best[end].start;
        }
        ids.reverse();
        ids.dedup_by(|a, b| *a == self.unknown.id && a == b);
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<&'static str> {
        let vocabulary = [
            ("<unk>", 0.0),
            ("▁", -2.0),
            ("▁un", -3.0),
            ("▁unt", -4.0),
            ("tie", -3.0),
            ("ie", -6.0),
            ("猫", -5.0),
        ];
        let scored =
            vocabulary.iter().map(|(piece, score)| (piece.to_string().into(), *score)).collect();
        let mut found = Vec::new();
        Unigram::new(scored, Some(0), None).unwrap().encode(text, &mut found);
        found.into_iter().map(|id| vocabulary[id as usize].0).collect()
    }

    #[test]
    fn the_likeliest_cut_beats_the_longest_first_piece() {
        assert_eq!(pieces(" untie \n tie"), ["▁un", "tie", "▁", "tie"]);
    }

    #[test]
    fn a_run_of_unknown_characters_is_one_token() {
        assert_eq!(pieces("猫狗鱼猫猫"), ["▁", "猫", "<unk>", "猫", "猫"]);
    }
}
