//! Comparing a would-be memory with what is stored, and writing it if it is news.
//!
//! A repeat adds nothing. A change replaces the old item, which stays as history. Finished work
//! closes what was pending. When it is unclear, both are kept.

pub(crate) mod improvement_log;
mod known;
mod logged;
pub(crate) mod note;
mod subjects;

use jiff::civil::Date;
use serde::Serialize;

pub(crate) use known::Known;
use known::Standing;

use crate::store::daily_log::{self, Category, Entry};
use crate::store::forgotten::Mark;
use crate::store::item::catalog::Catalog;
use crate::store::item::{Confidence, Item, Kind, Status, write};
use crate::store::lock::WriteLock;
use crate::store::raw;
use crate::text::similar::Gist;
use crate::{Config, Result};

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
    pub cites: Vec<String>,
    pub tags: Vec<String>,
    /// Only the owner's own words may overturn a preference.
    pub from_owner: bool,
    /// It becomes a private item, whatever its category, and is copied nowhere.
    pub private: bool,
    /// Whether it is the owner correcting the agent.
    pub correction: bool,
    /// The item that a model says it replaces or finishes.
    pub settles: Option<String>,
}

impl Candidate {
    /// With no source, and no claim to be the owner's words.
    pub fn new(category: Category, text: String, date: Date) -> Self {
        Self {
            category,
            text,
            subject: None,
            date,
            source: String::new(),
            cites: Vec::new(),
            tags: Vec::new(),
            from_owner: false,
            private: false,
            correction: false,
            settles: None,
        }
    }

    /// The text as it stands on its own.
    pub fn summary(&self) -> String {
        let subject = self.subject.as_ref().map(|subject| format!("{subject}: "));
        subject.unwrap_or_default() + &self.text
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
    /// The item's ID, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The raw messages that it came from, each as `conversation/message`.
    pub cites: Vec<String>,
}

/// Writes memories under one hold of the lock.
pub(crate) struct Promoter<'a> {
    config: &'a Config,
    lock: &'a WriteLock,
    known: &'a mut Known,
    catalog: Catalog<'a>,
    /// The IDs of the items that it replaced or completed.
    pub settled: Vec<String>,
}

impl<'a> Promoter<'a> {
    pub fn new(config: &'a Config, lock: &'a WriteLock, known: &'a mut Known) -> Result<Self> {
        known.reload_forgotten(&config.root)?;
        Ok(Self {
            config,
            lock,
            known,
            catalog: Catalog::open(&config.root, lock)?,
            settled: Vec::new(),
        })
    }

    /// Whether a message was forgotten while its judge was still thinking.
    pub fn is_forgotten(&self, message: &raw::Message) -> bool {
        self.known.forgotten.has_message(&message.conversation, &message.id)
    }

    /// Sends preferences and facts to items and the rest to the log of `day`, and returns what was news.
    ///
    /// Each step is harmless to repeat, so after a crash the same candidates can be offered again.
    pub fn promote(&mut self, day: Date, candidates: &[Candidate]) -> Result<Vec<Memory>> {
        let (mut memories, mut entries, mut lessons) = (Vec::new(), Vec::new(), Vec::new());
        let mut repeated: Vec<&Candidate> = Vec::new();
        for candidate in candidates {
            let memory = match candidate.category {
                Category::Preference => self.keep_item(candidate, Kind::Preference, None)?,
                Category::Fact => self.keep_item(candidate, Kind::Knowledge, None)?,
                _ if candidate.private => self.for_vault(candidate)?,
                _ => self.for_log(candidate)?,
            };
            let is_lesson = !candidate.private
                && (candidate.correction || candidate.category == Category::Lesson);
            let Some(memory) = memory else {
                repeated.extend(is_lesson.then_some(candidate));
                continue;
            };
            let entry = Entry {
                category: Some(memory.category),
                text: memory.text.clone(),
                cites: memory.cites.clone(),
            };
            if is_lesson && !memory.is_private() {
                lessons.push((day, entry.clone()));
            }
            entries.extend(memory.id.is_none().then_some(entry));
            memories.push(memory);
        }
        improvement_log::append(self.config, self.lock, &lessons)?;
        improvement_log::note_repeats(&self.config.root, self.lock, &repeated)?;
        if !entries.is_empty() {
            daily_log::append(self.config, self.lock, day, &entries)?;
        }
        Ok(memories)
    }

    /// Saves `candidate` as an item, unless it is a repeat.
    pub fn keep_item(
        &mut self,
        candidate: &Candidate,
        kind: Kind,
        expires: Option<Date>,
    ) -> Result<Option<Memory>> {
        // Its owner may have made the item one of another kind.
        let is_made_from_it =
            |item: &Item| item.cites.iter().any(|cite| candidate.cites.contains(cite));
        if !candidate.cites.is_empty()
            && self.catalog.with_text(&candidate.text).iter().any(is_made_from_it)
        {
            return Ok(None);
        }
        let gist = Gist::of(&candidate.text);
        let outdated = match self.standing(candidate, &gist) {
            Standing::Repeat => return Ok(None),
            Standing::Changes(old) if kind != Kind::Task => Some(old),
            _ => None,
        };
        self.save(candidate, Item { expires, ..draft(candidate, kind) }, outdated).map(Some)
    }

