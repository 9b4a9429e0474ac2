//! Carrying a change from a memory's home to the lines that retell it.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;

use super::{LOG_DAYS, Reviser};
use crate::Result;
use crate::store::daily_log::{self, entries};
use crate::store::item::{Item, Status};
use crate::store::shelf::{self, Shelf, write};
use crate::store::source::{Origin, Source};
use crate::store::{copies, document, files, raw, root, topics};

/// Whether a copy that names `original` is one of `memory`.
fn is_of(memory: &Item, original: &Source) -> bool {
    original.id() == Some(&memory.id) || memory.sources.iter().any(|own| own.meets(original))
}

/// Whether someone has changed the words of the entry that an item was lifted from.
fn is_reworded(entry: &Item, item: &Item) -> bool {
    entry.corrected && daily_log::bare(&entry.text) != item.text
}

/// What a copy in the file at `path` should say, or `None` to remove it. A topic drops a replaced
/// memory, while other files tell of the past. A project's memories stay out of topics and the
/// improvement log, which the personal agent learns from.
fn wording(memory: &Item, path: &str) -> Option<String> {
    let is_outdated = memory.status == Status::Replaced && topics::is_topic_path(path);
    let is_personal = topics::is_topic_path(path) || root::file_stem(path) == "improvement_log";
    let is_astray = is_personal && memory.project.is_some();
    (!memory.is_private() && !is_outdated && !is_astray).then(|| memory.summary())
}

