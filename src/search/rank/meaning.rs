//! A model's cosines, brought to a scale that is the same for every model.

use crate::search::index::Doc;

/// What a model makes of one query.
#[derive(Clone, Copy)]
pub(crate) struct QueryMeaning<'a> {
    /// By `Doc`: its cosine with the query, or NaN if it has no vector yet.
    pub cosines: &'a [f32],
    /// Below this cosine, the model holds two texts to be unrelated.
    pub floor: f32,
}

/// Scales cosines to scores from 0 to 1. All are zero without a model.
#[derive(Default)]
pub(super) struct Likeness<'a> {
    cosines: &'a [f32],
    floor: f32,
    typical: f32,
    scale: f32,
}

impl<'a> Likeness<'a> {
    /// What a passage without a vector is taken to score, so that a new note can still win on its words.
    const UNKNOWN: f32 = 0.6;
    /// A passage that shares no word with the query must come this near to the best.
    const ALIKE: f32 = 0.5;

    pub fn new(meaning: Option<QueryMeaning<'a>>, eligible: &[bool]) -> Self {
        let Some(QueryMeaning { cosines, floor }) = meaning else { return Self::default() };
        let known = cosines.iter().zip(eligible).filter(|(cosine, is)| **is && !cosine.is_nan());
        let (count, sum, best) =
            known.fold((0.0, 0.0, floor), |(count, sum, best), (&cosine, _)| {
                (count + 1.0, sum + f64::from(cosine), best.max(cosine))
            });
        // Among a few notes on one subject, the mean says nothing of what is unrelated.
        let typical = ((sum / count) as f32).min(floor);
        let scale = if best > typical { (best - typical).recip() } else { 0.0 };
        Self { cosines, floor, typical, scale }
    }

    /// 0 for a typical passage, 1 for the nearest.
    pub fn of(&self, doc: Doc) -> f32 {
        match self.cosines.get(doc as usize) {
            Some(cosine) if cosine.is_nan() => Self::UNKNOWN,
            Some(cosine) => ((cosine - self.typical) * self.scale).clamp(0.0, 1.0),
            None => 0.0,
        }
    }

    pub fn is_alike(&self, doc: Doc) -> bool {
        self.cosines
            .get(doc as usize)
            .is_some_and(|&cosine| cosine >= self.floor && self.of(doc) >= Self::ALIKE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(cosines: &[f32], floor: f32) -> Vec<bool> {
        let likeness =
            Likeness::new(Some(QueryMeaning { cosines, floor }), &vec![true; cosines.len()]);
        (0..cosines.len() as Doc).map(|doc| likeness.is_alike(doc)).collect()
    }

    #[test]
    fn only_what_is_above_the_floor_is_alike_on_any_models_scale() {
        assert_eq!(alike(&[0.1, 0.6, f32::NAN, 0.2], 0.3), [false, true, false, false]);
        assert_eq!(alike(&[0.74, 0.88, 0.76], 0.8), [false, true, false]);
        assert_eq!(alike(&[0.5], 0.3), [true]);
        assert_eq!(alike(&[0.05, 0.2], 0.3), [false, false]);
    }
}
