//! Parts of the calendar by name: days, months, thirds of a month, seasons, holidays and years.

use jiff::civil::Date;

use super::scanner::Scanner;
use super::written::{self, DateSetting, ORDINALS};

/// A month and a day in it. Day 31 is the last of any month.
type MonthDay = (i8, i8);
type Days = (i8, i8);

const WHOLE_MONTH: Days = (1, 31);
#[rustfmt::skip]
const ENGLISH_PARTS: &[(&str, Days)] = &[
    ("early", (1, 10)), ("beginning of", (1, 10)), ("start of", (1, 10)), ("middle of", (11, 20)), ("mid", (11, 20)),
    ("late", (21, 31)), ("end of", (21, 31)), ("first week of", (1, 7)), ("first weekend of", (1, 8)),
    ("second week of", (8, 14)), ("third week of", (15, 21)), ("last week of", (24, 31)),
    ("last weekend of", (23, 31)), ("first half of", (1, 15)), ("second half of", (16, 31)),
];
#[rustfmt::skip]
const CHINESE_PARTS: &[(&str, Days)] = &[
    ("上中旬", (1, 20)), ("中上旬", (1, 20)), ("中下旬", (11, 31)), ("上旬", (1, 10)), ("中旬", (11, 20)),
    ("下旬", (21, 31)), ("初", (1, 10)), ("底", (21, 31)), ("末", (21, 31)), ("第一周", (1, 7)),
    ("第二周", (8, 14)), ("第三周", (15, 21)), ("最后一周", (24, 31)),
];
/// The seasons of the northern hemisphere. A wrong guess only costs a hit its bonus.
#[rustfmt::skip]
const ENGLISH_SEASONS: &[(&str, (i8, i8))] = &[
    ("spring", (3, 5)), ("summer", (6, 8)), ("autumn", (9, 11)), ("fall", (9, 11)), ("winter", (12, 2)),
    ("q1", (1, 3)), ("q2", (4, 6)), ("q3", (7, 9)), ("q4", (10, 12)),
];
#[rustfmt::skip]
const CHINESE_SEASONS: &[(&str, (i8, i8))] = &[
    ("春天", (3, 5)), ("春季", (3, 5)), ("夏天", (6, 8)), ("夏季", (6, 8)), ("秋天", (9, 11)), ("秋季", (9, 11)),
    ("冬天", (12, 2)), ("冬季", (12, 2)), ("暑假", (7, 8)), ("寒假", (1, 2)), ("上半年", (1, 6)), ("下半年", (7, 12)),
    ("第一季度", (1, 3)), ("第二季度", (4, 6)), ("第三季度", (7, 9)), ("第四季度", (10, 12)), ("年初", (1, 2)),
];
/// A movable holiday spans all the days on which it can fall.
#[rustfmt::skip]
const HOLIDAYS: &[(&str, (MonthDay, MonthDay))] = &[
    ("christmas", ((12, 24), (12, 26))), ("圣诞", ((12, 24), (12, 26))), ("halloween", ((10, 31), (10, 31))),
    ("thanksgiving", ((11, 22), (11, 28))), ("easter", ((3, 22), (4, 25))), ("new year's", ((12, 31), (1, 1))),
    ("元旦", ((1, 1), (1, 3))), ("春节", ((1, 21), (2, 20))), ("过年", ((1, 21), (2, 20))),
    ("清明", ((4, 4), (4, 6))), ("劳动节", ((5, 1), (5, 5))),
    ("端午", ((5, 28), (6, 25))), ("中秋", ((9, 7), (10, 8))), ("国庆", ((10, 1), (10, 7))),
];
/// After one of these, "May" and "spring" are times, not a name or a verb.
const PREPOSITIONS: &[&str] = &[
    "in", "of", "during", "since", "from", "until", "through", "between", "before", "after",
    "last", "this", "next",
];

/// At most a year of days. It runs into the next year if `last` comes before `first`.
#[derive(Debug, Clone, Copy)]
pub(super) struct NamedDays {
    /// The year of `first`.
    pub year: Option<i16>,
    first: MonthDay,
    last: MonthDay,
    pub is_subject: bool,
}

impl NamedDays {
    fn new(year: Option<i16>, first: MonthDay, last: MonthDay) -> Self {
        Self { year, first, last, is_subject: false }
    }

    pub fn in_month(year: Option<i16>, month: i8, (first, last): Days) -> Self {
        Self::new(year, (month, first), (month, last))
    }

    fn months(year: Option<i16>, (first, last): (i8, i8)) -> Self {
        Self::new(year, (first, 1), (last, 31))
    }

    fn subject(self) -> Self {
        Self { is_subject: true, ..self }
    }

    pub fn between(first: Date, last: Date) -> Self {
        Self::new(Some(first.year()), (first.month(), first.day()), (last.month(), last.day()))
    }

    pub fn is_year(self) -> bool {
        (self.first, self.last) == ((1, 1), (12, 31))
    }

    /// The days from the start of `self` to the end of `end`, unless that is more than a year.
    pub fn until(self, end: Self) -> Option<Self> {
        let implied = end.year.map(|year| year - i16::from(end.last < self.first));
        let agree = self.year.zip(implied).is_none_or(|(given, implied)| given == implied);
        agree.then(|| Self::new(self.year.or(implied), self.first, end.last))
    }

