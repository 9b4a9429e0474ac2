//! What another assistant remembered, as items.
//!
//! Each item gets its ID from its place in the source, not from its words. So an item that the
//! assistant has rewritten replaces its earlier form, and one that the owner forgot is known again.

use std::collections::{BTreeMap, HashMap};

use super::{Content, SourceFile, plain};
use crate::chat_exports::Remembered;
use crate::hash::stable_hash;
use crate::store::item::{Confidence, Item, Kind, derived_id};
use crate::store::root;
use crate::text::discretion::without_private;
use crate::text::{front_matter, markdown};

pub(super) const CLAUDE_CODE: &str = "Claude Code's memory";
const CLAUDE: &str = "Claude's memory";

pub(super) fn is_from_one(item: &Item) -> bool {
    item.source.as_deref().is_some_and(|source| [CLAUDE, CLAUDE_CODE].contains(&source))
}

/// One item or, for a long text, one for each part. `key` names its place in the source.
pub(super) fn items(source: &str, key: &str, kind: Kind, title: &str, text: &str) -> Vec<Item> {
    let text = without_private(text);
    if text.trim().is_empty() {
        return Vec::new();
    }
    let title = markdown::shorten(&markdown::one_line(&without_private(title)), 200);
    let parts = plain::items("", &format!("# {title}\n\n{text}")).into_iter().enumerate();
    let item = |(number, part): (usize, Item)| Item {
        id: derived_id(kind, None, stable_hash(&format!("{source} {key} {number}"))),
        source: Some(source.into()),
        title: part.title,
        text: part.text,
        ..Item::blank(kind)
    };
    parts.map(item).collect()
}

/// Claude's memories, as private guesses that are found but not told: Claude sums up the owner's
/// whole life, unchecked and soon out of date.
pub(super) fn of_claude(
    files: &BTreeMap<String, Vec<Remembered>>,
    today: jiff::civil::Date,
) -> Vec<SourceFile> {
    let guess = |item: Item| Item {
        confidence: Some(Confidence::Low),
        date: Some(today),
        path: format!("{}/item", root::PRIVATE),
        ..item
    };
    let found = |(path, all): (&String, &Vec<Remembered>)| SourceFile {
        path: path.clone(),
        content: Content::Items {
            items: all.iter().flat_map(by_section).map(guess).collect(),
            original: None,
        },
    };
    files.iter().map(found).collect()
}

fn by_section(Remembered { key, subject, text }: &Remembered) -> Vec<Item> {
    let text = markdown::tidy(text);
    let mut lines = Vec::from_iter(text.lines());
    front_matter::take(&mut lines);
    let mut seen = HashMap::<&str, usize>::new();
    let section = |lines: &[&str]| (heading(lines[0]).map(String::from), lines.join("\n"));
    let sections = Vec::from_iter(lines.chunk_by(|_, next| heading(next).is_none()).map(section));
    let mut all = Vec::new();
    for (heading, text) in &sections {
        let body = match heading {
            Some(_) => text.split_once('\n').map_or("", |(_, body)| body),
            None => text,
        };
        let name = heading.as_deref().unwrap_or_default();
        let repeats = seen.entry(name).and_modify(|count| *count += 1).or_default();
        let title = Vec::from_iter(subject.iter().chain(heading).map(String::as_str)).join(" > ");
        let title = if title.is_empty() { Item::title_for(body.trim_start()) } else { title };
        all.extend(items(
            CLAUDE,
            &format!("{key} {name} {repeats}"),
            Kind::Knowledge,
            &title,
            body,
        ));
    }
    all
}

/// Claude sets a heading in bold or italics, on a line of its own.
fn heading(line: &str) -> Option<&str> {
    let inner = line.trim().strip_prefix('*').and_then(|rest| rest.strip_suffix('*'));
    let inner = inner.map(|inner| inner.trim_matches('*')).filter(|inner| {
        inner.starts_with(char::is_alphanumeric) && !inner.contains('*') && inner.len() < 80
    });
    inner.or_else(|| Some(markdown::heading(line)?.1))
}
