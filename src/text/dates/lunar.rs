//! The Chinese lunar calendar, in which many birthdays and anniversaries are kept.

use calendrical_calculations::chinese_based::{Chinese, YearBounds, month_structure_for_year};
use calendrical_calculations::gregorian::fixed_from_gregorian;
use jiff::ToSpan;
use jiff::civil::Date;

/// The years supported. The calendar is computed from astronomy, which is reliable only near ours.
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;

/// A month of 1 to 12 and a day of 1 to 30.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LunarDay {
    pub month: i8,
    pub day: i8,
}

struct Month {
    /// A leap month has the number of the one before it.
    number: i8,
    first: Date,
    days: i8,
}

impl LunarDay {
    pub fn of(date: Date) -> Option<Self> {
        let months = [date.year() - 1, date.year()].into_iter().flat_map(months_of);
        let month = months.take_while(|month| month.first <= date).last()?;
        let day = i8::try_from((date - month.first).get_days() + 1).ok()?;
        (day <= month.days).then_some(Self { month: month.number, day })
    }

    /// By custom, a leap month has no anniversaries, and a short month's last day stands for its 30th.
    pub fn on_or_after(self, today: Date) -> Option<Date> {
        let in_year = |year| {
            let month = months_of(year).into_iter().find(|month| month.number == self.month)?;
            month.first.checked_add((self.day.min(month.days) - 1).days()).ok()
        };
        (today.year() - 1..=today.year() + 1).filter_map(in_year).find(|date| *date >= today)
    }
}

/// The months of the lunar year that begins in `year`.
fn months_of(year: i16) -> Vec<Month> {
    if !YEARS.contains(&year) {
        return Vec::new();
    }
    let bounds = YearBounds::compute::<Chinese>(fixed_from_gregorian(year.into(), 7, 1));
    let (is_long, leap) =
        month_structure_for_year::<Chinese>(bounds.new_year, bounds.next_new_year);
    let offset = bounds.new_year.since(fixed_from_gregorian(year.into(), 1, 1));
    let mut first = jiff::civil::date(year, 1, 1).saturating_add(offset.days());
    let month = |(place, is_long): (u8, bool)| {
        let number = place - u8::from(leap.is_some_and(|leap| place >= leap));
        let month = Month { number: number as i8, first, days: 29 + i8::from(is_long) };
        first = first.saturating_add(month.days.days());
        month
    };
    (1..=12 + u8::from(leap.is_some())).zip(is_long).map(month).collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn festivals_fall_on_their_published_days() {
        for (month, day, from, expected) in [
            (1, 1, date(2026, 1, 1), date(2026, 2, 17)),
            (8, 15, date(2026, 1, 1), date(2026, 9, 25)),
            // After the leap sixth month of 2025.
            (8, 15, date(2025, 1, 1), date(2025, 10, 6)),
            (12, 8, date(2026, 1, 1), date(2026, 1, 26)),
        ] {
            assert_eq!(LunarDay { month, day }.on_or_after(from), Some(expected));
            assert_eq!(LunarDay::of(expected), Some(LunarDay { month, day }));
        }
        let eve = LunarDay { month: 12, day: 30 }.on_or_after(date(2026, 1, 1));
        assert_eq!(eve, Some(date(2026, 2, 16)));
    }
}
