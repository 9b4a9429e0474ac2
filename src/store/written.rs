//! Keeping a note from being told what it already says.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::category::Category;
use super::copies::{Retold, SORT};
use super::lock::WriteLock;
use super::root::Root;
use super::source::Source;
use super::{document, files, marked};
use crate::Result;
use crate::text::sameness::identity;
use crate::text::{markdown, marks};

/// What a note already says, to keep the same thing from being written to it twice.
pub(crate) struct Written(HashMap<String, Vec<Option<Category>>>);

impl Written {
    pub fn read(path: &str, text: &str) -> Self {
        let mut written = Self(HashMap::new());
        for passage in document::read(path, text).passages {
            written.note(&passage.text, passage.category());
        }
        // An entry of several paragraphs, or a very long one, is several passages.
        let text = text.replace("\r\n", "\n");
        for bullet in text.split("\n- ").skip(1) {
            let inside =
                |(at, line): &(usize, &str)| *at == 0 || line.is_empty() || line.starts_with("  ");
            let lines: Vec<&str> =
                bullet.lines().enumerate().take_while(inside).map(|(_, line)| line).collect();
            written
                .0
                .entry(Self::key(&marks::split_citations(&lines.join("\n")).0))
                .or_insert_with(|| vec![None]);
        }
        written
    }

    pub fn has_text(&self, text: &str) -> bool {
        !self.0.is_empty() && self.0.contains_key(&Self::key(text))
    }

    /// Adds a text, and returns whether it is new. Words under Pending, then Done, are new.
    pub fn insert(&mut self, text: &str, category: Option<Category>) -> bool {
        let agrees =
            |known: &Option<Category>| known.is_none() || category.is_none() || *known == category;
        let is_new = !self.0.get(&Self::key(text)).is_some_and(|known| known.iter().any(agrees));
        self.note(text, category);
        is_new
    }

    fn note(&mut self, text: &str, category: Option<Category>) {
        self.0.entry(Self::key(text)).or_default().push(category);
    }

    /// A text's identity, without backslashes, since `bullet` adds some.
    fn key(text: &str) -> String {
        identity(&text.replace('\\', ""))
    }
}

/// Appends the copies that a file lacks, under a heading for their day, and says how many those were.
pub(crate) fn append_copies(
    root: &Root,
    _: &WriteLock,
    path: &str,
    copies: &[(Date, Retold)],
) -> Result<usize> {
    let existing = root.read_text(path)?.unwrap_or_default();
    let mut written = Written::read(path, &existing);
    let marked = marked::find(&existing, SORT);
    let mut copied: HashSet<Source> =
        marked.iter().filter_map(|copy| copy.value("of")).map(Source::from).collect();
    let is_digest = existing.starts_with(marks::DIGEST);
    let mut open =
        existing.lines().rev().find_map(markdown::heading).map(|(_, day)| day.to_string());
    let (mut text, mut added) = (String::new(), 0);
    for (day, copy) in copies {
        if !copied.insert(copy.of.clone()) || !written.insert(&copy.text, None) {
            continue;
        }
        if !is_digest && open.replace(day.to_string()).is_none_or(|open| open != day.to_string()) {
            text += &format!("\n## {day}\n");
        }
        text += &(copy.line() + "\n");
        added += 1;
    }
    if added > 0 {
        files::append(&root.prepare(path)?, &text)?;
    }
    Ok(added)
}
