//! Relative dates in English.

use jiff::civil::{Date, Weekday};

use super::period::{CalendarUnit, Setting, Unit, coming, counted, in_week_of, shift};
use super::scanner::Scanner;

#[rustfmt::skip]
const NAMED_DAYS: &[(&str, i32)] = &[
    ("day after tomorrow", 2), ("day before yesterday", -2), ("a fortnight ago", -14), ("today", 0), ("tonight", 0),
    ("this morning", 0), ("this afternoon", 0), ("this evening", 0), ("tomorrow", 1),
    ("tmrw", 1), ("yesterday", -1), ("last night", -1),
];
const STEPS: &[(&str, i32)] = &[("this ", 0), ("next ", 1), ("last ", -1)];
#[rustfmt::skip]
pub(super) const UNITS: &[(&str, Unit)] = &[
    ("day", Unit::Day), ("days", Unit::Day), ("week", Unit::Week), ("weeks", Unit::Week),
    ("month", Unit::Month), ("months", Unit::Month), ("year", Unit::Year), ("years", Unit::Year),
];
#[rustfmt::skip]
pub(super) const COUNTS: &[(&str, i32)] = &[
    ("a", 1), ("one", 1), ("two", 2), ("three", 3), ("four", 4), ("five", 5), ("six", 6),
    ("seven", 7), ("eight", 8), ("nine", 9), ("ten", 10), ("eleven", 11), ("twelve", 12),
    ("fourteen", 14), ("fifteen", 15), ("twenty", 20), ("thirty", 30),
];
/// After these, "last week" is a stretch of time or the last of a series, and "a year" is part of
/// a longer number.
const NOT_FROM_TODAY: &str =
    "the my your his her our their its every each twenty thirty forty fifty sixty hundred half";
const RECURRING: &str = "every each weekly monthly usually always never normally";
const FUTURE: &str = "will won't i'll we'll it'll need needs must should going due remind plan \
    planned planning decided agreed scheduled booked promised postponed";
const PAST: &str = "was were did didn't had went got came saw met took made ran sent paid left \
    bought wrote built broke spoke told found gave won lost ate flew drove began";

pub(super) fn read(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let joined = |c: char| c.is_ascii_alphanumeric() || "/\\_-.#@$=".contains(c);
    if !at.peek()?.is_ascii_alphanumeric() || setting.before.ends_with(joined) {
        return None;
    }
    let period = at
        .attempt(|at| named_day(at, setting))
        .or_else(|| at.attempt(|at| end_of(at, setting)))
        .or_else(|| at.attempt(|at| weekday(at, setting)))
        .or_else(|| at.attempt(|at| stepped(at, setting)))
        .or_else(|| at.attempt(|at| distance(at, setting)))?;
    if period.0 == Unit::Day {
        at.any(&[" morning", " afternoon", " evening", " night"]);
    }
    at.phrase("'s");
    (!is_part_of_name(*at)).then_some(period)
}

