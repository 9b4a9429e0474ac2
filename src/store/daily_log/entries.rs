//! The entries that otolith wrote in a daily log. Each is a memory with an ID, and is read as an [`Item`].

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use jiff::civil::Date;

use super::{Category, category_under};
use crate::messages::Language;
use crate::store::files;
use crate::store::item::{Confidence, Item, Kind, Status, Trail};
use crate::store::lock::WriteLock;
use crate::store::marked::{self, Fate, Marked};
use crate::store::place::Place;
use crate::store::root::{self, Root};
use crate::store::source::Source;
use crate::text::{conflicts, dates, markdown};
use crate::{Error, Result};

pub(crate) const SORT: &str = "entry";

/// An entry's ID, such as `D-20260304-48291307`. The number is not a counter, so minting one
/// reads nothing and two machines don't collide.
pub(crate) fn id(day: Date, seed: u64) -> String {
    format!("D-{}-{:08}", day.strftime("%Y%m%d"), seed % 100_000_000)
}

pub(crate) fn is_id(id: &str) -> bool {
    id.trim().starts_with(['D', 'd']) && crate::store::item::looks_like_id(id)
}

/// An entry for the log of `day`, yet to be given an ID and written.
pub(crate) fn draft(category: Option<Category>, text: &str, day: Date) -> Item {
    let kind = category.map_or(Kind::Event, Category::kind);
    Item { category, path: super::path_for(day), ..Item::draft(kind, text, day) }
}

/// One list item, with no line end.
pub(crate) fn line(entry: &Item) -> String {
    line_in(entry, None)
}

/// As [`line()`], but records the section too: a git merge may put the line under another heading.
pub(crate) fn line_in(entry: &Item, section: Option<String>) -> String {
    let sources = Vec::from_iter(entry.sources.iter().map(Source::to_string)).join(",");
    let pairs = [
        ("id", Some(entry.id.clone())),
        ("in", section),
        ("confidence", entry.confidence.map(|confidence| confidence.to_string())),
        ("status", (entry.status != Status::Active).then(|| entry.status.to_string())),
        ("project", entry.project.clone()),
        ("replaces", entry.replaces.clone()),
        ("replaced-by", entry.replaced_by.clone()),
        ("closed-by", entry.closed_by.clone()),
        ("conflicts-with", entry.conflicts_with.clone()),
        ("from", Some(sources)),
        ("text", (!entry.corrected).then(|| marked::text_hash(&entry.text))),
    ];
    format!(
        "{} {}",
        markdown::bullet(&entry.text),
        marked::mark(SORT, &[&pairs[..], &entry.trail.pairs()].concat())
    )
}

pub(super) fn section(category: Option<Category>) -> String {
    category.map_or("notes".into(), |category| category.to_string())
}

/// Puts the recorded heading back above each entry that a merge left in another section.
pub(crate) fn under_their_headings(text: &str, language: Language) -> String {
    let mut text = text.to_string();
    for _ in 0..marked::find(&text, SORT).len() {
        let named = HashMap::<usize, String>::from_iter(
            marked::find(&text, SORT)
                .iter()
                .filter_map(|it| Some((it.lines.start, it.value("in")?))),
        );
        let misplaced = read("", &text).into_iter().find_map(|(lines, entry)| {
            let own = Category::named(named.get(&lines.start)?);
            (own != entry.category).then_some((lines.start, own))
        });
        let Some((line, category)) = misplaced else { break };
        let at = text.split_inclusive('\n').take(line).map(str::len).sum();
        text.insert_str(at, &format!("\n## {}\n", super::heading(category, language)));
    }
    text
}

/// The entries of a log, each with its lines.
pub(crate) fn read(path: &str, text: &str) -> Vec<(Range<usize>, Item)> {
    let text = &*conflicts::both_sides(text);
    let found = marked::find(text, SORT);
    let mut lines = text.lines().enumerate().peekable();
    let mut headings: Vec<(usize, &str)> = Vec::new();
    let entry = |marked: Marked| {
        while let Some((_, line)) = lines.next_if(|(number, _)| *number < marked.lines.start) {
            if let Some((level, title)) = markdown::heading(line) {
                headings.retain(|(outer, _)| *outer < level);
                headings.push((level, title));
            }
        }
        let titles = Vec::from_iter(headings.iter().map(|(_, title)| title.to_string()));
        Some((marked.lines.clone(), parse(path, &marked, category_under(&titles))?))
    };
    found.into_iter().filter_map(entry).collect()
}

fn parse(path: &str, marked: &Marked, category: Option<Category>) -> Option<Item> {
    let id = marked.value("id").filter(|id| is_id(id))?;
    let mut entry = Item {
        path: path.into(),
        confidence: marked.value("confidence").and_then(|word| Confidence::named(&word)),
        status: marked
            .value("status")
            .and_then(|word| Status::named(&word))
            .unwrap_or(Status::Active),
        project: marked.value("project"),
        replaces: marked.value("replaces"),
        replaced_by: marked.value("replaced-by"),
        closed_by: marked.value("closed-by"),
        conflicts_with: marked.value("conflicts-with"),
        corrected: !marked.is_as_written(),
        trail: Trail::read(|key| marked.value(key)),
        tags: markdown::hashtags(&marked.text).map(String::from).collect(),
        ..draft(category, &marked.text, dates::in_path(&id)?)
    };
    let sources = marked.value("from").unwrap_or_default();
    entry.cite(&Vec::from_iter(
        sources.split(',').filter(|link| !link.is_empty()).map(Source::from),
    ));
    Some(Item { id, ..entry })
}

