//! Fits the weights: softmax regression over "nothing" and the eight categories.

use std::collections::BTreeMap;

use super::corpus::Example;
use super::model::{HEADER_BYTES, Model, OUTPUTS, SLOT_BYTES, STEP, Scores, tag};
use super::words::mix;

const SLOTS: usize = 60_013;
/// The table is left a third empty, so that a look-up ends after a few slots.
const MOST_FEATURES: usize = 40_000;
const EPOCHS: u32 = 30;
/// Averaged, so that a sentence near the bar doesn't turn on the luck of one shuffle.
const RUNS: u32 = 4;
const FIRST_RATE: f32 = 0.1;
const DROPOUT: f32 = 0.4;

/// The weights file for these examples. The same examples always give the same bytes.
pub(super) fn fit(examples: &[&Example], digest: u32) -> Vec<u8> {
    let mut counts = BTreeMap::new();
    for &(feature, _) in examples.iter().flat_map(|example| &example.features) {
        *counts.entry(feature).or_insert(0) += 1;
    }
    let known: Vec<u32> =
        counts.into_iter().filter(|&(_, count)| count >= 2).map(|(feature, _)| feature).collect();
    let mut weights = vec![[0.0; OUTPUTS]; known.len()];
    for run in 0..RUNS {
        for (mean, one) in weights.iter_mut().zip(descend(examples, &known, run)) {
            add(mean, &one, 1.0 / RUNS as f32);
        }
    }
    pack(known.into_iter().zip(weights).collect(), digest)
}

/// Stochastic gradient descent with a falling rate. Hiding features at random stops the model from
/// leaning on any one word.
fn descend(examples: &[&Example], known: &[u32], run: u32) -> Vec<Scores> {
    let index_of =
        |&(feature, value): &(u32, f32)| Some((known.binary_search(&feature).ok()?, value));
    let rows: Vec<Vec<_>> = examples
        .iter()
        .map(|example| example.features.iter().filter_map(index_of).collect())
        .collect();
    let mut weights = vec![[0.0; OUTPUTS]; known.len()];
    let mut order: Vec<usize> = (0..rows.len()).collect();
    for epoch in 0..EPOCHS {
        let round = run * EPOCHS + epoch;
        order.sort_by_cached_key(|&row| mix(round, row as u32));
        let rate = FIRST_RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        for &row in &order {
            let seed = mix(row as u32, round);
            let shown = rows[row]
                .iter()
                .filter(|&&(index, _)| mix(seed, index as u32) as f32 > DROPOUT * u32::MAX as f32);
            let shown: Vec<_> =
                shown.map(|&(index, value)| (index, value / (1.0 - DROPOUT))).collect();
            let mut scores = [0.0; OUTPUTS];
            for &(index, value) in &shown {
                add(&mut scores, &weights[index], value);
            }
            let errors = errors(&scores, examples[row].category);
            for &(index, value) in &shown {
                add(&mut weights[index], &errors, -rate * value);
            }
        }
    }
    weights
}

fn add(sum: &mut Scores, other: &Scores, scale: f32) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += other * scale;
    }
}

/// The slope of the log loss at each output.
fn errors(scores: &Scores, category: Option<usize>) -> Scores {
    let total: f32 = scores.iter().map(|score| score.exp()).sum();
    let mut errors = scores.map(|score| score.exp() / total);
    errors[category.map_or(0, |category| category + 1)] -= 1.0;
    errors
}

fn pack(mut weights: Vec<(u32, Scores)>, digest: u32) -> Vec<u8> {
    let strength = |scores: &Scores| {
        3.0 * scores[0].powi(2) + scores.iter().map(|score| score * score).sum::<f32>()
    };
    weights.sort_by(|(_, a), (_, b)| strength(b).total_cmp(&strength(a)));
    let mut bytes = vec![0; HEADER_BYTES + SLOTS * SLOT_BYTES];
    bytes[..HEADER_BYTES].copy_from_slice(&digest.to_le_bytes());
    for (feature, scores) in weights.into_iter().take(MOST_FEATURES) {
        let offset = Model(&bytes).slot(feature);
        let rounded = scores.map(|score| ((score / STEP).round() as i8).cast_unsigned());
        bytes[offset..][..SLOT_BYTES].copy_from_slice(&[&tag(feature)[..], &rounded].concat());
    }
    bytes
}
