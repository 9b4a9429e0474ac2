//! What is put forward to be remembered, and what comes of it.

use jiff::civil::Date;
use serde::Serialize;

use crate::store::copies::Retold;
use crate::store::daily_log::{Category, entries};
use crate::store::item::{Confidence, Item, Kind};
use crate::store::source::Source;

/// Something to remember, not yet compared with what is stored. Its text is masked.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub category: Category,
    pub text: String,
    /// What it is about, where only a heading above it said so. It becomes the item's title.
    pub subject: Option<String>,
    pub date: Date,
    /// Where it came from, in words.
    pub source: String,
    pub sources: Vec<Source>,
    pub tags: Vec<String>,
    /// Words in another language to find it by.
    pub keywords: Vec<String>,
    pub project: Option<String>,
    /// Whether it is only a guess, which is found but not told, and replaces nothing that is sure.
    pub guess: bool,
    /// Whether it is in the owner's own words, which alone may overturn a preference.
    pub from_owner: bool,
    /// It becomes a private item, whatever its category, and is copied nowhere.
    pub private: bool,
    /// Whether it is the owner correcting the agent.
    pub correction: bool,
    /// The memory that a model says it replaces or finishes.
    pub settles: Option<String>,
    /// Set when it is an entry that otolith logged.
    pub entry: Option<Box<Item>>,
}

impl Candidate {
    /// A sure candidate with no source, not marked as the owner's words.
    pub fn new(category: Category, text: String, date: Date) -> Self {
        Self {
            category,
            text,
            subject: None,
            date,
            source: String::new(),
            sources: Vec::new(),
            tags: Vec::new(),
            keywords: Vec::new(),
            project: None,
            guess: false,
            from_owner: false,
            private: false,
            correction: false,
            settles: None,
            entry: None,
        }
    }

    /// The text as it stands on its own.
    pub fn summary(&self) -> String {
        let subject = self.subject.as_ref().map(|subject| format!("{subject}: "));
        subject.unwrap_or_default() + &self.text
    }

    /// The candidate as a copy of its first source, which is a log's entry or passage.
    pub fn retold(&self) -> Option<Retold> {
        let mut of = self.sources.first()?.clone();
        of.parts.truncate(1);
        Some(Retold { of, text: self.summary() })
    }

    pub(super) fn as_item(&self, kind: Kind) -> Item {
        let plain = match &self.entry {
            Some(entry) => entry.lifted(kind),
            None => self.marked(Item::draft(kind, &self.text, self.date)),
        };
        let title = self.subject.clone().unwrap_or_else(|| Item::title_for(&self.text));
        Item {
            title,
            text: self.text.clone(),
            source: Some(self.source.clone()),
            tags: self.tags.clone(),
            ..plain
        }
    }

    pub(super) fn as_entry(&self) -> Item {
        self.marked(entries::draft(Some(self.category), &self.summary(), self.date))
    }

    fn marked(&self, mut memory: Item) -> Item {
        memory.confidence = Some(if self.guess { Confidence::Low } else { Confidence::Medium });
        memory.project.clone_from(&self.project);
        memory.trail.keywords = (!self.keywords.is_empty()).then(|| self.keywords.join(","));
        memory.cite(&self.sources);
        memory
    }
}

/// A memory that was written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// What sort of thing it is.
    pub category: Category,
    /// What it says.
    pub text: String,
    /// The log or item that holds it, relative to the workspace.
    pub path: String,
    /// Its ID. That of a log's entry starts with `D`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The raw messages that it came from, each as `conversation/message`.
    pub cites: Vec<String>,
    /// Whether it is only a guess, which is found but not told.
    pub guess: bool,
    /// The project that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

impl Memory {
    pub(super) fn of(category: Category, memory: &Item) -> Self {
        Self {
            category,
            text: memory.summary(),
            path: memory.path.clone(),
            id: Some(memory.id.clone()),
            cites: memory.cites.clone(),
            guess: memory.is_guess(),
            project: memory.project.clone(),
        }
    }

    /// The memory as a copy for another file. `None` if it is private.
    pub(super) fn retold(&self) -> Option<Retold> {
        let id = self.id.as_ref().filter(|_| !crate::store::root::is_private(&self.path))?;
        Some(Retold { of: Source::memory(id), text: self.text.clone() })
    }
}
