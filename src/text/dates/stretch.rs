//! The stretches of time that a question names: "in early May", "last week", "三月中旬".

use std::ops::Range;

use jiff::civil::{Date, Weekday};

use super::named::{self, NamedDays};
use super::period::{CalendarUnit, Setting, Unit, in_week_of, shift};
use super::scanner::{Scanner, chinese_digit, fold};
use super::{chinese, english, written};

/// A month or day without a year is looked for in this many past years, this year and the next.
const YEARS_BACK: i16 = 15;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stretch {
    /// Where it was written, in bytes.
    pub span: Range<usize>,
    /// First and last day: one pair, or one for each year where the text names none.
    pub days: Vec<(Date, Date)>,
    /// Holidays and seasons are subjects as well as times.
    pub is_subject: bool,
}

/// Every stretch that `text` names, in order. "From May to July" is one.
pub(crate) fn stretches(text: &str, today: Date) -> Vec<Stretch> {
    let mut found = join_ranges(text, mentions(text, today));
    // In "May and June 2024" the year is written once.
    let shared_year = found.iter().find_map(|(_, named)| named.year);
    // Beside anything more exact, a whole year would only blur it.
    if found.iter().any(|(_, named)| !named.is_year()) {
        found.retain(|(_, named)| !named.is_year());
    }
    let resolve = |(span, named): (Range<usize>, NamedDays)| {
        let years = match named.year.or(shared_year) {
            Some(year) => year..=year,
            None => today.year() - YEARS_BACK..=today.year() + 1,
        };
        let days: Vec<_> = years.filter_map(|year| named.in_year(year)).collect();
        (!days.is_empty()).then_some(Stretch { span, days, is_subject: named.is_subject })
    };
    found.into_iter().filter_map(resolve).collect()
}

fn mentions(text: &str, today: Date) -> Vec<(Range<usize>, NamedDays)> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let (before, from) = text.split_at(start);
        let mut at = Scanner::new(from);
        if written::is_version(text, start) {
            start = text.len() - from.trim_start_matches(|c| matches!(c, '0'..='9' | '.')).len();
            continue;
        }
        let named = starts_word(before, first)
            .then(|| read(&mut at, Setting { before, from, today }))
            .flatten();
        let length = (from.len() - at.rest().len()).max(first.len_utf8());
        found.extend(named.map(|named| (start..start + length, named)));
        start += length;
    }
    found
}

pub(super) fn starts_word(before: &str, first: char) -> bool {
    let is_latin = |c: char| fold(c).is_ascii_alphanumeric();
    let is_numeral = |c: char| c == '十' || chinese_digit(c).is_some();
    first.is_alphanumeric()
        && !(is_latin(first) && before.ends_with(is_latin))
        && !(is_numeral(first) && before.ends_with(is_numeral))
}

fn read(at: &mut Scanner, setting: Setting) -> Option<NamedDays> {
    at.attempt(|at| recent(at, setting.today))
        .or_else(|| at.attempt(|at| english::read(at, setting)).and_then(whole))
        .or_else(|| at.attempt(|at| chinese::read(at, setting)).and_then(whole))
        .or_else(|| named::read(at, setting.before))
}

pub(super) fn whole(CalendarUnit(unit, date): CalendarUnit) -> Option<NamedDays> {
    Some(match unit {
        Unit::Day => NamedDays::between(date, date),
        Unit::Week => NamedDays::between(
            in_week_of(date, Weekday::Monday)?,
            in_week_of(date, Weekday::Sunday)?,
        ),
        Unit::Month => NamedDays::between(date.first_of_month(), date.last_of_month()),
        Unit::Year => NamedDays::between(date.first_of_year(), date.last_of_year()),
    })
}

