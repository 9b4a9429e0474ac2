//! The owner's review of what the judge promoted: keep, mend or drop.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::forget::Target;
use crate::hash::short_hash;
use crate::migrate::fingerprint::fingerprint;
use crate::store::daily_log::{self, Category, Entry};
use crate::store::item::{Confidence, ItemFields, Kind};
use crate::store::lock::WriteLock;
use crate::store::state::State;
use crate::store::{document, root};
use crate::text::{dates, markdown};
use crate::{Error, Result, limits};

/// Older log entries leave the queue by themselves. Items stay in it, since they stay in the context.
const LOG_DAYS: i64 = 90;

/// A memory that the judge made.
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
    pub reviewed: bool,
}

#[derive(Debug, Clone)]
pub enum Ruling {
    Keep,
    Mend(String),
    /// It goes with its copies, and is not promoted again. The conversation stays.
    Drop,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Reviewed {
    keys: BTreeSet<String>,
}

impl State for Reviewed {
    const FILE: &str = "reviewed.json";
}

#[doc(hidden)]
impl Workspace {
    /// Newest first.
    pub fn promotions(&self, now: &ZonedDateTime) -> Result<Vec<Promotion>> {
        self.access.require_owner("review memories")?;
        let reviewed = Reviewed::load_or_start_over(self.root())?.keys;
        let promotion = |category, text: String, date, path: &str, line, id, cites: Vec<String>| {
            let key = key(&text, &cites);
            Promotion {
                reviewed: reviewed.contains(&key),
                key,
                category,
                text,
                date,
                path: path.into(),
                line,
                id,
                cites,
            }
        };
        let mut found = Vec::new();
        let first = now.date().saturating_sub(LOG_DAYS.days());
        for path in self.root().files_in(root::MEMORY)? {
            let Some(day) =
                dates::in_path(&path).filter(|day| *day >= first && daily_log::is_log_path(&path))
            else {
                continue;
            };
            let text = self.root().read_text(&path).ok().flatten().unwrap_or_default();
            for passage in document::read(&path, &text)
                .passages
                .into_iter()
                .filter(|passage| !passage.cites.is_empty())
            {
                let category = daily_log::category_of(&passage).unwrap_or(Category::Finding);
                found.push(promotion(
                    category,
                    passage.text,
                    day,
                    &path,
                    passage.start_line,
                    None,
                    passage.cites,
                ));
            }
        }
        // An item that was made from a log entry is reviewed as that entry.
        let logged: BTreeSet<String> = found.iter().map(|entry| entry.key.clone()).collect();
        for item in self
            .shelf()?
            .items
            .into_iter()
            .filter(|item| item.holds(now.date()) && !item.cites.is_empty())
        {
            let category = match item.kind {
                Kind::Preference => Category::Preference,
                Kind::Knowledge | Kind::Relationship => Category::Fact,
                _ => continue,
            };
            let entry = promotion(
                category,
                item.text,
                item.date.unwrap_or(now.date()),
                &item.path,
                1,
                Some(item.id),
                item.cites,
            );
            found.extend((!logged.contains(&entry.key)).then_some(entry));
        }
        found.sort_by_key(|promotion| promotion.date);
        found.reverse();
        self.audit(now, "review", [""; 0]);
        Ok(found)
    }

    /// A `Conflict` if the memory has changed or gone since `promotions` gave its key.
    pub fn review(&self, key: &str, ruling: &Ruling, now: &ZonedDateTime) -> Result<()> {
        self.access.require_owner("review memories")?;
        let lock = self.lock()?;
        let promotions = self.promotions(now)?;
        let promotion = promotions.iter().find(|promotion| promotion.key == key);
        let promotion = promotion.ok_or_else(|| {
            Error::conflict("that memory has changed since it was shown, so nothing was saved")
        })?;
        let kept = match ruling {
            Ruling::Keep => Some(key.to_string()),
            Ruling::Mend(text) => Some(self.mend(&lock, promotion, text, now)?),
            Ruling::Drop => self.drop_promotion(&lock, &promotion.text, now).map(|()| None)?,
        };
        let still_reviewed = promotions
            .iter()
            .filter(|promotion| promotion.reviewed)
            .map(|promotion| promotion.key.clone());
        Reviewed { keys: still_reviewed.chain(kept).collect() }.save(self.root())?;
        self.audit(now, "review", [&promotion.path]);
        Ok(())
    }

    /// Returns the mended memory's key. The old wording goes from every copy, and won't come back.
    fn mend(
        &self,
        lock: &WriteLock,
        promotion: &Promotion,
        text: &str,
        now: &ZonedDateTime,
    ) -> Result<String> {
        let text = if promotion.id.is_some() { text.into() } else { markdown::one_line(text) };
        let (text, _) = super::notes::accept("the text", &text, limits::MEMORY_BYTES)?;
        let mended = key(&text, &promotion.cites);
        // A log entry that was distilled is mended through its item, which keeps its ID and status.
        let mut items = self.shelf()?.items.into_iter();
        let distilled = items.find(|item| key(&item.text, &item.cites) == promotion.key);
        let id = promotion.id.clone().or(distilled.map(|item| item.id));
        let write = || match &id {
            Some(id) => {
                let text = if promotion.id.is_some() { &text } else { daily_log::bare(&text) };
                let change =
                    ItemFields { confidence: Some(Confidence::High), ..ItemFields::new(text) };
                self.edit_locked(lock, id, &change, now).map(drop)
            }
            None => {
                let (category, cites) = (Some(promotion.category), promotion.cites.clone());
                let entry = Entry { category, text: text.clone(), cites };
                daily_log::append(&self.config, lock, promotion.date, &[entry]).map(drop)
            }
        };
        let drop_old = || self.drop_promotion(lock, &promotion.text, now);
        match (mended == promotion.key, &id) {
            (false, _) => write().and_then(|()| drop_old())?,
            // Only case or punctuation differs, so dropping the old would take the new with it.
            (true, Some(_)) => write()?,
            (true, None) => drop_old().and_then(|()| write())?,
        }
        Ok(mended)
    }

    fn drop_promotion(&self, lock: &WriteLock, text: &str, now: &ZonedDateTime) -> Result<()> {
        let target = Target::Promotion(text.into());
        self.erase(lock, &self.plan_forget(&target)?, &target, now).map(drop)
    }
}

fn key(text: &str, cites: &[String]) -> String {
    short_hash(&format!("{} {}", cites.join(" "), fingerprint(daily_log::bare(text))))
}
