//! What has become of a conversation's words since: the memories made from them, and their fate.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::tz::TimeZone;

use crate::Result;
use crate::store::decisions::{self, Act};
use crate::store::raw::{Message, Role};
use crate::store::root::Root;
use crate::store::source;
use crate::text::sentences;

#[derive(Default)]
pub(crate) struct LaterMemories {
    /// The messages that gave a memory which was then edited, replaced or dropped.
    outdated: HashSet<String>,
    /// By message: the hashes of the sentences that became items.
    in_items: HashMap<String, Vec<String>>,
}

impl LaterMemories {
    pub fn of(root: &Root, messages: &[Message]) -> Result<Self> {
        let mut memories = Self::default();
        let Some(start) = messages.iter().map(|it| it.time).min() else { return Ok(memories) };
        let first =
            decisions::month(TimeZone::UTC.to_datetime(start).date().saturating_sub(1.day()));
        let records = decisions::load(root, |month| month >= first.as_str(), |_| true)?;
        let changes = records.iter().filter(|it| matches!(it.act, Act::Edited | Act::Dropped));
        let changed: HashSet<&String> = changes.map(|record| &record.id).collect();
        for record in records.iter().filter(|it| matches!(it.act, Act::Made | Act::Repeated)) {
            for source in &record.from {
                let Some(message) = source.message() else { continue };
                if changed.contains(&record.id) {
                    memories.outdated.insert(message.into());
                } else if !record.id.starts_with('D') {
                    memories
                        .in_items
                        .entry(message.into())
                        .or_default()
                        .extend_from_slice(&source.parts);
                }
            }
        }
        Ok(memories)
    }

    /// The messages, without the exchanges whose words no longer hold.
    pub(super) fn still_holding(&self, messages: Vec<Message>) -> impl Iterator<Item = Message> {
        let (mut open, mut exchanges, mut outdated) = (HashMap::new(), Vec::new(), HashSet::new());
        for (at, message) in messages.iter().enumerate() {
            let exchange = open.entry(message.conversation.clone()).or_insert(at);
            if message.role == Role::Owner {
                *exchange = at;
            }
            exchanges.push(*exchange);
            if message.role != Role::Actions && self.outdated.contains(&message.citation()) {
                outdated.insert(*exchange);
            }
        }
        let placed = messages.into_iter().zip(exchanges);
        placed.filter(move |(_, exchange)| !outdated.contains(exchange)).map(|(message, _)| message)
    }

    /// A message without the sentences that became items, which are told already.
    pub(super) fn unsaid_by_items(&self, message: &Message) -> String {
        let mut text = message.text.clone();
        let Some(hashes) = self.in_items.get(&message.citation()) else { return text };
        for span in sentences::ranges(&message.text).into_iter().rev() {
            if hashes.contains(&source::hash(&message.text[span.clone()])) {
                text.replace_range(span, "");
            }
        }
        text
    }
}
