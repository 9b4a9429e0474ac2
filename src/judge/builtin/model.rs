//! The linear classifier, and the layout of its weights.
//!
//! The weights are used where they lie in the binary. After the header comes a hash table with
//! linear probing: each slot is two bytes that identify a feature (zero when the slot is free) and
//! one signed byte for each output.

use super::features::Feature;

/// The first output scores "nothing to keep", and the others the eight categories.
pub(super) const OUTPUTS: usize = 9;
/// The header is a digest of the examples that the weights were trained on.
pub(super) const HEADER_BYTES: usize = 4;
pub(super) const SLOT_BYTES: usize = 2 + OUTPUTS;
/// What one unit of a stored weight is worth.
pub(super) const STEP: f32 = 1.0 / 32.0;

pub(super) type Scores = [f32; OUTPUTS];

pub(super) struct Model<'a>(pub &'a [u8]);

impl Model<'_> {
    pub fn scores(&self, features: &[Feature]) -> Scores {
        let mut scores = [0.0; OUTPUTS];
        for &(feature, value) in features {
            // A free slot's weights are zero, so an unknown feature adds nothing.
            let weights = &self.0[self.slot(feature) + 2..][..OUTPUTS];
            for (score, weight) in scores.iter_mut().zip(weights) {
                *score += f32::from(weight.cast_signed()) * value * STEP;
            }
        }
        scores
    }

    /// The offset of the feature's slot, or of the free slot where it would go.
    pub fn slot(&self, feature: u32) -> usize {
        let slots = (self.0.len() - HEADER_BYTES) / SLOT_BYTES;
        let mut index = feature as usize % slots;
        loop {
            let offset = HEADER_BYTES + index * SLOT_BYTES;
            let found = [self.0[offset], self.0[offset + 1]];
            if found == tag(feature) || found == [0, 0] {
                return offset;
            }
            index = (index + 1) % slots;
        }
    }
}

pub(super) fn tag(feature: u32) -> [u8; 2] {
    ((feature >> 16) as u16).max(1).to_le_bytes()
}

/// The best category that `allowed` lets through, as its position among the eight, and the log odds
/// that the sentence belongs in one of those rather than nowhere.
pub(super) fn verdict(scores: &Scores, allowed: impl Fn(usize) -> bool) -> (usize, f32) {
    let candidates = || (0..OUTPUTS - 1).filter(|&category| allowed(category));
    let best = candidates().max_by(|&a, &b| scores[a + 1].total_cmp(&scores[b + 1]));
    let odds: f32 = candidates().map(|category| (scores[category + 1] - scores[0]).exp()).sum();
    (best.unwrap_or(0), odds.ln())
}
