//! The spellings of a date that is yet to come. One with no year is the next of its name.

use jiff::ToSpan;
use jiff::civil::Date;

use super::lead::{Lead, lead_before};
use super::named::{self, NamedDays};
use super::period::{CalendarUnit, Setting, Unit, shift};
use super::scanner::{CHINESE_WEEK, Scanner};
use super::written::{self, DateFlaw, DateSetting, ORDINALS};
use super::{DateError, Every, LunarDay, chinese, english, stretch};

/// A day with no year that passed within this many days is overdue, rather than next year's.
const JUST_PASSED_DAYS: i64 = 14;
const LUNAR: &[&str] = &["农历", "阴历", "旧历", "農曆", "陰曆", "lunar"];

#[derive(Debug, Clone)]
pub(super) enum ComingDate {
    /// One day, or some day between two.
    Days(Date, Date),
    Range(Date, Date),
    Lunar(Date),
    /// The next day with this weekday's name.
    Weekday(Date),
    /// The last day of "for ten days".
    Lasting(Date),
    /// An interval, with its next day if the same words name that.
    Repeats(Every, Option<Date>),
    Unclear(DateError),
}

fn day(date: Date) -> ComingDate {
    ComingDate::Days(date, date)
}

pub(super) fn names_lunar_calendar(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_festival =
        |after: &str| [" new", "新年", "年"].iter().any(|word| after.starts_with(word));
    LUNAR.iter().any(|name| text.split(name).skip(1).any(|after| !is_festival(after)))
}

/// Reads a coming date. With `is_lunar`, a month and a day are those of the lunar calendar.
pub(super) fn read(at: &mut Scanner, setting: Setting, is_lunar: bool) -> Option<ComingDate> {
    let today = setting.today;
    let is_solar = ["阳历", "公历", "陽曆"]
        .iter()
        .any(|name| setting.before.trim_end_matches(['是', ' ']).ends_with(name));
    let is_lunar = is_lunar && !is_solar;
    at.attempt(|at| repetition(at, today))
        .or_else(|| at.attempt(|at| lunar(at, today, is_lunar)))
        .or_else(|| at.attempt(noted_week))
        .or_else(|| at.attempt(|at| day_range(at, today)))
        .or_else(|| at.attempt(full))
        .or_else(|| at.attempt(|at| relative(at, setting)))
        .or_else(|| at.attempt(|at| by_name(at, setting, is_lunar)))
        .or_else(|| at.attempt(|at| numeric(at, setting)))
        .or_else(|| at.attempt(|at| day_of_month(at, setting)))
        .or_else(|| at.attempt(|at| weekday(at, setting)))
        .or_else(|| at.attempt(|at| length(at, setting)))
}

fn repetition(at: &mut Scanner, today: Date) -> Option<ComingDate> {
    #[rustfmt::skip]
    const WORDS: &[(&str, Every)] = &[
        ("yearly", Every::Year), ("annually", Every::Year), ("once a year", Every::Year), ("once a month", Every::Month),
        ("once a week", Every::Week), ("每年", Every::Year), ("每个月", Every::Month), ("每個月", Every::Month), ("每月", Every::Month),
    ];
    const UNITS: &[(&str, Every)] =
        &[("year", Every::Year), ("month", Every::Month), ("week", Every::Week)];
    let weekly = |weekday| ComingDate::Repeats(Every::Week, super::period::coming(today, weekday));
    if at.any(&["every ", "each "]) {
        return at
            .weekday()
            .map(weekly)
            .or_else(|| Some(ComingDate::Repeats(at.lookup(UNITS)?, None)));
    }
    // "Pay it monthly" says how often, and "the monthly report" says which.
    let adverb = at.attempt(|at| {
        let every = at.lookup(&[("monthly", Every::Month), ("weekly", Every::Week)])?;
        (at.peek() != Some(' ') || at.sees(&[" on", " by", " from"])).then_some(every)
    });
    if let Some(every) = adverb.or_else(|| at.lookup(WORDS)) {
        let end = (every == Every::Month && at.any(&["月底", "底", "最后一天"]))
            .then(|| today.last_of_month());
        return Some(ComingDate::Repeats(every, end));
    }
    (at.any(&["每个", "每"]) && at.any(CHINESE_WEEK)).then_some(())?;
    Some(at.chinese_weekday().map_or(ComingDate::Repeats(Every::Week, None), weekly))
}

