//! What a statement puts on the calendar, told by its date's lead and by the sort of thing that it names.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::ahead::{Ahead, DateMention};
use super::lead::Lead;
use super::{DateError, Every};
use crate::text::languages::Phrases;

/// The longest text that is read. A longer one is a document, which only mentions its dates.
pub(crate) const LONGEST_BYTES: usize = 900;
/// The classes whose words don't say which matter it is.
const GENERAL: [&str; 11] = [
    "common",
    "filler",
    "link",
    "clock",
    "moved",
    "deadline",
    "lapse",
    "engagement",
    "errand",
    "called-off",
    "particle",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    /// Something that has to be done by then, and is overdue otherwise.
    Deadline,
    /// A document or a subscription runs out.
    Lapse,
    /// Something that happens whatever anyone does, and is then over.
    Appointment,
    Anniversary,
    /// Something that holds until then.
    State,
    /// Anything else with a date.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Matter {
    pub sort: Sort,
    pub first: Date,
    pub last: Date,
    /// It runs from `first` to `last`. Otherwise it is some day between them.
    pub is_range: bool,
    pub every: Option<Every>,
    /// Whether it says that the date has changed.
    pub is_moved: bool,
}

impl Matter {
    /// What a text puts on the calendar, if `said` on that day. `is_task` marks a known to-do.
    pub fn of(text: &str, said: Date, is_task: bool) -> Option<Self> {
        let ahead = Ahead::of(Some(text).filter(|text| text.len() <= LONGEST_BYTES)?, said);
        if ahead.mentions.is_empty() {
            return None;
        }
        let words = Phrases::of(&ahead.rest_of(text));
        let is_moved = words.has("moved");
        let is_chore = words.has("chore-to") || gives_order(&words);
        if words.has("anniversary") && !is_chore {
            let is_day =
                |mention: &&DateMention| mention.first == mention.last && mention.lead != Lead::By;
            if let Some(day) = ahead.mentions.iter().rfind(is_day) {
                let every = Some(if ahead.is_lunar { Every::LunarYear } else { Every::Year });
                let (first, last) = (day.first, day.last);
                return Some(Self {
                    sort: Sort::Anniversary,
                    first,
                    last,
                    is_range: false,
                    every,
                    is_moved,
                });
            }
        }
        if words.has("bygone") && !is_task {
            return None;
        }
        let is_owed = |mention: &DateMention| {
            mention.lead == Lead::By && is_task || words.has_any(&["deadline", "lapse"])
        };
        let is_ahead = |mention: &&DateMention| {
            mention.last >= said || is_owed(mention) || ahead.every.is_some()
        };
        let is_stay = !is_task && words.has("sojourn");
        let counts = |mention: &&DateMention| {
            mention.lead != Lead::Since && (mention.lead != Lead::For || is_stay)
        };
        let mut dates = ahead.mentions.iter().filter(counts).filter(is_ahead);
        let mention = match is_moved {
            true => dates.next_back()?,
            // Pick the earliest date, which can be missed. "Today" often only dates the saying.
            false => dates.min_by_key(|it| {
                (it.last <= said, it.lead != Lead::Until || is_task, it.first != it.last, it.last)
            })?,
        };
        let is_range = mention.is_range && !is_moved;
        let is_visit = words.has_any(&["appointment", "attendance"])
            || words.has("arrival") && words.has_any(&["person", "kin", "trade", "caller"]);
        let sort = match mention.lead {
            Lead::Until | Lead::For
                if !is_task && !is_moved && !words.has_any(&["deadline", "lapse"]) =>
            {
                Sort::State
            }
            _ if is_chore => {
                if is_task || mention.lead == Lead::By {
                    Sort::Deadline
                } else {
                    Sort::Other
                }
            }
            _ if words.has("deadline") => Sort::Deadline,
            _ if words.has("lapse") => {
                if is_task {
                    Sort::Deadline
                } else {
                    Sort::Lapse
                }
            }
            Lead::By => {
                if is_task {
                    Sort::Deadline
                } else {
                    Sort::Other
                }
            }
            _ if is_visit || is_moved || is_range && words.has("sojourn") => Sort::Appointment,
            _ if is_task => Sort::Deadline,
            _ if mention.may_be_habit => return None,
            _ => Sort::Other,
        };
        let every = ahead.every.map(|every| {
            if every == Every::Year && ahead.is_lunar { Every::LunarYear } else { every }
        });
        let first = if mention.is_range && is_moved { mention.last } else { mention.first };
        Some(Self { sort, first, last: mention.last, is_range, every, is_moved })
    }
}

/// Whether words ask for something to be done, rather than attended or borne in mind.
pub(crate) fn gives_order(words: &Phrases) -> bool {
    words.opens_with("order") && !words.has_any(&["attendance", "heed", "moved"])
}

/// Whether a text's only dates are weekdays that may as well mean every such day.
pub(crate) fn may_be_habit(text: &str, said: Date, is_task: bool) -> bool {
    let is_weekday = |mention: &DateMention| mention.may_be_habit && mention.last > said;
    let mentions = Ahead::of(text, said).mentions;
    !mentions.is_empty()
        && mentions.iter().all(is_weekday)
        && Matter::of(text, said, is_task).is_none()
}

