//! Days, weeks, months and years, counted from today.

use jiff::Span;
use jiff::civil::{Date, Weekday};

use super::scanner::fold;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// The day, week, month or year that holds a date.
#[derive(Clone, Copy)]
pub(super) struct CalendarUnit(pub Unit, pub Date);

/// The text around a phrase, which decides whether it is a date at all.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub before: &'a str,
    pub from: &'a str,
    pub today: Date,
}

impl Setting<'_> {
    /// The phrase's clause up to it and from it on, in lower case.
    pub fn clause(&self) -> (String, String) {
        const REACH: usize = 80;
        let inside = |c: &char| !",.;!?\n。".contains(*c);
        let before: Vec<char> =
            self.before.chars().rev().take(REACH).map(fold).take_while(inside).collect();
        let from = self.from.chars().take(REACH).map(fold).take_while(inside);
        (before.iter().rev().collect(), from.collect())
    }
}

pub(super) fn shift(date: Date, count: i32, unit: Unit) -> Option<Date> {
    let span = match unit {
        Unit::Day => Span::new().try_days(count),
        Unit::Week => Span::new().try_weeks(count),
        Unit::Month => Span::new().try_months(count),
        Unit::Year => Span::new().try_years(count),
    };
    date.checked_add(span.ok()?).ok()
}

/// That weekday in the week of `date`. Weeks start on Monday.
pub(super) fn in_week_of(date: Date, weekday: Weekday) -> Option<Date> {
    let days = weekday.to_monday_zero_offset() - date.weekday().to_monday_zero_offset();
    shift(date, days.into(), Unit::Day)
}

/// That weekday, today or within the next six days.
pub(super) fn coming(today: Date, weekday: Weekday) -> Option<Date> {
    shift(today, today.weekday().until(weekday).into(), Unit::Day)
}

/// "Three weeks ago" names a day, while "three months ago" only names a month.
pub(super) fn counted(today: Date, count: i32, unit: Unit) -> Option<CalendarUnit> {
    let precision = if unit == Unit::Week { Unit::Day } else { unit };
    Some(CalendarUnit(precision, shift(today, count, unit)?))
}
