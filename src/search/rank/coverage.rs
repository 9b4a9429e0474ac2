//! How much of what a query is about a passage has. Unlike a score, this means the same for every query.

use super::matches::Sought;
use crate::search::index::Corpus;
use crate::text::words::WordKind;

/// Passages added to the count when judging rarity, or in a small workspace nothing would be rare.
const ASSUMED_PASSAGES: f32 = 200.0;
/// The weight of a character that matches without its neighbour.
const LONE_CHARACTER: f32 = 0.6;
/// A passage of this many terms has a word by chance twice as often as a very short one.
const USUAL_LENGTH: f32 = 50.0;
/// A workspace of this many terms has about half of the words that any prompt might hold.
const CROWDED_LENGTH: f32 = 50_000.0;

/// A word of the query, or a character, which counts as half of one.
struct SubjectPart {
    term: usize,
    /// The terms that are a pair with this character in it.
    pairs: Vec<usize>,
    words: f32,
    rarity: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Coverage {
    /// The share of the subject that the passage has, from 0 to 1, weighted by rarity.
    pub share: f32,
    /// `share`, less what a passage of this length would have by chance.
    pub beyond_chance: f32,
    pub words: f32,
    /// At 1, one passage of the workspace would have these words by chance; above it, none.
    pub surprise: f32,
    /// The passage has a rare word that the asker called their own.
    pub has_own: bool,
    /// The passage has every word and character, though maybe apart, as 吃甲状腺药 has 吃药.
    pub is_whole: bool,
}

pub(super) struct QuerySubject<'a> {
    sought: &'a [Sought<'a>],
    parts: Vec<SubjectPart>,
    passages: f32,
    /// From 0 to 1: how little it means, in a workspace of this size, that some passage has a word.
    pub crowding: f32,
    /// The query is in a script that has no spaces.
    pub is_unspaced: bool,
    /// No character of the query is small talk, so it may be a look-up.
    pub is_all: bool,
}

impl<'a> QuerySubject<'a> {
    pub fn new(sought: &'a [Sought<'a>], corpus: &Corpus) -> Self {
        let totals = corpus.totals;
        let wanted = || sought.iter().map(|term| term.wanted);
        let mut subject = Self {
            sought,
            parts: Vec::new(),
            passages: totals.passages as f32 + ASSUMED_PASSAGES,
            crowding: totals.length as f32 / (totals.length as f32 + CROWDED_LENGTH),
            is_unspaced: wanted().any(|term| term.kind == WordKind::Pair),
            is_all: wanted().all(|term| term.is_subject || term.kind != WordKind::Character),
        };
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

    fn part(&self, term: usize) -> SubjectPart {
        let wanted = self.sought[term].wanted;
        if wanted.kind != WordKind::Character {
            return SubjectPart { term, pairs: Vec::new(), words: 1.0, rarity: self.rarity(term) };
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
        SubjectPart { term, pairs, words: if is_doubled { 1.0 } else { 0.5 }, rarity }
    }

    /// A passage's coverage, from its `length` and how far it has `held` each term of the query.
    pub fn coverage(&self, held: &[f32], length: u16) -> Coverage {
        // The more words a passage has, the less rare it is that one of them is the query's.
        let chance = self.crowding * (f32::from(length) / USUAL_LENGTH).ln_1p();
        let (mut matched, mut beyond_chance, mut total, mut words) = (0.0, 0.0, 0.0, 0.0);
        for part in &self.parts {
            let (mut whole, mut alone) = (held[part.term], 0.0);
            if !part.pairs.is_empty() {
                alone = LONE_CHARACTER * whole * (self.rarity(part.term) / part.rarity).min(1.0);
                whole = part.pairs.iter().map(|&pair| held[pair]).fold(0.0, f32::max);
            }
            let sure = whole.max(alone * (-chance).exp());
            matched += whole.max(alone) * part.words * part.rarity;
            beyond_chance += sure * part.words * (part.rarity - chance);
            total += part.words * part.rarity;
            words += sure * part.words;
        }
        let share_of = |matched: f32| if total > 0.0 { matched / total } else { 0.0 };
        // In a long passage, one character or a small part of the subject is not enough.
        let is_telling = |term: usize| {
            chance < 0.5
                || self.sought[term].wanted.kind != WordKind::Character
                    && share_of(beyond_chance) >= 0.2
        };
        Coverage {
            share: share_of(matched),
            beyond_chance: share_of(beyond_chance),
            words,
            surprise: beyond_chance / self.passages.ln(),
            is_whole: self.parts.iter().all(|part| held[part.term] > 0.5),
            has_own: (0..held.len())
                .any(|term| held[term] > 0.5 && self.is_own(term) && is_telling(term)),
        }
    }

    fn is_own(&self, term: usize) -> bool {
        /// The rarity of a term that one passage in fifty has.
        const RARE: f32 = 3.9;
        let wanted = self.sought[term].wanted;
        wanted.is_own && wanted.is_subject && self.rarity(term) >= RARE
    }
}
