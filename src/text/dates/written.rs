//! The spellings of a full date: year, month and day.

use jiff::civil::Date;

use super::scanner::{Scanner, chinese_digit, fold};

/// Where a date stands decides how loose its spelling may be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DateSetting {
    Field,
    Prose,
    Path,
}

pub(super) enum DateFlaw {
    Ambiguous { day_first: Date, month_first: Date },
    Impossible,
}

type ParsedDate = Result<Date, DateFlaw>;

/// What may stand between a month's name and the numbers around it.
const GAP: &str = " ,.-/_";
pub(super) const ORDINALS: &[&str] = &["st", "nd", "rd", "th"];

/// Every unambiguous date in `text`, in order.
pub(super) fn all(text: &str, place: DateSetting) -> impl Iterator<Item = Date> {
    let mut previous = ' ';
    // Most names and lines have no digit, and then nothing needs to be tried.
    let has_digit = text.chars().any(|c| fold(c).is_ascii_digit() || c == '年');
    let text = if has_digit { text } else { "" };
    text.char_indices().filter_map(move |(offset, c)| {
        let c = fold(c);
        let before = std::mem::replace(&mut previous, c);
        let starts = match c {
            '0'..='9' => !before.is_ascii_digit(),
            'a'..='z' => !before.is_ascii_alphabetic() && "jfmasond".contains(c),
            _ => matches!(c, '一' | '二'),
        };
        let starts = starts && !(place == DateSetting::Prose && is_version(text, offset));
        starts.then(|| read(&mut Scanner::new(&text[offset..]), place)?.ok())?
    })
}

/// Whether a dotted number at `offset` follows a name, as in `OpenClaw 2026.4.1` or `v2026.4.1`.
pub(super) fn is_version(text: &str, offset: usize) -> bool {
    const BEFORE_A_DATE: &str = "on since until till by from to before after and of in for date dated \
        due noted updated created log notes";
    let (before, number) = text.split_at(offset);
    let is_dotted = || {
        let mut at = Scanner::new(number);
        at.number(4, 4).and_then(|_| at.one_of(".")).is_some() && at.peek() != Some('0')
    };
    let follows_name = || {
        let before = before.strip_suffix([' ', '@']).unwrap_or(before);
        let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let leads_to_date = BEFORE_A_DATE.split(' ').any(|known| known.eq_ignore_ascii_case(word))
            || Scanner::new(word).weekday().is_some();
        before.ends_with("版本") || !word.is_empty() && !leads_to_date
    };
    is_dotted() && follows_name()
}

/// Reads the date that starts here, or gives `None` if this is not spelled like one.
pub(super) fn read(at: &mut Scanner, place: DateSetting) -> Option<ParsedDate> {
    let reading = at
        .attempt(|at| year_first(at, place))
        .or_else(|| at.attempt(compact))
        .or_else(|| at.attempt(east_asian))
        .or_else(|| at.attempt(month_name_first))
        .or_else(|| at.attempt(day_then_month_name))
        .or_else(|| at.attempt(year_last))?;
    // Outside a field, a number such as 8080-10-12 is far likelier to be something else.
    let plausible =
        |date: &Date| place == DateSetting::Field || (1900..2200).contains(&date.year());
    reading.as_ref().map_or(true, plausible).then_some(reading)
}

fn date(year: i32, month: i32, day: i32) -> Option<Date> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn checked(year: i32, month: i32, day: i32) -> Option<ParsedDate> {
    Some(date(year, month, day).ok_or(DateFlaw::Impossible))
}

fn year_first(at: &mut Scanner, place: DateSetting) -> Option<ParsedDate> {
    let separators = match place {
        DateSetting::Field => "-/._ ",
        DateSetting::Prose => "-/._",
        DateSetting::Path => "-/._\\ ",
    };
    let separator = |at: &mut Scanner| {
        let found = at.one_of(separators);
        if place == DateSetting::Field {
            at.skip(" ");
        }
        found
    };
    let year = at.number(4, 4)?;
    let first = separator(at)?;
    let month = at.number(1, 2).or_else(|| at.month_name())?;
    let second = separator(at)?;
    // In `2026-05/3-ideas.md` the 3 counts files, and in `2026-05.1` it counts releases.
    let day = match place {
        _ if first == second => at.number(1, 2)?,
        DateSetting::Prose => return None,
        DateSetting::Field | DateSetting::Path => at.number(2, 2)?,
    };
    checked(year, month, day)
}

/// `20260511`, perhaps with the time run on.
fn compact(at: &mut Scanner) -> Option<ParsedDate> {
    let length = at.digit_count();
    if !matches!(length, 8 | 12 | 14) {
        return None;
    }
    let (year, month, day) = (at.digits(4)?, at.digits(2)?, at.digits(2)?);
    if length > 8 && (at.digits(2)? > 23 || at.digits(length - 10).is_none()) {
        return None;
    }
    let inside_hash = at.peek().is_some_and(|c| c.is_ascii_hexdigit());
    (!inside_hash).then(|| checked(year, month, day))?
}

fn east_asian(at: &mut Scanner) -> Option<ParsedDate> {
    let unit = |at: &mut Scanner, units: &str| {
        at.skip(" ");
        at.one_of(units)?;
        at.skip(" /\\");
        Some(())
    };
    let year = at
        .number(4, 4)
        .or_else(|| (0..4).try_fold(0, |sum, _| Some(sum * 10 + at.take(chinese_digit)?)))?;
    unit(at, "年년")?;
    let month = at.chinese_number()?;
    unit(at, "月월")?;
    let day = at.chinese_number()?;
    // Without 日, the number may count something else: 2026年5月3个项目.
    let ends = unit(at, "日号號일").is_some() || !at.peek().is_some_and(char::is_alphabetic);
    ends.then(|| checked(year, month, day))?
}

fn day_of_month(at: &mut Scanner) -> Option<i32> {
    let day = at.number(1, 2)?;
    at.any(ORDINALS);
    Some(day)
}

fn month_name_first(at: &mut Scanner) -> Option<ParsedDate> {
    let month = at.month_name()?;
    at.skip(GAP);
    let day = day_of_month(at)?;
    at.skip(GAP);
    at.attempt(clock_before_year);
    checked(at.number(4, 4)?, month, day)
}

/// The `09:30:00 UTC ` that the `date` command prints before the year.
fn clock_before_year(at: &mut Scanner) -> Option<()> {
    at.number(1, 2)?;
    at.one_of(":")?;
    at.skip("0123456789:");
    at.skip("abcdefghijklmnopqrstuvwxyz ");
    Some(())
}

fn day_then_month_name(at: &mut Scanner) -> Option<ParsedDate> {
    let day = day_of_month(at)?;
    at.skip(GAP);
    at.phrase("of ");
    let month = at.month_name()?;
    at.skip(GAP);
    checked(at.number(4, 4)?, month, day)
}

fn year_last(at: &mut Scanner) -> Option<ParsedDate> {
    let first = at.number(1, 2)?;
    let separator = at.one_of("-/._")?;
    let second = at.number(1, 2)?;
    at.take(|c| (c == separator).then_some(()))?;
    let year = at.number(4, 4)?;
    Some(match (date(year, second, first), date(year, first, second)) {
        (Some(day_first), Some(month_first)) if day_first != month_first => {
            Err(DateFlaw::Ambiguous { day_first, month_first })
        }
        (day_first, month_first) => day_first.or(month_first).ok_or(DateFlaw::Impossible),
    })
}