    pub fn in_year(self, year: i16) -> Option<(Date, Date)> {
        let month = Date::new(year + i16::from(self.last < self.first), self.last.0, 1).ok()?;
        let last = month.with().day(self.last.1.min(month.days_in_month())).build().ok()?;
        Some((Date::new(year, self.first.0, self.first.1).ok()?, last))
    }
}

pub(super) fn read(at: &mut Scanner, before: &str) -> Option<NamedDays> {
    let mut words_before =
        before.split_whitespace().rev().filter(|word| !word.eq_ignore_ascii_case("the"));
    let is_led = words_before
        .next()
        .is_some_and(|word| PREPOSITIONS.iter().any(|lead| word.eq_ignore_ascii_case(lead)));
    at.attempt(chinese)
        .or_else(|| {
            at.attempt(|at| written::read(at, DateSetting::Prose)?.ok())
                .map(|day| NamedDays::between(day, day))
        })
        .or_else(|| at.attempt(numeric_month))
        .or_else(|| at.attempt(english_day))
        .or_else(|| at.attempt(|at| english_month(at, is_led)))
        .or_else(|| at.attempt(|at| english_season(at, is_led)))
        .or_else(|| at.attempt(holiday))
        .or_else(|| {
            at.attempt(|at| year(at).filter(|_| is_led))
                .map(|year| NamedDays::months(Some(year), (1, 12)))
        })
}

fn year(at: &mut Scanner) -> Option<i16> {
    at.attempt(|at| at.number(4, 4).filter(|year| (1900..2200).contains(year)))
        .map(|year| year as i16)
}

pub(super) fn year_after(at: &mut Scanner) -> Option<i16> {
    at.attempt(|at| {
        at.skip(" ,");
        at.phrase("of ");
        year(at)
    })
}

fn at_most(number: i32, most: i32) -> Option<i8> {
    (1..=most).contains(&number).then_some(number as i8)
}

fn holiday(at: &mut Scanner) -> Option<NamedDays> {
    let (first, last) = at.lookup(HOLIDAYS)?;
    Some(NamedDays::new(year_after(at), first, last).subject())
}

/// `2026-03`.
fn numeric_month(at: &mut Scanner) -> Option<NamedDays> {
    let year = year(at)?;
    at.one_of("-/")?;
    Some(NamedDays::in_month(Some(year), at_most(at.number(2, 2)?, 12)?, WHOLE_MONTH))
}

/// "March 4th" or "4 March".
fn english_day(at: &mut Scanner) -> Option<NamedDays> {
    let name_first = at.month_name();
    at.skip(" .");
    let day = at_most(at.number(1, 2)?, 31)?;
    at.any(ORDINALS);
    let month = name_first.or_else(|| {
        at.skip(" ");
        at.phrase("of ");
        at.month_name()
    })?;
    Some(NamedDays::in_month(None, month as i8, (day, day)))
}

fn english_month(at: &mut Scanner, is_led: bool) -> Option<NamedDays> {
    let part = at.lookup(ENGLISH_PARTS);
    at.skip(" -");
    let is_plain =
        at.sees(&["january", "february", "july", "september", "october", "november", "december"]);
    let month = at.month_name().filter(|_| !at.sees(&["'s"]))?;
    let year = year_after(at);
    (is_plain || is_led || part.is_some() || year.is_some())
        .then(|| NamedDays::in_month(year, month as i8, part.unwrap_or(WHOLE_MONTH)))
}

fn english_season(at: &mut Scanner, is_led: bool) -> Option<NamedDays> {
    let months = at.lookup(ENGLISH_SEASONS)?;
    let year = year_after(at);
    (is_led || year.is_some()).then(|| NamedDays::months(year, months).subject())
}

fn chinese(at: &mut Scanner) -> Option<NamedDays> {
    let year = at.attempt(|at| {
        let year = year(at)?;
        at.skip(" ");
        at.one_of("年")?;
        at.skip(" 的");
        Some(year)
    });
    at.attempt(|at| chinese_month(at, year))
        .or_else(|| {
            at.lookup(CHINESE_SEASONS).map(|months| NamedDays::months(year, months).subject())
        })
        .or_else(|| {
            year?;
            let months = at.lookup(&[("初", (1, 2)), ("底", (11, 12)), ("末", (11, 12))]);
            Some(NamedDays::months(year, months.unwrap_or((1, 12))))
        })
}

/// 3月, 三月中旬, 3到5月, 3月8日至12日.
fn chinese_month(at: &mut Scanner, year: Option<i16>) -> Option<NamedDays> {
    const THROUGH: &str = "至到-~";
    let month = at_most(at.chinese_number()?, 12)?;
    let last_month =
        at.attempt(|at| at.one_of(THROUGH).and_then(|_| at_most(at.chinese_number()?, 12)));
    at.skip(" ");
    at.any(&["月份", "月"]).then_some(())?;
    if let Some(last_month) = last_month {
        return Some(NamedDays::months(year, (month, last_month)));
    }
    let days = at.attempt(|at| {
        at.skip(" 的");
        at.lookup(CHINESE_PARTS).or_else(|| {
            let first = at_most(at.chinese_number()?, 31)?;
            at.skip(" ");
            let is_day = at.one_of("日号號").is_some();
            let last = at.attempt(|at| {
                at.one_of(THROUGH)?;
                at_most(at.chinese_number()?, 31)
                    .filter(|&last| last > first && at.one_of("日号號").is_some())
            });
            last.or(is_day.then_some(first)).map(|last| (first, last))
        })
    });
    Some(NamedDays::in_month(year, month, days.unwrap_or(WHOLE_MONTH)))
}