/// 腊月廿三, 农历八月十五, "the 15th day of the 8th lunar month".
fn lunar(at: &mut Scanner, today: Date, is_lunar: bool) -> Option<ComingDate> {
    let year = at.attempt(|at| at.number(4, 4).filter(|_| at.phrase("年")));
    at.any(LUNAR);
    let in_english = |at: &mut Scanner| {
        let day = ordinal(at).filter(|_| at.any(&[" day of the ", " of the "]))?;
        Some((ordinal(at).filter(|_| at.any(&[" lunar month", " month"]))?, day, false))
    };
    let in_chinese = |at: &mut Scanner| {
        let named = at.lookup(&[("正", 1), ("冬", 11), ("腊", 12), ("臘", 12)]);
        let month = named.or_else(|| at.chinese_number()).filter(|_| at.phrase("月"))?;
        let tens = at.lookup(&[("初", 0), ("廿", 20)]);
        let day = tens.unwrap_or(0) + at.chinese_number()?;
        at.one_of("日号號");
        Some((month, day, named.or(tens).is_some()))
    };
    let (month, day, is_spelled_so) = at.attempt(in_english).or_else(|| in_chinese(at))?;
    ((is_lunar || is_spelled_so) && (1..=12).contains(&month) && (1..=30).contains(&day))
        .then_some(())?;
    // A lunar month never begins before the solar month of its number.
    let from = year.and_then(|year| Date::new(year as i16, month as i8, 1).ok()).unwrap_or(today);
    LunarDay { month: month as i8, day: day as i8 }.on_or_after(from).map(ComingDate::Lunar)
}

fn ordinal(at: &mut Scanner) -> Option<i32> {
    const WORDS: &str =
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    let in_digits = at.attempt(|at| at.number(1, 2).filter(|_| at.any(ORDINALS)));
    in_digits.or_else(|| {
        WORDS.split(' ').zip(1..).find_map(|(word, number)| at.phrase(word).then_some(number))
    })
}

/// Reads a week in the form that [`super::make_absolute`] notes it.
fn noted_week(at: &mut Scanner) -> Option<ComingDate> {
    let in_english = at.phrase("week of ");
    let monday = written::read(at, DateSetting::Prose)?.ok()?;
    (in_english || at.phrase(" 当周"))
        .then(|| ComingDate::Days(monday, monday.saturating_add(6.days())))
}

/// "3 to 10 May" or "May 3-10".
fn day_range(at: &mut Scanner, today: Date) -> Option<ComingDate> {
    let number = |at: &mut Scanner| {
        at.skip(" ");
        at.number(1, 2).inspect(|_| _ = at.any(ORDINALS))
    };
    let name_first = at.month_name();
    let first = number(at).filter(|_| at.any(&["-", " - ", " to the", " to", " until"]))?;
    let last =
        number(at).filter(|last| first < *last && !at.sees(&["am", "pm", " am", " pm", ":"]))?;
    let month = name_first.or_else(|| at.any(&[" of ", " "]).then(|| at.month_name())?)?;
    let (first, last) = next(
        NamedDays::in_month(named::year_after(at), month as i8, (first as i8, last as i8)),
        today,
    )?;
    Some(ComingDate::Range(first, last))
}

