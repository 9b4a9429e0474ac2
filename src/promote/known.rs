//! What is stored already, arranged so that a candidate is compared with only a few neighbours.

use std::collections::{BTreeSet, HashMap};
use std::time::SystemTime;

use jiff::civil::Date;

use super::logged::Logged;
use super::{Candidate, subjects};
use crate::store::daily_log::Category;
use crate::store::document;
use crate::store::forgotten::Forgotten;
use crate::store::item::{Item, Kind, Status, same_tag, shelf};
use crate::store::root::{self, Root};
use crate::text::similar::{Gist, Relation, closes, relation};
use crate::{Config, Result, access};

/// Of the texts that share a word with a candidate, only the latest so many are compared for that
/// word. A rare word reaches all of its texts, and judging stays linear.
const NEIGHBOURS_PER_TERM: usize = 64;

/// Texts, found by the words that they share with another.
#[derive(Default)]
pub(super) struct Neighbours {
    gists: Vec<Gist>,
    by_key: HashMap<String, Vec<usize>>,
}

impl Neighbours {
    /// Texts are numbered in the order that they are added.
    pub fn add(&mut self, gist: Gist) {
        for key in gist.terms() {
            self.by_key.entry(key.clone()).or_default().push(self.gists.len());
        }
        self.gists.push(gist);
    }

    /// Latest first.
    pub fn near(&self, gist: &Gist) -> impl Iterator<Item = (usize, &Gist)> {
        let lists = gist.terms().iter().filter_map(|key| self.by_key.get(key));
        let found: BTreeSet<usize> =
            lists.flat_map(|list| list.iter().rev().take(NEIGHBOURS_PER_TERM)).copied().collect();
        found.into_iter().rev().map(|number| (number, &self.gists[number]))
    }
}

pub(super) enum Standing {
    New,
    Repeat,
    Changes(Box<Item>),
}

/// A file's size and modification time.
type Stamp = Option<(u64, SystemTime)>;

pub(crate) struct Known {
    root: Root,
    /// Each item's file as it was read.
    stamps: HashMap<String, Stamp>,
    items: Vec<Item>,
    by_path: HashMap<String, usize>,
    neighbours: Neighbours,
    /// What the owner wrote in `MEMORY.md` and `USER.md`. It can be repeated, but never replaced.
    handwritten: Neighbours,
    opening_tags: Vec<String>,
    pub(super) logged: Logged,
    pub(super) forgotten: Forgotten,
}

impl Known {
    /// `items` are all of the workspace's, masked, oldest first.
    pub fn new(config: &Config, items: Vec<Item>) -> Self {
        let mut known = Self {
            root: config.root.clone(),
            stamps: HashMap::new(),
            items: Vec::new(),
            by_path: HashMap::new(),
            neighbours: Neighbours::default(),
            handwritten: Neighbours::default(),
            opening_tags: access::opening_tags(config),
            logged: Logged::default(),
            forgotten: Forgotten::default(),
        };
        items.into_iter().for_each(|item| known.put(item));
        // A file that holds no item is not a change each time that it is seen.
        for path in shelf::paths(&config.root).unwrap_or_default() {
            known.stamps.entry(path).or_insert_with_key(|path| stamp(&config.root, path));
        }
        for path in [root::MEMORY_FILE, "USER.md"] {
            // Unreadable, it can only let a repeat in.
            let text = config.root.read_text(path).ok().flatten().unwrap_or_default();
            for passage in document::read(path, &text).passages {
                known.handwritten.add(Gist::of(&passage.text));
            }
        }
        known
    }

    pub(super) fn reload_forgotten(&mut self, root: &Root) -> Result<()> {
        self.forgotten = Forgotten::load(root)?;
        Ok(())
    }

    /// Whether another writer has added, changed, moved or erased an item since they were read.
    pub fn is_stale(&self) -> Result<bool> {
        Ok(self.stamps.keys().any(|path| !self.is_current(path))
            || shelf::paths(&self.root)?.iter().any(|path| !self.stamps.contains_key(path)))
    }

    pub fn is_current(&self, path: &str) -> bool {
        let now = stamp(&self.root, path);
        now.is_some() && self.stamps.get(path) == Some(&now)
    }

    pub fn is_private(&self, id: &str) -> bool {
        self.items.iter().any(|item| item.id == id && item.is_private())
    }

    /// Adds an item, or takes in its new status.
    pub(super) fn put(&mut self, item: Item) {
        self.stamps.insert(item.path.clone(), stamp(&self.root, &item.path));
        match self.by_path.get(&item.path).filter(|number| self.items[**number].id == item.id) {
            Some(number) => self.items[*number] = item,
            None => {
                self.neighbours.add(Gist::of(&item.text));
                self.by_path.insert(item.path.clone(), self.items.len());
                self.items.push(item);
            }
        }
    }

