//! What waits for the owner: the memories that the judge and upkeep made, and those that are due.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};

use super::conversations::Said;
use super::inspect::{self, Changed};
use super::origins::NoteLine;
use super::{Saved, Workspace};
use crate::Result;
use crate::agenda::{self, Coming};
use crate::store::daily_log::entries;
use crate::store::decisions::Act;
use crate::store::item::{Confidence, Item, ItemFields};
use crate::store::lock::WriteLock;
use crate::store::place::Place;
use crate::store::shelf::Shelf;
use crate::store::source::exact_hash;
use crate::text::vocabulary::vocabulary;

/// Older log entries leave the queue by themselves. Items stay in it, since they stay in the context.
const LOG_DAYS: i64 = 90;
/// Reading the dates in every old open task would take longer than all the rest.
const UNCLEAR_DAYS: i64 = 31;

vocabulary! {
    /// Why a memory is in review. The most pressing comes first.
    pub enum ReviewReason as "reason" {
        /// It is a guess that contradicts a sure memory.
        Conflict = "conflict",
        Guess = "guess",
        /// It is sure, but nobody asked for it.
        Unseen = "unseen",
    }
}

/// A memory that nobody asked for.
#[derive(Debug, Clone)]
pub struct Promotion {
    /// Names it for as long as its text is the same.
    pub key: String,
    pub memory: Item,
    pub reason: ReviewReason,
    /// The sure memory that it contradicts.
    pub rival: Option<Item>,
    pub said: Vec<Said>,
    pub note_lines: Vec<NoteLine>,
}

/// A part of the queue.
#[derive(Debug, Clone)]
pub struct ReviewQueue {
    /// How many wait for each reason, in the order of [`ReviewReason::ALL`].
    pub counts: Vec<(ReviewReason, usize)>,
    pub promotions: Vec<Promotion>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    /// It is sure from now on.
    Keep,
    Mend(String),
    /// It goes with its copies, and is not promoted again. The conversation stays.
    Drop,
}

/// What is due, and how much waits for review.
#[derive(Debug, Clone)]
pub struct Awaiting {
    /// Soonest first, each with its revision.
    pub coming: Vec<(Coming, String)>,
    /// For the owner alone.
    pub to_review: usize,
    /// The recent tasks whose date could mean two days.
    pub warnings: Vec<String>,
}

#[doc(hidden)]
impl Workspace {
    /// The `wanted` part of the queue: conflicts, then guesses, then the rest, each newest first.
    pub fn review_queue(
        &self,
        project: Option<&str>,
        reason: Option<ReviewReason>,
        wanted: std::ops::Range<usize>,
        now: &ZonedDateTime,
    ) -> Result<ReviewQueue> {
        self.access.require_owner(t!("review memories"))?;
        let (shelf, logged) = (self.shelf()?, self.lately_logged(now.date())?);
        let mut waiting = self.waiting(&shelf, &logged, &self.chosen_place(project), now.date());
        let count =
            |reason: &ReviewReason| (*reason, waiting.iter().filter(|it| it.0 == *reason).count());
        let counts = ReviewReason::ALL.iter().map(count).collect();
        waiting.retain(|(own, _)| reason.is_none_or(|reason| reason == *own));
        waiting.reverse();
        waiting.sort_by_key(|(reason, memory)| (*reason, Reverse(memory.date)));
        let (reasons, memories): (Vec<ReviewReason>, Vec<&Item>) =
            waiting.into_iter().take(wanted.end).skip(wanted.start).unzip();
        self.audit(now, "review", memories.iter().map(|memory| &memory.path));
        let said = self.said(&memories, now)?;
        let promotion = |((memory, reason), said): ((&Item, ReviewReason), Vec<Said>)| {
            let mut memory = memory.clone();
            memory.mask();
            Promotion {
                key: key(&memory),
                reason,
                rival: self.rival(&shelf, &memory),
                note_lines: if said.is_empty() { self.note_lines(&memory) } else { Vec::new() },
                said,
                memory,
            }
        };
        let promotions = memories.into_iter().zip(reasons).zip(said).map(promotion).collect();
        Ok(ReviewQueue { counts, promotions })
    }

    /// The agenda of the next `days`, and the length of the queue, from one reading of the items.
    pub fn awaiting(
        &self,
        project: Option<&str>,
        days: u16,
        now: &ZonedDateTime,
    ) -> Result<Awaiting> {
        let (mut shelf, place, today) =
            (self.shelf_here()?, self.chosen_place(project), now.date());
        let to_review = match self.access.is_owner() {
            true => self.waiting(&shelf, &self.lately_logged(today)?, &place, today).len(),
            false => 0,
        };
        shelf.items.retain(|item| place.admits(item.project.as_deref()));
        let dated = shelf.items.iter().filter(|item| item.due.is_some());
        let stored = HashMap::<&str, &Item>::from_iter(dated.map(|item| (item.id.as_str(), item)));
        let with_revision = |coming: Coming| {
            let revision = stored.get(coming.item.id.as_str()).map(|item| inspect::revision(item));
            (coming, revision.unwrap_or_default())
        };
        let coming = agenda::within(shelf.items.iter(), today, days.into());
        self.audit(now, "agenda", coming.iter().map(|coming| &coming.item.path));
        let lately = Some(today.saturating_sub(UNCLEAR_DAYS.days()));
        let recent = &shelf.items[shelf.items.partition_point(|item| item.date < lately)..];
        Ok(Awaiting {
            coming: coming.into_iter().map(with_revision).collect(),
            to_review,
            warnings: agenda::unclear_dates(recent, today).collect(),
        })
    }

