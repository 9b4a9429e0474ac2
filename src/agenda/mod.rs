//! What is overdue, and what is coming.

pub(crate) mod dating;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use crate::messages::Language;
use crate::store::item::due::write_due;
use crate::store::item::{Item, Kind};
use crate::store::told::NEAR_DAYS;
use crate::text::languages::Phrases;
use crate::text::{dates, markdown};

const LINE_CHARACTERS: usize = 300;
/// A longer prompt that speaks of deadlines is about something else.
const QUESTION_BYTES: usize = 300;
/// How far "soon" reaches in a question.
const SOON_DAYS: i64 = 31;

/// What is overdue or near.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Agenda {
    /// Soonest first, with secrets masked.
    pub items: Vec<Coming>,
    /// The files that could not be read, and the tasks whose date could mean two days.
    pub warnings: Vec<String>,
}

/// An item on the agenda.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Coming {
    /// The item, with `due` set to its next date.
    #[serde(flatten)]
    pub item: Item,
    /// Whether that date has passed.
    pub overdue: bool,
}

/// Those of `items` that are overdue or due within `days`, soonest first.
pub(crate) fn within<'a>(
    items: impl Iterator<Item = &'a Item>,
    today: Date,
    days: i64,
) -> Vec<Coming> {
    let coming = |item: &Item| {
        let (first, last) = item.next_days(today)?;
        let item =
            Item { due: Some(last), due_from: item.due_from.and(Some(first)), ..item.clone() };
        Some(Coming { item, overdue: last < today })
    };
    let near = items.filter(|item| item.holds(today) && item.is_near(today, days));
    let mut found = Vec::from_iter(near.filter_map(coming));
    found.sort_by(|a, b| (a.item.due, &a.item.id).cmp(&(b.item.due, &b.item.id)));
    found
}

/// The lines that a conversation starts with, of the items that may be told.
pub(crate) fn told(items: &[&Item], today: Date) -> Vec<Coming> {
    within(items.iter().copied(), today, NEAR_DAYS)
}

/// How many days ahead a prompt asks about, if it asks what is coming.
pub(crate) fn asked_for(prompt: &str, today: Date) -> Option<i64> {
    (prompt.len() <= QUESTION_BYTES && Phrases::of(prompt).has("agenda")).then_some(())?;
    let named = dates::Ahead::of(prompt, today).mentions.iter().map(|mention| mention.last).max();
    let last =
        named.filter(|last| *last >= today).unwrap_or(today.saturating_add(SOON_DAYS.days()));
    Some((last - today).get_days().into())
}

/// A warning for each open task that is on no agenda because its date could not be read.
pub(crate) fn unclear_dates(items: &[Item], today: Date) -> impl Iterator<Item = String> {
    let open = items.iter().filter(move |item| item.kind == Kind::Task && item.holds(today));
    open.filter_map(dating::unclear)
}

#[doc(hidden)]
impl Coming {
    /// As in `- 2026-03-06 Fri, in 2 days: Ring the bank (T-20260304-001)`.
    pub fn line(&self, today: Date, language: Language) -> String {
        let guess = if self.item.is_guess() { "[guess] " } else { "" };
        let text = markdown::shorten(&self.item.summary(), LINE_CHARACTERS);
        let place = [Some(&self.item.id), self.item.project.as_ref()].into_iter().flatten();
        let place = markdown::one_line(&Vec::from_iter(place.cloned()).join(", "));
        format!("- {}: {guess}{text} ({place})", self.when(today, language))
    }

    fn when(&self, today: Date, language: Language) -> String {
        let due = self.item.due.unwrap_or(today);
        let distance = match (due - today).get_days() {
            ..0 => t!(in language, "overdue").into(),
            _ if self.item.due_from.is_some() => t!(in language, "no fixed day").into(),
            0 => t!(in language, "today").into(),
            1 => t!(in language, "tomorrow").into(),
            days => t!(in language, "in {days} days", days),
        };
        let weekday = match self.item.due_from {
            Some(_) => String::new(),
            None => format!(" {}", language.weekday(due)),
        };
        format!("{}{weekday}, {distance}", write_due(self.item.due_from, due))
    }
}

pub(crate) fn heading(language: Language) -> &'static str {
    t!(in language, "Agenda")
}
