//! Which side of an event a passage lies on, for a query such as "before the move".

use super::Ranking;
use super::bm25::best;
use super::matches::{Matches, Sought};
use crate::search::day::Day;
use crate::search::index::Doc;
use crate::search::query::Side;

/// The share of the event's words' weight that some passage must score, and likewise for the other
/// words. A passage of average length that has all the words scores a half.
const TOLD: f32 = 0.3;
/// Passages that match the event with this share of the best score help to date it.
const AS_WELL: f32 = 0.8;
/// The penalty for a passage with only the event's words, which dates the answer but isn't it.
const EVENT_ALONE: f32 = -0.25;

pub(super) struct Order<'a> {
    matches: &'a Matches<'a>,
    side: Side,
    event: Day,
    per_rest: f32,
}

impl<'a> Order<'a> {
    /// `None` unless the query names an event, the notes date it, and one note answers the rest. An
    /// answer that takes several notes is mostly told along with the event.
    pub fn new(ranking: &Ranking, matches: &'a Matches<'a>) -> Option<Self> {
        let side = ranking.query.side?;
        let weight = |counts: fn(&Sought) -> bool| -> f32 {
            matches.sought.iter().filter(|term| counts(term)).map(|term| term.weight).sum()
        };
        let top = best(matches.by_landmark.iter().copied());
        let top_rest = best((0..matches.by_passage.len()).map(|doc| rest(matches, doc)));
        if top < TOLD * weight(|term| term.wanted.is_landmark)
            || top_rest <= TOLD * weight(|term| !term.wanted.is_landmark && term.holders > 0.0)
        {
            return None;
        }
        let telling = (0..).zip(&matches.by_landmark).filter(|&(_, &score)| score > AS_WELL * top);
        let mut days = Vec::from_iter(telling.filter_map(|(doc, _)| ranking.corpus.day(doc)));
        // An event is spoken of before it happens and after, so the middle day is likeliest.
        days.sort_unstable();
        let event = *days.get(days.len() / 2)?;
        Some(Self { matches, side, event, per_rest: top_rest.recip() })
    }

    /// How well a passage on the side that was asked for matches the rest of the query, up to 1.
    pub fn of(&self, doc: Doc, day: Option<Day>) -> f32 {
        let is_on_the_side = day.is_some_and(|day| match self.side {
            Side::Before => day <= self.event,
            Side::After => day >= self.event,
        });
        // A passage that speaks of the event may say what came before or after, whatever its date.
        let tells_of_it = self.matches.by_landmark[doc as usize] > 0.0;
        match rest(self.matches, doc as usize) {
            0.0 if tells_of_it => EVENT_ALONE,
            rest => f32::from(is_on_the_side || tells_of_it) * self.per_rest * rest,
        }
    }
}

fn rest(matches: &Matches, doc: usize) -> f32 {
    (matches.by_passage[doc] - matches.by_landmark[doc]).max(0.0)
}
