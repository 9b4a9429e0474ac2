//! What goes: some memories, and all that their links lead to.

use std::collections::{BTreeSet, HashMap};

use super::{Target, Words};
use crate::revise::history;
use crate::store::decisions::{Act, Record};
use crate::store::forgotten::Mark;
use crate::store::item::{Item, Kind};
use crate::store::raw;
use crate::store::source::{Origin, Source};
use crate::text::sameness::{Gist, resembles};
use crate::{Error, Result, limits};

#[derive(Debug, Default)]
pub(super) struct ForgetScope {
    /// The IDs of the memories that go, in upper case.
    pub ids: BTreeSet<String>,
    /// The hashes of the sentences, and the keys of the passages, that go from each message and file.
    pub parts: HashMap<Origin, BTreeSet<String>>,
    /// `parts`, and any others that lose words or go anyway. No link may keep their hashes.
    lost: HashMap<Origin, BTreeSet<String>>,
    /// The sentences that another machine erased, by message: their places, and how many there were.
    pub places: HashMap<String, Vec<(Vec<usize>, usize)>>,
    /// The present and earlier texts of the memories that go.
    pub texts: Vec<String>,
    pub words: Option<Words>,
    pub conversations: BTreeSet<String>,
    /// The raw messages that go whole.
    pub messages: BTreeSet<String>,
}

/// Every memory, and every record of what became of them.
#[derive(Clone, Copy)]
pub(super) struct StoredMemories<'a> {
    pub memories: &'a [Item],
    pub records: &'a [Record],
}

impl ForgetScope {
    pub fn of(target: &Target, stored: StoredMemories) -> Result<Self> {
        let mut scope = Self::default();
        match target {
            Target::Item(id) => scope.take(id.trim(), stored),
            Target::Chosen(handles) => {
                for source in handles.iter().map(|handle| Source::from(handle.trim())) {
                    match source.id() {
                        Some(id) => scope.take(id, stored),
                        None => scope.add(&source),
                    }
                }
            }
            Target::Text(text) => {
                limits::check(t!("the text"), text, limits::MEMORY_BYTES)?;
                let words = Words::new(text).ok_or_else(|| {
                    Error::invalid(t!("the text has no words")).hint(t!("give the words to forget"))
                })?;
                scope.texts.push(text.trim().into());
                let dropped = stored.records.iter().filter(|record| record.act == Act::Dropped);
                let dropped = Vec::from_iter(
                    dropped.filter_map(|record| history::read(record.before.first()?)),
                );
                let gone = dropped
                    .iter()
                    .filter(|old| stored.memories.iter().all(|memory| memory.id != old.id));
                for memory in
                    stored.memories.iter().chain(gone).filter(|memory| says_only(memory, &words))
                {
                    scope.take(&memory.id, stored);
                }
                scope.words = Some(words);
            }
            Target::Project(project) => {
                let is_gone = |old: &Item| stored.memories.iter().all(|memory| memory.id != old.id);
                let earlier = stored
                    .records
                    .iter()
                    .filter_map(|record| history::read(record.before.first()?));
                let gone = Vec::from_iter(earlier.filter(is_gone));
                for memory in stored.memories.iter().chain(&gone) {
                    if project.owns(memory.project.as_deref()) {
                        scope.follow(&memory.id, stored, false);
                    }
                }
            }
            Target::Conversations(conversations) => scope.conversations.clone_from(conversations),
            Target::Messages(messages) => scope.messages.clone_from(messages),
        }
        scope.take_made_from_whole_messages(stored);
        Ok(scope)
    }

    /// What a `forget` put on record, on this machine or another.
    pub fn of_marks(marks: &[Mark], stored: StoredMemories) -> Self {
        let mut scope = Self::default();
        for mark in marks {
            match mark {
                Mark::Item(id) => scope.follow(id, stored, true),
                Mark::Sentences { message, at, of } => {
                    scope.places.entry(message.clone()).or_default().push((at.clone(), *of));
                }
                Mark::Conversation(conversation) => {
                    scope.conversations.insert(conversation.clone());
                }
                Mark::Message(_) | Mark::Minted { .. } | Mark::Words(_) => {}
            }
        }
        scope.take_made_from_whole_messages(stored);
        scope
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids.contains(&id.to_uppercase())
    }

    pub fn parts_of(&self, origin: &Origin) -> Option<&BTreeSet<String>> {
        self.parts.get(origin)
    }

    /// Whether a link leads to anything that goes.
    pub fn is_behind(&self, source: &Source) -> bool {
        source.id().is_some_and(|id| self.has(id))
            || self
                .lost
                .get(&source.origin)
                .is_some_and(|parts| source.parts.iter().any(|part| parts.contains(part)))
    }

    /// `sources` without what came from the text that goes.
    pub fn strip(&self, sources: &mut Vec<Source>) {
        for source in sources.iter_mut() {
            let gone = self.lost.get(&source.origin);
            source.parts.retain(|part| gone.is_none_or(|gone| !gone.contains(part)));
        }
        sources.retain(|source| match &source.origin {
            Origin::Message(citation) => !self.takes_whole(citation),
            Origin::File(_) => !source.parts.is_empty(),
            Origin::Memory(id) => !self.has(id),
        });
    }

    pub fn takes_whole(&self, citation: &str) -> bool {
        self.messages.contains(citation)
            || !self.conversations.is_empty()
                && self.conversations.contains(&raw::conversation_of(citation))
    }

