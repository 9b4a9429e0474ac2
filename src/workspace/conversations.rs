//! Reading the raw layer as conversations: what was said, what the agent did, and what was kept of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use indexmap::IndexMap;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::Workspace;
use super::listing::ListFilter;
use crate::search::index::labels;
use crate::store::files;
use crate::store::item::Item;
use crate::store::raw::{self, DayFile, Role};
use crate::store::source::Origin;
use crate::text::{markdown, secrets};
use crate::{Error, Result};

const OPENING_CHARACTERS: usize = 200;

/// A raw message, masked.
#[derive(Debug, Clone)]
pub struct Said {
    pub role: Role,
    pub time: Timestamp,
    pub text: String,
    pub path: String,
    /// Counted from 1: the first line of its text.
    pub line: usize,
    /// Whether a web page, an outside tool or another person may have shaped it.
    pub tainted: bool,
    pub private: bool,
    /// Whether the agent said it on the way to its final reply.
    pub is_interim: bool,
}

/// One day of one conversation.
#[derive(Debug, Clone)]
pub struct ConversationDay {
    pub host: String,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub day: Date,
    /// The start of the owner's first message.
    pub opening: String,
    /// When it began that day, and where in the raw layer.
    pub time: Timestamp,
    pub path: String,
    pub line: usize,
    /// The owner's and the agent's.
    pub messages: usize,
    pub has_actions: bool,
}

/// A [`ConversationDay`] in full.
#[derive(Debug, Clone)]
pub struct FullConversation {
    pub talk: ConversationDay,
    /// Each with the ID and the text of every memory that was made from it.
    pub messages: Vec<(Said, Vec<(String, String)>)>,
    /// Which of them was asked for.
    pub chosen: usize,
    /// Each day of the conversation, with the path and line of one of its messages.
    pub days: BTreeMap<Date, (String, usize)>,
}

/// A stored message, with its file.
type Placed = (DayFile, raw::StoredMessage);

#[doc(hidden)]
impl Workspace {
    /// The conversations of the days in `wanted`, which count back from the newest that has any,
    /// and whether there are earlier ones. Only the files of those days are read.
    pub fn talks(
        &self,
        filter: ListFilter,
        wanted: Range<usize>,
        now: &ZonedDateTime,
    ) -> Result<(Vec<ConversationDay>, bool)> {
        let days = self.listing(filter, now, |listing| {
            Ok(BTreeSet::from_iter(listing.raw_files().into_iter().map(|(day, _)| day)))
        })?;
        let shown = Vec::from_iter(days.iter().rev().take(wanted.end).skip(wanted.start));
        let place = self.chosen_place(filter.project);
        let mut talks = IndexMap::<(Date, String), Vec<Placed>>::new();
        let is_wanted = |message: &raw::Message| place.admits(message.project.as_deref());
        for (part, stored) in self.messages(|day| shown.contains(&&day), is_wanted)? {
            let key = (part.day, stored.message.conversation.clone());
            talks.entry(key).or_default().push((part, stored));
        }
        let mut talks =
            Vec::from_iter(talks.values().map(|messages| ConversationDay::of(messages)));
        talks.sort_by_key(|talk| std::cmp::Reverse((talk.day, talk.time)));
        self.audit(now, "list", talks.iter().map(|talk| &talk.path));
        Ok((talks, days.len() > wanted.end))
    }

    /// That day of the conversation that has a message on this line of a raw file.
    pub fn transcript(
        &self,
        path: &str,
        line: usize,
        now: &ZonedDateTime,
    ) -> Result<FullConversation> {
        let day = DayFile::at(path.into()).map(|part| part.day);
        let mut messages = self.messages(|other| Some(other) == day, |_| true)?;
        let is_there = |(part, stored): &Placed| {
            part.path == path && stored.lines.contains(&line.saturating_sub(1))
        };
        let Some((_, there)) = messages.iter().find(|placed| is_there(placed)) else {
            return Err(Error::not_found(t!("there is no message on that line")));
        };
        let conversation = there.message.conversation.clone();
        messages.retain(|(_, stored)| stored.message.conversation == conversation);
        messages.sort_by_key(|(_, stored)| stored.message.time);
        // The list of what the agent did is stored after its reply, but led up to it.
        for at in 1..messages.len() {
            let [before, own] = [at - 1, at].map(|at| &messages[at].1.message);
            let is_reply = before.role == Role::Assistant && before.is_final != Some(false);
            if own.role == Role::Actions && is_reply {
                messages.swap(at - 1, at);
            }
        }
        let (made, days) = self.read_index(|_, corpus| {
            let mut made = Vec::new();
            for (_, stored) in &messages {
                let cites = labels::cites(&Origin::Message(stored.message.citation()));
                let (mut memories, mut lifted) = (BTreeMap::new(), BTreeSet::new());
                for doc in corpus.docs_with(&cites)? {
                    let stored = corpus.stored(doc)?;
                    let entries = stored.links.sources.iter().filter_map(|source| source.id());
                    lifted.extend(entries.map(String::from));
                    let may_open = |it: &super::Project| it.may_open(&corpus.file(doc).path);
                    if let Some(id) =
                        stored.links.id.filter(|_| self.project().is_none_or(may_open))
                    {
                        memories.entry(id).or_insert(stored.text);
                    }
                }
                memories.retain(|id, _| !lifted.contains(id));
                made.push(Vec::from_iter(memories));
            }
            let (prefix, mut firsts) = (raw::citation(&conversation, ""), BTreeMap::new());
            for term in corpus.terms_from(&labels::message(&prefix), usize::MAX)? {
                for doc in corpus.docs_with(&term)? {
                    let Some(day) = corpus.day(doc).and_then(|day| day.date()) else { continue };
                    let first = firsts.entry(day).or_insert(doc);
                    *first = doc.min(*first);
                }
            }
            let mut days = BTreeMap::new();
            for (day, doc) in firsts {
                let line = corpus.stored(doc)?.start_line as usize;
                days.insert(day, (corpus.file(doc).path.clone(), line));
            }
            Ok((made, days))
        })?;
        self.audit(now, "get", messages.iter().map(|(part, _)| &part.path));
        Ok(FullConversation {
            talk: ConversationDay::of(&messages),
            chosen: messages.iter().position(is_there).unwrap_or(0),
            messages: messages.iter().map(Said::of).zip(made).collect(),
            days,
        })
    }

