//! Erasing something from every layer, for good.

mod erase;
mod origin;
mod plan;
mod wording;

use std::collections::BTreeSet;

use origin::Origin;
pub(crate) use plan::Plan;
pub use plan::Removal;
use wording::Wording;

use crate::store::item::Item;
use crate::store::{daily_log, raw};
use crate::text::markdown;
use crate::text::similar::fingerprint;
use crate::{Error, Result, limits};

/// What to forget.
#[derive(Debug, Clone)]
pub enum Target {
    /// An item, its copies in logs and topics, and the lines of conversation that it came from.
    Item(String),
    /// Every item and line that holds this text, or says it back.
    Text(String),
    /// Whole conversations, by the host's IDs, and every memory that came from them.
    Conversations(BTreeSet<String>),
    /// Raw messages, by their citations, and every memory that came from them.
    Messages(BTreeSet<String>),
    /// Every memory that came from these messages and is not private. What was said stays.
    PublicFrom(BTreeSet<String>),
    /// A memory that the judge should not have made. What was said stays, and is not promoted again.
    Promotion(String),
}

/// How to recognise what goes.
#[derive(Debug, Default)]
struct Scope {
    wordings: Vec<Wording>,
    /// The fingerprint of a text that goes only where it stands alone.
    exactly: Option<String>,
    /// Whether only what the judge wrote goes, and not a line that the owner typed.
    only_cited: bool,
    /// The raw messages that the items to go were made from.
    sources: BTreeSet<String>,
    origins: Vec<Origin>,
    /// The raw messages that lose anything.
    messages: BTreeSet<String>,
    conversations: BTreeSet<String>,
    /// The raw messages that no memory may come from.
    withdrawn: BTreeSet<String>,
    spares_private: bool,
}

impl Scope {
    /// The scope, and the items that `target` names outright.
    fn of<'a>(
        target: &Target,
        items: &'a [Item],
        find: impl Fn(&str) -> Result<&'a Item>,
    ) -> Result<(Self, Vec<&'a Item>)> {
        let mut scope = Self::default();
        let named: Vec<&Item> = match target {
            Target::Item(id) => {
                let item = find(id)?;
                let lines = item
                    .text
                    .lines()
                    .map(|line| markdown::after_list_marker(line.trim()).unwrap_or(line));
                let whole = BTreeSet::from([item.text.clone(), item.summary()]);
                let lines = lines.filter(|line| *line != item.text).filter_map(Wording::new);
                scope.wordings.extend(lines.filter(Wording::is_distinctive));
                let whole = whole.iter().filter_map(|text| Wording::new(text));
                let whole = whole.filter(|wording| !wording.is_slight());
                scope.wordings.extend(whole.map(Wording::into_fact));
                let summary = scope.exactly.insert(fingerprint(&item.summary()));
                let is_copy = |other: &&Item| fingerprint(&other.summary()) == *summary;
                let copies = Vec::from_iter(items.iter().filter(is_copy));
                scope.origins.extend(copies.iter().filter_map(|item| Origin::of(item)));
                copies
            }
            Target::Text(text) => {
                limits::check("the text", text, limits::MEMORY_BYTES)?;
                let wording = Wording::new(text).ok_or_else(|| {
                    Error::invalid("the text has no words").hint("give the words to forget")
                })?;
                scope.wordings.push(wording);
                // A line that was copied from a log may have a label or tags that its item lacks.
                let bare =
                    Some(daily_log::bare(text)).filter(|bare| *bare != text).and_then(Wording::new);
                scope
                    .wordings
                    .extend(bare.filter(|bare| !bare.is_slight()).map(Wording::into_fact));
                let labels = |item: &'a Item| {
                    let texts = [&item.text, &item.title, &item.notes].into_iter();
                    texts.chain(&item.tags).chain(&item.source)
                };
                items.iter().filter(|item| labels(item).any(|text| scope.holds(text))).collect()
            }
            Target::Conversations(conversations) => {
                scope.conversations.clone_from(conversations);
                Vec::new()
            }
            Target::Messages(messages) | Target::PublicFrom(messages) => {
                scope.withdrawn.clone_from(messages);
                scope.spares_private = matches!(target, Target::PublicFrom(_));
                Vec::new()
            }
            Target::Promotion(text) => {
                scope.exactly = Some(fingerprint(daily_log::bare(text)));
                scope.only_cited = true;
                Vec::new()
            }
        };
        scope.sources = named.iter().flat_map(|item| item.cites.iter().cloned()).collect();
        Ok((scope, named))
    }

    fn holds(&self, text: &str) -> bool {
        wording::any_is_in(&self.wordings, text)
    }

    /// Whether a text that stays has the words of what goes.
    fn is_left_in(&self, text: &str) -> bool {
        self.holds(text) || self.is_mentioned_in(text)
    }

    fn is_mentioned_in(&self, text: &str) -> bool {
        self.wordings.iter().any(|wording| wording.is_mentioned_in(text))
    }

    fn touches(&self, text: &str) -> bool {
        self.wordings.iter().any(|wording| wording.is_touched_by(text))
    }

    /// A report puts words of its own around an entry, such as "Add a rule:".
    fn is_quoted_in(&self, text: &str) -> bool {
        let spaced = |words: &str| format!(" {words} ");
        let exact = self.exactly.as_ref().filter(|_| self.only_cited);
        exact.is_some_and(|exact| spaced(&fingerprint(text)).contains(&spaced(exact)))
    }

    /// Whether a note's entry goes.
    fn covers(&self, text: &str, cites: &[String]) -> bool {
        self.holds(text) || self.derives(text, cites)
    }

    /// Whether a memory is an exact copy of what goes, or was made from it.
    fn derives(&self, text: &str, cites: &[String]) -> bool {
        let is_from = |conversation: &String| {
            cites.iter().any(|cite| cite.starts_with(&raw::citation(conversation, "")))
        };
        let is_copy = |exact: &String| {
            [markdown::without_closing_tags(text), daily_log::bare(text)]
                .iter()
                .any(|text| fingerprint(text) == *exact)
        };
        !(self.only_cited && cites.is_empty()) && self.exactly.as_ref().is_some_and(is_copy)
            || cites.iter().any(|cite| self.withdrawn.contains(cite))
            || !cites.is_empty() && self.conversations.iter().any(is_from)
            || cites.iter().any(|cite| self.messages.contains(cite)) && self.touches(text)
    }
}
