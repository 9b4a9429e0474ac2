//! Comparing a would-be memory with what is stored, and writing it if it is news.
//!
//! A repeat adds only a link. A change replaces the old memory, which stays as history; if the
//! change is only a guess and the old one is sure, both stand, as a conflict. Finished work closes
//! what was pending.

mod bearing;
mod candidate;
mod claims;
mod compare;
mod dated;
pub(crate) mod improvement_log;
mod known;
pub(crate) mod note;
mod subjects;
mod withdraw;

use jiff::civil::Date;

use bearing::Bearing;
pub(crate) use candidate::Candidate;
pub use candidate::Memory;
use claims::Claims;
pub(crate) use known::Known;

use crate::Result;
use crate::hash::stable_hash;
use crate::revise::Reviser;
use crate::store::copies::Retold;
use crate::store::daily_log::{self, Category, entries};
use crate::store::decisions::{self, Act, Author, Record};
use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::{Confidence, Item, Kind, Status};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::write;
use crate::store::source::Source;
use crate::store::{raw, skills};
use crate::text::secrets;

/// The authors of the changes that no person asked for.
pub(crate) const JUDGE: &str = "judge";
pub(crate) const UPKEEP: &str = "upkeep";

/// Writes memories under one hold of the lock. Each step is harmless to repeat, so after a crash
/// the same candidates can be offered again.
pub(crate) struct Promoter<'a> {
    reviser: Reviser<'a>,
    known: &'a mut Known,
    catalog: Catalog<'a>,
    forgotten: Forgotten,
    claims: Claims,
    /// The IDs of the entries that are yet to be appended.
    unwritten: Vec<String>,
    records: Vec<Record>,
    lessons: Vec<(Date, Retold)>,
    /// The IDs of the memories that were replaced or completed.
    settled: Vec<String>,
}

impl<'a> Promoter<'a> {
    pub fn new(
        root: &'a Root,
        lock: &'a WriteLock,
        author: Author<'a>,
        known: &'a mut Known,
    ) -> Result<Self> {
        Ok(Self {
            reviser: Reviser::new(root, lock, author),
            known,
            catalog: Catalog::open(root, lock)?,
            forgotten: Forgotten::load(root)?,
            claims: Claims::unread(),
            unwritten: Vec::new(),
            records: Vec::new(),
            lessons: Vec::new(),
            settled: Vec::new(),
        })
    }

    /// Whether a message was forgotten while its judge was still thinking.
    pub fn is_forgotten(&self, message: &raw::Message) -> bool {
        self.forgotten.has_message(&message.conversation, &message.id)
    }

    /// Sends preferences and facts to items and the rest to the log of their day, and returns what was news.
    pub fn promote(&mut self, candidates: &[Candidate]) -> Result<Vec<Memory>> {
        let (mut memories, mut ahead) = (Vec::new(), Vec::new());
        for candidate in candidates {
            self.known.read_logs(candidate.date);
            self.claims.read_around(self.reviser.root, candidate.date)?;
            if self.claims.cover(&candidate.sources) {
                continue;
            }
            let update = compare::as_sure_update(self.known, candidate);
            let candidate = update.as_ref().unwrap_or(candidate);
            let is_item = candidate.private
                || matches!(candidate.category, Category::Preference | Category::Fact);
            let memory = match is_item {
                true => self.keep_item(candidate, candidate.category.kind())?,
                false => self.for_log(candidate)?,
            };
            let dated = memory.as_ref().filter(|_| !is_item && candidate.looks_ahead());
            ahead.extend(dated.map(|entry| (candidate.clone(), entry.id.clone())));
            memories.extend(memory.map(|memory| Memory::of(candidate.category, &memory)));
        }
        self.flush()?;
        ahead.iter().try_for_each(|(candidate, id)| self.lift_dated(candidate, id))?;
        Ok(memories)
    }

    /// Reads every claim, as upkeep's notes may be of any age. Returns whether any note is claimed.
    pub fn read_all_claims(&mut self) -> Result<bool> {
        self.claims.read_all(self.reviser.root)?;
        Ok(self.claims.has_notes())
    }

    /// Whether a memory was ever made from the candidate's first source, whatever became of it.
    pub fn is_claimed(&self, candidate: &Candidate) -> bool {
        self.claims.cover(&candidate.sources[..candidate.sources.len().min(1)])
    }

    /// Records that no memory is to be made from the candidate.
    pub fn pass_over(&mut self, candidate: &Candidate) {
        self.put_on_record(Act::Passed, "", candidate);
    }

    /// Saves `candidate` as an item, unless it is a repeat.
    pub fn keep_item(&mut self, candidate: &Candidate, kind: Kind) -> Result<Option<Item>> {
        let rival = match compare::bearing(self.known, candidate, false) {
            Bearing::Repeats(memory) => return self.note_repeat(candidate, &memory).map(|()| None),
            Bearing::Changes(old) => Some(*old),
            Bearing::New => None,
        };
        let mut item = candidate.as_item(kind);
        dated::date(&mut item, candidate);
        rival.iter().for_each(|old| dated::inherit(&mut item, old));
        let item = self.save(candidate, item, rival)?;
        if candidate.private && candidate.category == Category::Done {
            self.close_tasks(candidate, Some(&item.id))?;
        }
        Ok(Some(item))
    }