    /// For each memory, the messages that it cites. A memory has the date of its messages.
    pub fn said(&self, memories: &[&Item], now: &ZonedDateTime) -> Result<Vec<Vec<Said>>> {
        let citing = memories.iter().filter(|memory| !memory.cites.is_empty());
        let near = |day: Date| [-1, 0, 1].map(|days| day.saturating_add(days.days()));
        let days = BTreeSet::from_iter(citing.filter_map(|memory| memory.date).flat_map(near));
        let cites = BTreeSet::from_iter(memories.iter().flat_map(|memory| &memory.cites));
        let found = match days.is_empty() {
            true => Vec::new(),
            false => {
                self.messages(|day| days.contains(&day), |it| cites.contains(&it.citation()))?
            }
        };
        if !found.is_empty() {
            self.audit(now, "get", found.iter().map(|(part, _)| &part.path));
        }
        let found = HashMap::<String, &Placed>::from_iter(
            found.iter().map(|placed| (placed.1.message.citation(), placed)),
        );
        let of_memory = |memory: &&Item| {
            memory.cites.iter().filter_map(|cite| found.get(cite).copied()).map(Said::of).collect()
        };
        Ok(memories.iter().map(of_memory).collect())
    }

    /// Those that this profile may read, unmasked, in the order that they were stored.
    fn messages(
        &self,
        wants_day: impl Fn(Date) -> bool,
        wants_message: impl Fn(&raw::Message) -> bool,
    ) -> Result<Vec<Placed>> {
        let may_hear = |message: &raw::Message| {
            (self.access.is_owner() || !message.private)
                && self.project().is_none_or(|project| {
                    project.may_hear(message.project.is_some(), message.private)
                })
        };
        let mut parts = raw::parts(self.root())?;
        parts.retain(|part| wants_day(part.day) && self.access.may_read(&part.path, &[]));
        let mut messages = Vec::new();
        for part in parts {
            let file = files::read(&self.root().join(&part.path))?;
            let text = file.map(|file| file.text).unwrap_or_default();
            let stored = raw::parse_where(&text, |it| wants_message(it) && may_hear(it));
            messages.extend(stored.into_iter().map(|stored| (part.clone(), stored)));
        }
        Ok(messages)
    }
}

impl Said {
    fn of((part, raw::StoredMessage { message, text_lines, .. }): &Placed) -> Self {
        Self {
            role: message.role,
            time: message.time,
            text: secrets::mask(&message.text).text.into_owned(),
            path: part.path.clone(),
            line: text_lines.start + 1,
            tainted: message.tainted,
            private: message.private,
            is_interim: message.is_final == Some(false),
        }
    }
}

impl ConversationDay {
    /// There must be at least one message.
    fn of(messages: &[Placed]) -> Self {
        let (part, first) = &messages[0];
        let of_role = |role| messages.iter().filter(move |(_, it)| it.message.role == role);
        let opening = &of_role(Role::Owner).next().map_or(first, |(_, it)| it).message.text;
        let actions = of_role(Role::Actions).count();
        Self {
            host: first.message.host.clone(),
            project: first.message.project.clone(),
            branch: first.message.branch.clone(),
            day: part.day,
            opening: markdown::shorten(
                &markdown::one_line(&secrets::mask(opening).text),
                OPENING_CHARACTERS,
            ),
            time: first.message.time,
            path: part.path.clone(),
            line: first.text_lines.start + 1,
            messages: messages.len() - actions,
            has_actions: actions > 0,
        }
    }
}
