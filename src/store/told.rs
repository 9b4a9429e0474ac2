//! What every conversation is told unasked. The start-up context, `MEMORY.md` and the page all ask here.
//!
//! Being found is cheap, but a wrong line that is told is paid for in every turn, and obeyed.

use jiff::civil::Date;

use super::daily_log::Category;
use super::item::{Item, Kind};

/// Older events are left to search, and to their topics.
const EVENT_DAYS: i32 = 30;

/// Of the tasks that upkeep took from other people's notes, only the newest so many are told.
const TASKS_FROM_NOTES: usize = 10;

/// How far back recent work goes.
pub(crate) const RECENT_DAYS: i64 = 7;
const RECENT_LINES: usize = 5;

/// The memories that are told, newest first.
#[derive(Debug, Default)]
pub(crate) struct Told<'a> {
    /// Those that are sure and still hold.
    pub sure: Vec<&'a Item>,
    /// The last week's records of work that are guesses. They are told as that, never as a fact or rule.
    pub recent_work: Vec<&'a Item>,
}

/// `memories` are items and log entries, oldest first.
pub(crate) fn told<'a>(
    memories: impl DoubleEndedIterator<Item = &'a Item>,
    today: Date,
) -> Told<'a> {
    let (mut told, mut tasks_from_notes) = (Told::default(), 0);
    for memory in memories.rev().filter(|memory| memory.holds(today)) {
        let age = memory.date.map_or(i32::MAX, |date| (today - date).get_days());
        if memory.is_guess() {
            let is_work = matches!(
                memory.category,
                Some(Category::Done | Category::Decision | Category::Finding | Category::Config)
            );
            let is_recent = (0..=RECENT_DAYS).contains(&age.into());
            if is_work
                && is_recent
                && memory.conflicts_with.is_none()
                && told.recent_work.len() < RECENT_LINES
            {
                told.recent_work.push(memory);
            }
        } else if memory.kind == Kind::Task
            && memory.distilled_from().is_some()
            && !memory.is_kept()
        {
            tasks_from_notes += 1;
            told.sure.extend((tasks_from_notes <= TASKS_FROM_NOTES).then_some(memory));
        } else if memory.kind != Kind::Event || age <= EVENT_DAYS {
            told.sure.push(memory);
        }
    }
    told
}
