//! Taking back what was stored before the owner asked for it to be private or off the record.

use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use super::Workspace;
use crate::Result;
use crate::capture::Withdrawal;
use crate::forget::Target;
use crate::store::daily_log::entries;
use crate::store::item::ItemFields;
use crate::store::{files, raw};
use crate::text::discretion::Discretion;

impl Workspace {
    /// Erases the messages, or makes them and their memories private, and returns warnings.
    /// Repeating it is harmless, and finishes what a crash left.
    pub(super) fn take_back(
        &self,
        withdrawal: &Withdrawal,
        now: &ZonedDateTime,
    ) -> Result<Vec<String>> {
        let lock = self.lock()?;
        let is_private = withdrawal.discretion == Discretion::Private;
        let is_due =
            |message: &raw::Message| withdrawal.covers(message) && !(is_private && message.private);
        // A message is stored under its day in the owner's time zone.
        let day = |time| TimeZone::UTC.to_datetime(time).date();
        let (first, last) = (day(withdrawal.during.0), day(withdrawal.during.1));
        let days = first.yesterday().unwrap_or(first)..=last.tomorrow().unwrap_or(last);
        let mut parts = raw::parts(self.root())?;
        parts.retain(|part| days.contains(&part.day));
        let mut messages = BTreeSet::new();
        for part in &parts {
            let text = files::read(&self.root().join(&part.path))?.map(|file| file.text);
            let stored = raw::parse(&text.unwrap_or_default()).into_iter().map(|it| it.message);
            messages.extend(stored.filter(is_due).map(|message| message.citation()));
        }
        if messages.is_empty() {
            return Ok(Vec::new());
        }
        if !is_private {
            let target = Target::Messages(messages);
            return self.erase(&lock, &self.plan_forget(&target)?, now);
        }
        let mut warnings = Vec::new();
        let memories = [entries::load(self.root(), days)?, self.shelf()?.items].concat();
        for memory in
            memories.iter().filter(|memory| memory.cites.iter().any(|cite| messages.contains(cite)))
        {
            // An entry is gone by now if the item that it became has just turned private.
            if self.memory(&self.shelf()?, &memory.id).is_ok_and(|memory| !memory.is_private()) {
                let private = ItemFields { private: Some(true), ..ItemFields::default() };
                warnings.extend(self.edit_locked(&lock, &memory.id, &private, now)?.warnings);
            }
        }
        for part in &parts {
            files::update(&self.root().join(&part.path), |text| {
                Ok(raw::with_private(text, is_due))
            })?;
        }
        Ok(warnings)
    }
}
