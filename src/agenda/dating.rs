//! Giving an item the dates that its text names.

use jiff::civil::Date;

pub(crate) use crate::store::item::due::reading::from_text;
use crate::store::item::due::reading::{
    around_note, clear, day_meant, day_said, is_statement, names_a_date,
};
use crate::store::item::{Item, ItemFields, Kind, Status};
use crate::text::dates::matter::{self, Matter, Sort};
use crate::text::languages::Phrases;
use crate::text::{dates, sentences};

/// Sets the dates of an item that `fields` just added or edited. Explicit fields win over the text.
pub(crate) fn as_asked(item: &mut Item, before: Option<&Item>, fields: &ItemFields, today: Date) {
    let may_sort = before.is_none() && fields.kind.is_none() && fields.replaces.is_none();
    if may_sort && item.kind == Kind::Knowledge && Phrases::of(&item.text).opens_with("reminder") {
        item.kind = Kind::Task;
    }
    if fields.text.is_some() && before.is_none_or(|before| before.text != item.text) {
        before.iter().for_each(|before| unpin(item, before, today));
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
            if before.and_then(day_said).is_some() && !names_a_date(&item.text, today) {
                clear(&mut read);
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

/// The day to read the text's dates from: today, or the item's own day if that puts a corrected
/// past date nearer to today.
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

/// Adds the date after a word such as "tomorrow", so that the text is still true next year.
fn pin(item: &mut Item, today: Date) {
    if matter::may_be_habit(&item.text, today, item.kind == Kind::Task) {
        return;
    }
    reword(item, dates::make_absolute(&item.text, today));
}

/// Drops a noted date whose word changed, as from "Friday (2026-03-06)" to "Monday (2026-03-06)".
fn unpin(item: &mut Item, before: &Item, today: Date) {
    let [old, new] = [&before.text, &item.text].map(|text| around_note(text, before.due));
    let Some((old, new)) = old.zip(new) else { return };
    if day_meant(old, today) != day_meant(new, today) {
        reword(item, format!("{}{}", new.0, new.1));
    }
}

fn reword(item: &mut Item, text: String) {
    let follows_text = !item.has_own_title();
    item.text = text;
    if follows_text {
        item.title = Item::title_for(&item.text);
    }
}

/// Why an item has no due date, if that is because its date is ambiguous or impossible.
pub(crate) fn unclear(item: &Item) -> Option<String> {
    let cause = matter::unclear(&item.text, item.date?).filter(|_| item.due.is_none())?;
    Some(t!(
        "{id} has no due date, as {cause}, with `otolith edit {id} --due DATE`",
        cause,
        id = item.id
    ))
}

/// Refuses a repeat that has no date to count from.
pub(crate) fn check(item: &Item) -> crate::Result<()> {
    match (item.every, item.due) {
        (Some(every), None) => Err(crate::Error::invalid(t!(
            "it can't repeat every {every} without a first date",
            every
        ))
        .hint(t!("give a due date too, as YYYY-MM-DD"))),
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
