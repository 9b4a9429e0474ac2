//! Promoting what has a date. Two texts can be about one matter while their dates differ.

use jiff::civil::Date;

use super::bearing::Bearing;
use super::{Candidate, Known, Promoter};
use crate::Result;
use crate::agenda::dating;
use crate::store::daily_log::Category;
use crate::store::item::{Every, Item, Kind, Status};
use crate::store::place;
use crate::store::raw::{Message, Role};
use crate::store::shelf::write;
use crate::text::dates::matter::{self, Matter, Sort};
use crate::text::languages::Phrases;
use crate::text::sameness::{Gist, closes};

impl Candidate {
    pub(crate) fn matter(&self) -> Option<Matter> {
        Matter::of(&self.text, self.date, self.category == Category::Pending)
    }

    /// Whether it belongs on the agenda. Work that is done may have booked an appointment.
    pub(crate) fn looks_ahead(&self) -> bool {
        self.matter().is_some_and(|matter| match self.category {
            Category::Pending => true,
            Category::Done | Category::Decision => {
                self.from_owner
                    && matter.sort == Sort::Appointment
                    && matter.first > self.date
                    && !is_called_off(self)
            }
            _ => false,
        })
    }
}

/// Gives a new item its dates. A date in a record of work is only part of the record.
pub(super) fn date(item: &mut Item, candidate: &Candidate) {
    let is_dated = match candidate.category {
        Category::Pending | Category::Fact | Category::Preference => true,
        Category::Decision | Category::Config
            if candidate.matter().is_some_and(|matter| matter.sort == Sort::State) =>
        {
            true
        }
        _ => candidate.looks_ahead(),
    };
    if is_dated {
        dating::from_text(item, candidate.date, true);
    }
}

impl Promoter<'_> {
    /// Makes an item of an entry at once, so that the agenda doesn't wait for the evening.
    pub fn lift_dated(&mut self, candidate: &Candidate, id: &str) -> Result<()> {
        self.known.read_logs(candidate.date);
        let is_open = |entry: &&Item| entry.is_entry() && entry.status == Status::Active;
        let Some(entry) = self.known.home(id).filter(is_open).cloned() else { return Ok(()) };
        let kind = candidate.category.kind();
        let lifted = Candidate {
            sources: entry.lifted(kind).sources,
            entry: Some(Box::new(entry)),
            ..candidate.clone()
        };
        self.keep_item(&lifted, kind)?;
        self.flush()
    }

    /// Notes which undated tasks the owner mentioned, since a mention keeps a task being told.
    pub fn note_mentions(&mut self, messages: &[Message], day: Date) -> Result<()> {
        let said =
            messages.iter().filter(|message| message.role == Role::Owner && !message.private);
        let is_undated = |task: &Item| {
            task.kind == Kind::Task
                && task.due.is_none()
                && task.holds(day)
                && !task.id.is_empty()
                && !task.is_entry()
        };
        let mut tasks = Vec::new();
        for gist in
            said.filter(|message| message.text.len() <= 2000).map(|message| Gist::of(&message.text))
        {
            for (task, own) in self.known.near(&gist, is_undated) {
                let shared = own.words().iter().filter(|word| gist.words().contains(word)).count();
                if shared >= 2 && 2 * shared >= own.words().len() {
                    tasks.push(task.id.clone());
                }
            }
        }
        for id in tasks {
            let is_ours = |task: &&Item| write::is_ours(self.reviser.root, &task.path);
            if let Some(task) = self.known.get(&id).filter(is_ours).cloned() {
                self.change(&task, None, false, |task| task.note_mention(day))?;
            }
        }
        Ok(())
    }
}

/// The dated items that hold, and whose words include all that `candidate` says of its subject.
fn about_the_same<'a>(known: &'a Known, candidate: &Candidate) -> Vec<&'a Item> {
    let dated = Vec::from_iter(known.all().filter(|item| item.due.is_some()));
    if dated.is_empty() {
        return dated;
    }
    let subject = matter::subject(&candidate.summary(), candidate.date);
    let is_same = |item: &&Item| {
        item.holds(candidate.date)
            && place::same(item.project.as_deref(), candidate.project.as_deref())
            && !subject.is_empty()
            && subject.is_subset(&subject_of(item))
    };
    let mut found = Vec::from_iter(dated.into_iter().filter(is_same));
    found.sort_by_key(|item| (item.due, &item.id));
    found
}

