//! How near a passage is, in time, to what the query is about.

use std::io;

use super::bm25::{best, scale};
use crate::search::analyse::mention_of;
use crate::search::day::Day;
use crate::search::index::{Corpus, Dates, Doc};
use crate::search::query::Period;

/// A note this many days after a period counts half. One before it fades twice as fast, since more
/// is written of what has happened than of what will.
const HALF_DAYS_AFTER: f32 = 7.0;
/// People write about a day on the eve of it, and for some days after.
const WRITTEN_BEFORE: i32 = 1;
const WRITTEN_AFTER: i32 = 3;
/// The longest period, in days, for which passages that spell out a day are looked up.
const MOST_DAYS_LOOKED_UP: i32 = 32;
/// How fast a matching day's pull on its neighbours fades, and how far it reaches.
const FADE_DAYS: f32 = 3.0;
const REACH_DAYS: u32 = 14;
const MOST_PULLING_FILES: usize = 24;

/// The periods that the query names.
pub(super) struct Timing<'a> {
    corpus: &'a Corpus<'a>,
    periods: &'a [Period],
    /// The passages that spell out a day of those periods, in order.
    pub mentions: Vec<Doc>,
}

impl<'a> Timing<'a> {
    pub fn new(corpus: &'a Corpus<'a>, periods: &'a [Period]) -> io::Result<Self> {
        let mut mentions = Vec::new();
        let days = periods.iter().flat_map(|period| period.first.0..=period.last.0);
        if days.clone().count() <= MOST_DAYS_LOOKED_UP as usize {
            for day in days {
                mentions.extend(corpus.docs_with(&mention_of(Day(day)))?);
            }
        }
        mentions.sort_unstable();
        Ok(Self { corpus, periods, mentions })
    }

    pub fn finds_notes(&self) -> bool {
        let mut days = self.corpus.files().flat_map(|(_, file, docs)| {
            docs.take(if file.dates == Dates::Mixed { usize::MAX } else { 1 })
        });
        !self.periods.is_empty()
            && (!self.mentions.is_empty() || days.any(|doc| self.covers(self.corpus.day(doc))))
    }

    /// Whether a note of that day is worth showing for its date alone.
    pub fn covers(&self, day: Option<Day>) -> bool {
        let covers = |Day(day), period: &Period| {
            let is_one_day = i32::from(period.first == period.last);
            (period.first.0 - is_one_day * WRITTEN_BEFORE
                ..=period.last.0 + is_one_day * WRITTEN_AFTER)
                .contains(&day)
        };
        day.is_some_and(|day| self.periods.iter().any(|period| covers(day, period)))
    }

    pub fn is_mentioned_in(&self, doc: Doc) -> bool {
        self.mentions.binary_search(&doc).is_ok()
    }

    /// 1 within a period, falling away outside.
    pub fn nearness(&self, day: Option<Day>) -> f32 {
        let distance = day.and_then(|Day(day)| {
            self.periods
                .iter()
                .map(|period| (2 * (period.first.0 - day)).max(day - period.last.0).max(0))
                .min()
        });
        distance.map_or(0.0, |days| (1.0 + days as f32 / HALF_DAYS_AFTER).recip())
    }
}

/// The files that match best. An event is planned on one day, done on another and told of on a third,
/// so they also lift the days around them.
pub(super) struct Episodes {
    /// Each file's strength, from 0 to 1.
    strengths: Vec<f32>,
    strongest: Vec<(Day, f32)>,
}

impl Episodes {
    pub fn new(timing: &Timing, by_file: &[f32]) -> Self {
        /// What a file far from the named period keeps of its strength.
        const UNTIMELY: f32 = 0.3;
        let mut strengths = by_file.to_vec();
        let mut strongest = Vec::new();
        for (number, file, _) in timing.corpus.files().filter(|(number, ..)| by_file[*number] > 0.0)
        {
            let day = if let Dates::Same(day) = file.dates { day } else { None };
            strengths[number] *= UNTIMELY + (1.0 - UNTIMELY) * timing.nearness(day);
            strongest
                .extend(day.filter(|_| file.item.is_none()).map(|day| (day, strengths[number])));
        }
        // Cubed, because most files match a little.
        let scale = scale(strengths.iter().copied());
        let sharpen = |strength: &mut f32| *strength = (*strength * scale).powi(3);
        if strongest.len() > MOST_PULLING_FILES {
            strongest.select_nth_unstable_by(MOST_PULLING_FILES, |a, b| {
                b.1.total_cmp(&a.1).then(b.0.cmp(&a.0))
            });
            strongest.truncate(MOST_PULLING_FILES);
        }
        strengths
            .iter_mut()
            .chain(strongest.iter_mut().map(|(_, strength)| strength))
            .for_each(sharpen);
        Self { strengths, strongest }
    }

    pub fn strength(&self, file: usize, day: Option<Day>) -> f32 {
        let pulls = self.strongest.iter().filter_map(|&(Day(other), strength)| {
            let days = day?.0.abs_diff(other);
            (days <= REACH_DAYS).then(|| strength * (-(days as f32) / FADE_DAYS).exp())
        });
        best(pulls).max(self.strengths[file])
    }
}
