//! The owner's review of what the judge and upkeep made: keep, mend or drop.

use std::collections::HashSet;

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};

use super::Workspace;
use crate::store::daily_log::{self, Category, entries};
use crate::store::item::{Confidence, Item, ItemFields, Kind};
use crate::store::source::exact_hash;
use crate::text::markdown;
use crate::{Error, Result};

/// Older log entries leave the queue by themselves. Items stay in it, since they stay in the context.
const LOG_DAYS: i64 = 90;

/// A memory that nobody asked for.
#[derive(Debug, Clone)]
pub struct Promotion {
    /// Names it for as long as its text is the same.
    pub key: String,
    pub category: Category,
    pub text: String,
    pub date: Date,
    pub path: String,
    pub line: usize,
    /// Set if it is an item.
    pub id: Option<String>,
    pub cites: Vec<String>,
    pub guess: bool,
    /// The ID of the sure memory that it contradicts.
    pub conflicts_with: Option<String>,
    pub reviewed: bool,
}

#[derive(Debug, Clone)]
pub enum Ruling {
    /// It is sure from now on.
    Keep,
    Mend(String),
    /// It goes with its copies, and is not promoted again. The conversation stays.
    Drop,
}

#[doc(hidden)]
impl Workspace {
    /// Conflicts first, and then the newest.
    pub fn promotions(&self, now: &ZonedDateTime) -> Result<Vec<Promotion>> {
        self.access.require_owner(t!("review memories"))?;
        let (items, today) = (self.shelf()?.items, now.date());
        let lifted = HashSet::<&str>::from_iter(items.iter().filter_map(Item::entry_id));
        let mut logged = Vec::new();
        for (day, path) in daily_log::paths(self.root()) {
            if day >= today.saturating_sub(LOG_DAYS.days()) {
                let text = self.root().read_text(&path).ok().flatten().unwrap_or_default();
                logged.extend(entries::read(&path, &markdown::with_line_feeds(&text)));
            }
        }
        logged.retain(|(_, entry)| !lifted.contains(entry.id.as_str()));
        logged.iter_mut().for_each(|(_, entry)| _ = entry.mask());
        let memories = logged.iter().map(|(lines, entry)| (lines.start + 1, entry));
        let memories = memories.chain(items.iter().map(|item| (1, item)));
        let made = memories.filter(|(_, memory)| {
            memory.holds(today) && (!memory.sources.is_empty() || memory.is_guess())
        });
        let mut found = Vec::from_iter(made.map(|(line, memory)| Promotion {
            key: key(memory),
            category: memory.category.unwrap_or(category_of(memory.kind)),
            text: memory.text.clone(),
            date: memory.date.unwrap_or(today),
            path: memory.path.clone(),
            line,
            id: (!memory.is_entry()).then(|| memory.id.clone()),
            cites: memory.cites.clone(),
            guess: memory.is_guess(),
            conflicts_with: memory.conflicts_with.clone(),
            reviewed: memory.is_kept(),
        }));
        found.sort_by_key(|promotion| (promotion.conflicts_with.is_some(), promotion.date));
        found.reverse();
        self.audit(now, "review", [""; 0]);
        Ok(found)
    }

    /// A `Conflict` if the memory has changed or gone since `promotions` gave its key.
    pub fn review(&self, key: &str, ruling: &Ruling, now: &ZonedDateTime) -> Result<()> {
        self.access.require_owner(t!("review memories"))?;
        let lock = self.lock()?;
        let id = key.rsplit_once('.').map_or(key, |(id, _)| id);
        if !self.memory(&self.shelf()?, id).is_ok_and(|memory| self::key(&memory) == key) {
            return Err(Error::conflict(t!(
                "that memory has changed since it was shown, so nothing was saved"
            )));
        }
        let (operation, text) = match ruling {
            Ruling::Drop => return self.drop_locked(&lock, id, now).map(drop),
            Ruling::Keep => ("keep", None),
            Ruling::Mend(text) => ("mend", Some(text.clone())),
        };
        let change =
            ItemFields { text, confidence: Some(Confidence::High), ..ItemFields::default() };
        let saved = self.edit_quietly(&lock, id, &change, now)?;
        self.audit(now, operation, [&saved.path]);
        Ok(())
    }
}

fn key(memory: &Item) -> String {
    format!("{}.{}", memory.id, exact_hash(&memory.text))
}

fn category_of(kind: Kind) -> Category {
    match kind {
        Kind::Preference | Kind::Persona => Category::Preference,
        Kind::Task => Category::Pending,
        Kind::Lesson => Category::Lesson,
        Kind::Event => Category::Decision,
        Kind::Knowledge | Kind::Relationship | Kind::Skill => Category::Fact,
    }
}