/// `today.md`, `today()`, `today_count`.
fn is_part_of_name(mut at: Scanner) -> bool {
    at.one_of("_(=0123456789").is_some()
        || (at.one_of("./-").is_some() && at.peek().is_some_and(|c| c.is_ascii_alphanumeric()))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn counts_from_today(setting: Setting) -> bool {
    let (before, _) = setting.clause();
    !before.split_whitespace().next_back().is_some_and(|word| is_listed(NOT_FROM_TODAY, word))
}

fn clause_has(setting: Setting, test: impl Fn(&str) -> bool) -> bool {
    let (before, from) = setting.clause();
    before.split(' ').chain(from.split(' ')).any(test)
}

fn is_recurring(setting: Setting) -> bool {
    clause_has(setting, |word| is_listed(RECURRING, word))
}

pub(super) fn is_past(setting: Setting) -> bool {
    let (before, _) = setting.clause();
    let past = |word: &str| {
        is_listed(PAST, word) || (word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed"))
    };
    // "Be finished" and "is closed" are passives, which say nothing of the past.
    let ahead =
        |word: &str| is_listed(FUTURE, word) || is_listed("be is are am i'm we're get want", word);
    let before = before.replace("ve got", "ve").replace("s got", "s");
    before.split(' ').any(past) && !before.split(' ').any(ahead)
}

fn named_day(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let is_last = at.sees(&["last"]);
    // "Edge of Tomorrow" is a title.
    if setting.before.ends_with(" of ") && setting.from.starts_with(char::is_uppercase) {
        return None;
    }
    let days = at.lookup(NAMED_DAYS)?;
    (!is_last || counts_from_today(setting)).then(|| counted(setting.today, days, Unit::Day))?
}

fn end_of(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    at.phrase("end of ").then_some(())?;
    let step = at.lookup(STEPS).unwrap_or_else(|| {
        at.phrase("the ");
        0
    });
    let unit = at.lookup(UNITS)?;
    let date = shift(setting.today, step, unit)?;
    let period = match unit {
        Unit::Day => return None,
        Unit::Week => CalendarUnit(Unit::Week, date),
        Unit::Month => CalendarUnit(Unit::Day, date.last_of_month()),
        Unit::Year => CalendarUnit(Unit::Day, date.last_of_year()),
    };
    (!is_recurring(setting) && (step != 0 || !is_past(setting))).then_some(period)
}

/// "By Friday", "on Friday", "this coming Friday", "Friday next week".
fn weekday(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let today = setting.today;
    let is_deadline = at.any(&["by ", "before ", "until ", "till ", "due ", "this coming "]);
    let is_on = !is_deadline && at.phrase("on ");
    let is_behind = !is_deadline && !is_on && at.any(&["since ", "this past "]);
    let weekday = at.weekday()?;
    let named_week = at.attempt(|at| {
        at.any(&[" of ", " "]);
        let step = at.lookup(STEPS)?;
        at.phrase("week").then_some(step)
    });
    let is_plural = at.sees(&[" mornings", " afternoons", " evenings", " nights"]);
    let date = match named_week {
        Some(step) => in_week_of(shift(today, step, Unit::Week)?, weekday)?,
        None if !(is_deadline || is_on || is_behind) || is_plural || is_recurring(setting) => {
            return None;
        }
        // Said on a Friday, "on Friday" is as likely a week away as today.
        None if is_on && weekday == today.weekday() => return None,
        None if is_behind || is_past(setting) => latest(today, weekday)?,
        None => coming(today, weekday)?,
    };
    Some(CalendarUnit(Unit::Day, date))
}

fn latest(today: Date, weekday: Weekday) -> Option<Date> {
    today.nth_weekday(-1, weekday).ok()
}

/// "Next Friday", "last month", "this weekend".
fn stepped(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let today = setting.today;
    let step = at.lookup(STEPS)?;
    let week = shift(today, step, Unit::Week)?;
    let period = if let Some(weekday) = at.weekday() {
        let date = match step {
            -1 => latest(today, weekday),
            0 if weekday != today.weekday() && is_past(setting) => latest(today, weekday),
            0 => coming(today, weekday),
            _ => in_week_of(week, weekday),
        };
        CalendarUnit(Unit::Day, date?)
    } else if at.phrase("weekend") {
        let saturday = in_week_of(week, Weekday::Saturday)?;
        let is_over = step == 0 && saturday > today && is_past(setting);
        CalendarUnit(Unit::Day, shift(saturday, -i32::from(is_over), Unit::Week)?)
    } else {
        let is_plural = at.sees(&["weeks", "months", "years"]);
        let unit = at.lookup(UNITS).filter(|&unit| unit != Unit::Day && !is_plural)?;
        let weekday = at
            .attempt(|at| (unit == Unit::Week && at.any(&[" on ", " "])).then(|| at.weekday())?);
        match weekday {
            Some(weekday) => CalendarUnit(Unit::Day, in_week_of(week, weekday)?),
            None => CalendarUnit(unit, shift(today, step, unit)?),
        }
    };
    (step == 0 || (counts_from_today(setting) && !at.sees(&[" of"]))).then_some(period)
}

/// "In three days", "two weeks ago", "a week from today".
fn distance(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let is_in = at.phrase("in ");
    let count = at.number(1, 3).or_else(|| at.lookup(COUNTS))?;
    at.one_of(" ")?;
    let unit = at.lookup(UNITS)?;
    let count = if at.phrase(" ago") {
        -count
    } else if at.any(&[" from now", " from today", "' time", "'s time"]) {
        count
    } else if at.phrase(" from tomorrow") {
        return counted(shift(setting.today, 1, Unit::Day)?, count, unit);
    } else {
        // "Built it in three days" and "twice in a week" are lengths of time.
        let is_length = |word: &str| is_listed("once twice times first haven't hasn't can", word);
        let is_ahead = is_in
            && !at.sees(&[" or", " and", " of"])
            && !is_past(setting)
            && !is_recurring(setting)
            && !clause_has(setting, is_length);
        is_ahead.then_some(count)?
    };
    (is_in || counts_from_today(setting)).then(|| counted(setting.today, count, unit))?
}
