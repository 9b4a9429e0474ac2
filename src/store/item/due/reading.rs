//! The dates that an item's text gives it, and keeping them in step with that text.

use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::store::item::{Item, Kind};
use crate::text::dates::matter::{self, Matter, Sort};
use crate::text::{dates, sentences};

/// Sets an item's due date or expiry from its text, which was said on `said`. `may_sort` means that
/// nobody chose the item's kind, so the sort of date decides that too.
pub(crate) fn from_text(item: &mut Item, said: Date, may_sort: bool) {
    let Some(Matter { sort, first, last, is_range, every, .. }) =
        Matter::of(&item.text, said, item.kind == Kind::Task)
    else {
        return;
    };
    // One date must not end a longer text, whose other sentences may still hold.
    let is_whole = sentences::ranges(&item.text).len() == 1;
    let is_statement = is_statement(item);
    if sort == Sort::State {
        if is_whole && (is_statement || item.kind == Kind::Preference) {
            item.expires = item.expires.or(last.tomorrow().ok());
        }
        return;
    }
    let is_remark = sort == Sort::Other
        && (every.is_some() || last <= said || is_range || !is_whole || item.kind == Kind::Event);
    if !is_statement || is_remark {
        return;
    }
    if may_sort {
        item.kind = match sort {
            Sort::Appointment if is_whole || item.kind == Kind::Task => Kind::Event,
            Sort::Deadline if is_whole => Kind::Task,
            Sort::Anniversary if item.kind != Kind::Relationship => Kind::Knowledge,
            _ => item.kind,
        };
    }
    let start = if is_range && sort == Sort::Appointment { first } else { last };
    let due = every.and_then(|every| every.on_or_after(start, said)).unwrap_or(start);
    item.due_from = (first < last && !is_range).then(|| due.saturating_sub(last - first));
    (item.due, item.every) = (Some(due), every);
    item.repeats_from = every.and(Some(start)).filter(|start| start.day() != due.day());
    // An event is over after its day by itself. Anything else has to be told when to end.
    if sort == Sort::Appointment
        && every.is_none()
        && is_whole
        && (is_range || item.kind != Kind::Event)
    {
        item.expires = item.expires.or(last.tomorrow().ok());
    }
}

/// Whether the item's dates are real ones. In a rule or a lesson, "Friday" is any Friday.
pub(crate) fn is_statement(item: &Item) -> bool {
    matches!(item.kind, Kind::Task | Kind::Knowledge | Kind::Event | Kind::Relationship)
}

/// The day from which the text gives the item's due date. `None` if the date was set by hand.
pub(crate) fn day_said(item: &Item) -> Option<Date> {
    let (due, words) = (item.due?, without_note(&item.text, item.due));
    let edited = item.trail.edited.map(|time| TimeZone::UTC.to_datetime(time).date());
    let mut days = item.date.into_iter().chain(edited);
    days.find(|day| gives(&words, *day, item).is_some_and(|dates| dates.contains(&due)))
}

/// The due dates that `words` allow. A repeating item may have moved on from its first date.
fn gives(words: &str, said: Date, item: &Item) -> Option<Vec<Date>> {
    let Matter { first, last, every, .. } = Matter::of(words, said, item.kind == Kind::Task)?;
    let reached = |start| every.map_or(Some(start), |every| every.on_or_after(start, item.due?));
    Some([first, last].into_iter().filter_map(reached).filter(|_| every == item.every).collect())
}

/// Updates the dates after an editor changed the text, first `said` on that day, but not the Due
/// line. Returns whether the dates changed.
pub(in crate::store::item) fn follow_text(item: &mut Item, said: Date) -> bool {
    let words = without_note(&item.text, item.due);
    let is_unmoved = match gives(&words, said, item) {
        Some(dates) => item.due.is_some_and(|due| dates.contains(&due)),
        None => names_a_date(&item.text, said),
    };
    if !is_unmoved {
        let text = std::mem::replace(&mut item.text, words);
        item.expires.take_if(|expires| expires.yesterday().ok() == item.due);
        clear(item);
        from_text(item, said, false);
        item.text = text;
    }
    !is_unmoved
}

pub(crate) fn clear(item: &mut Item) {
    (item.due, item.due_from, item.every, item.repeats_from) = (None, None, None, None);
}

/// Whether the text may name a date. A text too long to be read for dates is assumed to.
pub(crate) fn names_a_date(text: &str, said: Date) -> bool {
    text.len() > matter::LONGEST_BYTES || matter::without_dates(text, said).trim() != text.trim()
}

/// The text before and after the note of `day` that was added to a word such as "Friday".
pub(crate) fn around_note(text: &str, day: Option<Date>) -> Option<(&str, &str)> {
    let day = day?;
    let (before, after) = [format!(" ({day})"), format!("（{day}）")]
        .iter()
        .find_map(|note| text.split_once(note))?;
    // A weekday that is said on that very day is unclear, so two days are tried.
    let mut days = [day].into_iter().chain(day.yesterday().ok());
    days.any(|said| day_meant((before, after), said).is_some()).then_some((before, after))
}

/// The day that would be noted between these two parts of a text, if it was `said` on that day.
pub(crate) fn day_meant((before, after): (&str, &str), said: Date) -> Option<Date> {
    let noted = dates::make_absolute(&format!("{before}{after}"), said);
    let note = noted.strip_prefix(before)?.trim_start().strip_prefix(['(', '（'])?;
    note.get(..10)?.parse().ok()
}

fn without_note(text: &str, day: Option<Date>) -> String {
    around_note(text, day).map_or(text.into(), |(before, after)| format!("{before}{after}"))
}