fn full(at: &mut Scanner) -> Option<ComingDate> {
    let from = at.rest();
    let read = written::read(at, DateSetting::Prose)?;
    let value = &from[..from.len() - at.rest().len()];
    // A run of digits is as likely the number of an order.
    if value.bytes().all(|byte| byte.is_ascii_digit()) || at.sees(&[".md", "_"]) {
        return None;
    }
    Some(match read {
        Ok(date) => day(date),
        Err(DateFlaw::Impossible) => ComingDate::Unclear(DateError::Impossible(value.into())),
        Err(DateFlaw::Ambiguous { day_first, month_first }) => {
            ComingDate::Unclear(DateError::Ambiguous {
                value: value.into(),
                day_first,
                month_first,
            })
        }
    })
}

fn relative(at: &mut Scanner, setting: Setting) -> Option<ComingDate> {
    let period: CalendarUnit =
        at.attempt(|at| english::read(at, setting)).or_else(|| chinese::read(at, setting))?;
    let (first, last) = next(stretch::whole(period)?, setting.today)?;
    Some(ComingDate::Days(first, last))
}

fn next(named: NamedDays, today: Date) -> Option<(Date, Date)> {
    if let Some(year) = named.year {
        return named.in_year(year);
    }
    // 29 February may be years away.
    let mut days = (today.year() - 1..=today.year() + 8).filter_map(|year| named.in_year(year));
    let earliest = |(first, last): &(Date, Date)| {
        today.saturating_sub(if first == last { JUST_PASSED_DAYS } else { 0 }.days())
    };
    days.find(|days| days.1 >= earliest(days))
}

/// "20 November", "in early May", 10月15日, "before Christmas".
fn by_name(at: &mut Scanner, setting: Setting, is_lunar: bool) -> Option<ComingDate> {
    let Setting { before, from, today } = setting;
    if at.digit_count() > 4 {
        return None;
    }
    let is_next = before.to_lowercase().ends_with("next ");
    let lead = lead_before(before).or(is_next.then_some(Lead::On));
    let named = named::read(at, if lead.is_some() { "in" } else { "" })?;
    let phrase = &from[..from.len() - at.rest().len()];
    let (first, last) = next(named, today)?;
    if first == last {
        // "Step 3 may fail".
        if phrase.ends_with(" may") && lead.is_none() {
            return None;
        }
        let lunar = LunarDay { month: first.month(), day: first.day() };
        return match is_lunar && named.year.is_none() {
            true => lunar.on_or_after(today).map(ComingDate::Lunar),
            false => Some(day(first)),
        };
    } else if phrase.contains(['日', '号', '號']) && phrase.contains(['到', '至', '-', '~', '～'])
    {
        return Some(ComingDate::Range(first, last));
    }
    // In "the November invoice" and 交11月的房租, the month says which one, and not when.
    let says_when = match phrase.is_ascii() {
        true => {
            let is_year = named.is_year() && lead != Some(Lead::On);
            (lead.is_some() || before.ends_with(['(', '（']))
                && !is_year
                && !before.ends_with("for ")
        }
        false => {
            let goes_on = at
                .peek()
                .is_none_or(|c| !c.is_alphabetic() || "前之以内要得到过截去再把给".contains(c));
            !at.sees(&["的"])
                && (goes_on
                    || before.is_empty()
                    || before.ends_with(['我', '在', '到', '于', '是']))
        }
    };
    let from = if is_next && first <= today { last.tomorrow().ok()? } else { today };
    next(named, from).filter(|_| says_when).map(|(first, last)| ComingDate::Days(first, last))
}

/// "By 15/3". Only Chinese is sure to put the month first.
fn numeric(at: &mut Scanner, Setting { before, from, today }: Setting) -> Option<ComingDate> {
    let first = at.number(1, 2).filter(|_| at.phrase("/"))?;
    let second = at.number(1, 2).filter(|_| !at.sees(&["/", " of"]))?;
    let date = |month: i32, day: i32| {
        Some(next(NamedDays::in_month(None, month as i8, (day as i8, day as i8)), today)?.0)
    };
    let (day_first, month_first) = (date(second, first), date(first, second));
    if at.sees(&["前", "之前", "以前", "号", "日", "到期", "截止"]) {
        return month_first.map(day);
    }
    let word = before.split_whitespace().next_back()?.to_lowercase();
    ["by", "before", "due", "on", "until"].contains(&word.as_str()).then_some(())?;
    match (day_first, month_first) {
        (Some(day_first), Some(month_first)) if day_first != month_first => {
            let value = from[..from.len() - at.rest().len()].into();
            Some(ComingDate::Unclear(DateError::Ambiguous { value, day_first, month_first }))
        }
        _ => day_first.or(month_first).map(day),
    }
}

