//! What each list item of a file says, so that the context says it once.

use std::collections::HashMap;
use std::ops::Range;

use crate::store::daily_log::{self, Category};
use crate::store::item::wording;
use crate::store::subject;
use crate::text::{markdown, marks, passages};

/// An outermost list item, with all that is indented under it.
pub(super) struct Bullet {
    pub lines: Range<usize>,
    pub category: Option<Category>,
    /// The hashed identity of its words after its heading's subject, as an item's summary has them.
    pub says: u64,
    /// Whether the file says the same further down, where it is told instead.
    pub is_repeated: bool,
}

pub(super) fn bullets(lines: &[&str]) -> Vec<Bullet> {
    let title = subject::title(lines);
    let mut bullets: Vec<Bullet> = Vec::new();
    for block in passages::split(lines).into_iter().filter(|block| !block.is_code) {
        let start = block.lines.start;
        let is_taken = bullets.last().is_some_and(|last| last.lines.contains(&start));
        if is_taken || markdown::after_list_marker(lines[start]).is_none() {
            continue;
        }
        let is_inside = |line: &&&str| line.starts_with([' ', '\t']) || line.is_empty();
        let span = start..start + 1 + lines[start + 1..].iter().take_while(is_inside).count();
        let text = marks::split_citations(&lines[span.clone()].join("\n")).0;
        let subject = subject::of(&block.headings, title, &block.text);
        bullets.push(Bullet {
            lines: span,
            category: daily_log::category_under(&block.headings),
            says: wording(&format!("{}\n{}", subject.unwrap_or_default(), daily_log::bare(&text))),
            is_repeated: false,
        });
    }
    let mut last = HashMap::new();
    for (number, bullet) in bullets.iter_mut().enumerate().rev() {
        bullet.is_repeated = *last.entry(bullet.says).or_insert(number) != number;
    }
    bullets
}