    /// Completes the open tasks that finished work reports done.
    pub fn close_tasks(&mut self, done: &Candidate) -> Result<()> {
        for task in self.known.tasks_closed_by(done) {
            self.settle(&task, |task| task.status = Status::Completed)?;
        }
        Ok(())
    }

    /// Returns the IDs of the items that it replaced or completed.
    pub fn finish(self) -> Vec<String> {
        self.catalog.store();
        self.settled
    }

    fn for_vault(&mut self, candidate: &Candidate) -> Result<Option<Memory>> {
        let kind = match candidate.category {
            Category::Pending => Kind::Task,
            Category::Lesson => Kind::Lesson,
            Category::Done => {
                self.close_tasks(candidate)?;
                Kind::Event
            }
            _ => Kind::Knowledge,
        };
        self.keep_item(candidate, kind, None)
    }

    fn for_log(&mut self, candidate: &Candidate) -> Result<Option<Memory>> {
        let gist = Gist::of(&candidate.text);
        let standing = self.standing(candidate, &gist);
        if matches!(standing, Standing::Repeat)
            || !self.known.logged.admit(&self.config.root, candidate, gist)?
        {
            return Ok(None);
        }
        if matches!(candidate.category, Category::Done | Category::Config | Category::Decision) {
            self.close_tasks(candidate)?;
        }
        // A logged change must also retire the item that it contradicts, or both would be believed.
        if let (Standing::Changes(old), false) = (standing, candidate.category == Category::Pending)
        {
            let memory = self.save(candidate, draft(candidate, old.kind), Some(old))?;
            if memory.is_private() {
                return Ok(Some(memory));
            }
        }
        Ok(Some(memory_at(candidate, daily_log::path_for(candidate.date), None)))
    }

    fn standing(&self, candidate: &Candidate, gist: &Gist) -> Standing {
        // Saved by another process since `known` was read.
        let unseen_twin =
            || self.catalog.with_text(&candidate.text).iter().any(|item| !self.known.has(item));
        if self.known.forgotten.has(&Mark::dropped(&candidate.text)) || unseen_twin() {
            return Standing::Repeat;
        }
        self.known.standing(candidate, gist)
    }

    /// History may be judged after what followed it, and then it is the new item that is out of date.
    fn save(
        &mut self,
        candidate: &Candidate,
        mut item: Item,
        rival: Option<Box<Item>>,
    ) -> Result<Memory> {
        // Only the owner opens an item to others, and a `#public` in a log may be a channel's name.
        item.tags.retain(|tag| !self.known.opens_to_others(tag));
        let private = candidate.private || rival.as_deref().is_some_and(Item::is_private);
        let (newer, older) = match rival {
            Some(rival) if rival.date > item.date => (Some(rival), None),
            rival => (None, rival),
        };
        if let Some(newer) = newer {
            (item.status, item.replaced_by) = (Status::Replaced, Some(newer.id));
        }
        if let Some(older) = &older {
            item.replaces = Some(older.id.clone());
            // What the owner opened to guests was the old wording, which they had seen.
            item.add_tags(
                older.tags.iter().filter(|tag| !self.known.opens_to_others(tag)).cloned(),
            );
        }
        let item = write::create(self.config, &mut self.catalog, item, private)?;
        if let Some(older) = older {
            self.settle(&older, |older| {
                (older.status, older.replaced_by) = (Status::Replaced, Some(item.id.clone()))
            })?;
        }
        let memory = memory_at(candidate, item.path.clone(), Some(item.id.clone()));
        self.known.put(item);
        Ok(memory)
    }

    fn settle(&mut self, item: &Item, change: impl Fn(&mut Item)) -> Result<()> {
        // Another skill's record is read where it lies, and one that has just gone needs nothing.
        if self.catalog.with_id(&item.id).iter().any(|stored| stored.path == item.path) {
            self.known.put(write::change(self.config, self.lock, &item.path, None, change)?);
            self.settled.push(item.id.clone());
        }
        Ok(())
    }
}

impl Memory {
    fn is_private(&self) -> bool {
        crate::store::root::is_private(&self.path)
    }
}

fn draft(candidate: &Candidate, kind: Kind) -> Item {
    Item {
        title: candidate.subject.clone().unwrap_or_else(|| Item::title_for(&candidate.text)),
        source: Some(candidate.source.clone()),
        confidence: Some(Confidence::Medium),
        tags: candidate.tags.clone(),
        cites: candidate.cites.clone(),
        ..Item::draft(kind, &candidate.text, candidate.date)
    }
}

fn memory_at(candidate: &Candidate, path: String, id: Option<String>) -> Memory {
    let mut text = candidate.summary();
    if id.is_none() {
        text.extend(candidate.tags.iter().map(|tag| format!(" #{tag}")));
    }
    Memory { category: candidate.category, text, path, id, cites: candidate.cites.clone() }
}