    /// Completes the open tasks that `done` reports as finished, and says whether there were any.
    /// `by` is the memory that says so, whose drop opens them again.
    pub fn close_tasks(&mut self, done: &Candidate, by: Option<&str>) -> Result<bool> {
        let tasks = match self.claims.has_closed(&done.sources) {
            true => Vec::new(),
            false => compare::tasks_closed_by(self.known, done),
        };
        for task in &tasks {
            self.settle(task, |task| dated::close(task, done, by))?;
            self.put_on_record(Act::Closed, &task.id, done);
        }
        Ok(!tasks.is_empty())
    }

    /// Writes what waits. Records go last: if a crash loses one, its candidate shows as a repeat.
    pub fn flush(&mut self) -> Result<()> {
        let Reviser { root, lock, .. } = self.reviser;
        let unwritten = std::mem::take(&mut self.unwritten);
        let unwritten =
            Vec::from_iter(unwritten.iter().filter_map(|id| self.known.get(id).cloned()));
        for of_day in unwritten.chunk_by(|a, b| a.date == b.date) {
            let day = of_day[0].date.unwrap_or(self.reviser.author.today);
            self.known.note_written(&daily_log::append(root, lock, day, of_day)?);
        }
        improvement_log::append(root, lock, &std::mem::take(&mut self.lessons))?;
        let records = std::mem::take(&mut self.records);
        decisions::append(root, lock, &records)?;
        records.iter().for_each(|record| self.claims.note(record));
        Ok(())
    }

    /// Saves the catalog, and returns the IDs of the memories that were replaced or completed.
    pub fn finish(self) -> Vec<String> {
        self.catalog.store();
        self.settled
    }

    fn for_log(&mut self, candidate: &Candidate) -> Result<Option<Item>> {
        let mut entry = candidate.as_entry();
        entry.id = self.entry_id(candidate);
        let is_outcome =
            matches!(candidate.category, Category::Done | Category::Config | Category::Decision);
        let bearing = compare::bearing(self.known, candidate, true);
        let is_logged = matches!(&bearing, Bearing::Repeats(memory) if compare::is_from_same_words(memory, candidate));
        // The same words that close a second task are news.
        let closes = is_outcome && !is_logged && self.close_tasks(candidate, Some(&entry.id))?;
        let rival = match bearing {
            Bearing::Repeats(memory) if !closes => {
                return self.note_repeat(candidate, &memory).map(|()| None);
            }
            Bearing::Changes(old) => Some(*old),
            _ => None,
        };
        match rival {
            // The candidate replaces an item, so it must become an item too.
            Some(old) if !old.is_entry() && (old.is_private() || overturns(candidate, &old)) => {
                let item = if old.is_private() {
                    candidate.as_item(old.kind)
                } else {
                    entry.lifted(old.kind)
                };
                let item = self.save(
                    candidate,
                    Item { source: Some(candidate.source.clone()), ..item },
                    Some(old),
                )?;
                if item.is_private() {
                    return Ok(Some(item));
                }
            }
            rival => {
                self.place(candidate, &mut entry, rival.as_ref());
                self.retire(rival.as_ref(), &entry)?;
            }
        }
        self.unwritten.push(entry.id.clone());
        self.note_made(candidate, &entry);
        Ok(Some(entry))
    }

    /// An entry's ID, from its messages' IDs and not its text: the same on any machine or retry.
    fn entry_id(&self, candidate: &Candidate) -> String {
        let origins =
            Vec::from_iter(candidate.sources.iter().map(|source| source.origin.to_string()))
                .join(" ");
        let id = |turn: usize| {
            entries::id(
                candidate.date,
                stable_hash(&format!("{origins} {} {turn}", candidate.category)),
            )
        };
        let is_free = |id: &String| {
            self.known.get(id).is_none() && !self.forgotten.has(&Mark::Item(id.clone()))
        };
        (0..).map(id).find(is_free).unwrap_or_default()
    }

    fn save(&mut self, candidate: &Candidate, mut item: Item, rival: Option<Item>) -> Result<Item> {
        self.place(candidate, &mut item, rival.as_ref());
        if let Some(older) = rival.as_ref().filter(|_| item.replaces.is_some()) {
            item.add_tags(older.tags.iter().cloned());
            item.untag_people_of(&older.text);
        }
        item.file_under_people();
        // Only the owner opens an item to others. They had seen only the old wording, and a
        // `#public` in a log may be a channel's name.
        item.tags.retain(|tag| !self.known.opens_to_others(tag));
        let private = candidate.private || rival.as_ref().is_some_and(Item::is_private);
        let item = write::create(self.reviser.root, &mut self.catalog, item, private)?;
        self.retire(rival.as_ref(), &item)?;
        self.note_made(candidate, &item);
        Ok(item)
    }

