//! Relative dates in Chinese.
//!
//! Words have no spaces between them, so each phrase lists the neighbours that would make its
//! first or last character part of another word: 如今|天气, 说明|天, 一下|周报.

use jiff::civil::{Date, Weekday};

use super::period::{CalendarUnit, Setting, Unit, coming, counted, in_week_of, shift};
use super::scanner::{CHINESE_WEEK, Scanner, chinese_digit, fold};

#[rustfmt::skip]
const NAMED_DAYS: &[(&str, i32)] = &[
    ("大后天", 3), ("大後天", 3), ("大前天", -3), ("今天", 0), ("今日", 0), ("今晚", 0), ("今早", 0),
    ("明天", 1), ("明日", 1), ("明晚", 1), ("明早", 1), ("后天", 2), ("後天", 2), ("昨天", -1),
    ("昨日", -1), ("昨晚", -1), ("昨夜", -1), ("前天", -2),
];
const NAMED_YEARS: &[(&str, i32)] =
    &[("今年", 0), ("明年", 1), ("后年", 2), ("去年", -1), ("前年", -2)];
#[rustfmt::skip]
const STEPS: &[(&str, i32)] = &[
    ("下下", 2), ("上上", -2), ("下", 1), ("上", -1), ("这", 0), ("這", 0), ("本", 0),
];
/// A phrase's first character, and the characters before it that it would belong to instead.
#[rustfmt::skip]
const BOUND_TO: &[(char, &str)] = &[
    ('今', "如至当现而迄古"),
    ('明', "说說证表发文透黎光声清注聪小查标写指昆失鲜简"),
    ('后', "然以之最此随先前落背午饭课售婚产术往今而"),
    ('後', "然以之最此先前"),
    ('前', "之以目提当从此眼面先日生年"),
    ('去', "过失除减"),
    ('上', "加马晚早以线网路赶碰遇配"),
    ('下', "一以线剩留楼私"),
    ('本', "版基成日根文脚样资"),
];

pub(super) fn read(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let first = at.peek()?;
    if !(first.is_ascii_digit() || ('一'..='鿿').contains(&first)) {
        return None;
    }
    let period = at
        .attempt(|at| named_day(at, setting.today))
        .or_else(|| at.attempt(|at| named_year(at, setting.today)))
        .or_else(|| at.attempt(|at| stepped(at, setting.today)))
        .or_else(|| at.attempt(|at| unanchored(at, setting)))
        .or_else(|| at.attempt(|at| distance(at, setting)))?;
    (!is_bound(first, setting.before)).then_some(period)
}

fn is_bound(first: char, before: &str) -> bool {
    let ends_another_word = ["比如", "例如", "假如", "正如", "截至", "直至", "甚至"];
    !ends_another_word.iter().any(|word| before.ends_with(word))
        && BOUND_TO
            .iter()
            .any(|&(c, binders)| c == first && before.ends_with(|last| binders.contains(last)))
}

fn named_day(at: &mut Scanner, today: Date) -> Option<CalendarUnit> {
    let is_other_word =
        at.sees(&["后天性", "后天的努力", "后天努力", "后天形成", "后天培养", "今日头条"]);
    let days = at.lookup(NAMED_DAYS).filter(|_| !is_other_word)?;
    counted(today, days, Unit::Day)
}

fn named_year(at: &mut Scanner, today: Date) -> Option<CalendarUnit> {
    let date = shift(today, at.lookup(NAMED_YEARS)?, Unit::Year)?;
    if at.any(&["年底", "年末", "底"]) {
        return Some(CalendarUnit(Unit::Day, date.last_of_year()));
    }
    let month = at.attempt(|at| {
        at.skip(" ");
        let month = at.chinese_number()?;
        at.skip(" ");
        at.any(&["月份", "月"]).then(|| Date::new(date.year(), month.try_into().ok()?, 1).ok())?
    });
    at.phrase("初");
    match month {
        Some(month) => Some(within_month(at, month)),
        None => (!at.sees(&["轻", "代"])).then_some(CalendarUnit(Unit::Year, date)),
    }
}

