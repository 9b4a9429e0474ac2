//! Erasing what a plan found.

use super::messages::MessageReader;
use super::plan::{ForgetPlan, without};
use super::scope::ForgetScope;
use crate::Result;
use crate::revise::history;
use crate::store::daily_log::entries;
use crate::store::decisions::{self, Record};
use crate::store::erasures::Erasures;
use crate::store::forgotten::Forgotten;
use crate::store::item::{Item, Status};
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::shelf::write;
use crate::store::{files, skills, sources};

impl ForgetPlan {
    /// Writes the marks first and scrubs the records last, so that the next command can finish
    /// after a crash.
    pub fn carry_out(&self, root: &Root, lock: &WriteLock) -> Result<()> {
        let scope = &self.scope;
        Forgotten::load(root)?.record(root, lock, self.marks.iter().cloned())?;

        let (mut reader, mut erasures) = (MessageReader::new(scope), Erasures::default());
        for (origin, parts) in &scope.parts {
            parts.iter().for_each(|part| erasures.note_part(origin, part));
        }
        let mut edit = |path: &str| {
            files::update(&root.join(path), |text| {
                let left = without(path, text, scope, &mut reader).text;
                if !root::is_under(path, root::VAULT) {
                    erasures.note_lines(path, text, &left);
                }
                Ok(Some(left))
            })
        };
        for path in &self.edited {
            edit(path)?;
        }
        for memory in &self.trimmed {
            let trim = |memory: &mut Item| scope.trim(memory, self.revives);
            match memory.is_entry() {
                true => entries::change(root, lock, memory, trim)?,
                false => write::change(root, lock, &memory.path, None, trim)?,
            };
        }
        let deleted = self.deleted.iter().map(|path| root.join(path));
        for path in deleted.chain(root.leftovers(&sources::roots(root))) {
            files::remove(&path)?;
        }
        for (path, loses_lines) in self.foreign.iter().rev() {
            skills::erase_records(root, lock, path, &|record| scope.takes_record(record))?;
            if *loses_lines {
                edit(path)?;
            }
        }
        erasures.record(root, lock)?;
        for item in self.items.iter().filter(|item| !skills::is_foreign(&item.path)) {
            files::remove(&root.join(&item.path))?;
        }
        decisions::scrub(root, lock, |record| scope.scrub(record)).map(drop)
    }
}

impl ForgetScope {
    /// Takes the words, and the links to what goes, out of a memory that stays.
    pub(super) fn trim(&self, memory: &mut Item, revives: bool) {
        if let Some(words) = &self.words {
            // Its keywords may say in another language what the text loses.
            (memory.trail.keywords).take_if(|all| words.are_in(all) || words.are_in(&memory.text));
            for text in
                [&mut memory.text, &mut memory.notes].into_iter().filter(|text| words.are_in(text))
            {
                *text = words.erased_from(text);
            }
            if words.are_in(&memory.title) {
                memory.title = Item::title_for(&memory.text);
            }
            memory.tags.retain(|tag| !words.are_in(tag));
            memory.source.take_if(|source| words.are_in(source));
        }
        let mut sources = std::mem::take(&mut memory.sources);
        self.strip(&mut sources);
        memory.cite(&sources);
        let is_gone = |id: &mut String| self.has(id);
        memory.links.retain_mut(|id| !is_gone(id));
        memory.replaces.take_if(is_gone);
        memory.conflicts_with.take_if(is_gone);
        let settlers = [memory.replaced_by.take_if(is_gone), memory.closed_by.take_if(is_gone)];
        if revives && settlers.iter().any(Option::is_some) && memory.status != Status::Archived {
            memory.status = Status::Active;
        }
    }

    /// Whether a record of another skill's file goes. An import's copy of one has no ID of ours.
    pub(super) fn takes_record(&self, record: &Item) -> bool {
        self.has(&record.id)
            || self
                .texts
                .iter()
                .any(|text| crate::text::sameness::identical(text, &record.summary()))
    }

    /// Whether a file's or folder's name gives away what goes.
    pub(super) fn names_it(&self, name: &str) -> bool {
        self.texts
            .iter()
            .filter(|text| text.len() <= 2 * name.len())
            .filter_map(|text| super::Words::new(text))
            .any(|words| words.are_in(name))
    }

    /// Takes what is forgotten out of a record. Returns false if the whole record goes.
    fn scrub(&self, record: &mut Record) -> bool {
        self.strip(&mut record.from);
        let holds_words = |text: &str| self.words.as_ref().is_some_and(|words| words.are_in(text));
        let is_gone = |snapshot: &decisions::EarlierText| {
            holds_words(&snapshot.text)
                || history::read(snapshot).is_some_and(|memory| self.has(&memory.id))
        };
        // The first earlier text is the memory's own, and the rest mean nothing without it.
        if record.before.first().is_some_and(is_gone) {
            record.before.clear();
        }
        record.before.retain(|snapshot| !is_gone(snapshot));
        !self.has(&record.id)
    }
}
