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
        let (line, letters) = (lines.start().checked_sub(1)?, letters(&[&item.text]));
        (!letters.is_empty()).then(|| Self { path: path.into(), line, letters })
    }

    /// Its lines. They may start with a time or a mark that the item left off.
    pub fn find_in(&self, lines: &[&str]) -> Option<Range<usize>> {
        let entry = |start: usize| {
            let is_inner = |line: &&&str| line.starts_with([' ', '\t']);
            start..start + 1 + lines[start + 1..].iter().take_while(is_inner).count()
        };
        let is_it = |entry: &Range<usize>| {
            let said = letters(&lines[entry.clone()]);
            said.strip_suffix(&self.letters).is_some_and(|mark| {
                ["", "x", "X", "L", "重要"].contains(&mark.trim_matches(char::is_numeric))
            })
        };
        let outer = (0..lines.len()).filter(|at| markdown::after_list_marker(lines[*at]).is_some());
        outer.map(entry).filter(is_it).min_by_key(|entry| entry.start.abs_diff(self.line))
    }
}

fn letters(lines: &[&str]) -> String {
    let words = |(at, line): (usize, &&str)| {
        let line = markdown::after_list_marker(line.trim_start()).unwrap_or(line);
        let line =
            marks::split_citations(if at == 0 { daily_log::without_label(line) } else { line }).0;
        dates::without_notes(markdown::without_closing_tags(&line))
    };
    let text = String::from_iter(lines.iter().enumerate().map(words));
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
