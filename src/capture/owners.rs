//! Which senders are the owner, and what to say when none is known to be.

use std::collections::BTreeMap;

use serde::Serialize;

use super::event::Sender;
use crate::store::root;
use crate::text::markdown;

/// Senders as `channel:id` or a bare ID.
#[derive(Debug, Clone, Default)]
pub(super) struct Owners(pub Vec<String>);

impl Owners {
    /// Whether a sender is an owner. Old transcripts name no channel, so there the ID decides.
    pub fn include(&self, sender: &Sender) -> bool {
        let Some(id) = &sender.id else { return false };
        let on_channel = |(channel, listed): (&str, &str)| {
            sender.channel.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(channel))
                && listed.trim().trim_start_matches("user:").eq_ignore_ascii_case(id)
        };
        let mut owners = self.0.iter().map(|owner| owner.trim());
        owners.any(|owner| {
            owner.eq_ignore_ascii_case(id) || owner.split_once(':').is_some_and(on_channel)
        })
    }

    pub fn fingerprint(&self) -> u32 {
        super::digest(&self.0) as u32
    }
}

impl Sender {
    /// The sender as `owners` would list them. Names are left out: a stranger chooses their own.
    pub(super) fn listing(&self) -> String {
        let listing = match (&self.channel, &self.id) {
            (Some(channel), Some(id)) => format!("{channel}:{id}"),
            (None, Some(id)) => id.clone(),
            (_, None) => "unknown".into(),
        };
        markdown::shorten(&markdown::one_line(&listing), 100)
    }
}

/// Messages that were left out because none of their senders is known to be the owner.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// How many messages.
    pub messages: usize,
    /// The most frequent senders first.
    pub senders: Vec<String>,
    /// What happened and what to do, in a sentence or two.
    pub mend: String,
}

impl Skipped {
    pub(super) fn of(counts: BTreeMap<String, usize>) -> Option<Self> {
        const MOST_SHOWN: usize = 5;
        let messages: usize = counts.values().sum();
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let senders: Vec<String> = counts.into_iter().take(MOST_SHOWN).map(|(id, _)| id).collect();
        let mend = t!(
            "skipped {n} message from {senders}" | "skipped {n} messages from {senders}",
            n = messages,
            senders = senders.join(", ")
        ) + &t!(
            ", as no sender is known to be the owner. If {first} is you, \
             put `owners = [{first:?}]` at the top of {config}, or add it to OpenClaw's \
             commands.ownerAllowFrom; the next scan will capture what you said",
            config = root::CONFIG,
            first = senders.first()?,
        );
        Some(Self { messages, senders, mend })
    }
}
