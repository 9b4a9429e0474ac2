//! The text of a page's block. It comes from the memories and the date alone, so every machine writes the same.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use crate::messages::Language;
use crate::store::document::Listed;
use crate::store::item::due::write_due;
use crate::store::item::{Item, Kind};
use crate::store::memory_file;
use crate::store::topics::page::{CitingLine, GUESS, Page};
use crate::store::written::Written;
use crate::text::marks::block;
use crate::text::{markdown, names};

const LINE_CHARACTERS: usize = 300;
const MOST_FACTS: usize = 40;
const MOST_AHEAD: usize = 15;
const MOST_EVENTS: usize = 15;
/// Marks a block whose current lines a model has seen.
const SUMMARISED: &str = "<!-- otolith:summarised -->";

/// The lines under their headings, without the summary.
pub(super) struct Listing {
    body: String,
    pub lines: Vec<CitingLine>,
}

impl Listing {
    /// `memories` must be current, oldest first. What the owner's text says or links to is skipped.
    pub fn of(page: &Page, memories: &[&Item], today: Date) -> Self {
        let theirs = memory_file::without_block(&page.text);
        let said = Written::read(&page.path, &theirs);
        let linked = HashSet::<&str>::from_iter(theirs.lines().filter_map(block::hooked_id));
        let mut memories = memories.to_vec();
        memories
            .retain(|item| !linked.contains(item.id.as_str()) && !said.has_text(&item.summary()));
        let language = language_of(&memories);
        let (mut ahead, rest): (Vec<&Item>, Vec<&Item>) = memories
            .iter()
            .partition(|item| item.kind == Kind::Task || item.next_date(today).is_some());
        let (events, facts): (Vec<&Item>, Vec<&Item>) =
            rest.iter().partition(|item| item.kind == Kind::Event);
        ahead.sort_by_key(|item| {
            (item.next_date(today).unwrap_or(Date::MAX), std::cmp::Reverse(item.date))
        });
        ahead.truncate(MOST_AHEAD);
        let mut facts = weightiest(facts, MOST_FACTS);
        facts.sort_by_key(|item| item.is_guess());
        let mut events = weightiest(events, MOST_EVENTS);
        events.reverse();

        let left_out = memories.len() - ahead.len() - facts.len() - events.len();
        let sections = [
            (t!(in language, "Now"), facts),
            (t!(in language, "Open and coming"), ahead),
            (t!(in language, "Decided and done"), events),
        ];
        let mut parts = Vec::new();
        for (heading, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
            let lines = String::from_iter(items.iter().map(|item| line(item, language, today)));
            parts.push(format!("## {heading}\n{lines}"));
        }
        parts.extend((left_out > 0).then(|| format!("{}\n", memory_file::more_note(language))));
        let body = parts.join("\n");
        let lines = body
            .lines()
            .enumerate()
            .filter_map(|(number, line)| CitingLine::read(number, line))
            .collect();
        Self { body, lines }
    }

    /// The block with a model's new summary or, without one, the old summary's sentences whose
    /// memories are unchanged.
    pub fn block(&self, page: &Page, summary: Option<&[CitingLine]>) -> String {
        if self.lines.is_empty() {
            return String::new();
        }
        let old = page.lines();
        let (before, now) = (by_id(&old), by_id(&self.lines));
        let is_unchanged =
            |id: &String| now.get(id).is_some_and(|text| before.get(id) == Some(text));
        let standing = |line: &&CitingLine| {
            line.listed == Listed::Summary && line.ids.iter().all(is_unchanged)
        };
        let sentences =
            summary.map_or_else(|| Vec::from_iter(old.iter().filter(standing)), Vec::from_iter);
        let mut opening = String::new();
        for CitingLine { text, ids, .. } in sentences {
            opening += &format!("> {text} [[{}]]\n", ids.join("]] [["));
        }
        if summary.is_some() || self.is_summarised(page) {
            opening += &format!("{SUMMARISED}\n");
        }
        let gap = if opening.is_empty() { "" } else { "\n" };
        block::sealed(&format!("{opening}{gap}{}", self.body))
    }

    pub fn is_summarised(&self, page: &Page) -> bool {
        page.text.contains(SUMMARISED) && by_id(&page.lines()) == by_id(&self.lines)
    }
}

fn by_id(lines: &[CitingLine]) -> HashMap<&String, &String> {
    let listed = lines.iter().filter(|line| line.listed == Listed::Line);
    listed.map(|line| (&line.ids[0], &line.text)).collect()
}

/// The language of most of the memories, since two machines may have different locales.
pub(super) fn language_of(memories: &[&Item]) -> Language {
    let chinese = memories.iter().filter(|item| item.text.contains(names::is_han)).count();
    if 2 * chinese > memories.len() { Language::Chinese } else { Language::English }
}

/// The best `most` items, in their original order. Sure ones rank before guesses, items before log
/// entries, and then newer before older.
fn weightiest(items: Vec<&Item>, most: usize) -> Vec<&Item> {
    let mut ranked = Vec::from_iter(items.into_iter().enumerate());
    ranked.sort_by_key(|(at, item)| (item.is_guess(), item.is_entry(), std::cmp::Reverse(*at)));
    ranked.truncate(most);
    ranked.sort_by_key(|(at, _)| *at);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn line(item: &Item, language: Language, today: Date) -> String {
    let date = match item.next_days(today) {
        Some((first, last)) => Some(write_due((first < last).then_some(first), last)),
        None => item.date.filter(|_| item.kind == Kind::Event).map(|date| date.to_string()),
    };
    let date = date.map(|date| date + language.pick(": ", "：")).unwrap_or_default();
    let guess = if item.is_guess() { language.pick(GUESS[0], GUESS[1]) } else { "" };
    let text = markdown::shorten(&item.summary(), LINE_CHARACTERS);
    format!("{} [[{}]]\n", markdown::bullet(&format!("{date}{guess}{text}")), item.id)
}