    /// Links a new memory to its rival. Old talk may be judged after what followed it, and then the
    /// new memory is the outdated one.
    fn place(&self, candidate: &Candidate, new: &mut Item, rival: Option<&Item>) {
        match rival {
            Some(newer) if newer.date > new.date && (candidate.guess || !newer.is_guess()) => {
                (new.status, new.replaced_by) = (Status::Replaced, Some(newer.id.clone()));
            }
            Some(newer) if newer.date > new.date => {}
            Some(older) if overturns(candidate, older) => new.replaces = Some(older.id.clone()),
            Some(sure) => new.conflicts_with = Some(sure.id.clone()),
            None => {}
        }
    }

    fn retire(&mut self, rival: Option<&Item>, by: &Item) -> Result<()> {
        match rival.filter(|rival| by.replaces.as_ref() == Some(&rival.id)) {
            Some(old) => self.settle(old, |old| {
                (old.status, old.replaced_by) = (Status::Replaced, Some(by.id.clone()))
            }),
            None => Ok(()),
        }
    }

    fn settle(&mut self, memory: &Item, change: impl Fn(&mut Item)) -> Result<()> {
        if self.change(memory, None, true, change)? {
            self.settled.push(memory.id.clone());
        }
        Ok(())
    }

    /// Changes a memory, and returns whether it could. Foreign records and shared files can't be.
    fn change(
        &mut self,
        memory: &Item,
        private: Option<bool>,
        on_record: bool,
        change: impl Fn(&mut Item),
    ) -> Result<bool> {
        let mut changed = memory.clone();
        change(&mut changed);
        if skills::is_foreign(&memory.path) || memory.shares_its_file() {
            return Ok(false);
        } else if !self.unwritten.contains(&memory.id) && (changed != *memory || private.is_some())
        {
            changed = match on_record {
                true => self.reviser.change(memory, private, change)?.memory,
                false => self.reviser.apply(memory, private, change)?.memory,
            };
        }
        self.known.note_written(&memory.path);
        self.known.put(changed);
        Ok(true)
    }

    /// Links the memory to its repeat, so that correcting or forgetting it reaches those words too.
    /// A guess becomes sure when it is said as sure, or when the owner says it again on another
    /// day.
    fn note_repeat(&mut self, candidate: &Candidate, memory: &Item) -> Result<()> {
        let is_its_own = compare::is_from_same_words(memory, candidate);
        self.put_on_record(
            if is_its_own { Act::Made } else { Act::Repeated },
            &memory.id,
            candidate,
        );
        if memory.id.is_empty() || candidate.private && memory.is_entry() {
            return Ok(());
        }
        let is_work =
            matches!(candidate.category, Category::Done | Category::Finding | Category::Config);
        let is_said_again = candidate.from_owner && !is_work && Some(candidate.date) > memory.date;
        let is_confirmed = memory.is_guess()
            && memory.status == Status::Active
            && (!candidate.guess || is_said_again);
        let private = (candidate.private && !memory.is_private()).then_some(true);
        // A file that someone else wrote, or typed a secret into, isn't rewritten for a link.
        let is_ours = || memory.is_entry() || write::is_ours(self.reviser.root, &memory.path);
        if is_confirmed || private.is_some() || !memory.text.contains(secrets::MASK) && is_ours() {
            self.change(memory, private, is_confirmed, |memory| {
                memory.cite(&candidate.sources);
                memory.note_mention(candidate.date);
                if is_confirmed {
                    memory.confidence = Some(Confidence::Medium);
                }
            })?;
        }
        self.note_lesson(candidate, memory);
        Ok(())
    }

    fn note_made(&mut self, candidate: &Candidate, memory: &Item) {
        self.known.put(memory.clone());
        self.put_on_record(Act::Made, &memory.id, candidate);
        self.note_lesson(candidate, memory);
    }

    fn note_lesson(&mut self, candidate: &Candidate, memory: &Item) {
        let is_lesson = candidate.correction || candidate.category == Category::Lesson;
        if is_lesson && !candidate.private && !memory.is_private() && memory.project.is_none() {
            // An item that is lifted from an entry is retold under the entry's ID, and so only once.
            let of = Source::memory(memory.entry_id().unwrap_or(&memory.id));
            self.lessons.push((
                memory.date.unwrap_or(candidate.date),
                Retold { of, text: memory.summary() },
            ));
        }
    }

    fn put_on_record(&mut self, act: Act, id: &str, candidate: &Candidate) {
        self.records.push(Record {
            from: candidate.sources.clone(),
            day: candidate.date,
            private: candidate.private,
            on: self.known.get(id).and_then(|memory| memory.trail.minted_on.clone()),
            ..self.reviser.author.record(act, id)
        });
    }
}

/// A guess takes the place of nothing that is sure.
fn overturns(candidate: &Candidate, old: &Item) -> bool {
    !candidate.guess || old.is_guess()
}
