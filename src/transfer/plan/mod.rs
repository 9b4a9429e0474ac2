//! Deciding what of a source is new to the workspace.

mod notes;

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::decided::{Decided, Overruling};
use super::{Content, SourceFile, assistants};
use crate::Result;
use crate::hash::short_hash;
use crate::revise::history;
use crate::store::daily_log::{self, entries};
use crate::store::decisions::Act;
use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::{Item, Status};
use crate::store::place;
use crate::store::root::{self, Root};
use crate::store::shelf::Shelf;
use crate::store::state::State;
use crate::text::sameness::identity;

/// Where a note goes whose own path is taken.
const ASIDE: &str = "memory/imported";

/// What became, or would become, of one file.
#[derive(Debug, Clone, Serialize)]
pub struct FileReport {
    pub path: String,
    pub outcome: Outcome,
    /// Why the file was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How many new items the file gave.
    pub items: usize,
    /// How many of its conversations had new messages, and how many new messages there were.
    #[serde(skip_serializing_if = "is_zero")]
    pub conversations: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub messages: usize,
    /// Where a note was copied to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl FileReport {
    pub(crate) fn imported(path: &str) -> Self {
        let (path, outcome) = (path.into(), Outcome::Imported);
        Self { path, outcome, reason: None, items: 0, conversations: 0, messages: 0, to: None }
    }

    pub(crate) fn skipped(path: &str, reason: &str) -> Self {
        Self { outcome: Outcome::Skipped, reason: Some(reason.into()), ..Self::imported(path) }
    }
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
pub(super) struct EarlierImports {
    /// From a digest of the text to the item's ID or the note's path.
    pub brought: BTreeMap<String, String>,
}

impl State for EarlierImports {
    const FILE: &str = "imports.json";
}

#[derive(Default)]
pub(crate) struct ImportPlan {
    pub files: Vec<FileReport>,
    pub warnings: Vec<String>,
    /// The new items, each with its digest.
    pub(super) items: Vec<(String, Item)>,
    /// The new notes, by path: the digest and the text.
    pub(super) notes: BTreeMap<String, (String, String)>,
    /// The workspace's own foreign files, all of whose records will be items.
    pub(super) originals: Vec<String>,
    /// The IDs of the workspace's items, and those that were forgotten.
    pub(super) taken: HashSet<String>,
    pub(super) ledger: EarlierImports,
    /// By digest, the ID of each item that the workspace has.
    known: HashMap<String, Vec<String>>,
    /// From the source's ID to the workspace's, for items whose IDs differ.
    pub(super) renamed: HashMap<String, String>,
    /// The notes that go aside, by the paths that they had.
    pub(super) moved: HashMap<String, String>,
    /// The entries that join a log of this workspace.
    pub(super) entries: Vec<Item>,
    /// By path, the messages that join a raw file of this workspace.
    pub(super) messages: BTreeMap<String, String>,
    /// What is new of the source's records and marks.
    pub(super) decided: Decided,
    /// Our items that the source has since edited, each with the new text's place in `items`.
    pub(super) outdated: Vec<(Item, usize)>,
    /// The IDs of the source's memories that a decision made here overrules.
    pub(super) left_out: HashSet<String>,
    /// The messages that the source itself has forgotten something of.
    pub(super) source_marks: HashSet<String>,
}

impl ImportPlan {
    pub(super) fn new(
        root: &Root,
        found: Vec<SourceFile>,
        decided: Decided,
        warnings: Vec<String>,
    ) -> Result<Self> {
        let ledger = EarlierImports::load_or_start_over(root)?;
        let mut plan = Self { warnings, ledger, ..Self::default() };
        let leaving: HashSet<&str> = found.iter().filter_map(SourceFile::original).collect();
        let mut memories = Shelf::load(root)?.items;
        memories.retain(|item| !leaving.contains(&*item.path));
        for item in &mut memories {
            item.mask();
            plan.taken.insert(item.id.clone());
            plan.known.entry(item_digest(item)).or_default().push(item.id.clone());
        }
        plan.taken.extend(Forgotten::load(root)?.item_ids().map(String::from));
        memories.extend(entries::load(root, Date::MIN..=Date::MAX)?);
        let offered = Vec::from_iter(found.iter().flat_map(SourceFile::items));
        let ours = Overruling::new(root, memories, &decided, &offered)?;
        let offered = HashSet::<String>::from_iter(offered.iter().map(|item| item.id.clone()));
        let has_messages = found.iter().any(|it| it.path.contains("raw/"));
        let stored = if has_messages { notes::stored_messages(root)? } else { HashSet::new() };
        let cited =
            |mark: &Mark| if let Mark::Message(cite) = mark { Some(cite.clone()) } else { None };
        plan.source_marks = decided.marks.iter().filter_map(cited).collect();

        // A copy goes if its original does, so the items come first, and then the logs.
        let mut found = Vec::from_iter(found.into_iter().enumerate());
        found.sort_by_key(|(_, it)| match &it.content {
            Content::Note { path, .. } => 1 + u8::from(!daily_log::is_log_path(path)),
            _ => 0,
        });
        let mut reports = BTreeMap::new();
        for (number, SourceFile { path, content }) in found {
            let mut report = FileReport::imported(&path);
            report.reason = match content {
                Content::Items { items, original } => {
                    plan.add_items(&ours, items, original, &mut report)
                }
                Content::Note { path, text } => {
                    plan.add_note(root, (&ours, &stored), path, &text, &mut report)
                }
                Content::Skipped(reason) => Some(reason),
            };
            report.outcome =
                if report.reason.is_some() { Outcome::Skipped } else { Outcome::Imported };
            reports.insert(number, report);
        }
        plan.files = reports.into_values().collect();
        plan.decided = ours.admit(decided, |id| offered.contains(id));
        plan.decided.records.retain(|record| !plan.left_out.contains(&record.id));
        for record in plan.decided.records.iter().filter(|record| record.act == Act::Edited) {
            let before = record.before.first().and_then(history::read);
            let own = ours.memories.get(&record.id).filter(|own| {
                own.status == Status::Active
                    && before.is_some_and(|it| (it.text, it.date) == (own.text.clone(), own.date))
            });
            let new = || plan.items.iter().position(|(_, item)| item.id == record.id);
            plan.outdated.extend(own.and_then(|own| Some((own.clone(), new()?))));
        }
        Ok(plan)
    }

