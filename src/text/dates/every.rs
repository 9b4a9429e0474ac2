//! The intervals at which a date repeats.

use jiff::Span;
use jiff::civil::Date;

use super::LunarDay;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// How often an item repeats.
    #[non_exhaustive]
    pub enum Every as "interval" {
        /// On the same day of the same month.
        Year = "year" | "yearly" | "annually" | "年" | "每年",
        /// On the same day of the month, or the last of a shorter one.
        Month = "month" | "monthly" | "月" | "每月",
        /// On the same day of the week.
        Week = "week" | "weekly" | "周" | "每周",
        /// On the same day of the Chinese lunar calendar.
        LunarYear = "lunar-year" | "lunar year" | "lunar" | "农历" | "农历年" | "农历每年",
    }
}

impl Every {
    /// The first day of the series that starts at `first` which is not before `day`.
    pub(crate) fn on_or_after(self, first: Date, day: Date) -> Option<Date> {
        if first >= day {
            return Some(first);
        }
        let years = i64::from(day.year() - first.year());
        let passed = match self {
            Self::LunarYear => return LunarDay::of(first)?.on_or_after(day),
            Self::Year => years,
            Self::Month => years * 12 + i64::from(day.month() - first.month()),
            Self::Week => i64::from((day - first).get_days() / 7),
        };
        let span = |count: i64| match self {
            Self::Week => Span::new().try_weeks(count),
            Self::Month => Span::new().try_months(count),
            _ => Span::new().try_years(count),
        };
        let mut dates =
            (passed..=passed + 1).filter_map(|count| first.checked_add(span(count).ok()?).ok());
        dates.find(|date| *date >= day)
    }
}
