//! Giving an item the dates that its text names.

use jiff::civil::Date;

use crate::store::item::{Item, ItemFields, Kind, Status};
use crate::text::dates::matter::{self, Matter, Sort};
use crate::text::languages::Phrases;
use crate::text::{dates, sentences};

/// Sets when an item is due or ends from its text, which was said on `said`. With `may_sort`, nobody
/// has chosen its kind, and the sort of date decides that too.
pub(crate) fn from_text(item: &mut Item, said: Date, may_sort: bool) {
    let Some(Matter { sort, first, last, is_range, every, .. }) =
        Matter::of(&item.text, said, item.kind == Kind::Task)
    else {
        return;
    };
    // The other sentences of a longer text may go on holding.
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

/// For an item that is being added or edited, and that `fields` were applied to. What they set wins over the text.
pub(crate) fn as_asked(item: &mut Item, before: Option<&Item>, fields: &ItemFields, today: Date) {
    let may_sort = before.is_none() && fields.kind.is_none() && fields.replaces.is_none();
    if may_sort && item.kind == Kind::Knowledge && Phrases::of(&item.text).opens_with("reminder") {
        item.kind = Kind::Task;
    }
    if fields.text.is_some() && before.is_none_or(|before| before.text != item.text) {
        // An older text's "tomorrow" is not today's.
        if is_statement(item)
            && before.is_none_or(|before| dates::make_absolute(&before.text, today) == before.text)
        {
            pin(item, today);
        }
        let reading = |item: &Item| {
            Matter::of(&item.text, item.date.unwrap_or(today), item.kind == Kind::Task)
        };
        // A change of wording must not undo a date that was set by hand, or that has moved on.
        if before.is_none_or(|before| reading(before) != reading(item)) && !item.is_entry() {
            let mut read = item.clone();
            if before.is_some_and(|before| {
                reading(before).is_some_and(|old| old.last.tomorrow().ok() == before.expires)
            }) {
                read.expires = None;
            }
            from_text(&mut read, day_of_reading(item, before, today), may_sort);
            item.kind = read.kind;
            if fields.due.is_none() {
                (item.due, item.due_from, item.repeats_from) =
                    (read.due, read.due_from, read.repeats_from);
                item.expires = fields.expires.unwrap_or(read.expires);
            }
            item.every = fields.every.unwrap_or(read.every).filter(|_| fields.due != Some(None));
        }
    }
    let is_named = |sort| {
        Matter::of(&format!("{} tomorrow", item.text), today, false)
            .is_some_and(|matter| matter.sort == sort)
    };
    if may_sort
        && fields.due.flatten().is_some()
        && item.kind == Kind::Knowledge
        && !is_named(Sort::Anniversary)
    {
        item.kind = if is_named(Sort::Appointment) { Kind::Event } else { Kind::Task };
    }
    let Some(before) = before.filter(|before| before.status == Status::Active) else { return };
    if item.status == Status::Completed {
        item.complete(today);
    } else if item != before {
        item.note_mention(today);
    }
}

/// A date with no year is the next such day. But one that corrects a date gone by may have gone by too.
fn day_of_reading(item: &Item, before: Option<&Item>, today: Date) -> Date {
    let is_past = |before: &&Item| before.due.is_some_and(|due| due < today);
    let Some(said) = before.filter(is_past).and_then(|before| before.date) else { return today };
    let distance = |day: Date| {
        Matter::of(&item.text, day, item.kind == Kind::Task)
            .filter(|matter| matter.every.is_none())
            .map(|matter| (matter.last - today).get_days().abs())
    };
    if distance(said).zip(distance(today)).is_some_and(|(then, now)| then < now) {
        said
    } else {
        today
    }
}

/// In a rule or a lesson, "today" and "Friday" are any such day.
fn is_statement(item: &Item) -> bool {
    matches!(item.kind, Kind::Task | Kind::Knowledge | Kind::Event | Kind::Relationship)
}

/// "Tomorrow" gets its date, so that the text is still true next year.
fn pin(item: &mut Item, today: Date) {
    if matter::may_be_habit(&item.text, today, item.kind == Kind::Task) {
        return;
    }
    let follows_text = !item.has_own_title();
    item.text = dates::make_absolute(&item.text, today);
    if follows_text {
        item.title = Item::title_for(&item.text);
    }
}

/// Why an item has no due date, if that is because its date could mean two days or none.
pub(crate) fn unclear(item: &Item) -> Option<String> {
    let cause = matter::unclear(&item.text, item.date?).filter(|_| item.due.is_none())?;
    Some(format!(
        "{} has no due date, as {cause}, with `otolith edit {} --due DATE`",
        item.id, item.id
    ))
}

/// Refuses a repeat that has no date to count from.
pub(crate) fn check(item: &Item) -> crate::Result<()> {
    match (item.every, item.due) {
        (Some(every), None) => Err(crate::Error::invalid(format!(
            "it can't repeat every {every} without a first date"
        ))
        .hint("give a due date too, as YYYY-MM-DD")),
        _ => Ok(()),
    }
}

/// Whether a line of a log that no heading sorts names a deadline, an appointment or a birthday to come.
pub(crate) fn is_dated_line(text: &str, said: Date) -> bool {
    Matter::of(text, said, false).is_some_and(|matter| match matter.sort {
        Sort::Anniversary => true,
        Sort::State | Sort::Other => false,
        _ => matter.last > said && sentences::ranges(text).len() == 1,
    })
}