/// Narrows a month by the 底 or 15号 that follows it.
fn within_month(at: &mut Scanner, month: Date) -> CalendarUnit {
    if at.any(&["月底", "月末", "底", "末"]) {
        return CalendarUnit(Unit::Day, month.last_of_month());
    }
    let day = at.attempt(|at| {
        at.skip(" 的");
        let day = at.chinese_number()?;
        at.skip(" ");
        at.one_of("号號日")?;
        month.with().day(day.try_into().ok()?).build().ok()
    });
    at.any(&["月初", "初", "中旬", "上旬", "下旬"]);
    day.map_or(CalendarUnit(Unit::Month, month), |day| CalendarUnit(Unit::Day, day))
}

/// 下周三, 上个月, 这周末.
fn stepped(at: &mut Scanner, today: Date) -> Option<CalendarUnit> {
    let step = at.lookup(STEPS)?;
    at.one_of("个個");
    if at.phrase("月") {
        let month = shift(today, step, Unit::Month)?;
        return (!at.sees(&["饼", "亮", "球", "子", "度", "台"])).then(|| within_month(at, month));
    }
    if !at.any(CHINESE_WEEK) || at.sees(&["围", "边", "期", "年", "转", "报"]) {
        return None;
    }
    let week = shift(today, step, Unit::Week)?;
    let weekday = at.attempt(|at| {
        at.phrase("的");
        at.any(CHINESE_WEEK);
        at.phrase("末").then_some(Weekday::Saturday).or_else(|| weekday(at))
    });
    Some(match weekday {
        Some(weekday) => CalendarUnit(Unit::Day, in_week_of(week, weekday)?),
        None => CalendarUnit(Unit::Week, week),
    })
}

/// The 三 of 下周三, but not the 一 of 下周一起.
pub(super) fn weekday(at: &mut Scanner) -> Option<Weekday> {
    let is_other_word = at.sees(&[
        "一起", "一定", "一直", "一般", "一样", "一共", "一切", "天气", "天天", "日程", "日常",
        "日本",
    ]);
    let weekday = at.chinese_weekday()?;
    (!is_other_word && !at.sees(&["次", "个", "天"])).then_some(weekday)
}

/// 月底 and 周五前, which mean the coming one unless they recur.
fn unanchored(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    let today = setting.today;
    let date = if at.any(&["月底", "月末"]) {
        today.last_of_month()
    } else if at.any(&["年底", "年末"]) {
        today.last_of_year()
    } else {
        let weekday = at.any(CHINESE_WEEK).then(|| weekday(at))??;
        // A bare weekday is as often a habit or a day gone by.
        let mut after = *at;
        after.any(&["上午", "中午", "下午", "晚上", "早上", "下班"]);
        after
            .sees(&["前", "之前", "以前", "要", "截止", "到期"])
            .then(|| coming(today, weekday))??
    };
    let (before, from) = setting.clause();
    let has_own_anchor =
        before.trim_end().ends_with(|c| is_numeral(c) || "个個月年上下周".contains(c));
    let recurs = ["每", "通常", "一般", "总是", "都"]
        .iter()
        .any(|word| before.contains(word) || from.contains(word));
    (!has_own_anchor && !recurs).then_some(CalendarUnit(Unit::Day, date))
}

fn is_numeral(c: char) -> bool {
    fold(c).is_ascii_digit() || chinese_digit(c).is_some() || "十百千几".contains(c)
}

/// 三天后, 两个月前.
fn distance(at: &mut Scanner, setting: Setting) -> Option<CalendarUnit> {
    const UNITS: &[(&str, Unit)] = &[
        ("天", Unit::Day),
        ("周", Unit::Week),
        ("星期", Unit::Week),
        ("个星期", Unit::Week),
        ("个礼拜", Unit::Week),
        ("个月", Unit::Month),
        ("個月", Unit::Month),
        ("年", Unit::Year),
    ];
    // 服药三天后 counts from the dose, not from today.
    const OTHER_ANCHORS: &str = "第每期药术束始货款册完了满续等用过.-~至";
    if setting.before.ends_with(is_numeral) {
        return None;
    }
    let count = at.chinese_number()?;
    at.skip(" ");
    let unit = at.lookup(UNITS)?;
    at.one_of("之以");
    let sign = if at.one_of("前后後")? == '前' { -1 } else { 1 };
    let is_anchored = setting.before.trim_end_matches(' ').ends_with(|c| OTHER_ANCHORS.contains(c));
    (!is_anchored).then(|| counted(setting.today, sign * count, unit))?
}
