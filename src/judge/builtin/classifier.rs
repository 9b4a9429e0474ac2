//! A linear classifier for the short remarks that have no telling word. It only ever guesses.
//!
//! `training/README.md` says how it is trained, and what it adds to the rules.

use super::Category;
use super::prose::Sentence;
use crate::text::languages::{Shape, hash};

/// The first output scores "nothing to keep", and the others these categories.
pub(super) const CATEGORIES: [Category; 8] = [
    Category::Done,
    Category::Decision,
    Category::Finding,
    Category::Lesson,
    Category::Config,
    Category::Pending,
    Category::Preference,
    Category::Fact,
];
pub(super) const OUTPUTS: usize = 1 + CATEGORIES.len();
/// What one unit of a stored weight is worth.
pub(super) const STEP: f32 = 1.0 / 16.0;
/// A guess costs little, so it is made at less than even odds.
const LEAST_ODDS: f32 = 0.5;
/// The classes of the language files that count as features.
const CLASSES: &str = "self pronoun pointer kin person trade ailment date question request order hedge \
    once settled task manner pleasantry narration worked result state schedule setting cause trouble fault waiting \
    speaker liking regret choosing outstanding achievement discovery adjustment generality";

/// A row is a feature's hash and one signed byte for each output. Rows are in the order of their hashes.
pub(super) type WeightRow = [u8; 4 + OUTPUTS];
pub(super) type Scores = [f32; OUTPUTS];

pub(super) const WEIGHTS: &[WeightRow] = include_bytes!("weights.bin").as_chunks().0;

/// The likeliest category, if the sentence may be worth keeping. Left to itself, the classifier
/// files any unfamiliar sentence somewhere, so a word of that kind must be there too.
pub(super) fn category(sentence: &Sentence, from_owner: bool) -> Option<Category> {
    let signs: fn(&Category) -> &[&str] = |category| match category {
        Category::Done => &["achievement"],
        Category::Decision => &["choosing"],
        Category::Finding => &["discovery"],
        Category::Lesson => &["regret"],
        Category::Config => &["adjustment"],
        Category::Pending => &["outstanding"],
        Category::Preference => &["liking"],
        Category::Fact => &["speaker", "kin", "person", "ailment"],
    };
    verdict(WEIGHTS, &features(sentence, from_owner), |category| sentence.has_any(signs(category)))
}

pub(super) fn verdict(
    weights: &[WeightRow],
    features: &[u32],
    allows: impl Fn(&Category) -> bool,
) -> Option<Category> {
    let mut scores: Scores = [0.0; OUTPUTS];
    for feature in features {
        if let Ok(at) = weights.binary_search_by(|row| row[..4].cmp(&feature.to_be_bytes())) {
            for (score, weight) in scores.iter_mut().zip(&weights[at][4..]) {
                *score += f32::from(weight.cast_signed()) * STEP * value(features);
            }
        }
    }
    let odds =
        CATEGORIES.into_iter().zip(scores[1..].iter().map(|score| (score - scores[0]).exp()));
    let allowed: Vec<(Category, f32)> = odds.filter(|(category, _)| allows(category)).collect();
    let (best, _) = allowed.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (allowed.iter().map(|(_, odds)| odds).sum::<f32>() > LEAST_ODDS).then_some(*best)
}

/// Each feature's value, scaled so that a long sentence is no surer than a short one.
pub(super) fn value(features: &[u32]) -> f32 {
    3.0 / (features.len() as f32).sqrt()
}

/// Words, pairs of words, classes and length. Each counts once for anyone and once for this speaker.
pub(super) fn features(sentence: &Sentence, from_owner: bool) -> Vec<u32> {
    let tokens = &sentence.phrases.tokens;
    let words: Vec<u32> = (tokens.iter())
        .map(|token| match token.shape {
            Shape::Name | Shape::Number => token.shape as u32,
            _ => token.word,
        })
        .collect();
    let padded = [&[0], &words[..], &[0]].concat();
    let classes: Vec<u32> =
        CLASSES.split_whitespace().filter(|class| sentence.has(class)).map(hash).collect();
    let class_pairs = classes
        .iter()
        .flat_map(|a| classes.iter().filter(move |b| a <= *b).map(move |b| mix(*a, *b)));
    let shared = (words.iter().copied())
        .chain(tokens.iter().flat_map(|token| [mix(1, token.stem), mix(2, token.shape as u32)]))
        .chain(padded.windows(2).map(|pair| mix(pair[0], pair[1])))
        .chain(class_pairs)
        .chain((0..=sentence.substance().min(12) as u32 / 2).map(|length| mix(3, length)));
    let mut features: Vec<u32> =
        shared.flat_map(|feature| [feature, mix(feature, from_owner.into())]).collect();
    features.sort_unstable();
    features.dedup();
    features
}

/// Hashes a pair, in order.
pub(super) fn mix(first: u32, second: u32) -> u32 {
    let product = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}
