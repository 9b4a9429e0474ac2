//! When an item is due, and how it repeats.

pub(crate) mod reading;

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::{Item, Kind, Status};
use crate::text::dates::{self, Every};

/// A vague date counts as starting at most this many days before its last day.
const VAGUE_DAYS: i64 = 60;

impl Every {
    /// How long a task that repeats stays overdue. After that, its next date matters more.
    fn grace(self) -> Span {
        match self {
            Self::Week => 2.days(),
            Self::Month => 7.days(),
            Self::Year | Self::LunarYear => 30.days(),
        }
    }
}

impl Item {
    /// When it is due next. Only a task can be overdue.
    pub fn next_date(&self, today: Date) -> Option<Date> {
        let (due, is_task) = (self.due?, self.kind == Kind::Task);
        let Some(every) = self.every else { return (is_task || due >= today).then_some(due) };
        let earliest = if is_task { today.saturating_sub(every.grace()) } else { today };
        if due >= earliest { Some(due) } else { every.on_or_after(self.series_start()?, earliest) }
    }

    /// The first and last day of when it is due next. They differ only if the date is vague.
    pub(crate) fn next_days(&self, today: Date) -> Option<(Date, Date)> {
        let (last, due) = (self.next_date(today)?, self.due?);
        Some((self.due_from.map_or(last, |from| last.saturating_sub(due - from)), last))
    }

    /// Whether it is overdue, or may be due within `days`.
    pub(crate) fn is_near(&self, today: Date, days: i64) -> bool {
        let horizon = today.saturating_add(days.days());
        self.next_days(today).is_some_and(|(first, last)| {
            first.max(last.saturating_sub(VAGUE_DAYS.days())) <= horizon
        })
    }

    pub(crate) fn note_mention(&mut self, day: Date) {
        if self.kind == Kind::Task
            && self.due.is_none()
            && Some(day) > self.date
            && !self.is_entry()
        {
            self.mentioned = self.mentioned.max(Some(day));
        }
    }

    /// Whether it is an appointment that has passed. It is still found, as history.
    pub(crate) fn is_over(&self, today: Date) -> bool {
        let has_own_end = self.every.is_some() || self.expires.is_some();
        self.kind == Kind::Event && !has_own_end && self.due.is_some_and(|due| due < today)
    }

    /// Its expiry, unless that would end a task before it is due.
    pub(crate) fn expiry(&self) -> Option<Date> {
        self.expires.filter(|expires| self.kind != Kind::Task || self.due < Some(*expires))
    }

    /// Marks it as done. One that repeats stays open, and moves on to its next date.
    pub(crate) fn complete(&mut self, today: Date) {
        let later = || {
            let next = self
                .every?
                .on_or_after(self.series_start()?, self.next_date(today)?.tomorrow().ok()?)?;
            self.expires.is_none_or(|expires| next < expires).then_some(next)
        };
        let Some((next, due)) = later().zip(self.due) else {
            self.status = Status::Completed;
            return;
        };
        self.repeats_from = self.series_start();
        self.due_from = self.due_from.map(|from| next.saturating_sub(due - from));
        (self.due, self.status) = (Some(next), Status::Active);
    }

    /// The date that repeats count from, so that the 31st is the 31st again after February.
    fn series_start(&self) -> Option<Date> {
        let due = self.due?;
        let leads_to_it =
            |start: &Date| self.every.and_then(|every| every.on_or_after(*start, due)) == Some(due);
        self.repeats_from.filter(leads_to_it).or(Some(due))
    }
}

/// A day, or a stretch of them as `2026-11` or `2026-11-01..2026-11-10`.
pub(crate) fn write_due(from: Option<Date>, due: Date) -> String {
    match from {
        Some(from) if (from, due) == (due.first_of_month(), due.last_of_month()) => {
            due.strftime("%Y-%m").to_string()
        }
        Some(from) => format!("{from}..{due}"),
        None => due.to_string(),
    }
}

pub(crate) fn read_date(value: &str) -> Result<Option<Date>, String> {
    let never = ["never", "none", "n/a", "-", "无", "永不", "永不过期", "永久"];
    if never.contains(&value.to_lowercase().as_str()) {
        return Ok(None);
    }
    dates::parse(value).or_else(|error| dates::find_only(value).ok_or(error.to_string())).map(Some)
}

/// Parses a Due field into its first day, if the date is vague, and its last.
pub(crate) fn read_due(value: &str) -> Result<(Option<Date>, Option<Date>), String> {
    if let Ok(month) = format!("{}-01", value.trim()).parse::<Date>() {
        return Ok((Some(month), Some(month.last_of_month())));
    }
    let ends = value
        .split_once("..")
        .and_then(|(from, due)| read_date(from).ok()?.zip(read_date(due).ok()?));
    match ends {
        Some((from, due)) if from < due => Ok((Some(from), Some(due))),
        _ => Ok((None, read_date(value)?)),
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::super::{parse, render};
    use super::*;
    use crate::messages::Language;

    fn due(kind: Kind, due: Date, every: Option<Every>) -> Item {
        let (id, path) = ("T-20260105-001".into(), "memory/items/tasks/T-20260105-001.md".into());
        Item {
            id,
            path,
            due: Some(due),
            every,
            ..Item::draft(kind, "Pay the rent", date(2026, 1, 5))
        }
    }

    #[test]
    fn the_last_of_the_month_survives_february_and_its_file() {
        let mut rent = due(Kind::Task, date(2026, 1, 31), Some(Every::Month));
        for expected in [date(2026, 2, 28), date(2026, 3, 31)] {
            rent.complete(rent.due.unwrap());
            assert_eq!(parse(&rent.path, &render::render(&rent, Language::Chinese)).item, rent);
            assert_eq!((rent.due, rent.status), (Some(expected), Status::Active));
        }
    }

    #[test]
    fn only_a_task_is_overdue() {
        let (day, later) = (date(2026, 3, 2), date(2026, 3, 4));
        assert_eq!(due(Kind::Task, day, None).next_date(later), Some(day));
        assert!(!due(Kind::Event, day, None).holds(later));
        assert_eq!(
            due(Kind::Knowledge, day, Some(Every::Year)).next_date(later),
            Some(date(2027, 3, 2))
        );
        let weekly = due(Kind::Task, day, Some(Every::Week));
        assert_eq!(weekly.next_date(later), Some(day));
        assert_eq!(weekly.next_date(date(2026, 3, 20)), Some(date(2026, 3, 23)));
    }

    #[test]
    fn a_vague_date_is_written_as_vague() {
        for text in ["2026-11", "2026-11-01..2026-11-10", "2026-11-20"] {
            let (from, due) = read_due(text).unwrap();
            assert_eq!(write_due(from, due.unwrap()), text);
        }
        assert!(read_due("03/04/2026").unwrap_err().contains("ambiguous"));
    }
}