fn subject_of(item: &Item) -> std::collections::BTreeSet<u32> {
    matter::subject(&item.summary(), item.date.or(item.due).unwrap_or_default())
}

/// A dated candidate's bearing: a repeat if the date is the same, and a change if it is said to
/// have moved. Two dentist's visits are separate, but a thing has only one deadline.
pub(super) fn bearing(known: &Known, candidate: &Candidate) -> Option<Bearing> {
    let is_claim = candidate.category == Category::Fact || candidate.looks_ahead();
    let new = candidate.matter().filter(|matter| is_claim && matter.sort != Sort::State)?;
    let mut same = about_the_same(known, candidate);
    let old = |item: &Item| Matter::of(&item.text, item.date?, item.kind == Kind::Task);
    let hours = |text: &str| Phrases::of(text).find("clock").map(|span| text[span].to_string());
    let is_repeat = |item: &&&Item| {
        let has_its_day = [item.next_date(candidate.date), item.due]
            .into_iter()
            .flatten()
            .any(|day| day == new.last || new.is_range && day == new.first);
        has_its_day
            && (new.every.is_none() || new.every == item.every)
            && hours(&candidate.text).is_none_or(|hours_said| Some(hours_said) == hours(&item.text))
    };
    if let Some(item) = same.iter().find(is_repeat) {
        return Some(Bearing::Repeats(Box::new((*item).clone())));
    }
    let names_its_end = |text: &str| Phrases::of(text).has_any(&["deadline", "lapse"]);
    if !new.is_moved {
        let subject = matter::subject(&candidate.summary(), candidate.date);
        same.retain(|item| {
            names_its_end(&candidate.text)
                && names_its_end(&item.text)
                && item.every.is_none()
                && old(item).is_some_and(|old| old.sort == new.sort)
                && subject == subject_of(item)
        });
    }
    // A change to one occurrence doesn't replace a repeating item.
    same.retain(|item| item.every.is_none() || new.every.is_some());
    match same[..] {
        [only] => Some(Bearing::Changes(Box::new(only.clone()))),
        _ => None,
    }
}

/// A rescheduled task or event keeps its kind.
pub(super) fn inherit(new: &mut Item, old: &Item) {
    if new.due.is_some() && old.due.is_some() && matches!(old.kind, Kind::Task | Kind::Event) {
        new.kind = old.kind;
    }
}

fn is_called_off(done: &Candidate) -> bool {
    Phrases::of(&done.text).has_any(&["cancellation", "called-off"])
}

/// Whether a report finishes a dated task, though it doesn't repeat the date.
pub(super) fn is_finished_by(task: &Item, done: &Gist) -> bool {
    let said = task.date.filter(|_| task.due.is_some());
    said.is_some_and(|said| closes(done, &Gist::of(&matter::without_dates(&task.text, said))))
}

/// The one dated item that `done` cancels.
pub(super) fn called_off(known: &Known, done: &Candidate) -> Option<Item> {
    let same = is_called_off(done).then(|| about_the_same(known, done))?;
    let may_end = |item: &Item| {
        item.date <= Some(done.date)
            && item.every.is_none()
            && (item.kind == Kind::Task || item.kind == Kind::Event && done.from_owner)
    };
    same.first().filter(|item| same.len() == 1 && may_end(item)).map(|item| (*item).clone())
}

/// Whether `done` is near enough to a repeating task's next date, so a second report skips no turn.
pub(super) fn is_its_turn(task: &Item, done: &Candidate) -> bool {
    let days = match task.every {
        Some(Every::Week) => 3,
        Some(Every::Month) => 14,
        _ => 180,
    };
    task.every.is_none() || task.is_near(done.date, days) || is_called_off(done)
}

/// Completes a task. One that repeats moves on to its next date, unless it is called off.
pub(super) fn close(task: &mut Item, done: &Candidate, by: Option<&str>) {
    match is_called_off(done) {
        true => task.status = Status::Completed,
        false => task.complete(done.date),
    }
    task.closed_by = by.filter(|_| task.status == Status::Completed).map(String::from);
}
