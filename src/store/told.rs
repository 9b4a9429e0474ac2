//! Which memories a conversation is told unasked, in the start-up context or in `MEMORY.md`.
//!
//! Being found is cheap, but a wrong line that is told is paid for in every turn, and obeyed.

use jiff::civil::Date;

use super::daily_log::Category;
use super::item::{Item, Kind};
use super::place::{self, Place};

/// The tag of an item that is told in every project.
pub const EVERYWHERE: &str = "everywhere";

/// How many days an event is told for. Older ones are left to search and to their topics.
const EVENT_DAYS: i32 = 30;

/// How many of the tasks that upkeep took from other people's notes are told, newest first.
const TASKS_FROM_NOTES: usize = 10;

/// How many days ahead a due date is told, and how long an undated task is after its last mention.
pub(crate) const NEAR_DAYS: i64 = 14;

/// How many of the tasks that are more than [`NEAR_DAYS`] overdue are told, newest first.
const LONG_OVERDUE: usize = 5;

/// How far back recent work goes.
pub(crate) const RECENT_DAYS: i64 = 7;
/// How many lines of recent work each project gets.
const RECENT_LINES: usize = 5;

/// The memories that are told, newest first.
#[derive(Debug, Default)]
pub(crate) struct Told<'a> {
    /// Those that are sure and still hold.
    pub sure: Vec<&'a Item>,
    /// Last week's guesses about work done. They are told as recent work, never as a fact or rule.
    pub recent_work: Vec<&'a Item>,
    /// The recent work that didn't fit in `recent_work`.
    pub earlier_work: Vec<&'a Item>,
}

/// Whether a memory has any part in the start-up context of a place.
pub(crate) fn concerns(place: &Place, memory: &Item) -> bool {
    place.project().is_none_or(|project| project.may_open(&memory.path))
        && (place.owns(memory.project.as_deref())
            || memory.project.is_none()
                && (memory.has_tag(EVERYWHERE) || memory.is_for_any_agent()))
}

/// Whether a file is told as it stands. Logs and topics are the owner's own life, so no project is told them.
pub(crate) fn is_file_told(place: &Place, path: &str) -> bool {
    place.project().is_none_or(|project| project.sharing.core_files && place::is_core(path))
}

/// As [`told_in`], where there is no project.
pub(crate) fn told<'a>(
    memories: impl DoubleEndedIterator<Item = &'a Item>,
    today: Date,
) -> Told<'a> {
    told_in(&Place::Outside, memories, today)
}

/// `memories` are items and log entries, oldest first. [`Place::Anywhere`] has every project's recent work.
pub(crate) fn told_in<'a>(
    place: &Place,
    memories: impl DoubleEndedIterator<Item = &'a Item>,
    today: Date,
) -> Told<'a> {
    let (mut told, mut tasks_from_notes, mut long_overdue) = (Told::default(), 0, 0);
    let is_long_ago = |day: Date| i64::from((today - day).get_days()) > NEAR_DAYS;
    for memory in memories.rev().filter(|memory| memory.holds(today)) {
        let age = memory.date.map_or(i32::MAX, |date| (today - date).get_days());
        let is_abroad = *place == Place::Anywhere && memory.project.is_some();
        if !is_abroad && !concerns(place, memory) {
            continue;
        }
        if memory.is_guess() || is_abroad {
            let is_beside =
                |other: &&&Item| place::same(other.project.as_deref(), memory.project.as_deref());
            let is_work = matches!(
                memory.category,
                Some(Category::Done | Category::Decision | Category::Finding | Category::Config)
            );
            let is_recent = (0..=RECENT_DAYS).contains(&age.into());
            if is_work && is_recent && memory.conflicts_with.is_none() {
                let has_room = told.recent_work.iter().filter(is_beside).count() < RECENT_LINES;
                if has_room { &mut told.recent_work } else { &mut told.earlier_work }.push(memory);
            }
        } else if memory.due.is_some() && matches!(memory.kind, Kind::Task | Kind::Event) {
            let next = memory.next_date(today);
            let is_late = next.is_some_and(is_long_ago);
            long_overdue += usize::from(is_late);
            // An event that holds and has no next date is under way.
            let is_its_turn = next.is_none() || memory.is_near(today, NEAR_DAYS);
            told.sure.extend(
                (is_its_turn && !(is_late && long_overdue > LONG_OVERDUE)).then_some(memory),
            );
        } else if memory.kind == Kind::Task
            && memory.date.max(memory.mentioned).is_some_and(is_long_ago)
        {
            continue;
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
