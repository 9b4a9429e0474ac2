//! A year of days, each shaded by how much was remembered on it.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use otolith::internal::DayTally;

const WEEKS: i64 = 53;
/// From one cell to the next, in the drawing's units.
const PITCH: usize = 14;
const TOP: usize = 16;
const SHADES: usize = 4;

pub struct HeatMap {
    pub days: Vec<Day>,
    /// Where each month starts, and its first Monday.
    pub months: Vec<(usize, Date)>,
    pub active_days: usize,
}

pub struct Day {
    pub date: Date,
    pub tally: DayTally,
    /// From 0, for nothing, to `SHADES`.
    pub shade: usize,
    pub x: usize,
    pub y: usize,
}

impl HeatMap {
    pub fn new(tallies: &BTreeMap<Date, DayTally>, today: Date) -> Self {
        let first = today.saturating_sub(
            (7 * (WEEKS - 1) + i64::from(today.weekday().to_monday_zero_offset())).days(),
        );
        // By rank rather than size, so that one pasted book doesn't pale the rest of the year.
        let size =
            |tally: &DayTally| tally.items + tally.notes + usize::from(tally.has_conversation);
        let mut sizes = Vec::from_iter(tallies.range(first..=today).map(|(_, tally)| size(tally)));
        sizes.sort_unstable();
        let day = |(number, date): (usize, Date)| {
            let tally = tallies.get(&date).copied().unwrap_or_default();
            let shade = (sizes.partition_point(|other| *other <= size(&tally)) * SHADES)
                .div_ceil(sizes.len().max(1));
            Day { date, tally, shade, x: number / 7 * PITCH, y: TOP + number % 7 * PITCH }
        };
        let days: Vec<Day> =
            first.series(1.day()).take_while(|date| *date <= today).enumerate().map(day).collect();
        let mondays = days.iter().step_by(7).take(WEEKS as usize - 2);
        let months = mondays
            .filter(|monday| monday.date.day() <= 7)
            .map(|monday| (monday.x, monday.date))
            .collect();
        Self { days, months, active_days: sizes.len() }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn today_is_in_the_last_column_and_shades_go_by_rank() {
        let counts = [
            (date(2026, 3, 1), 2),
            (date(2026, 3, 2), 3),
            (date(2026, 3, 3), 4),
            (date(2026, 3, 4), 9000),
        ];
        let tallies = counts.map(|(day, notes)| (day, DayTally { notes, ..DayTally::default() }));
        let map = HeatMap::new(&tallies.into(), date(2026, 3, 4));
        let last: Vec<_> = map
            .days
            .iter()
            .rev()
            .take(5)
            .map(|day| (day.x / PITCH, (day.y - TOP) / PITCH, day.shade))
            .collect();
        assert_eq!(last, [(52, 2, 4), (52, 1, 3), (52, 0, 2), (51, 6, 1), (51, 5, 0)]);
    }
}
