//! A time that a query names by its side of an event or a date: "before the move", 四月以后.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::text::dates::Stretch;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

#[derive(Debug, Clone)]
pub(super) struct Landmark {
    pub side: Side,
    /// The words for the event.
    pub span: Range<usize>,
    /// Whether the event's own days count, as "since April" includes April.
    includes: bool,
}

impl Landmark {
    /// If the event is just a date, moves its days to the side that is meant.
    pub fn shift(&self, query: &str, stretch: &mut Stretch) {
        /// How far the period reaches. Under a year, as a month with no year means every year's.
        const REACH_DAYS: i32 = 150;
        let is_blank =
            |part: Option<&str>| part.is_some_and(|part| matches!(part.trim(), "" | "the"));
        if !is_blank(query.get(self.span.start..stretch.span.start))
            || !is_blank(query.get(stretch.span.end..self.span.end))
        {
            return;
        }
        let from = |day: Date, days: i32| day.saturating_add(days.days());
        for (first, last) in &mut stretch.days {
            // A single day is written about on that day, whichever side of it is meant.
            let gap = i32::from(first != last);
            (*first, *last) = match self.side {
                Side::Before => (from(*first, -REACH_DAYS), from(*first, -gap)),
                Side::After if self.includes => (*first, from(*last, REACH_DAYS)),
                Side::After => (from(*last, gap), from(*last, REACH_DAYS)),
            };
        }
    }
}

const ENGLISH: [(&str, Side); 5] = [
    ("before ", Side::Before),
    ("prior to ", Side::Before),
    ("until ", Side::Before),
    ("after ", Side::After),
    ("since ", Side::After),
];
/// Where a question goes on without a comma: "after the move where did I train".
const QUESTION_WORDS: [&str; 7] =
    [" what ", " where ", " which ", " who ", " when ", " how ", " did "];
/// After these characters, 前 and 后 are mostly part of another word: 目前, 最后.
const JOINS_THE_NEXT: &str = "目提当先从最然今此随落背前往向";
const STARTS_A_CLAUSE: &str = "，, 的我你他她";

pub(super) fn find(query: &str) -> Option<Landmark> {
    in_english(query).or_else(|| in_chinese(query))
}

fn ends_clause(character: char) -> bool {
    ",.?!;，。？！；".contains(character)
}

fn in_english(query: &str) -> Option<Landmark> {
    let lower = query.to_ascii_lowercase();
    ENGLISH.iter().find_map(|&(word, side)| {
        let starts_word = |&(at, _): &(usize, &str)| !lower[..at].ends_with(char::is_alphanumeric);
        let at = lower.match_indices(word).find(starts_word)?.0;
        // "The day before" is a time of its own.
        if ["day ", "week ", "weekend ", "month "].iter().any(|unit| lower[..at].ends_with(unit)) {
            return None;
        }
        let start = at + word.len();
        let rest = &lower[start..];
        let ends = QUESTION_WORDS.iter().filter_map(|word| rest.find(word));
        let length = ends.chain(rest.find(ends_clause)).min().unwrap_or(rest.len());
        Some(Landmark { side, span: start..start + length, includes: word == "since " })
    })
}

fn in_chinese(query: &str) -> Option<Landmark> {
    query.match_indices(['前', '后']).find_map(|(at, mark)| {
        let (before, after) = (&query[..at], &query[at + mark.len()..]);
        let stands_alone = !before.ends_with(|c| JOINS_THE_NEXT.contains(c))
            && after.starts_with(|c| STARTS_A_CLAUSE.contains(c));
        let lead = before.strip_suffix(['之', '以']).or(stands_alone.then_some(before))?;
        let event = lead.rsplit(|c| ends_clause(c) || c == '在').next()?;
        let side = if mark == "前" { Side::Before } else { Side::After };
        Some(Landmark { side, span: lead.len() - event.len()..lead.len(), includes: false })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(query: &str) -> Option<(Side, &str)> {
        find(query).map(|landmark| (landmark.side, &query[landmark.span]))
    }

    #[test]
    fn the_event_is_the_rest_of_its_clause() {
        assert_eq!(event("Which gym before the move?"), Some((Side::Before, "the move")));
        assert_eq!(event("After we moved where did I swim"), Some((Side::After, "we moved")));
        assert_eq!(event("我在搬家之前去哪游泳"), Some((Side::Before, "搬家")));
        assert_eq!(event("对了，搬家后我去哪游泳"), Some((Side::After, "搬家")));
    }

    #[test]
    fn a_part_of_another_word_names_no_event() {
        for query in ["the rafter needs paint", "项目最后我用了哪个前端", "目前的后台"]
        {
            assert_eq!(event(query), None, "{query}");
        }
    }
}
