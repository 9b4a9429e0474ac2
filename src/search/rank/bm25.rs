//! The BM25 formula.

const K1: f32 = 1.2;
/// Lower than the usual 0.75: a longer note is seldom a more padded one.
const B: f32 = 0.4;

/// The weight of a term that `holders` of `total` texts have.
pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + (total as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// For texts of one kind: passages, windows or files.
#[derive(Clone, Copy)]
pub(super) struct Saturation {
    per_term: f32,
}

impl Saturation {
    pub fn new(average_length: f32) -> Self {
        Self { per_term: K1 * B / average_length.max(1.0) }
    }

    /// Between 0 and 1.
    pub fn of(self, count: f32, length: f32) -> f32 {
        count / (count + K1 * (1.0 - B) + self.per_term * length)
    }
}
