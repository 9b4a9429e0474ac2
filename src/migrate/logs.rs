//! The old logs: our own lines become entries, and everyone's lines are read as `distill` reads them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;

use super::talk::{Talk, doubt_unless};
use super::{Notes, OLD_SORT, Rulings, cites_of, has_old_lines, wording};
use crate::hash::stable_hash;
use crate::promote::Candidate;
use crate::store::daily_log::{self, Category, entries};
use crate::store::document;
use crate::store::item::{Confidence, Item};
use crate::store::marked::{self, Fate};
use crate::store::source::Source;
use crate::text::dates;
use crate::upkeep;

/// A log line that otolith wrote in format 1.
pub(super) struct OldEntry {
    /// The line's number, counted from 1.
    pub line: usize,
    pub memory: Item,
    pub wording: String,
    pub was_distilled: bool,
    pub has_item: bool,
    /// Whether the log has it in format 2 too, as after a merge with a clone that was not upgraded.
    is_twin: bool,
}

/// A line of someone else's that `distill` has a category for.
pub(super) struct CategorisedLine {
    pub candidate: Candidate,
    pub was_distilled: bool,
}

/// Our lines and other people's, both by the log's path.
#[derive(Default)]
pub(super) struct Logs {
    pub entries: BTreeMap<String, Vec<OldEntry>>,
    pub listed: BTreeMap<String, Vec<CategorisedLine>>,
}

impl Logs {
    pub fn read(notes: &Notes, items: &[Item], talk: &Talk, rulings: &Rulings) -> Self {
        let mut paths = BTreeSet::from_iter(rulings.distilled_paths().map(String::as_str));
        paths.extend(items.iter().filter_map(|item| Some(item.distilled_from()?.0)));
        let logs =
            notes.iter().filter(|(it, text)| daily_log::is_log_path(it) && has_old_lines(text));
        paths.extend(logs.map(|(path, _)| path.as_str()));
        let mut logs = Self::default();
        for (path, text) in paths.into_iter().filter_map(|path| notes.get_key_value(path)) {
            let day = dates::in_path(path).unwrap_or(Date::ZERO);
            let mut ours = if daily_log::is_log_path(path) {
                old_entries(path, text, day)
            } else {
                Vec::new()
            };
            for OldEntry { memory, .. } in &mut ours {
                if rulings.was_kept(&memory.text, &memory.cites) {
                    memory.confidence = Some(Confidence::High);
                }
                talk.grade(memory, None, false);
            }
            let (mut listed, mut counts) = (Vec::new(), HashMap::<String, usize>::new());
            for candidate in upkeep::entries::in_text(path, text, day) {
                let count =
                    counts.entry(format!("{} {}", candidate.category, wording(&candidate.text)));
                let earlier = *count.and_modify(|count| *count += 1).or_default();
                let was_distilled = rulings.was_distilled(path, &candidate.text, earlier);
                match ours.iter_mut().find(|it| Some(it.line) == first_line(&candidate)) {
                    Some(entry) => entry.was_distilled = was_distilled,
                    None if candidate.entry.is_some() => {}
                    None => listed.push(CategorisedLine { candidate, was_distilled }),
                }
            }
            logs.entries.insert(path.clone(), ours);
            logs.listed.insert(path.clone(), listed);
        }
        logs
    }

    pub fn all_entries(&self) -> impl Iterator<Item = &OldEntry> {
        self.entries.values().flatten().filter(|entry| !entry.is_twin)
    }

    /// Doubts each entry that was distilled and has no item now, since the owner deleted its item.
    pub fn doubt_the_deleted(&mut self) {
        for entry in self.entries.values_mut().flatten() {
            let made_item = entry.was_distilled && entry.memory.category != Some(Category::Finding);
            doubt_unless(entry.has_item || !made_item, &mut entry.memory);
        }
    }

    pub fn write(&self, notes: &mut Notes) {
        for (path, ours) in &self.entries {
            let Some(text) = notes.get_mut(path) else { continue };
            *text = marked::rewrite(text, OLD_SORT, |old| {
                match ours.iter().find(|entry| entry.line == old.lines.start + 1) {
                    Some(entry) if entry.is_twin => Fate::Goes,
                    Some(entry) => Fate::Becomes(entries::line(&entry.memory)),
                    None => Fate::Stays,
                }
            });
        }
    }
}

fn first_line(candidate: &Candidate) -> Option<usize> {
    candidate.source.rsplit(':').next()?.split('-').next()?.parse().ok()
}

fn old_entries(path: &str, text: &str, day: Date) -> Vec<OldEntry> {
    let passages = document::read(path, text).passages;
    let upgraded = Vec::from_iter(entries::read(path, text).into_iter().map(|(_, entry)| entry));
    let mut found = Vec::<OldEntry>::new();
    for old in marked::find(text, OLD_SORT) {
        let (cites, line, said) = (cites_of(&old), old.lines.start + 1, wording(&old.text));
        if cites.is_empty() {
            continue;
        }
        let passage = passages.iter().find(|passage| passage.end_line >= line);
        let category = passage.and_then(|passage| passage.category());
        let mut memory = entries::draft(category, &old.text, day);
        memory.confidence = Some(Confidence::Medium);
        memory.cite(&Vec::from_iter(cites.iter().map(|cite| Source::from(cite.as_str()))));
        // Make the ID as the judge does, so that the judge never adds the same entry again.
        let seed = format!("{} {}", cites.join(" "), category.map_or("", Category::name));
        let ids = (0..).map(|turn| entries::id(day, stable_hash(&format!("{seed} {turn}"))));
        let holder = |id: &String| upgraded.iter().find(|entry| entry.id == *id);
        let is_free = |id: &String| {
            found.iter().all(|entry| entry.memory.id != *id)
                && holder(id).is_none_or(|entry| entry.corrected || wording(&entry.text) == said)
        };
        memory.id = ids.into_iter().find(is_free).unwrap_or_default();
        let is_twin = holder(&memory.id).is_some();
        found.push(OldEntry {
            line,
            memory,
            wording: said,
            was_distilled: false,
            has_item: false,
            is_twin,
        });
    }
    found
}
