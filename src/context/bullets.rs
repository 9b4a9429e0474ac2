//! What each bullet of a file says, so that the context says it once.

use std::collections::HashMap;

use crate::store::daily_log::Category;
use crate::store::subject;
use crate::text::similar::fingerprint;
use crate::text::{markdown, marks};

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Bullet {
    pub category: Option<Category>,
    /// The fingerprint of its own words.
    pub said: String,
    /// The same after its heading's subject, as an item that was distilled from it has them.
    pub with_subject: String,
}

/// A bold label counts as the deepest heading that a context has.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    markdown::heading(line).or(markdown::label(line).map(|(_, title)| (5, title)))
}

/// By line. Of bullets that say the same only the last is there: "up", "down", "up" ends with "up".
pub(super) fn bullets(lines: &[&str]) -> HashMap<usize, Bullet> {
    let mut above: Vec<(usize, String)> = Vec::new();
    let mut last = HashMap::new();
    for (number, line) in lines.iter().enumerate() {
        let plain = marks::split_citations(line).0;
        if let Some((level, title)) = heading(&plain) {
            above.retain(|(outer, _)| *outer < level);
            above.push((level, title.into()));
        } else if let Some(text) = markdown::after_list_marker(&plain) {
            let titles = Vec::from_iter(above.iter().map(|(_, title)| title));
            let bullet = Bullet {
                category: titles.iter().rev().find_map(|title| Category::from_heading(title)),
                said: fingerprint(text),
                with_subject: fingerprint(&subject::named(&titles, text)),
            };
            last.extend(markdown::after_list_marker(line).map(|_| (bullet, number)));
        }
    }
    last.into_iter().map(|(bullet, number)| (number, bullet)).collect()
}
