//! Masking an item's secrets, some of which only its title gives away.

use super::{Item, ItemFile, parse};
use crate::text::{markdown, secrets};

impl Item {
    /// Masks every free-text field, and says how many secrets there were.
    pub(crate) fn mask(&mut self) -> usize {
        if self.is_derived() {
            return 0;
        }
        let title_follows_text = !self.has_own_title();
        let in_text = mask_in_place(&mut self.text);
        if in_text > 0 && title_follows_text {
            // A title cut from the text may end in part of a secret, which no longer looks like one.
            self.title = Self::title_for(&self.text);
        }
        let labels = [&mut self.title, &mut self.notes]
            .into_iter()
            .chain(&mut self.source)
            .chain(&mut self.tags);
        let in_labels: usize = labels.map(mask_in_place).sum();
        let mut under_title = false;
        if !title_follows_text {
            (self.text, under_title) = secrets::mask_under(&self.title, &self.text);
            let notes = self.notes.lines().map(|line| mask_lone_word(&self.title, line));
            self.notes = Vec::from_iter(notes).join("\n");
        }
        in_text + in_labels + usize::from(under_title)
    }
}

/// A line that is one word may be a secret, under a title such as "NAS password".
fn mask_lone_word(title: &str, line: &str) -> String {
    let word = markdown::after_list_marker(line.trim()).unwrap_or(line.trim());
    if word.is_empty() || word.contains(' ') {
        return line.into();
    }
    let title = &title[title.ceil_char_boundary(title.len().saturating_sub(100))..];
    line.replacen(word, &secrets::mask_under(title, word).0, 1)
}

/// An item's file, with what only its title shows to be secret masked too. No line moves.
pub(crate) fn mask_by_title(path: &str, text: &str) -> String {
    let ItemFile { item, content, notes, .. } = parse(path, text);
    let mut lines = Vec::from_iter(text.split('\n').map(String::from));
    if item.has_own_title() {
        let first = item.text.lines().next().unwrap_or_default();
        if let Some(line) = lines.get_mut(content.start).filter(|_| !first.is_empty()) {
            *line = line.replacen(first, &secrets::mask_under(&item.title, first).0, 1);
        }
        notes.into_iter().for_each(|at| lines[at] = mask_lone_word(&item.title, &lines[at]));
    }
    lines.join("\n")
}

fn mask_in_place(text: &mut String) -> usize {
    let masked = secrets::mask(text);
    let count = masked.count;
    if count > 0 {
        *text = masked.text.into_owned();
    }
    count
}
