//! What is overdue or near: for the command, for a prompt that asks, and for the morning's notice.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::agenda::{self, Agenda};
use crate::promote::{Candidate, Promoter, UPKEEP};
use crate::store::daily_log::Category;
use crate::store::decisions::Author;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::shelf::Shelf;
use crate::store::told;
use crate::text::dates;
use crate::text::languages::Phrases;
use crate::upkeep::notice;
use crate::{Error, Result};

const MOST_OVERDUE_SENT: usize = 10;

/// A hundred years.
pub(super) const MOST_DAYS: u32 = 36_525;

impl Workspace {
    /// The items that are overdue or due within `days`, soonest first.
    pub fn agenda(&self, days: u32, now: &ZonedDateTime) -> Result<Agenda> {
        if days > MOST_DAYS {
            return Err(Error::invalid(t!(
                "the agenda has a limit of {most_days} days",
                most_days = MOST_DAYS
            ))
            .hint(t!("give fewer")));
        }
        self.catch_up(now);
        let shelf = self.shelf_here()?;
        let items = agenda::within(shelf.items.iter(), now.date(), days.into());
        self.audit(now, "agenda", items.iter().map(|coming| &coming.item.path));
        let warnings =
            shelf.warnings().into_iter().chain(agenda::unclear_dates(&shelf.items, now.date()));
        Ok(Agenda { items, warnings: warnings.collect() })
    }

    /// The items of this place. A project has its own, and the sure projectless ones it may open.
    pub(super) fn shelf_here(&self) -> Result<Shelf> {
        let mut shelf = self.shelf()?;
        if let Some(project) = self.project() {
            let is_shared = |item: &Item| item.project.is_none() && !item.is_guess();
            shelf.items.retain(|item| {
                project.may_open(&item.path)
                    && (project.owns(item.project.as_deref()) || is_shared(item))
            });
        }
        Ok(shelf)
    }

    /// The agenda in at most `budget` bytes if `prompt` asks for it, and otherwise nothing.
    pub(super) fn agenda_for(
        &self,
        prompt: &str,
        budget: usize,
        now: &ZonedDateTime,
    ) -> Result<String> {
        let (today, language) = (now.date(), self.config.language);
        let Some(days) = agenda::asked_for(prompt, today) else { return Ok(String::new()) };
        let mut items = self.shelf_here()?.items;
        // In a project, "what is overdue?" is about the work, unless the owner asks about themselves.
        if self.project().is_some() && !Phrases::of(prompt).has("owner") {
            items.retain(|item| item.project.is_some());
        }
        let mut coming = agenda::within(items.iter(), today, days);
        let text = |coming: &[agenda::Coming]| {
            let lines = coming.iter().map(|coming| coming.line(today, language) + "\n");
            format!("{}:\n{}", agenda::heading(language), String::from_iter(lines))
        };
        // What is furthest from today, either way, is the first to be left out.
        coming.sort_by_key(|coming| coming.item.due.map(|due| (due - today).get_days().abs()));
        let fitting =
            (1..=coming.len()).take_while(|count| text(&coming[..*count]).len() <= budget).count();
        coming.truncate(fitting);
        if coming.is_empty() {
            return Ok(String::new());
        }
        coming.sort_by_key(|coming| coming.item.due);
        self.audit(now, "agenda", coming.iter().map(|coming| &coming.item.path));
        Ok(text(&coming))
    }

    /// Sends the agenda. Returns its text, if there was any, and the failures.
    pub(super) fn send_agenda(&self, now: &ZonedDateTime) -> Result<(Option<String>, Vec<String>)> {
        let text = self.agenda_to_send(now)?;
        let failures = text.as_ref().map(|text| notice::send_agenda(self.notice_sender(now), text));
        Ok((text, failures.unwrap_or_default()))
    }

    /// The agenda of every project, less guesses and all that is private.
    pub(super) fn agenda_to_send(&self, now: &ZonedDateTime) -> Result<Option<String>> {
        let (today, language, items) = (now.date(), self.config.language, self.shelf()?.items);
        let open = items.iter().filter(|item| !item.is_private() && !item.holds_identity_number());
        let mut coming =
            agenda::within(open.filter(|item| !item.is_guess()), today, told::NEAR_DAYS);
        // Drop the items that have been overdue for longest.
        let overdue = coming.iter().filter(|coming| coming.overdue).count();
        coming.drain(..overdue.saturating_sub(MOST_OVERDUE_SENT));
        if coming.is_empty() {
            return Ok(None);
        }
        let lines = Vec::from_iter(coming.iter().map(|coming| coming.line(today, language)));
        let text = format!("{}\n{}", agenda::heading(language), lines.join("\n"));
        self.audit(now, "send agenda", coming.iter().map(|coming| &coming.item.path));
        Ok(Some(text))
    }

    /// Puts a new entry with a date on the agenda at once, without waiting for upkeep.
    pub(super) fn note_dated(
        &self,
        lock: &WriteLock,
        entry: &Item,
        now: &ZonedDateTime,
    ) -> Result<()> {
        let text = dates::make_absolute(crate::store::daily_log::bare(&entry.text), now.date());
        let category = entry.category.or_else(|| {
            agenda::dating::is_dated_line(&text, now.date()).then_some(Category::Pending)
        });
        let Some(category) = category.filter(|_| self.access.is_owner()) else { return Ok(()) };
        let candidate = Candidate {
            source: entry.path.clone(),
            project: entry.project.clone(),
            ..Candidate::new(category, text, now.date())
        };
        if candidate.looks_ahead() {
            let mut known = self.known()?;
            let mut promoter =
                Promoter::new(self.root(), lock, Author::new(UPKEEP, now), &mut known)?;
            promoter.lift_dated(&candidate, &entry.id)?;
            promoter.finish();
        }
        Ok(())
    }
}
