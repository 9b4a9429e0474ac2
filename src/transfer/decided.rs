//! The owner's decisions in an import: the source's come along, and this workspace's overrule it.
//!
//! An ID is only a day and a counter, so two workspaces can give one to different memories. An ID
//! therefore counts only if the source may be this workspace's own past.

use std::collections::{HashMap, HashSet};

use crate::Result;
use crate::hash::short_hash;
use crate::revise::history;
use crate::store::decisions::{self, Act, Record};
use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::Item;
use crate::store::raw;
use crate::store::root::{self, Root};
use crate::text::sameness::identity;
use crate::text::sentences;

/// What a workspace has put on record.
#[derive(Default)]
pub(super) struct Decided {
    /// Identifies the workspace. Only an export has it.
    pub origin: Option<String>,
    pub records: Vec<Record>,
    pub marks: Vec<Mark>,
}

impl Decided {
    pub fn of(root: &Root) -> Result<Self> {
        let mut marks = Vec::from_iter(Forgotten::load(root)?.marks().cloned());
        marks.sort();
        Ok(Self { origin: None, records: decisions::load(root, |_| true, |_| true)?, marks })
    }
}

/// A workspace's identifier, which lasts as long as it stays in one folder of one machine.
pub(super) fn origin(root: &Root) -> String {
    short_hash(&format!("{} {}", root.machine(), root.folder().display()))
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kinship {
    /// The source is this workspace's past, or a copy of it.
    Kin,
    Unknown,
    Stranger,
}

/// This workspace's decisions, as they bear on one source.
pub(super) struct Overruling {
    kinship: Kinship,
    forgotten: Forgotten,
    /// Whether something was forgotten here that the source knows nothing of.
    has_forgotten_since: bool,
    /// The files that the audit log says a `forget` changed.
    erased: HashSet<String>,
    keys: HashSet<String>,
    /// The edits and drops that the source knows nothing of, each with the memory as it was.
    changes: Vec<(Record, Option<Item>)>,
    /// The items and entries that are here, by ID.
    pub memories: HashMap<String, Item>,
}

impl Overruling {
    pub fn new(
        root: &Root,
        memories: Vec<Item>,
        source: &Decided,
        offered: &[&Item],
    ) -> Result<Self> {
        let ours = Decided::of(root)?;
        let memories = HashMap::from_iter(memories.into_iter().map(|it| (it.id.clone(), it)));
        let keys = HashSet::from_iter(ours.records.iter().map(|record| record.key.clone()));
        let is_here =
            |item: &&Item| memories.get(&item.id).is_some_and(|own: &Item| own.text == item.text);
        let shares =
            offered.iter().any(is_here) || source.records.iter().any(|it| keys.contains(&it.key));
        let kinship = match &source.origin {
            _ if shares => Kinship::Kin,
            Some(theirs) if *theirs == origin(root) => Kinship::Kin,
            Some(_) => Kinship::Stranger,
            None => Kinship::Unknown,
        };
        let their_keys = HashSet::<&String>::from_iter(source.records.iter().map(|it| &it.key));
        let their_marks = HashSet::<&Mark>::from_iter(&source.marks);
        let is_change = |it: &Record| {
            matches!(it.act, Act::Edited | Act::Dropped) && !their_keys.contains(&it.key)
        };
        let with_memory = |record: Record| {
            let before = record.before.first().and_then(history::read);
            (record, before)
        };
        let mut forgets = crate::audit::entries(root)?;
        forgets.retain(|entry| entry.operation == "forget");
        Ok(Self {
            kinship,
            forgotten: Forgotten::load(root)?,
            has_forgotten_since: kinship != Kinship::Stranger
                && ours.marks.iter().any(|it| !their_marks.contains(it)),
            erased: forgets.into_iter().flat_map(|entry| entry.paths).collect(),
            keys,
            changes: ours.records.into_iter().filter(is_change).map(with_memory).collect(),
            memories,
        })
    }

    pub fn has_forgotten(&self, id: &str) -> bool {
        self.kinship != Kinship::Stranger && self.is_listed(id)
    }

    pub fn is_listed(&self, id: &str) -> bool {
        self.forgotten.has(&Mark::Item(id.into()))
    }

    /// The ID of the last item to have taken this one's place, or else its own.
    pub fn latest_form(&self, id: &str) -> String {
        let heir = |id: &&str| self.memories.get(*id)?.replaced_by.as_deref();
        let forms = std::iter::successors(Some(id), heir).take(self.memories.len() + 1);
        forms.last().unwrap_or(id).into()
    }

    pub fn has_forgotten_message(&self, message: &raw::Message) -> bool {
        self.forgotten.has_message(&message.conversation, &message.id)
    }

    /// Why a memory of the source is left out, if it is.
    pub fn against(&self, memory: &Item) -> Option<&'static str> {
        let is_cited = |cite: &String| {
            self.forgotten.has(&Mark::Message(cite.clone())) && self.is_listed(&memory.id)
                || self.forgotten.has(&Mark::Conversation(raw::conversation_of(cite)))
        };
        let own = self.memories.get(&memory.id);
        let is_trimmed = own.is_some_and(|own| {
            let mut left = sentences::ranges(&own.text).into_iter();
            self.has_forgotten_since
                && own.text.len() < memory.text.len()
                && left.all(|it| memory.text.contains(&own.text[it]))
        });
        if self.has_forgotten(&memory.id) || memory.cites.iter().any(is_cited) || is_trimmed {
            return Some(t!("was forgotten here"));
        }
        let said = identity(&memory.text);
        let change = self.changes.iter().rfind(|(record, before)| match before {
            Some(before) => {
                (record.id == memory.id || self.kinship == Kinship::Kin)
                    && identity(&before.text) == said
                    || record.id == memory.id && self.kinship == Kinship::Kin
            }
            None if record.id.is_empty() => {
                record.from.iter().any(|it| memory.sources.iter().any(|own| own.meets(it)))
            }
            None => record.id == memory.id && self.kinship == Kinship::Kin,
        });
        // An edit with an editor, or under format 1, is on no record.
        let is_corrected = own.is_some_and(|own| {
            own.corrected
                && !memory.corrected
                && own
                    .sources
                    .iter()
                    .any(|it| memory.sources.iter().any(|other| other.origin == it.origin))
        });
        match change {
            Some((record, _)) if record.act == Act::Dropped => Some(t!("was dropped here")),
            _ => (change.is_some() || is_corrected).then_some(t!("has been edited here since")),
        }
    }

    /// Whether the lines that an imported note has and ours lacks may be those that a `forget` took
    /// out. Nothing is kept of forgotten words, so the lines themselves can't be recognised.
    pub fn may_have_erased(&self, path: &str, is_ours_and_more: bool) -> bool {
        let was_erased =
            self.erased.contains(path) || self.erased.contains(&crate::audit::veiled(path));
        self.has_forgotten_since
            && (is_ours_and_more && (was_erased || self.erased.is_empty())
                || was_erased && self.kinship == Kinship::Kin)
    }

    /// What is new of the source's decisions. `is_brought` says which IDs stand for a memory of the source's.
    pub fn admit(&self, source: Decided, is_brought: impl Fn(&str) -> bool) -> Decided {
        let is_anothers = |id: &str| {
            self.kinship != Kinship::Kin && self.memories.contains_key(id) && !is_brought(id)
        };
        let mut records = source.records;
        records.retain(|it| !self.keys.contains(&it.key) && !self.has_forgotten(&it.id));
        for record in &mut records {
            // The record's sources stay claimed, but its history must not become our memory's.
            if is_anothers(&record.id) {
                (record.id, record.before) = Default::default();
            }
            let is_forgotten = |cite: &str| self.forgotten.has(&Mark::Message(cite.into()));
            record
                .from
                .iter_mut()
                .filter(|it| it.message().is_some_and(is_forgotten))
                .for_each(|it| it.parts.clear());
            record.private |= record.act == Act::Edited
                && record.before.iter().any(|it| root::is_private(&it.path));
        }
        // An import erases nothing, so it brings only the marks that keep things from coming back.
        let conversations = HashSet::<String>::from_iter(
            self.memories.values().flat_map(|it| &it.cites).map(|it| raw::conversation_of(it)),
        );
        let mut marks = source.marks;
        marks.retain(|mark| {
            !self.forgotten.has(mark)
                && match mark {
                    Mark::Item(id) => !self.memories.contains_key(id) && !is_brought(id),
                    Mark::Conversation(conversation) => !conversations.contains(conversation),
                    Mark::Message(_) => true,
                    Mark::Minted { .. } | Mark::Sentences { .. } | Mark::Words(_) => false,
                }
        });
        Decided { origin: None, records, marks }
    }
}
