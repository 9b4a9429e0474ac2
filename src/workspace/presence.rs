//! The line that shows the owner what a hook told the model, and what was saved.

use jiff::ZonedDateTime;

use super::{Conversation, Workspace};
use crate::promote::UPKEEP;
use crate::recall::presence;
use crate::store::decisions::{self, Act};
use crate::store::item::Item;
use crate::store::raw;

#[doc(hidden)]
impl Workspace {
    /// The owner's line at the start of a conversation, whose model was given `told`.
    pub fn announce_start(
        &self,
        conversation: Conversation,
        told: Option<&str>,
        now: &ZonedDateTime,
    ) -> Option<String> {
        self.config.settings.recall.show.then_some(())?;
        // What was saved before a compaction has been shown already.
        self.newly_saved(conversation, now);
        let project = self.project().map(|project| project.name.as_str());
        presence::at_start(told?, project, self.config.language)
    }

    /// The owner's line for a prompt. Saving runs after a reply, so the next prompt reports it.
    pub fn announce_prompt(
        &self,
        conversation: Conversation,
        told: Option<&str>,
        now: &ZonedDateTime,
    ) -> Option<String> {
        self.config.settings.recall.show.then_some(())?;
        let ids = self.newly_saved(conversation, now);
        let shelf = (!ids.is_empty()).then(|| self.shelf().ok()).flatten();
        let saved: Vec<Item> =
            ids.iter().filter_map(|id| self.memory(shelf.as_ref()?, id).ok()).collect();
        presence::at_prompt(told.unwrap_or_default(), &saved, self.config.language)
    }

    /// The IDs of the memories that were made from this conversation since the last call.
    fn newly_saved(&self, conversation: Conversation, now: &ZonedDateTime) -> Vec<String> {
        let Some(id) = conversation.id.filter(|_| self.access.is_owner()) else {
            return Vec::new();
        };
        let cited = format!("\"{}", raw::citation(id, ""));
        let days = [now.date(), now.date().yesterday().unwrap_or(now.date())];
        let records = decisions::load_months_of(self.root(), &days, |line| line.contains(&cited));
        let made =
            records.into_iter().flatten().filter(|it| it.act == Act::Made && it.by != UPKEEP);
        let mut ids = Vec::from_iter(made.map(|record| record.id));
        if !ids.is_empty() {
            self.with_ledger(conversation, |ledger| {
                ids.retain(|id| ledger.shown.insert(id.clone()))
            });
        }
        ids
    }
}