    pub fn note_lost(&mut self, source: &Source) {
        self.lost.entry(source.origin.clone()).or_default().extend(source.parts.iter().cloned());
    }

    fn add(&mut self, source: &Source) {
        self.note_lost(source);
        self.parts.entry(source.origin.clone()).or_default().extend(source.parts.iter().cloned());
    }

    /// Adds a model's paraphrases: memories that came from a sentence with the given words, and
    /// that resemble those words. Returns whether there were any.
    pub fn take_paraphrases(&mut self, stored: StoredMemories) -> bool {
        let Some(given) =
            self.texts.first().filter(|_| self.words.is_some()).map(|text| Gist::of(text))
        else {
            return false;
        };
        let is_paraphrase = |memory: &&Item| {
            !self.has(&memory.id)
                && !memory.corrected
                && self.words.as_ref().is_some_and(|words| !words.are_in(&memory.text))
                && memory.sources.first().is_some_and(|source| self.is_behind(source))
                && resembles(&given, &Gist::of(&memory.text))
        };
        let paraphrases = Vec::from_iter(stored.memories.iter().filter(is_paraphrase));
        paraphrases.iter().for_each(|memory| self.take(&memory.id, stored));
        !paraphrases.is_empty()
    }

    /// Adds a memory, and any twin that is the same text saved twice.
    fn take(&mut self, id: &str, stored: StoredMemories) {
        self.follow(id, stored, true);
        let Some(memory) = stored.memories.iter().find(|memory| memory.id.eq_ignore_ascii_case(id))
        else {
            return;
        };
        // An event or a task on two different days is two memories.
        let is_dated = |memory: &Item| matches!(memory.kind, Kind::Event | Kind::Task);
        let summary = memory.wordings()[1];
        let is_twin = |other: &&Item| {
            other.project == memory.project
                && !(is_dated(memory) && is_dated(other) && other.date != memory.date)
                && other.text.len().abs_diff(memory.text.len()) < 1000
                && other.wordings()[1] == summary
        };
        stored.memories.iter().filter(is_twin).for_each(|twin| self.follow(&twin.id, stored, true));
    }

    /// Adds a memory, the entry or item that mirrors it and, `with_sources`, what it came from.
    fn follow(&mut self, id: &str, stored: StoredMemories, with_sources: bool) {
        if !self.ids.insert(id.to_uppercase()) {
            return;
        }
        let is_it = |other: &str| other.eq_ignore_ascii_case(id);
        let records = Vec::from_iter(stored.records.iter().filter(|record| is_it(&record.id)));
        let earlier = Vec::from_iter(
            records.iter().filter_map(|record| history::read(record.before.first()?)),
        );
        let versions = Vec::from_iter(
            stored.memories.iter().filter(|memory| is_it(&memory.id)).chain(&earlier),
        );
        for text in versions.iter().flat_map(|version| [version.summary(), version.text.clone()]) {
            if !text.is_empty() && !self.texts.contains(&text) {
                self.texts.push(text);
            }
        }
        // The words that reported a task done are a memory of their own.
        let recorded = records
            .iter()
            .filter(|record| record.act != Act::Closed)
            .flat_map(|record| &record.from);
        for source in versions.iter().flat_map(|version| &version.sources).chain(recorded) {
            match source.id() {
                Some(entry) => self.follow(entry, stored, with_sources),
                None if with_sources => self.add(source),
                None => {}
            }
        }
        let cites_it = |sources: &[Source]| sources.iter().filter_map(Source::id).any(is_it);
        let lifted = stored
            .memories
            .iter()
            .filter(|memory| cites_it(&memory.sources))
            .map(|memory| &memory.id);
        let dropped = stored
            .records
            .iter()
            .filter(|record| record.act == Act::Dropped && cites_it(&record.from));
        lifted
            .chain(dropped.map(|record| &record.id))
            .for_each(|id| self.follow(id, stored, with_sources));
    }

    /// Adds the memories made from messages that go whole, but not those that they only repeated.
    fn take_made_from_whole_messages(&mut self, stored: StoredMemories) {
        if self.conversations.is_empty() && self.messages.is_empty() {
            return;
        }
        let is_from = |sources: &[Source]| {
            sources.iter().filter_map(Source::message).any(|cite| self.takes_whole(cite))
        };
        let ids_of = |act: Act| {
            let records = stored
                .records
                .iter()
                .filter(move |record| record.act == act && is_from(&record.from));
            BTreeSet::from_iter(records.map(|record| &record.id).filter(|id| !id.is_empty()))
        };
        let (mut made, repeated) = (ids_of(Act::Made), ids_of(Act::Repeated));
        let citing = stored.memories.iter().filter(|memory| is_from(&memory.sources));
        made.extend(citing.map(|memory| &memory.id).filter(|id| !repeated.contains(id)));
        made.into_iter().for_each(|id| self.follow(id, stored, false));
    }
}

/// Whether nothing of a memory would be left without the words, or they are what it is about.
fn says_only(memory: &Item, words: &Words) -> bool {
    let is_emptied = || !words.erased_from(&memory.text).contains(char::is_alphanumeric);
    let is_title =
        memory.has_own_title() && words.are_in(&memory.summary()) && !words.are_in(&memory.text);
    is_title || words.are_in(&memory.text) && is_emptied()
}