    pub fn is_empty(&self) -> bool {
        let is_decided = self.decided.records.is_empty() && self.decided.marks.is_empty();
        let is_joined = self.entries.is_empty() && self.messages.is_empty();
        self.items.is_empty()
            && self.notes.is_empty()
            && self.originals.is_empty()
            && is_decided
            && is_joined
    }

    /// Plans a file's items. Returns the reason if there is nothing to do.
    fn add_items(
        &mut self,
        ours: &Overruling,
        items: Vec<Item>,
        original: Option<String>,
        report: &mut FileReport,
    ) -> Option<String> {
        if items.is_empty() {
            return Some(t!("it holds no memories").into());
        }
        let mut reason = t!("the workspace has it already").to_string();
        for mut item in items {
            item.mask();
            let digest = item_digest(&item);
            let earlier = self
                .ledger
                .brought
                .get(&digest)
                .filter(|id| original.is_none() && self.taken.contains(*id));
            let is_here = original.is_some() || self.known.contains_key(&digest);
            let latest = assistants::is_from_one(&item).then(|| ours.latest_form(&item.id));
            let was_forgotten = earlier
                .iter()
                .chain(&latest.as_ref())
                .any(|id| ours.is_listed(id))
                .then_some(t!("was forgotten here"));
            if let Some(why) = was_forgotten.or_else(|| ours.against(&item)).filter(|_| !is_here) {
                self.leave_out(&item, why);
                reason = t!("it {why}", why);
                continue;
            }
            match self
                .known
                .get(&digest)
                .and_then(|ids| ids.iter().find(|id| **id == item.id).or(ids.first()))
                .or(earlier)
            {
                Some(id) => drop(self.renamed.insert(item.id, id.clone())),
                None => {
                    report.items += 1;
                    let rewritten = latest.and_then(|id| ours.memories.get(&id));
                    let rewritten = rewritten
                        .filter(|own| own.status == Status::Active && assistants::is_from_one(own));
                    self.outdated.extend(rewritten.map(|own| (own.clone(), self.items.len())));
                    self.items.push((digest, item));
                }
            }
        }
        let is_new = report.items > 0 || original.is_some();
        self.originals.extend(original);
        (!is_new).then_some(reason)
    }

    pub(super) fn leave_out(&mut self, memory: &Item, reason: &str) {
        self.warnings.push(t!("{id} was left out, as it {reason}", reason, id = memory.id));
        self.left_out
            .extend([memory.id.as_str()].into_iter().chain(memory.entry_id()).map(String::from));
    }
}

impl SourceFile {
    fn items(&self) -> &[Item] {
        if let Content::Items { items, .. } = &self.content { items } else { &[] }
    }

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

/// A digest under which the same words are the same memory. An event's also holds its day, and an
/// assistant's note's its project.
fn item_digest(item: &Item) -> String {
    let day = item.date.filter(|_| item.kind == crate::Kind::Event);
    let mut title = if item.has_own_title() { item.title.to_lowercase() } else { String::new() };
    title.extend(item.project.as_deref().filter(|_| assistants::is_from_one(item)).map(place::id));
    short_hash(&format!("{} {} {day:?} {title}\n{}", item.kind, item.status, identity(&item.text)))
}