    /// Carries out each ruling on the memory with that key, and says how each went.
    ///
    /// One that has changed or gone since it was shown gets a `Conflict`, and stops no other.
    pub fn review(
        &self,
        rulings: &[(&str, Ruling)],
        now: &ZonedDateTime,
    ) -> Result<Vec<Result<Changed>>> {
        self.access.require_owner(t!("review memories"))?;
        let lock = self.lock()?;
        let (mut shelf, mut outcomes) = (self.shelf()?, Vec::new());
        for (key, ruling) in rulings {
            let id = key.rsplit_once('.').map_or(*key, |(id, _)| id);
            let Some(memory) = self.memory(&shelf, id).ok().filter(|it| self::key(it) == *key)
            else {
                outcomes.push(Err(inspect::changed_since_shown(id)));
                continue;
            };
            let before = inspect::revision(&memory);
            outcomes.push(self.rule(&lock, &memory, ruling, now).map(|saved| (saved, before)));
            // Only these change other memories than their own.
            if *ruling == Ruling::Drop || memory.conflicts_with.is_some() {
                shelf = self.shelf()?;
            }
        }
        let mut warnings = self.refresh_derived(&lock, now);
        self.expect_vectors(now);
        let shelf = self.shelf()?;
        let mut changed = |(mut saved, before): (Saved, String)| {
            saved.warnings.append(&mut warnings);
            // If a later ruling replaced it, undoing that one is what brings it back.
            let is_replaced =
                self.memory(&shelf, &saved.id).is_ok_and(|it| it.replaced_by.is_some());
            let revision = Some(self.revision_of(&shelf, &saved.id));
            let revision = revision.filter(|after| *after != before && !is_replaced);
            Changed { saved, revision }
        };
        Ok(outcomes.into_iter().map(|outcome| outcome.map(&mut changed)).collect())
    }

    fn rule(
        &self,
        lock: &WriteLock,
        memory: &Item,
        ruling: &Ruling,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        let confidence = Some(Confidence::High);
        let (operation, saved) = match ruling {
            Ruling::Drop => {
                self.revise(lock, now, |reviser| reviser.drop(memory, Act::Dropped))?;
                ("drop", Saved::of(memory, Vec::new()))
            }
            Ruling::Keep => {
                let kept = self.revise(lock, now, |reviser| {
                    reviser.change(memory, None, |memory| memory.confidence = confidence)
                })?;
                ("keep", Saved::of(&kept.memory, kept.warnings))
            }
            Ruling::Mend(text) => {
                let change = ItemFields { confidence, ..ItemFields::new(text) };
                ("mend", self.edit_quietly(lock, &memory.id, &change, now)?)
            }
        };
        self.audit(now, operation, [&saved.path]);
        Ok(saved)
    }

    fn lately_logged(&self, today: Date) -> Result<Vec<Item>> {
        entries::load(self.root(), today.saturating_sub(LOG_DAYS.days())..=Date::MAX)
    }

    fn waiting<'a>(
        &self,
        shelf: &'a Shelf,
        logged: &'a [Item],
        place: &Place,
        today: Date,
    ) -> Vec<(ReviewReason, &'a Item)> {
        let lifted = HashSet::<&str>::from_iter(shelf.items.iter().filter_map(Item::entry_id));
        let logged = logged.iter().filter(|entry| !lifted.contains(entry.id.as_str()));
        let waits = |memory: &&Item| {
            (!memory.sources.is_empty() || memory.is_guess())
                && !memory.is_kept()
                && memory.holds(today)
                && place.admits(memory.project.as_deref())
                && self.project().is_none_or(|project| {
                    project.owns(memory.project.as_deref()) && project.may_open(&memory.path)
                })
        };
        let reason = |memory: &Item| match () {
            () if self.rival(shelf, memory).is_some() => ReviewReason::Conflict,
            () if memory.is_guess() => ReviewReason::Guess,
            () => ReviewReason::Unseen,
        };
        logged.chain(&shelf.items).filter(waits).map(|memory| (reason(memory), memory)).collect()
    }
}

fn key(memory: &Item) -> String {
    format!("{}.{}", memory.id, exact_hash(&memory.text))
}
