//! How much of what a query is about a passage has. Unlike a score, this means the same for every query.

use super::matches::Sought;
use crate::text::words::WordKind;

/// Rarity is judged as if the workspace had so many passages more, or in a small one nothing would be rare.
const ASSUMED_PASSAGES: f32 = 200.0;
/// What a character counts for where it matches without its neighbour.
const LONE_CHARACTER: f32 = 0.6;

/// A word of the query, or a character, which counts as half of one.
struct Part {
    term: usize,
    /// The terms that are a pair with this character in it.
    pairs: Vec<usize>,
    words: f32,
    rarity: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Coverage {
    /// From 0 to 1, by rarity.
    pub share: f32,
    pub words: f32,
    /// At 1, one passage of the workspace would have these words by chance; above it, none.
    pub surprise: f32,
    /// It has a rare word that the asker called their own.
    pub has_own: bool,
    /// It has every word and character, though maybe apart, as 吃甲状腺药 has 吃药.
    pub is_whole: bool,
}

pub(super) struct Subject<'a> {
    sought: &'a [Sought<'a>],
    parts: Vec<Part>,
    passages: f32,
}

impl<'a> Subject<'a> {
    pub fn new(sought: &'a [Sought<'a>], passages: usize) -> Self {
        let mut subject =
            Self { sought, parts: Vec::new(), passages: passages as f32 + ASSUMED_PASSAGES };
        let is_part = |term: &Sought| term.wanted.is_subject && term.wanted.kind != WordKind::Pair;
        subject.parts = (0..sought.len())
            .filter(|&term| is_part(&sought[term]))
            .map(|term| subject.part(term))
            .collect();
        subject
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    fn rarity(&self, term: usize) -> f32 {
        (self.passages / (self.sought[term].holders + 1.0)).ln()
    }

    fn part(&self, term: usize) -> Part {
        let wanted = self.sought[term].wanted;
        if wanted.kind != WordKind::Character {
            return Part { term, pairs: Vec::new(), words: 1.0, rarity: self.rarity(term) };
        }
        let has_it = |other: &Sought| {
            other.wanted.kind == WordKind::Pair && other.wanted.text.contains(&wanted.text)
        };
        let pairs: Vec<usize> =
            (0..self.sought.len()).filter(|&other| has_it(&self.sought[other])).collect();
        // The commonest pair is likeliest to be the word, and the others to straddle two words.
        let rarity = pairs
            .iter()
            .map(|&pair| self.rarity(pair))
            .reduce(f32::min)
            .unwrap_or_else(|| self.rarity(term));
        // In 妹妹 one term stands for both halves.
        let is_doubled =
            pairs.iter().any(|&pair| self.sought[pair].wanted.text == wanted.text.repeat(2));
        Part { term, pairs, words: if is_doubled { 1.0 } else { 0.5 }, rarity }
    }

    /// `held` is by term of the query.
    pub fn coverage(&self, held: &[f32]) -> Coverage {
        let (mut matched, mut total, mut words) = (0.0, 0.0, 0.0);
        for part in &self.parts {
            let whole = match self.sought[part.term].wanted.kind {
                WordKind::Character if !part.pairs.is_empty() => {
                    let alone = LONE_CHARACTER
                        * held[part.term]
                        * (self.rarity(part.term) / part.rarity).min(1.0);
                    part.pairs.iter().map(|&pair| held[pair]).fold(alone, f32::max)
                }
                _ => held[part.term],
            };
            matched += whole * part.words * part.rarity;
            total += part.words * part.rarity;
            words += whole * part.words;
        }
        Coverage {
            share: if total > 0.0 { matched / total } else { 0.0 },
            words,
            surprise: matched / self.passages.ln(),
            is_whole: self.parts.iter().all(|part| held[part.term] > 0.5),
            has_own: (0..held.len()).any(|term| held[term] > 0.5 && self.is_own(term)),
        }
    }

    fn is_own(&self, term: usize) -> bool {
        /// Held by one passage in fifty at most.
        const RARE: f32 = 3.9;
        let wanted = self.sought[term].wanted;
        wanted.is_own && wanted.is_subject && self.rarity(term) >= RARE
    }
}
