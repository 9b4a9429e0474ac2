//! What is stored already, arranged so that a candidate is compared with only a few neighbours.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::revise::LOG_DAYS;
use crate::store::daily_log::{self, entries};
use crate::store::item::{Item, same_tag, term_key};
use crate::store::root::{self, Root};
use crate::store::shelf::{self, Shelf, Stamps};
use crate::store::stamp::Stamp;
use crate::store::{document, files, place};
use crate::text::by_term::ByTerm;
use crate::text::markdown;
use crate::text::sameness::Gist;

/// For each word of a candidate, how many of the latest texts with that word are compared. A rare
/// word reaches all of its texts, and judging stays linear.
const NEIGHBOURS_PER_TERM: usize = 64;

/// Items, the entries of the logs that have been read, and what people wrote in those logs,
/// `MEMORY.md` and `USER.md`. People's lines have no ID, and can be repeated but never replaced.
pub(crate) struct Known {
    root: Root,
    /// The stamp of each file in the items' folders, as it was read.
    item_stamps: Stamps,
    /// The other files that were read, or looked for.
    other_stamps: HashMap<String, Option<Stamp>>,
    memories: Vec<Item>,
    /// Each memory's gist, made on first use, since few are ever compared with a candidate.
    gists: Vec<OnceCell<Box<Gist>>>,
    by_id: FxHashMap<String, usize>,
    by_term: ByTerm,
    /// The IDs of the entries that only mirror an item.
    lifted: HashSet<String>,
    /// The days whose logs have been read.
    days: BTreeSet<Date>,
    opening_tags: Vec<String>,
}

impl Known {
    /// `shelf` has all of the workspace's items, masked.
    pub fn new(root: &Root, shelf: Shelf, opening_tags: Vec<String>) -> Self {
        let mut known = Self {
            root: root.clone(),
            item_stamps: shelf.stamps,
            other_stamps: HashMap::new(),
            memories: shelf.items,
            gists: Vec::new(),
            by_id: FxHashMap::default(),
            by_term: ByTerm::default(),
            lifted: HashSet::new(),
            days: BTreeSet::new(),
            opening_tags,
        };
        known.by_id.reserve(known.memories.len());
        // The items are indexed in place, as there may be tens of thousands.
        for at in 0..known.memories.len() {
            let (item, next) = (&known.memories[at], known.gists.len());
            known.lifted.extend(item.entry_id().map(String::from));
            if !known.item_stamps.contains_key(&item.path) {
                known.other_stamps.insert(item.path.clone(), Stamp::at(&root.join(&item.path)));
            }
            let number = known.by_id.get(&item.id).copied().unwrap_or(next);
            known.memories.swap(at, number);
            if number == next {
                known.enter(number);
            }
        }
        known.memories.truncate(known.gists.len());
        for path in [root::MEMORY_FILE, "USER.md"] {
            // An unreadable file can at worst let a repeat in.
            let text = root.read_text(path).ok().flatten().unwrap_or_default();
            for passage in document::read(path, &text).passages {
                known.put(Item { text: passage.text, ..Item::blank(crate::Kind::Knowledge) });
            }
        }
        known
    }

    /// Takes in the logs of `day` and the weeks before. An unreadable log may let a repeat in.
    pub fn read_logs(&mut self, day: Date) {
        let first = day.saturating_sub(LOG_DAYS.days());
        for date in first.series(1.day()).take_while(|date| *date <= day) {
            if !self.days.insert(date) {
                continue;
            }
            let path = daily_log::path_for(date);
            self.note_written(&path);
            let Ok(Some(log)) = files::read(&self.root.join(&path)) else { continue };
            let text = markdown::with_line_feeds(&log.text);
            for (_, mut entry) in entries::read(&path, &text) {
                entry.mask();
                self.put(entry);
            }
            for passage in document::read(&path, &text).passages {
                if passage.links.id.is_none() {
                    let (category, text) = (passage.category(), &passage.text);
                    self.put(entries::draft(category, markdown::without_closing_tags(text), date));
                }
            }
        }
    }

    /// Whether another writer has added, changed, moved or erased a memory since they were read.
    pub fn is_stale(&self) -> Result<bool> {
        let has_changed = |(path, was): (&String, &Option<Stamp>)| self.stamp(path) != *was;
        Ok(self.other_stamps.iter().any(has_changed)
            || shelf::stamps(&self.root, &|_| None)? != self.item_stamps)
    }

    pub fn is_current(&self, path: &str) -> bool {
        let was = self.item_stamps.get(path).or_else(|| self.other_stamps.get(path)?.as_ref());
        was.is_some() && was.copied() == self.stamp(path)
    }