/// The entries of those days' logs, oldest first. A log that can't be read gives what it can.
pub(crate) fn load(root: &Root, days: RangeInclusive<Date>) -> Result<Vec<Item>> {
    let mut paths = super::paths(root);
    paths.retain(|(day, _)| days.contains(day));
    let of_log = |(_, path): &(Date, String)| {
        let text = files::read(&root.join(path)).ok().flatten().map(|file| file.text);
        read(path, &markdown::with_line_feeds(&text.unwrap_or_default()))
    };
    Ok(paths.iter().flat_map(of_log).map(|(_, entry)| entry).collect())
}

pub(crate) fn find(root: &Root, id: &str) -> Result<Option<Item>> {
    let Some(day) = dates::in_path(id).filter(|_| is_id(id)) else { return Ok(None) };
    Ok(load(root, day..=day)?.into_iter().find(|entry| entry.id.eq_ignore_ascii_case(id.trim())))
}

/// Applies `change` to an entry where it stands, and returns it. No other line is touched.
pub(crate) fn change(
    root: &Root,
    _: &WriteLock,
    entry: &Item,
    change: impl Fn(&mut Item),
) -> Result<Item> {
    let mut changed = None;
    files::update(&root.join(&entry.path), |text| {
        let rewritten = marked::rewrite(text, SORT, |marked| {
            let found = parse(&entry.path, marked, entry.category);
            let Some(old) = found.filter(|found| found.id == entry.id) else { return Fate::Stays };
            let mut new = old.clone();
            change(&mut new);
            new.mask();
            let fate = if new == old {
                Fate::Stays
            } else {
                Fate::Becomes(line_in(&new, marked.value("in")))
            };
            changed = Some(new);
            fate
        });
        Ok((!text.is_empty()).then_some(rewritten))
    })?;
    changed.ok_or_else(|| {
        Error::not_found(t!("{id} is no longer in {path}", id = entry.id, path = entry.path))
    })
}

pub(crate) fn remove(root: &Root, _: &WriteLock, entry: &Item) -> Result<()> {
    let without = |text: &str| Ok((!text.is_empty()).then(|| without(text, |id| id == entry.id)));
    files::update(&root.join(&entry.path), without).map(drop)
}

/// A log's text, less the entries with those IDs.
pub(crate) fn without(text: &str, goes: impl Fn(&str) -> bool) -> String {
    marked::rewrite(text, SORT, |marked| match marked.value("id") {
        Some(id) if goes(&id) => Fate::Goes,
        _ => Fate::Stays,
    })
}

/// A log's text with only what belongs to `place`. Lines that others wrote belong to no project.
pub(crate) fn only_of(place: &Place, path: &str, text: &str) -> String {
    let (own, others): (Vec<Item>, Vec<Item>) = read(path, text)
        .into_iter()
        .map(|(_, entry)| entry)
        .partition(|entry| place.owns(entry.project.as_deref()));
    let with_heading = |entry: &Item| {
        format!("## {}\n{}\n", super::heading(entry.category, Language::English), line(entry))
    };
    match place.project() {
        Some(_) => own.iter().map(with_heading).collect(),
        None if others.is_empty() => text.into(),
        None => without(text, |id| others.iter().any(|other| other.id == id)),
    }
}

/// An entry as a log of its own, under its heading.
pub(crate) fn alone(root: &Root, entry: &Item) -> String {
    format!("## {}\n{}\n", super::heading(entry.category, root.language()), line(entry))
}

impl Item {
    /// Whether it lies in a log rather than in a file of its own.
    #[doc(hidden)]
    pub fn is_entry(&self) -> bool {
        is_id(&self.id) && !root::is_under(&self.path, root::ITEMS)
    }

    /// For an entry: the section of the log that it stands in.
    #[doc(hidden)]
    pub fn section(&self) -> Option<Category> {
        self.category
    }

    /// The lasting item to make from this entry. The entry then only mirrors the item.
    pub(crate) fn lifted(&self, kind: Kind) -> Item {
        let text = super::bare(&self.text);
        let mut item = Item {
            id: String::new(),
            kind,
            title: Item::title_for(text),
            text: text.into(),
            category: None,
            sources: Vec::new(),
            ..self.clone()
        };
        item.cite(&[&[Source::memory(&self.id)], &self.sources[..]].concat());
        item
    }

    /// The ID of the entry that this item was lifted from.
    pub(crate) fn entry_id(&self) -> Option<&str> {
        self.sources.iter().find_map(Source::id)
    }
}
