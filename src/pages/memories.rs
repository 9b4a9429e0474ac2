//! The memories that may stand on a page, and finding those that hold a name.

use std::collections::HashSet;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Result;
use crate::store::daily_log::{self, entries};
use crate::store::item::{Item, Kind, Status, term_key};
use crate::store::root::Root;
use crate::text::by_term::ByTerm;
use crate::text::names::{self, Mention};
use crate::text::{fence, markdown};

/// Older entries are left to search. What lasts has become an item.
const LOG_DAYS: i64 = 365;
const MOST_ENTRIES: usize = 2000;

pub(super) struct PageMemory {
    /// The memory, masked.
    pub item: Item,
    pub mentions: Vec<Mention>,
    /// Its words and its tags, as [`names::searchable`] gives them.
    pub searchable: String,
    /// Whether the memory holds now. If not, it only shows that a subject recurs, and its name.
    pub holds: bool,
}

/// Oldest first. A memory is known by its position here.
pub(super) struct PageMemories {
    pub all: Vec<PageMemory>,
    by_term: ByTerm,
}

impl PageMemories {
    /// Any conversation may be shown a page, so what is private or belongs to a project is left out.
    pub fn of(root: &Root, items: &[Item], today: Date) -> Result<Self> {
        let lifted = HashSet::<&str>::from_iter(items.iter().filter_map(Item::entry_id));
        let mut logged = entries::load(root, today.saturating_sub(LOG_DAYS.days())..=today)?;
        // Only an item says whether a task is still open.
        logged.retain(|entry| entry.kind != Kind::Task && !lifted.contains(entry.id.as_str()));
        logged.drain(..logged.len().saturating_sub(MOST_ENTRIES));
        for entry in &mut logged {
            entry.text = markdown::without_closing_tags(daily_log::bare(&entry.text)).into();
            entry.title = Item::title_for(&entry.text);
        }
        let mut open = Vec::from_iter(items.iter().chain(&logged).filter(|item| {
            !item.is_private() && item.project.is_none() && !item.holds_identity_number()
        }));
        open.sort_by(|a, b| (a.date, &a.id, &a.path).cmp(&(b.date, &b.id, &b.path)));
        let all = Vec::from_iter(open.into_iter().map(|item| PageMemory::of(item.clone(), today)));
        let mut by_term = ByTerm::default();
        for (at, memory) in all.iter().enumerate() {
            by_term.add(at, names::terms(&memory.searchable).map(term_key));
        }
        Ok(Self { all, by_term })
    }

    pub fn holding(&self, key: &str) -> impl Iterator<Item = usize> {
        let found = names::terms(key).next().map(|term| self.by_term.holders(term_key(term)).1);
        let mut found = Vec::from_iter(found.into_iter().flatten());
        found.retain(|at| self.all[*at].searchable.contains(key));
        found.into_iter().rev()
    }

    /// The memory with this ID, and those that took its place in turn.
    pub fn with_successors(&self, id: &str) -> Vec<usize> {
        let position = |id: &str| {
            let is_it = |own: &str| own.eq_ignore_ascii_case(id);
            self.all.iter().position(|memory| {
                is_it(&memory.item.id) || memory.item.entry_id().is_some_and(is_it)
            })
        };
        let next = |at: &usize| position(self.all[*at].item.replaced_by.as_ref()?);
        std::iter::successors(position(id), next).take(self.all.len()).collect()
    }

    /// The memories that may found a page or teach a name. What came from outside does neither.
    pub fn trusted(&self) -> impl Iterator<Item = (usize, &PageMemory)> {
        self.all.iter().enumerate().filter(|(_, memory)| memory.is_trusted())
    }
}

impl PageMemory {
    fn of(mut item: Item, today: Date) -> Self {
        item.mask();
        let mentions = item.mentions();
        let text = [&[item.summary()], &item.tags[..]].concat().join("\n");
        Self {
            searchable: names::searchable(&text, &mentions),
            holds: item.holds(today) && item.conflicts_with.is_none() && !item.id.is_empty(),
            mentions,
            item,
        }
    }

    pub fn is_trusted(&self) -> bool {
        !self.item.text.contains(fence::OUTSIDE)
    }

    pub fn is_replaced(&self) -> bool {
        self.item.status == Status::Replaced
    }

    /// All that one conversation said on one day is one occasion.
    pub fn occasion(&self) -> (Option<Date>, String) {
        let conversation =
            self.item.cites.first().map(|cite| crate::store::raw::conversation_of(cite));
        let note = || self.item.distilled_from().map(|(path, _)| path.to_string());
        (self.item.date, conversation.or_else(note).unwrap_or_else(|| self.item.id.clone()))
    }
}