/// "The past two weeks", "最近三天".
fn recent(at: &mut Scanner, today: Date) -> Option<NamedDays> {
    #[rustfmt::skip]
    const COUNTS: &[(&str, i32)] = &[
        ("two", 2), ("couple of", 2), ("three", 3), ("few", 4), ("four", 4), ("five", 5), ("six", 6),
        ("seven", 7), ("ten", 10), ("几", 4),
    ];
    #[rustfmt::skip]
    const UNITS: &[(&str, Unit)] = &[
        ("day", Unit::Day), ("days", Unit::Day), ("天", Unit::Day), ("week", Unit::Week), ("weeks", Unit::Week),
        ("周", Unit::Week), ("个星期", Unit::Week), ("month", Unit::Month), ("months", Unit::Month),
        ("个月", Unit::Month),
    ];
    let implies_one = at.phrase("past ");
    (implies_one || at.any(&["last ", "最近", "过去", "这"])).then_some(())?;
    let count = at.chinese_number().or_else(|| at.lookup(COUNTS)).or(implies_one.then_some(1))?;
    at.skip(" ");
    let unit = at.lookup(UNITS).filter(|_| !at.sees(&[" of"]))?;
    let first = shift(today, -count, unit)?;
    // "这一天" is the day just spoken of, and `NamedDays` holds less than a year.
    ((count, unit) != (1, Unit::Day) && first > shift(today, -1, Unit::Year)?)
        .then(|| NamedDays::between(first, today))
}

fn join_ranges(
    text: &str,
    mentions: Vec<(Range<usize>, NamedDays)>,
) -> Vec<(Range<usize>, NamedDays)> {
    let mut joined: Vec<(Range<usize>, NamedDays)> = Vec::new();
    for (span, named) in mentions {
        let range = joined.last().and_then(|(earlier, from)| {
            let is_range = match text[earlier.end..span.start].trim() {
                "to" | "until" | "till" | "through" | "-" | "–" | "—" | "~" | "～" | "至"
                | "到" => true,
                "and" => text[..earlier.start].to_lowercase().trim_end().ends_with("between"),
                _ => false,
            };
            Some((earlier.start..span.end, from.until(named).filter(|_| is_range)?))
        });
        if range.is_some() {
            joined.pop();
        }
        joined.push(range.unwrap_or((span, named)));
    }
    joined
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// Each stretch as seen on Wednesday 2026-06-17; one without a year is shown in its last year, starred.
    fn read(text: &str) -> String {
        let show = |stretch: Stretch| {
            let (first, last) = stretch.days[stretch.days.len() - 1];
            format!("{first}..{last}{}", if stretch.days.len() > 1 { "*" } else { "" })
        };
        Vec::from_iter(stretches(text, date(2026, 6, 17)).into_iter().map(show)).join(" ")
    }

    #[test]
    fn days_months_and_their_parts() {
        for (text, expected) in [
            ("the call on 4 March, 2025", "2025-03-04..2025-03-04"),
            ("what broke on Sept 9th?", "2027-09-09..2027-09-09*"),
            ("rent in February 2024", "2024-02-01..2024-02-29"),
            ("invoices 2025-11", "2025-11-01..2025-11-30"),
            ("the last week of October 2025", "2025-10-24..2025-10-31"),
            ("in mid-May", "2027-05-11..2027-05-20*"),
            ("in the winter of 2024", "2024-12-01..2025-02-28"),
            ("trips during 2023", "2023-01-01..2023-12-31"),
            ("2025年十一月下旬的账单", "2025-11-21..2025-11-30"),
            ("3月8号吃了什么", "2027-03-08..2027-03-08*"),
            ("2025年的体检是在4月份吗", "2025-04-01..2025-04-30"),
            ("2024年下半年", "2024-07-01..2024-12-31"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn ranges_and_lists() {
        for (text, expected) in [
            ("between April 2 and April 9, 2025", "2025-04-02..2025-04-09"),
            ("from November to January 2026", "2025-11-01..2026-01-31"),
            ("2025年5月3日至7日", "2025-05-03..2025-05-07"),
            ("2025年3到5月", "2025-03-01..2025-05-31"),
            ("2025年2月和8月", "2025-02-01..2025-02-28 2025-08-01..2025-08-31"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn relative_stretches_count_from_today() {
        for (text, expected) in [
            ("what did we ship last week", "2026-06-08..2026-06-14"),
            ("errors in the past 3 days", "2026-06-14..2026-06-17"),
            ("上个月花了多少", "2026-05-01..2026-05-31"),
            ("昨天", "2026-06-16..2026-06-16"),
            ("最近两周", "2026-06-03..2026-06-17"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn names_verbs_and_numbers_are_no_dates() {
        for text in [
            "what may June want",
            "Spring Boot on port 2020",
            "a protest march",
            "住了三个月",
            "13月",
            "Jan said",
        ] {
            assert_eq!(read(text), "", "{text}");
        }
    }
}
