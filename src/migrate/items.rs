//! Linking old items to the entries, lines and sentences that they came from, and grading them.

use std::collections::HashMap;

use super::logs::{CategorisedLine, Logs, OldEntry};
use super::talk::{Talk, doubt_unless, is_sure_alone, swaps_number};
use super::{Notes, Rulings, quotes, wording};
use crate::store::daily_log::{self, Category};
use crate::store::document::{self, Passage};
use crate::store::item::{Confidence, Item, Status};
use crate::store::source::Source;
use crate::text::sameness::{Gist, resembles};
use crate::text::{dates, markdown};

pub(super) fn link(
    items: &mut [Item],
    logs: &mut Logs,
    notes: &Notes,
    talk: &Talk,
    rulings: &Rulings,
) {
    let mut passages = HashMap::new();
    for item in items {
        let was_edited = rulings.was_edited(&item.id);
        if !item.cites.is_empty() {
            if rulings.was_kept(&item.text, &item.cites) {
                item.confidence = Some(Confidence::High);
            }
            let entry = entry_of(item, logs);
            // The judge cut each title from its text, so one that differs shows the earlier text.
            let is_retitled =
                item.distilled_from().is_none() && item.has_own_title() && !was_edited;
            let earlier = match &entry {
                Some(entry) => {
                    (entry.wording != wording(&item.text)).then(|| entry.memory.text.clone())
                }
                None => is_retitled.then(|| item.title.clone()),
            };
            if earlier
                .as_ref()
                .is_some_and(|text| quotes(&wording(text), &wording(&item.title)) || is_retitled)
            {
                item.title = Item::title_for(&item.text);
            }
            talk.grade(item, earlier.as_deref(), was_edited);
            entry.into_iter().for_each(|entry| mirror(item, entry));
        } else if let Some((path, lines)) = item.distilled_from() {
            let (path, line) = (path.to_string(), *lines.start());
            let passages = passages.entry(path.clone()).or_insert_with(|| {
                let keyed =
                    document::read(&path, notes.get(&path).map_or("", String::as_str)).keyed();
                Vec::from_iter(keyed.into_iter().map(|(key, it)| (key, wording(&it.text), it)))
            });
            let listed = logs.listed.get(&path).map_or(&[][..], Vec::as_slice);
            link_to_note(item, (&path, line), passages, listed, was_edited);
        }
    }
}

/// The entry with the item's citations and words or, if either was edited, on the item's line.
fn entry_of<'a>(item: &Item, logs: &'a mut Logs) -> Option<&'a mut OldEntry> {
    let (path, line) = match item.distilled_from() {
        Some((path, lines)) => (path.to_string(), Some(*lines.start())),
        None => (daily_log::path_for(item.date?), None),
    };
    let said = wording(&item.text);
    let entries = logs.entries.get_mut(&path)?.iter_mut();
    let free = entries.filter(|entry| !entry.has_item && entry.memory.cites == item.cites);
    let near = free.filter(|entry| {
        entry.wording == said
            || Some(entry.line) == line
            || line.is_some() && resembles(&Gist::of(&entry.memory.text), &Gist::of(&item.text))
    });
    near.min_by_key(|entry| (entry.wording != said, Some(entry.line) != line))
}

/// Links an item to its entry. From then on the item is the memory, and the entry only mirrors it.
fn mirror(item: &mut Item, entry: &mut OldEntry) {
    entry.has_item = true;
    let entry = &mut entry.memory;
    if entry.is_kept() {
        item.confidence = Some(Confidence::High);
    }
    // If it is the entry that was edited, upkeep carries that over to the item.
    if entry.corrected && wording(&entry.text) != wording(&item.text) {
        item.corrected = false;
    } else {
        entry.corrected = false;
    }
    (entry.confidence, entry.project) = (item.confidence, item.project.clone());
    if item.status != Status::Archived {
        entry.status = item.status;
    }
    let messages = std::mem::take(&mut item.sources);
    item.cite(&[&[Source::memory(&entry.id)], &messages[..]].concat());
}

/// Links an item to its passage in a note. `passages` are the note's, each with its key and
/// wording. Lines move as people edit, so the words decide.
fn link_to_note(
    item: &mut Item,
    (path, line): (&str, usize),
    passages: &[(String, String, Passage)],
    listed: &[CategorisedLine],
    was_edited: bool,
) {
    let said = wording(&item.text);
    let listed_as = |key: &String| {
        listed
            .iter()
            .map(|it| &it.candidate)
            .find(|it| it.sources.iter().any(|own| own.parts.first() == Some(key)))
    };
    let says_it = |(key, own, _): &&(String, String, Passage)| {
        listed_as(key).is_some_and(|it| wording(&it.text) == said)
            || quotes(own, &said) && 2 * said.len() > own.len()
    };
    let same = passages.iter().filter(says_it).min_by_key(|(.., it)| it.start_line.abs_diff(line));
    let gist = Gist::of(&item.text);
    // A line that upkeep has yet to see is new, however much it resembles an old item.
    let is_news = |key: &String| {
        let is_it = |it: &&CategorisedLine| {
            it.candidate.sources.iter().any(|own| own.parts.first() == Some(key))
        };
        listed.iter().any(|it| it.was_distilled)
            && listed.iter().find(is_it).is_some_and(|it| !it.was_distilled)
    };
    let is_swapped =
        |passage: &Passage| swaps_number(&dates::without_notes(&item.text), &passage.text);
    let changed = || {
        let alike = passages
            .iter()
            .filter(|(key, _, it)| !is_news(key) && resembles(&gist, &Gist::of(&it.text)));
        let alike = Vec::from_iter(alike);
        let only =
            alike.first().filter(|(.., it)| alike.len() == 1 && (was_edited || is_swapped(it)));
        alike.iter().find(|(.., it)| it.start_line == line).or(only).copied()
    };
    let found = same.or_else(changed);
    let is_swapped = found.is_some_and(|(.., it)| is_swapped(it));
    let mut is_listed = false;
    if let Some((key, own, passage)) = found {
        let candidate = listed_as(key);
        let whole = candidate.and_then(|it| it.sources.first().cloned());
        item.cite(&[whole.unwrap_or_else(|| Source::file(path, vec![key.clone()]))]);
        // A title that the line holds, and the text doesn't, dates from before an edit by hand.
        let has_old_title = item.has_own_title()
            && quotes(own, &wording(&item.title))
            && !quotes(&said, &wording(&item.title));
        item.corrected = same.is_none() && (was_edited || has_old_title || is_swapped);
        if item.corrected && has_old_title {
            item.title = Item::title_for(&item.text);
        }
        let text = markdown::without_closing_tags(&passage.text);
        is_listed = candidate.is_some_and(|it| {
            it.category == Category::Pending || it.category != Category::Done && is_sure_alone(text)
        });
    }
    let is_marked = item.has_tag("important");
    doubt_unless(is_listed || is_marked || was_edited || item.corrected, item);
}
