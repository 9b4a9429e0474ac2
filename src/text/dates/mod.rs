//! Dates as people write them, in English and Chinese.

mod ahead;
mod chinese;
mod coming;
mod english;
mod every;
mod lead;
mod lunar;
pub(crate) mod matter;
mod named;
mod period;
mod recalled;
mod relative;
mod scanner;
mod stretch;
#[cfg(test)]
mod tests;
mod written;

use std::fmt;

use jiff::civil::Date;

pub(crate) use ahead::Ahead;
pub use every::Every;
use lunar::LunarDay;
pub(crate) use recalled::recalled;
pub(crate) use relative::{make_absolute, without_notes};
use scanner::Scanner;
pub(crate) use stretch::{Stretch, stretches};
use written::{DateFlaw, DateSetting};

/// Why a field or flag is no date. Each variant holds the value as it was typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum DateError {
    /// Day and month could be either way round, as in `01/02/2026`.
    Ambiguous {
        value: String,
        day_first: Date,
        month_first: Date,
    },
    /// Spelled like a date, but not in the calendar.
    Impossible(String),
    Unrecognised(String),
}

impl fmt::Display for DateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ambiguous { value, day_first, month_first } => write!(
                f,
                "{}",
                t!(
                    "the date {value:?} is ambiguous: write it as {day_first} or {month_first}",
                    value,
                    day_first,
                    month_first
                )
            ),
            Self::Impossible(value) => write!(
                f,
                "{}",
                t!(
                    "{value:?} is not a day in the calendar: check the month and the day, and write it as YYYY-MM-DD",
                    value
                )
            ),
            Self::Unrecognised(value) => {
                write!(
                    f,
                    "{}",
                    t!(
                        "{value:?} is not a date: write it as YYYY-MM-DD, such as 2026-05-11",
                        value
                    )
                )
            }
        }
    }
}

impl std::error::Error for DateError {}

/// Reads a field or flag that holds one date. A weekday may come first, and a time or a remark
/// may follow. A time zone is ignored: the day is the one that was written.
pub(crate) fn parse(value: &str) -> Result<Date, DateError> {
    const SHOWN_CHARS: usize = 60;
    let shown = || value.trim().chars().take(SHOWN_CHARS).collect::<String>();

    let mut at = Scanner::new(value);
    at.skip_punctuation();
    if at.weekday_label() {
        at.skip_punctuation();
    }
    at.phrase("the ");
    match written::read(&mut at, DateSetting::Field) {
        Some(Ok(date)) if find(at.rest()).is_none() => Ok(date),
        Some(Err(DateFlaw::Impossible)) => Err(DateError::Impossible(shown())),
        Some(Err(DateFlaw::Ambiguous { day_first, month_first })) => {
            Err(DateError::Ambiguous { value: shown(), day_first, month_first })
        }
        Some(Ok(_)) | None => Err(DateError::Unrecognised(shown())),
    }
}

/// The first unambiguous full date in a heading or line.
pub(crate) fn find(text: &str) -> Option<Date> {
    written::all(text, DateSetting::Prose).next()
}

/// As [`find`], but `None` if the text has two different dates: "was 2026-05-01, now 2026-12-31".
pub(crate) fn find_only(text: &str) -> Option<Date> {
    let mut dates = written::all(text, DateSetting::Prose);
    dates.next().filter(|first| dates.all(|other| other == *first))
}

/// The date in a path: the file's name wins, then the nearest folder, then a date that is spread
/// over folders (`2026/05/11.md`).
pub fn in_path(path: &str) -> Option<Date> {
    path.rsplit(['/', '\\'])
        .find_map(|name| written::all(name, DateSetting::Path).next())
        .or_else(|| written::all(path, DateSetting::Path).last())
}