    pub fn get(&self, id: &str) -> Option<&Item> {
        self.by_id.get(id).map(|number| &self.memories[*number])
    }

    /// As [`Self::get`], but an entry that became an item means that item.
    pub fn home(&self, id: &str) -> Option<&Item> {
        match self.lifted.contains(id) {
            true => self.all().find(|item| item.entry_id() == Some(id)),
            false => self.get(id),
        }
    }

    /// Every memory that has an ID, once.
    pub fn all(&self) -> impl Iterator<Item = &Item> {
        self.by_id
            .iter()
            .filter(|(id, _)| !self.lifted.contains(*id))
            .map(|(_, number)| &self.memories[*number])
    }

    /// Adds a memory, or updates the one with its ID.
    pub(super) fn put(&mut self, memory: Item) {
        self.lifted.extend(memory.entry_id().map(String::from));
        if !memory.id.is_empty() {
            self.note_written(&memory.path);
        }
        if let Some(number) = self.by_id.get(&memory.id) {
            self.memories[*number] = memory;
            return;
        }
        self.memories.push(memory);
        self.enter(self.memories.len() - 1);
    }

    /// Indexes memory `number`, which must be the next one not yet indexed.
    fn enter(&mut self, number: usize) {
        let (memory, gist) = (&self.memories[number], OnceCell::<Box<Gist>>::new());
        match memory.derived_terms() {
            Some(terms) => self.by_term.add(number, terms),
            None => {
                let terms = gist.get_or_init(|| Gist::of(&memory.text).into()).terms();
                self.by_term.add(number, terms.iter().map(|term| term_key(term)));
            }
        }
        self.by_id.extend((!memory.id.is_empty()).then(|| (memory.id.clone(), number)));
        self.gists.push(gist);
    }

    /// Updates a file's stamp after our own write, which doesn't make what is known stale.
    pub(super) fn note_written(&mut self, path: &str) {
        match (shelf::is_item_path(path), self.stamp(path)) {
            (true, Some(stamp)) => _ = self.item_stamps.insert(path.into(), stamp),
            (true, None) => _ = self.item_stamps.remove(path),
            (false, stamp) => _ = self.other_stamps.insert(path.into(), stamp),
        }
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        Stamp::at(&self.root.join(path))
    }

    pub(super) fn opens_to_others(&self, tag: &str) -> bool {
        self.opening_tags.iter().any(|opening| same_tag(opening, tag))
    }

    /// The texts that share a word with `gist` and are `wanted`, newest first.
    pub(super) fn near(&self, gist: &Gist, wanted: impl Fn(&Item) -> bool) -> Vec<(&Item, &Gist)> {
        let lists = gist.terms().iter().map(|term| self.by_term.holders(term_key(term)).1);
        let numbers = BTreeSet::from_iter(lists.flat_map(|list| list.take(NEIGHBOURS_PER_TERM)));
        let found = numbers.into_iter().rev().map(|at| (&self.memories[at], &self.gists[at]));
        let mut near = Vec::from_iter(
            found.filter(|(memory, _)| !self.lifted.contains(&memory.id) && wanted(memory)).map(
                |(memory, gist)| (memory, &**gist.get_or_init(|| Gist::of(&memory.text).into())),
            ),
        );
        near.sort_by_key(|(memory, _)| std::cmp::Reverse(memory.date));
        near
    }

    /// The memories that a model should be shown beside `text`, closest first. Private ones are
    /// never sent, nor those of a project other than `project`.
    pub fn related(
        &self,
        text: &str,
        project: Option<&str>,
        today: Date,
        most: usize,
    ) -> Vec<&Item> {
        let mut weights: HashMap<usize, f32> = HashMap::new();
        let sentences = crate::text::sentences::ranges(text).into_iter();
        let terms: BTreeSet<String> =
            sentences.flat_map(|span| Gist::of(&text[span]).words().to_vec()).collect();
        for (count, list) in terms.iter().map(|term| self.by_term.holders(term_key(term))) {
            for number in list.take(NEIGHBOURS_PER_TERM) {
                *weights.entry(number).or_default() += 1.0 / count as f32;
            }
        }
        let mut ranked: Vec<(usize, f32)> = weights.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        let memories = ranked.into_iter().map(|(number, _)| &self.memories[number]);
        let is_ours = |memory: &&Item| !memory.id.is_empty() && !self.lifted.contains(&memory.id);
        memories
            .filter(is_ours)
            .filter(|memory| {
                memory.project.is_none() || place::same(memory.project.as_deref(), project)
            })
            .filter(|memory| {
                memory.holds(today) && !memory.is_private() && !memory.holds_identity_number()
            })
            .take(most)
            .collect()
    }
}