/// A date in `text` that is ambiguous or impossible.
pub(crate) fn unclear(text: &str, said: Date) -> Option<DateError> {
    Ahead::of(Some(text).filter(|text| text.len() <= LONGEST_BYTES)?, said).unclear
}

pub(crate) fn without_dates(text: &str, said: Date) -> String {
    if text.len() > LONGEST_BYTES { text.into() } else { Ahead::of(text, said).rest_of(text) }
}

/// The stems of the words that say which matter a text is about, whatever its date.
pub(crate) fn subject(text: &str, said: Date) -> BTreeSet<u32> {
    Phrases::of(&without_dates(text, said))
        .words_outside(&GENERAL)
        .map(|token| token.stem)
        .collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// As said on Wednesday 2026-03-04. A text that starts with `!` is known to be a task.
    fn read(text: &str) -> String {
        let said = date(2026, 3, 4);
        let text = (
            super::super::make_absolute(text.trim_start_matches('!'), said),
            text.starts_with('!'),
        );
        let Some(Matter { sort, first, last, is_range, every, .. }) =
            Matter::of(&text.0, said, text.1)
        else {
            return String::new();
        };
        let end = if first == last {
            String::new()
        } else {
            format!("{}{last}", if is_range { " to " } else { ".." })
        };
        format!(
            "{sort:?} {first}{end}{}",
            every.map(|every| format!(" {every}")).unwrap_or_default()
        )
    }

    #[test]
    fn dates_ahead_are_read_with_what_they_are_for() {
        let table = "
            !Remind me to return the drill before 9 October => Deadline 2026-10-09
            !提醒我9月2日之前交学费 => Deadline 2026-09-02
            !File the return by January 31 => Deadline 2027-01-31
            !Send the form by 2 March => Deadline 2026-03-02
            !Service the boiler in November => Deadline 2026-11-01..2026-11-30
            !提醒我11月去验车 => Deadline 2026-11-01..2026-11-30
            !Ring the bank next week => Deadline 2026-03-09..2026-03-15
            !下个月把阳台修了 => Deadline 2026-04-01..2026-04-30
            !Descale the kettle in March next year => Deadline 2027-03-01..2027-03-31
            !Hand it in on Friday, 13 March => Deadline 2026-03-13
            !Hand it in by 25/3 => Deadline 2026-03-25
            !周五下午三点前交报告 => Deadline 2026-03-06
            !Book the dentist appointment by Friday => Deadline 2026-03-06
            !Remind me to buy a birthday present on 8 May => Deadline 2026-05-08
            !Remind me to pay the rent on the 1st of every month => Deadline 2026-04-01 month
            !提醒我每月15号还信用卡 => Deadline 2026-03-15 month
            !Remind me every Monday to put the bins out => Deadline 2026-03-09 week
            !每周五提醒我交周报 => Deadline 2026-03-06 week
            The essay is due on the 20th => Deadline 2026-03-20
            My visa expires on 2027-08-01 => Lapse 2027-08-01
            我的驾照明年6月1日到期 => Lapse 2027-06-01
            I have an eye test on Thursday at 3pm => Appointment 2026-03-05
            The electrician comes tomorrow at 8 => Appointment 2026-03-05
            !提醒我下周二下午去看牙医 => Appointment 2026-03-10
            The dentist moved my appointment from 12 March to 19 March => Appointment 2026-03-19
            体检改到4月2日了 => Appointment 2026-04-02
            I'm in Porto from 3 to 10 May => Appointment 2026-05-03 to 2026-05-10
            我5月3日到10日去成都出差 => Appointment 2026-05-03 to 2026-05-10
            My father's birthday is 7 June => Anniversary 2026-06-07 year
            Ida was born on 2 February 2019 => Anniversary 2019-02-02 year
            外婆的生日是农历八月十五 => Anniversary 2026-09-25 lunar-year
            我爸生日是腊月初八 => Anniversary 2027-01-15 lunar-year
            Gran's birthday is the 15th day of the 8th lunar month => Anniversary 2026-09-25 lunar-year
            I'm on crutches until Monday => State 2026-03-09
            I'm taking steroids for ten days => State 2026-03-14
            我在杭州出差到周五 => State 2026-03-06
            !Send the November invoice =>
            !交11月的房租 =>
            !Answer the letter that came on 3 February =>
            !Check whether step 3 may fail =>
            !去3号楼取快递 =>
            !Fix the lift on the 3rd floor =>
            !Tidy `logs/2026-05-01` and order 20260611 =>
            The slides are due Friday => Deadline 2026-03-06
            I've got the optician on Friday => Appointment 2026-03-06
            We're getting married on 6 September => Appointment 2026-09-06
            The bins go out on Monday =>
            I work Monday through Friday =>
            我周一到周五在北京上班 =>
            Backups are kept for 30 days =>
            I didn't move here until June =>
            From 1 June my rent is 1050 =>
            !Hand it in by 04/05/2026 =>";
        let rows = table.lines().filter_map(|row| row.trim().split_once(" =>"));
        let wrong = rows.filter(|(text, expected)| read(text) != expected.trim());
        let wrong = Vec::from_iter(wrong.map(|(text, _)| format!("{text} => {}", read(text))));
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_date_of_two_readings_is_named() {
        let unclear = unclear("Hand it in by 4/5", date(2026, 3, 4)).unwrap().to_string();
        assert!(unclear.contains("2026-05-04 or 2026-04-05"), "{unclear}");
    }
}
