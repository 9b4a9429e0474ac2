//! Which stored memories a model may be shown, and how they look in a prompt.

use std::collections::HashMap;

use jiff::civil::Date;
use serde_json::{Value, json};

use super::Model;
use crate::hosts::Host;
use crate::store::item::Item;
use crate::store::root::Root;
use crate::store::{files, raw};

const MEMORY_TOKENS: usize = 100;

pub(crate) struct Sight<'a> {
    root: &'a Root,
    model: &'a Model,
    /// For each day that was read, its messages by citation, and whether the model may see each.
    days: HashMap<Date, HashMap<String, bool>>,
}

impl<'a> Sight<'a> {
    pub fn new(root: &'a Root, model: &'a Model) -> Self {
        Self { root, model, days: HashMap::new() }
    }

    /// No model sees a private memory, and a lent one sees none from another host's conversations.
    pub fn allows(&mut self, item: &Item) -> bool {
        let is_lenders = |lender: &String| item.source.as_ref() == Some(lender);
        let is_open = self.model.lent_by.as_ref().is_none_or(is_lenders);
        let is_own = |cite: &String| item.date.is_some_and(|day| self.may_see(cite, day));
        !item.is_private()
            && !item.holds_identity_number()
            && (is_open || item.cites.iter().all(is_own))
    }

    /// As [`Self::allows`], when no conversation has brought the memory up. A workspace's notes are
    /// OpenClaw's, so what came from them is not offered to another host's model.
    pub fn allows_unasked(&mut self, item: &Item) -> bool {
        let is_from_notes = item.sources.iter().any(|source| source.path().is_some());
        self.allows(item) && (!is_from_notes || self.model.serves(Host::OpenClaw.name()))
    }

    /// A memory has the date of its last message, and the request may be of the day before.
    fn may_see(&mut self, citation: &str, day: Date) -> bool {
        let days = [Some(day), day.yesterday().ok()].into_iter().flatten();
        days.filter_map(|day| self.messages_of(day).get(citation).copied()).next() == Some(true)
    }

    fn messages_of(&mut self, day: Date) -> &HashMap<String, bool> {
        self.days.entry(day).or_insert_with(|| {
            // A file that can't be read only hides more from the model.
            let parts = raw::parts(self.root).unwrap_or_default();
            let texts = parts
                .iter()
                .filter(|part| part.day == day)
                .filter_map(|part| files::read(&self.root.join(&part.path)).ok()?);
            let messages =
                texts.flat_map(|file| raw::parse(&file.text)).map(|stored| stored.message);
            messages.map(|message| (message.citation(), self.model.serves(&message.host))).collect()
        })
    }
}

pub(crate) fn memory(item: &Item) -> Value {
    let kind = item.category.map_or(item.kind.name(), |category| category.name());
    let mut shown = json!({ "id": item.id, "kind": kind, "date": item.date });
    if let Some(project) = &item.project {
        shown["project"] = project.as_str().into();
    }
    if item.is_guess() {
        shown["guess"] = true.into();
    }
    shown["text"] = super::both_ends(&item.summary(), MEMORY_TOKENS).into();
    shown
}