/// "On the 15th", 15号.
fn day_of_month(at: &mut Scanner, Setting { before, today, .. }: Setting) -> Option<ComingDate> {
    let in_english = |at: &mut Scanner| {
        let number = at.number(1, 2).filter(|_| at.any(ORDINALS) && before.ends_with("the "))?;
        if at.phrase(" of next month") {
            return Some((number, shift(today, 1, Unit::Month)?.first_of_month()));
        }
        // Anything else makes it "the 3rd floor".
        let ends = at.peek() != Some(' ')
            || at.sees(&[
                " of every",
                " of each",
                " of the month",
                " of this month",
                " every",
                " each",
                " at",
                " to",
                " and",
                " in",
                " for",
                " (",
            ]);
        (ends
            && at.peek() != Some('-')
            && (lead_before(before).is_some() || before.ends_with("day the ")))
        .then_some((number, today))
    };
    let in_chinese = |at: &mut Scanner| {
        let number = at.chinese_number()?;
        let is_day = at.one_of("号號").is_some() || before.ends_with('月') && at.phrase("日");
        let is_label = at.peek().is_some_and(|c| "线楼房门院车机床桌位口馆柜厅电字".contains(c))
            || before.ends_with(['第', '路', '街', '弄']);
        (is_day && !is_label).then_some((number, today))
    };
    let (number, from) = at.attempt(in_english).or_else(|| in_chinese(at))?;
    let mut days = from.series(1.day()).take(62);
    days.find(|date| i32::from(date.day()) == number).map(day)
}

/// A bare weekday, which is never today: whoever meant today would have said so.
fn weekday(at: &mut Scanner, setting: Setting) -> Option<ComingDate> {
    let weekday = at.weekday().or_else(|| at.any(CHINESE_WEEK).then(|| chinese::weekday(at))?)?;
    let is_habit = at.sees(&[" mornings", " afternoons", " evenings", " nights"])
        || setting.before.ends_with("other ");
    let is_counted = setting.before.ends_with(|c| "上下个一两二三四每隔".contains(c));
    (!is_habit && !is_counted)
        .then(|| setting.today.nth_weekday(1, weekday).ok().map(ComingDate::Weekday))?
}

/// "For ten days", 吃七天.
fn length(at: &mut Scanner, Setting { before, today, .. }: Setting) -> Option<ComingDate> {
    const CHINESE_UNITS: &[(&str, Unit)] =
        &[("天", Unit::Day), ("周", Unit::Week), ("个星期", Unit::Week), ("个月", Unit::Month)];
    let (count, unit) = if at.any(&["for the next ", "for another ", "for "]) {
        let count =
            at.number(1, 3).or_else(|| at.lookup(english::COUNTS)).filter(|_| at.phrase(" "))?;
        at.phrase("more ");
        (
            count,
            at.lookup(english::UNITS).filter(|unit| {
                *unit != Unit::Year && !at.sees(&[" now", " already", " a ", " each", " every"])
            })?,
        )
    } else {
        let lasts =
            ["吃", "服", "待", "住", "为期", "接下来", "未来", "出差", "休假", "请假", "休息"];
        let count =
            at.chinese_number().filter(|_| lasts.iter().any(|verb| before.ends_with(verb)))?;
        (count, at.lookup(CHINESE_UNITS).filter(|_| !at.sees(&["了"]))?)
    };
    shift(today, count, unit).map(ComingDate::Lasting)
}