    pub(super) fn has(&self, item: &Item) -> bool {
        self.by_path.contains_key(&item.path)
    }

    pub(super) fn opens_to_others(&self, tag: &str) -> bool {
        self.opening_tags.iter().any(|opening| same_tag(opening, tag))
    }

    pub(super) fn standing(&self, candidate: &Candidate, gist: &Gist) -> Standing {
        let is_task = candidate.category == Category::Pending;
        let mut outdated = Vec::new();
        for (number, stored) in self.neighbours.near(gist) {
            let item = &self.items[number];
            if (item.kind == Kind::Task) != is_task {
                continue;
            }
            // Going back to an old preference is news, but the words that an old item came from are not.
            let same_occasion = item.date > Some(candidate.date)
                || item.cites.iter().any(|cite| candidate.cites.contains(cite))
                || item
                    .distilled_from()
                    .is_some_and(|(path, _)| candidate.source.starts_with(path))
                    && item.date == Some(candidate.date)
                    && item.status != Status::Replaced;
            match subjects::compare(candidate, gist, item, stored) {
                Relation::Repeat if item.holds(candidate.date) || same_occasion => {
                    return Standing::Repeat;
                }
                Relation::Change
                    if may_replace(candidate, item) && same_project(candidate, item) =>
                {
                    outdated.push(item)
                }
                _ => {}
            }
        }
        let mut handwritten = self.handwritten.near(gist);
        let named = self
            .named_by(candidate)
            .filter(|item| item.kind != Kind::Task && may_replace(candidate, item));
        match (named, &outdated[..]) {
            (Some(item), _) | (None, &[item]) => Standing::Changes(Box::new(item.clone())),
            _ if handwritten.any(|(_, stored)| relation(gist, stored) == Relation::Repeat) => {
                Standing::Repeat
            }
            _ => Standing::New,
        }
    }

    pub(super) fn tasks_closed_by(&self, done: &Candidate) -> Vec<Item> {
        let gist = Gist::of(&done.text);
        // A ticked box, or a line moved under Done, keeps the words of its task.
        let is_ticked = done.category == Category::Done;
        let closed = self.neighbours.near(&gist).filter(|(number, pending)| {
            closes(&gist, pending)
                || is_ticked && subjects::is_same_entry(&done.text, &self.items[*number].text)
        });
        let items =
            closed.map(|(number, _)| &self.items[number]).filter(|item| same_project(done, item));
        let is_due = |item: &&Item| item.kind == Kind::Task && item.date <= Some(done.date);
        let tasks = Vec::from_iter(items.filter(is_due));
        let meant = tasks.iter().copied().filter(|task| subjects::is_meant(done, task, &tasks));
        let all = meant.chain(self.named_by(done).filter(is_due));
        let mut open = Vec::from_iter(all.filter(|task| task.status == Status::Active).cloned());
        open.dedup();
        open
    }

    /// The items that a model should be shown beside `text`, closest first. Private ones are never sent.
    pub fn related(&self, text: &str, today: Date, most: usize) -> Vec<&Item> {
        let mut weights: HashMap<usize, f32> = HashMap::new();
        let terms: BTreeSet<String> = text
            .split_inclusive(['\n', '.', '。'])
            .flat_map(|part| Gist::of(part).words().to_vec())
            .collect();
        for list in terms.iter().filter_map(|term| self.neighbours.by_key.get(term)) {
            for number in list.iter().rev().take(NEIGHBOURS_PER_TERM) {
                *weights.entry(*number).or_default() += 1.0 / list.len() as f32;
            }
        }
        let mut ranked: Vec<(usize, f32)> = weights.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        let items = ranked.into_iter().map(|(number, _)| &self.items[number]);
        let may_be_sent = |item: &Item| !item.is_private() && !item.holds_identity_number();
        items.filter(|item| item.holds(today) && may_be_sent(item)).take(most).collect()
    }

    fn named_by(&self, candidate: &Candidate) -> Option<&Item> {
        let id = candidate.settles.as_ref()?;
        self.items.iter().rev().find(|item| item.id == *id)
    }
}

fn stamp(root: &Root, path: &str) -> Stamp {
    let metadata = std::fs::metadata(root.join(path)).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn may_replace(candidate: &Candidate, item: &Item) -> bool {
    let is_instruction = matches!(item.kind, Kind::Preference | Kind::Persona);
    item.holds(candidate.date) && (candidate.from_owner || !is_instruction)
}

/// "The port is 8080" in one project says nothing about the port of another.
fn same_project(candidate: &Candidate, item: &Item) -> bool {
    candidate.tags.is_empty()
        || item.cites.is_empty()
        || item.tags.is_empty()
        || candidate.tags.iter().any(|tag| item.has_tag(tag))
}