impl Reviser<'_> {
    /// Gives the copies of `old`, and the entry that it was lifted from, the words and standing of
    /// `new`. With `None` they go.
    pub(super) fn follow(&self, old: &Item, new: Option<&Item>) -> Result<()> {
        let entry = self.entry_of(old)?.filter(|entry| !is_reworded(entry, old));
        match (entry.filter(|entry| (self.may_change)(&entry.path)), new) {
            (Some(entry), Some(new)) => self.mirror(&entry, new)?,
            (Some(entry), None) => entries::remove(self.root, self.lock, &entry)?,
            (None, _) => {}
        }
        if new.is_some_and(|new| {
            new.summary() == old.summary()
                && new.status != Status::Replaced
                && new.project == old.project
        }) {
            return Ok(());
        }
        copies::follow(self.root, self.lock, |path, original| {
            let follows = is_of(old, original) && (self.may_change)(path);
            follows.then(|| new.and_then(|new| wording(new, path)))
        })
    }

    fn mirror(&self, entry: &Item, item: &Item) -> Result<()> {
        let mirrored = entries::change(self.root, self.lock, entry, |entry| {
            if daily_log::bare(&entry.text) != item.text {
                entry.text.clone_from(&item.text);
            }
            // From here on, other words in the entry are someone's edit of it.
            entry.corrected = false;
            (entry.confidence, entry.project) = (item.confidence, item.project.clone());
            entry.conflicts_with.clone_from(&item.conflicts_with);
            if item.status != Status::Archived {
                entry.status = item.status;
            }
        });
        mirrored.map(drop)
    }

    /// Marks private the exchanges that a memory came from, as a project can read its own chats.
    pub(super) fn hide_sources(&self, memory: &Item) -> Result<()> {
        let cited = HashSet::<&str>::from_iter(memory.sources.iter().filter_map(Source::message));
        if cited.is_empty() {
            return Ok(());
        }
        let conversations =
            HashSet::<String>::from_iter(cited.iter().map(|it| raw::conversation_of(it)));
        let first = memory.date.map(|date| date.saturating_sub(1.day()));
        // `within` has the conversations now in a cited exchange: a reply may follow midnight.
        let (mut within, mut hidden) = (HashSet::new(), HashSet::new());
        for part in raw::parts(self.root)?.into_iter().filter(|part| Some(part.day) >= first) {
            let text = self.root.read_text(&part.path)?.unwrap_or_default();
            let count = hidden.len();
            for raw::StoredMessage { message, .. } in
                raw::parse_where(&text, |it| conversations.contains(&it.conversation))
            {
                if cited.contains(message.citation().as_str()) {
                    within.insert(message.conversation.clone());
                } else if message.role == raw::Role::Owner {
                    within.remove(&message.conversation);
                }
                hidden.extend(within.contains(&message.conversation).then(|| message.citation()));
            }
            if hidden.len() > count {
                files::update(&self.root.join(&part.path), |text| {
                    Ok(raw::with_private(text, |it| hidden.contains(&it.citation())))
                })?;
            }
        }
        Ok(())
    }

    /// Names the lines of other people's notes that a memory came from, and that keep their words.
    pub(super) fn lines_left(&self, memory: &Item, is_private: bool) -> Vec<String> {
        let reworded = self
            .entry_of(memory)
            .ok()
            .flatten()
            .filter(|entry| is_reworded(entry, memory) && is_private);
        let mut warnings = Vec::from_iter(reworded.map(|entry| {
            t!(
                "{path} still holds the text of {id}; edit it yourself",
                path = entry.path,
                id = memory.id
            )
        }));
        for source in &memory.sources {
            let Origin::File(path) = &source.origin else { continue };
            let text = self.root.read_text(path).ok().flatten().filter(|_| (self.may_change)(path));
            let passages = document::read(path, &text.unwrap_or_default()).keyed();
            if let Some((_, passage)) = passages.iter().find(|(key, _)| source.parts.contains(key))
            {
                let (line, id) = (passage.start_line, &memory.id);
                warnings.push(match is_private {
                    true => t!("{path}:{line} still holds the text of {id}; edit it yourself", path, line, id),
                    false => t!(
                        "{path}:{line} keeps the earlier words of {id}, as otolith did not write it; it is no longer told or found", path, line, id
                    ),
                });
            }
        }
        warnings
    }

    /// Follows the changes that were made with an editor, or by a profile that couldn't reach the copies.
    pub fn follow_edits_by_hand(&self) -> Result<()> {
        let today = self.author.today;
        let mut items = Shelf::load(self.root)?.items;
        let mut logged =
            entries::load(self.root, today.saturating_sub((3 * LOG_DAYS).days())..=today)?;
        let by_id: HashMap<&str, &Item> =
            logged.iter().map(|entry| (entry.id.as_str(), entry)).collect();
        for item in items.iter_mut().filter(|item| shelf::is_item_path(&item.path)) {
            match item.entry_id().and_then(|id| by_id.get(id)) {
                Some(entry) if item.is_private() && is_reworded(entry, item) => {}
                Some(entry) if item.is_private() => entries::remove(self.root, self.lock, entry)?,
                Some(entry) if daily_log::bare(&entry.text) == item.text => {}
                Some(entry) if entry.corrected && !item.corrected => {
                    let text = daily_log::bare(&entry.text);
                    *item = self.change(item, None, |item| item.text = text.into())?.memory;
                }
                // Where both were reworded, each keeps its own words.
                Some(entry) if !entry.corrected => self.mirror(entry, item)?,
                _ => {}
            }
            if item.has_stale_heading {
                *item = write::change(self.root, self.lock, &item.path, None, |_| {})?;
            }
        }
        logged.append(&mut items);
        let mut homes = HashMap::new();
        for memory in &mut logged {
            memory.mask();
            let memory = &*memory;
            let passages = memory.sources.iter().filter(|source| source.path().is_some());
            let passages = passages.flat_map(|source| {
                source.parts.iter().map(|part| (source.origin.clone(), part.clone()))
            });
            let ids = [memory.id.as_str()].into_iter().chain(memory.entry_id());
            let ids = ids.map(|id| (Origin::Memory(id.into()), String::new()));
            homes.extend(ids.chain(passages).map(|key| (key, memory)));
        }
        copies::follow(self.root, self.lock, |path, original| {
            let key =
                (original.origin.clone(), original.parts.first().cloned().unwrap_or_default());
            homes.get(&key).map(|memory| wording(memory, path))
        })
    }
}
