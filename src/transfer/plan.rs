//! Deciding what of a source is new to the workspace.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Content, Found};
use crate::hash::short_hash;
use crate::store::forgotten::Forgotten;
use crate::store::item::Item;
use crate::store::item::shelf::Shelf;
use crate::store::state::State;
use crate::store::{files, memory_file, root};
use crate::text::sameness::identity;
use crate::text::secrets;
use crate::{Config, Result};

/// Where a note goes whose own path is taken.
const ASIDE: &str = "memory/imported";

/// What became, or would become, of one file.
#[derive(Debug, Clone, Serialize)]
pub struct FileReport {
    pub path: String,
    pub outcome: Outcome,
    /// Why it was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How many new items it gave.
    pub items: usize,
    /// Where a note was copied to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Imported,
    Skipped,
}

/// What earlier imports brought in, so that a repeat doesn't undo an edit or a `forget`.
///
/// An entry counts only while its item or note is there or was forgotten, so a stale one loses nothing.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// From a digest of the text to the item's ID or the note's path.
    pub brought: BTreeMap<String, String>,
}

impl State for Ledger {
    const FILE: &str = "imports.json";
}

#[derive(Default)]
pub(crate) struct Plan {
    pub files: Vec<FileReport>,
    pub warnings: Vec<String>,
    /// Each with its digest.
    pub(super) items: Vec<(String, Item)>,
    /// By path: the digest and the text.
    pub(super) notes: BTreeMap<String, (String, String)>,
    /// The workspace's own foreign files, all of whose records will be items.
    pub(super) originals: Vec<String>,
    /// The IDs of the workspace's items, and those that were forgotten.
    pub(super) taken: HashSet<String>,
    pub(super) ledger: Ledger,
    /// By digest, the ID of each item that the workspace has.
    known: HashMap<String, Vec<String>>,
    /// The source's IDs for items that the workspace has under others.
    pub(super) renamed: HashMap<String, String>,
}

impl Plan {
    pub(super) fn new(config: &Config, found: Vec<Found>, warnings: Vec<String>) -> Result<Self> {
        let ledger = Ledger::load_or_start_over(&config.root)?;
        let mut plan = Self { warnings, ledger, ..Self::default() };
        let leaving: HashSet<&str> = found.iter().filter_map(Found::original).collect();
        for mut item in Shelf::load(&config.root)?
            .items
            .into_iter()
            .filter(|item| !leaving.contains(&*item.path))
        {
            item.mask();
            plan.taken.insert(item.id.clone());
            plan.known.entry(item_digest(&item)).or_default().push(item.id);
        }
        plan.taken.extend(Forgotten::load(&config.root)?.item_ids().map(String::from));
        for Found { path, content } in found {
            let mut report =
                FileReport { path, outcome: Outcome::Imported, reason: None, items: 0, to: None };
            report.reason = match content {
                Content::Items { items, original } => plan.add_items(items, original, &mut report),
                Content::Note { path, text } => plan.add_note(config, path, &text, &mut report),
                Content::Skipped(reason) => Some(reason),
            };
            report.outcome =
                if report.reason.is_some() { Outcome::Skipped } else { Outcome::Imported };
            plan.files.push(report);
        }
        Ok(plan)
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.notes.is_empty() && self.originals.is_empty()
    }

    /// Returns the reason, if there is nothing to do.
    fn add_items(
        &mut self,
        items: Vec<Item>,
        original: Option<String>,
        report: &mut FileReport,
    ) -> Option<String> {
        if items.is_empty() {
            return Some("it holds no memories".into());
        }
        for mut item in items {
            item.mask();
            let digest = item_digest(&item);
            let earlier = self
                .ledger
                .brought
                .get(&digest)
                .filter(|id| original.is_none() && self.taken.contains(*id));
            match self
                .known
                .get(&digest)
                .and_then(|ids| ids.iter().find(|id| **id == item.id).or(ids.first()))
                .or(earlier)
            {
                Some(id) => drop(self.renamed.insert(item.id, id.clone())),
                None => {
                    report.items += 1;
                    self.items.push((digest, item));
                }
            }
        }
        let is_new = report.items > 0 || original.is_some();
        self.originals.extend(original);
        (!is_new).then(|| "the workspace has it already".into())
    }

    /// A note never overwrites or extends another: if its path is taken, it goes aside.
    fn add_note(
        &mut self,
        config: &Config,
        path: String,
        text: &str,
        report: &mut FileReport,
    ) -> Option<String> {
        let words = |text: &str| {
            secrets::mask(&memory_file::without_block(text))
                .text
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let text =
            secrets::mask(&memory_file::without_block(&text.replace('\0', ""))).text.into_owned();
        let (said, digest) = (words(&text), short_hash(&format!("{path}\n{}", words(&text))));
        if said.is_empty() {
            return Some("it is empty".into());
        }
        let exists = |path: &str| config.root.join(path).symlink_metadata().is_ok();
        let says_it = |path: &str| {
            files::read(&config.root.join(path))
                .ok()
                .flatten()
                .is_some_and(|there| words(&there.text).contains(&said))
        };
        if says_it(&path) || self.ledger.brought.get(&digest).is_some_and(|path| exists(path)) {
            return Some("the workspace has it already".into());
        }
        let is_free = |path: &String| !exists(path) && !self.notes.contains_key(path);
        if !is_free(&path) && root::has_extension(&path, "json") {
            return Some("the workspace has a file of its own there".into());
        }
        let (beside, numbered) =
            (aside(&path), (2..).map(|number| aside(&format!("{number}/{path}"))));
        let free = [path.clone(), beside]
            .into_iter()
            .chain(numbered)
            .find(|path| is_free(path) || says_it(path))?;
        if exists(&free) {
            return Some("the workspace has it already".into());
        }
        report.to = Some(free.clone());
        self.notes.insert(free, (digest, text));
        None
    }
}

impl Found {
    fn original(&self) -> Option<&str> {
        if let Content::Items { original, .. } = &self.content { original.as_deref() } else { None }
    }
}

/// Another place for a note. What lay outside `memory/`, which the host shows to groups, stays outside.
pub(super) fn aside(path: &str) -> String {
    // A hidden folder, such as `.learnings/`, would not be searched.
    let path = &path.replace("/.", "/");
    let path = path.trim_start_matches('.');
    let is_open =
        path.split('/').take(2).any(|folder| folder == root::MEMORY) && !root::is_private(path);
    if is_open {
        format!("{ASIDE}/{}", path.replacen("memory/", "", 1))
    } else {
        format!("{}/notes/{path}", root::VAULT)
    }
}

/// The same words are the same memory, except that an event is one of its day.
fn item_digest(item: &Item) -> String {
    let day = item.date.filter(|_| item.kind == crate::Kind::Event);
    let title = if item.has_own_title() { item.title.to_lowercase() } else { String::new() };
    short_hash(&format!("{} {} {day:?} {title}\n{}", item.kind, item.status, identity(&item.text)))
}
