//! The log entry that an item was distilled from. It lacks the item's dates, and has its details on
//! lines of their own.

use std::ops::Range;

use crate::store::daily_log;
use crate::store::item::Item;
use crate::text::{dates, markdown, marks};

#[derive(Debug)]
pub(super) struct Origin {
    pub path: String,
    /// Counted from 0, when the item was made.
    line: usize,
    letters: String,
}

impl Origin {
    pub fn of(item: &Item) -> Option<Self> {
        let (path, lines) = item.distilled_from()?;
        let (line, letters) = (lines.start().checked_sub(1)?, letters([item.text.as_str()]));
        (!letters.is_empty()).then(|| Self { path: path.into(), line, letters })
    }

    /// Its lines. Where it still stands, it may have a time or a mark that the item left off.
    pub fn find_in(&self, lines: &[&str]) -> Option<Range<usize>> {
        let entry = |start: usize| {
            let is_inner = |line: &&&str| line.starts_with([' ', '\t']);
            start..start + 1 + lines[start + 1..].iter().take_while(is_inner).count()
        };
        let said = |entry: &Range<usize>| letters(lines[entry.clone()].iter().copied());
        let outer = (0..lines.len()).filter(|at| markdown::after_list_marker(lines[*at]).is_some());
        let in_place = (self.line < lines.len()).then(|| entry(self.line));
        in_place
            .filter(|entry| said(entry).contains(&self.letters))
            .or_else(|| outer.map(entry).find(|entry| said(entry) == self.letters))
    }
}

fn letters<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let words = |line: &str| {
        let line = markdown::after_list_marker(line.trim_start()).unwrap_or(line);
        let line =
            marks::split_citations(daily_log::without_label(line.trim_start_matches("[x]"))).0;
        dates::without_notes(markdown::without_closing_tags(&line))
    };
    let text = String::from_iter(lines.into_iter().map(words));
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
