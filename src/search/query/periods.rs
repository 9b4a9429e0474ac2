//! The days and months that a query names.

use jiff::civil::Date;

use crate::search::day::Day;
use crate::text::dates;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// People write about a day on the eve of it, and for some days after.
const DAYS_BEFORE: i32 = 1;
const DAYS_AFTER: i32 = 3;
/// How far back a month with no year is looked for.
const YEARS_BACK: i16 = 10;
const MOST_PERIODS: usize = 64;

/// Both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Period {
    pub first: Day,
    pub last: Day,
}

impl Period {
    fn around(date: Date) -> Self {
        let Day(day) = date.into();
        Self { first: Day(day - DAYS_BEFORE), last: Day(day + DAYS_AFTER) }
    }

    fn of(year: i16, month: i8, day: Option<i8>) -> Option<Self> {
        let date = Date::new(year, month, day.unwrap_or(1)).ok()?;
        let month = Self { first: date.into(), last: date.last_of_month().into() };
        Some(if day.is_some() { Self::around(date) } else { month })
    }
}

pub(super) fn find(query: &str, today: Date) -> Vec<Period> {
    let query = query.to_lowercase();
    let parts = parts(&query);
    let number = |at: usize| parts.get(at).and_then(|part| part.parse::<i16>().ok());
    let day = |at: usize| number(at).filter(|day| (1..=31).contains(day)).map(|day| day as i8);
    let year =
        (0..parts.len()).find_map(|at| number(at).filter(|year| (1900..2200).contains(year)));
    let years = year.map_or(today.year() - YEARS_BACK..=today.year(), |year| year..=year);

    let mut periods = Vec::from_iter(dates::find(&query).map(Period::around));
    for (at, part) in parts.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let (month, day) = if *part == "月" {
            (day(before), day(at + 1))
        } else {
            let is_verb =
                *part == "may" && parts.get(before) != Some(&"in") && number(at + 1).is_none();
            let month = MONTHS.iter().position(|name| name == part).filter(|_| !is_verb);
            (month.map(|month| month as i8 + 1), day(before).or(day(at + 1)))
        };
        periods.extend(years.clone().filter_map(|year| Period::of(year, month?, day)));
    }
    periods.truncate(MOST_PERIODS);
    periods
}

/// Runs of digits, runs of Latin letters, and other letters one by one; no ordinal endings.
fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let same =
            |c: char| c.is_ascii_alphanumeric() && c.is_ascii_digit() == first.is_ascii_digit();
        let length = if same(first) {
            rest.find(|c| !same(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let part;
        (part, rest) = rest.split_at(length);
        if first.is_alphanumeric() && !matches!(part, "st" | "nd" | "rd" | "th" | "of") {
            parts.push(part);
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn covers(query: &str, day: Date) -> bool {
        find(query, date(2026, 6, 1))
            .iter()
            .any(|period| (period.first..=period.last).contains(&day.into()))
    }

    #[test]
    fn a_month_or_the_days_around_a_day() {
        assert!(covers("the trip in March 2025", date(2025, 3, 31)));
        assert!(!covers("the trip in March 2025", date(2026, 3, 31)));
        assert!(covers("4月9日的会", date(2026, 4, 12)));
        assert!(!covers("the 9th of April", date(2026, 4, 13)));
        assert!(!covers("may I park here", date(2026, 5, 5)));
    }
}
