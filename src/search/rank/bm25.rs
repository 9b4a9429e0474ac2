//! The BM25 formula.

/// Lower than the usual 1.2 and 0.75: in a note, a word said twice means little more than said once.
const K1: f32 = 1.0;
const B: f32 = 0.6;

/// The weight of a term that `holders` of `total` texts have.
pub(super) fn rarity(holders: f32, total: usize) -> f32 {
    (1.0 + (total as f32 - holders + 0.5) / (holders + 0.5)).ln()
}

/// BM25's saturation of a term's count, for texts of one kind: passages, windows or files.
#[derive(Clone, Copy)]
pub(super) struct Saturation {
    per_term: f32,
}

impl Saturation {
    pub fn new(average_length: f32) -> Self {
        Self { per_term: K1 * B / average_length.max(1.0) }
    }

    /// The saturated count for a text of this length, between 0 and 1.
    pub fn of(self, count: f32, length: f32) -> f32 {
        count / (count + K1 * (1.0 - B) + self.per_term * length)
    }

    /// The saturated count for a text of average length.
    pub fn plain(count: f32) -> f32 {
        count / (count + K1)
    }
}

pub(super) fn best(scores: impl IntoIterator<Item = f32>) -> f32 {
    scores.into_iter().fold(0.0, f32::max)
}

/// The factor that brings the best of the scores to 1.
pub(super) fn scale(scores: impl IntoIterator<Item = f32>) -> f32 {
    let best = best(scores);
    if best > 0.0 { best.recip() } else { 0.0 }
}
