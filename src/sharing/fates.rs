//! What every machine's records say has become of each memory.

use std::collections::{HashMap, HashSet};

use crate::Result;
use crate::revise::history;
use crate::store::decisions::{self, Act, Record};
use crate::store::erasures::Erasures;
use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::Item;
use crate::store::root::Root;
use crate::store::source::Source;

pub(super) struct Fates {
    pub records: Vec<Record>,
    pub forgotten: Forgotten,
    pub erasures: Erasures,
    /// By ID, the sources of each memory that was dropped and not brought back.
    dropped: HashMap<String, Vec<Source>>,
    /// By ID, whether the latest decision on a memory's privacy made it private.
    hidden: HashMap<String, bool>,
    /// The entries that dropped or hidden memories were lifted from, which share their fate.
    dropped_entries: HashSet<String>,
    hidden_entries: HashSet<String>,
}

impl Fates {
    pub fn load(root: &Root) -> Result<Self> {
        let records = decisions::load(root, |_| true, |_| true)?;
        let (mut drops, mut hidden) = (HashMap::<&str, &Record>::new(), HashMap::new());
        for record in &records {
            let id = record.id.as_str();
            let was_withdrawn = drops.get(id).is_some_and(|drop| drop.act == Act::Withdrawn);
            match record.act {
                Act::Dropped | Act::Withdrawn => drop(drops.insert(id, record)),
                Act::Undone => drop(drops.remove(id)),
                Act::Made if was_withdrawn => drop(drops.remove(id)),
                _ => {}
            }
            hidden.extend(record.hides.map(|hides| (record.id.clone(), hides)));
        }
        let entries_of = |is_chosen: &dyn Fn(&Record) -> bool| {
            let sources = records.iter().filter(|record| is_chosen(record)).flat_map(|it| &it.from);
            HashSet::from_iter(sources.filter_map(Source::id).map(String::from))
        };
        Ok(Self {
            dropped_entries: entries_of(&|record| {
                drops.get(record.id.as_str()).is_some_and(|drop| drop.key == record.key)
            }),
            hidden_entries: entries_of(&|record| {
                record.act == Act::Made && hidden.get(&record.id) == Some(&true)
            }),
            dropped: drops.iter().map(|(id, drop)| (id.to_string(), drop.from.clone())).collect(),
            hidden,
            forgotten: Forgotten::load(root)?,
            erasures: Erasures::load(root, "")?,
            records,
        })
    }

    pub fn is_forgotten(&self, id: &str) -> bool {
        self.forgotten.has(&Mark::Item(id.into()))
    }

    pub fn has_forgotten_words(&self) -> bool {
        self.forgotten.marks().any(|mark| matches!(mark, Mark::Words(_)))
    }

    /// Whether an entry or a copy with this ID may no longer stand in a note.
    pub fn is_out_of_notes(&self, id: &str) -> bool {
        self.is_dropped_id(id)
            || self.hidden.get(id) == Some(&true)
            || self.hidden_entries.contains(id)
    }

    fn is_dropped_id(&self, id: &str) -> bool {
        self.dropped.contains_key(id) || self.dropped_entries.contains(id)
    }

    /// Whether the item was dropped: itself, its entry, or another machine's item from its line.
    pub fn is_dropped(&self, item: &Item) -> bool {
        let is_same_line = |sources: &Vec<Source>| {
            let both = sources.first().zip(item.sources.first());
            both.is_some_and(|(theirs, own)| own.path().is_some() && own.meets(theirs))
        };
        self.is_dropped_id(&item.id)
            || item.entry_id().is_some_and(|id| self.is_dropped_id(id))
            || self.dropped.values().any(is_same_line)
    }

    pub fn is_hidden(&self, item: &Item) -> Option<bool> {
        let by_entry = item.entry_id().is_some_and(|id| self.hidden_entries.contains(id));
        self.hidden.get(&item.id).copied().or(by_entry.then_some(true))
    }

    pub fn was_edited(&self, id: &str) -> bool {
        self.records.iter().any(|record| record.id == id && record.act == Act::Edited)
    }

    /// Whether the memory's history has this text already.
    pub fn has_earlier(&self, memory: &Item) -> bool {
        let records = self.records.iter().filter(|record| record.id == memory.id);
        let mut earlier = records.filter_map(|record| history::read(record.before.first()?));
        earlier.any(|earlier| earlier.text == memory.text)
    }
}
