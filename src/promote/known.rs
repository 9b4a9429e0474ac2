//! What is stored already, arranged so that a candidate is compared with only a few neighbours.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::SystemTime;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Result;
use crate::revise::LOG_DAYS;
use crate::store::daily_log::{self, entries};
use crate::store::item::{Item, same_tag};
use crate::store::root::{self, Root};
use crate::store::{document, files, place, shelf};
use crate::text::markdown;
use crate::text::sameness::Gist;

/// Of the texts that share a word with a candidate, only the latest so many are compared for that
/// word. A rare word reaches all of its texts, and judging stays linear.
const NEIGHBOURS_PER_TERM: usize = 64;

/// A file's size and modification time.
type Stamp = Option<(u64, SystemTime)>;

/// Items, the entries of the logs that have been read and, with no ID, what people wrote in those
/// logs, `MEMORY.md` and `USER.md`. Those last can be repeated, but never replaced.
pub(crate) struct Known {
    root: Root,
    /// Each file as it was read.
    stamps: HashMap<String, Stamp>,
    memories: Vec<(Item, Gist)>,
    by_id: HashMap<String, usize>,
    by_term: HashMap<String, Vec<usize>>,
    /// The IDs of the entries that only mirror an item.
    lifted: HashSet<String>,
    /// The days whose logs have been read.
    days: BTreeSet<Date>,
    opening_tags: Vec<String>,
}

impl Known {
    /// `items` are all of the workspace's, masked, oldest first.
    pub fn new(root: &Root, items: Vec<Item>, opening_tags: Vec<String>) -> Self {
        let mut known = Self {
            root: root.clone(),
            stamps: HashMap::new(),
            memories: Vec::new(),
            by_id: HashMap::new(),
            by_term: HashMap::new(),
            lifted: HashSet::new(),
            days: BTreeSet::new(),
            opening_tags,
        };
        items.into_iter().for_each(|item| known.put(item));
        // A file that holds no item is not a change each time that it is seen.
        for path in shelf::paths(root).unwrap_or_default() {
            known.stamps.entry(path).or_insert_with_key(|path| stamp(root, path));
        }
        for path in [root::MEMORY_FILE, "USER.md"] {
            // Unreadable, it can only let a repeat in.
            let text = root.read_text(path).ok().flatten().unwrap_or_default();
            for passage in document::read(path, &text).passages {
                known.put(Item { text: passage.text, ..Item::blank(crate::Kind::Knowledge) });
            }
        }
        known
    }

    /// Takes in the logs of `day` and of the weeks before it. One that can't be read can only let a repeat in.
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
        Ok(self.stamps.iter().any(|(path, was)| stamp(&self.root, path) != *was)
            || shelf::paths(&self.root)?.iter().any(|path| !self.stamps.contains_key(path)))
    }

    pub fn is_current(&self, path: &str) -> bool {
        let now = stamp(&self.root, path);
        now.is_some() && self.stamps.get(path) == Some(&now)
    }

    pub fn get(&self, id: &str) -> Option<&Item> {
        self.by_id.get(id).map(|number| &self.memories[*number].0)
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
            .map(|(_, number)| &self.memories[*number].0)
    }

    /// Adds a memory, or takes in its new standing.
    pub(super) fn put(&mut self, memory: Item) {
        self.lifted.extend(memory.entry_id().map(String::from));
        if !memory.id.is_empty() {
            self.note_written(&memory.path);
        }
        if let Some(number) = self.by_id.get(&memory.id) {
            self.memories[*number].0 = memory;
            return;
        }
        let (number, gist) = (self.memories.len(), Gist::of(&memory.text));
        for term in gist.terms() {
            self.by_term.entry(term.clone()).or_default().push(number);
        }
        self.by_id.extend((!memory.id.is_empty()).then(|| (memory.id.clone(), number)));
        self.memories.push((memory, gist));
    }

    /// Our own write to a file leaves what is known of it true.
    pub(super) fn note_written(&mut self, path: &str) {
        self.stamps.insert(path.into(), stamp(&self.root, path));
    }

    pub(super) fn opens_to_others(&self, tag: &str) -> bool {
        self.opening_tags.iter().any(|opening| same_tag(opening, tag))
    }

    /// The texts that share a word with `gist`, newest first.
    pub(super) fn near(&self, gist: &Gist) -> Vec<(&Item, &Gist)> {
        let lists = gist.terms().iter().filter_map(|term| self.by_term.get(term));
        let numbers: BTreeSet<usize> =
            lists.flat_map(|list| list.iter().rev().take(NEIGHBOURS_PER_TERM)).copied().collect();
        let found = numbers.into_iter().rev().map(|number| &self.memories[number]);
        let mut near = Vec::from_iter(
            found
                .filter(|(memory, _)| !self.lifted.contains(&memory.id))
                .map(|(memory, gist)| (memory, gist)),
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
        for list in terms.iter().filter_map(|term| self.by_term.get(term)) {
            for number in list.iter().rev().take(NEIGHBOURS_PER_TERM) {
                *weights.entry(*number).or_default() += 1.0 / list.len() as f32;
            }
        }
        let mut ranked: Vec<(usize, f32)> = weights.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        let memories = ranked.into_iter().map(|(number, _)| &self.memories[number].0);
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

fn stamp(root: &Root, path: &str) -> Stamp {
    let metadata = std::fs::metadata(root.join(path)).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
