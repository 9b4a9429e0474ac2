//! Pins words such as "tomorrow" to the calendar, so that a memory is still true next year.

use jiff::civil::{Date, Weekday};

use super::period::{CalendarUnit, Setting, Unit, in_week_of};
use super::scanner::Scanner;
use super::{chinese, english, written};

/// Adds the absolute date after each relative one, and keeps the writer's words: `tomorrow
/// (2026-03-03)`, `next week (week of 2026-03-09)`, `下个月（2026-04）`. A second pass changes nothing.
///
/// "Next Friday" is the Friday of next week. Recurring dates, code and unclear cases are left
/// alone, since a wrong date is worse than none.
pub(crate) fn make_absolute(text: &str, today: Date) -> String {
    let mut out = String::with_capacity(text.len() + 16);
    let mut code = CodeSpans::default();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let setting = Setting { before: &text[..text.len() - rest.len()], from: rest, today };
        let (length, note) = match first {
            '`' => (code.length(rest), None),
            _ => phrase(setting).unwrap_or((first.len_utf8(), None)),
        };
        out.push_str(&rest[..length]);
        out.extend(note);
        rest = &rest[length..];
    }
    out
}

/// A text as it was before [`make_absolute`].
pub(crate) fn without_notes(text: &str) -> String {
    let is_note = |inside: &str| {
        let date = inside.trim_start_matches("week of ").trim_end_matches("当周").trim_end();
        [4, 7, 10].contains(&date.len()) && date.bytes().all(|b| b.is_ascii_digit() || b == b'-')
    };
    let mut pieces = text.split_inclusive(['(', '（']);
    let mut out = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once([')', '）']).filter(|(inside, _)| is_note(inside)) {
            Some((_, after)) => {
                out.pop();
                out.truncate(out.trim_end_matches(' ').len());
                out += after;
            }
            None => out += piece,
        }
    }
    out
}

/// The length of the relative date that starts here, and its note unless it has one.
fn phrase(setting: Setting) -> Option<(usize, Option<String>)> {
    let mut at = Scanner::new(setting.from);
    let (period, is_chinese) = match at.attempt(|at| english::read(at, setting)) {
        Some(period) => (period, false),
        None => (chinese::read(&mut at, setting)?, true),
    };
    let note = (!is_dated(at)).then(|| note(period, is_chinese)).flatten();
    Some((setting.from.len() - at.rest().len(), note))
}

fn note(CalendarUnit(unit, date): CalendarUnit, is_chinese: bool) -> Option<String> {
    let label = match unit {
        _ if date.year() < 1000 => return None,
        Unit::Day => date.to_string(),
        Unit::Week if is_chinese => format!("{} 当周", in_week_of(date, Weekday::Monday)?),
        Unit::Week => format!("week of {}", in_week_of(date, Weekday::Monday)?),
        Unit::Month => format!("{}-{:02}", date.year(), date.month()),
        Unit::Year => date.year().to_string(),
    };
    Some(if is_chinese { format!("（{label}）") } else { format!(" ({label})") })
}

/// Whether a date follows: our own note, or the writer's, as in "next Friday, March 13".
fn is_dated(mut at: Scanner) -> bool {
    at.any(&[" is", "是"]);
    at.skip(" ,:");
    if at.one_of("(").is_some() {
        at.phrase("week of ");
        if at.digit_count() == 4 {
            return true;
        }
    }
    at.phrase("the ");
    let day_and_month = |at: &mut Scanner| {
        let name_first = at.month_name().is_some();
        at.skip(" .");
        at.number(1, 2)?;
        let is_ordinal = at.any(written::ORDINALS);
        at.skip(" ");
        (name_first || is_ordinal || at.month_name().is_some() || at.sees(&["月"])).then_some(())
    };
    at.attempt(day_and_month).is_some()
        || written::read(&mut at, written::DateSetting::Prose).is_some()
}

/// Finds where code ends, remembering which fences never close so as not to look for them again.
#[derive(Default)]
struct CodeSpans {
    unclosed: [bool; 3],
}

impl CodeSpans {
    fn length(&mut self, text: &str) -> usize {
        let ticks = text.bytes().take(3).take_while(|&byte| byte == b'`').count();
        let unclosed = &mut self.unclosed[ticks - 1];
        let end = (!*unclosed).then(|| text[ticks..].find(&text[..ticks])).flatten();
        *unclosed = end.is_none();
        end.map_or(ticks, |end| end + 2 * ticks)
    }
}
