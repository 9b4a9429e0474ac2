//! Which lines of an item's file are which field. Lines count from 0.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fields::Field;
use super::id::split_id;
use crate::messages::Language;
use crate::text::markdown;

#[derive(Debug, Clone)]
pub(super) struct Layout {
    pub fields: BTreeMap<Field, Range<usize>>,
    pub language: Option<Language>,
    pub front_matter: Range<usize>,
    /// The line of the front matter that gives a title.
    pub front_title: Option<usize>,
    /// Where a second item starts, or the file ends.
    pub end: usize,
}

impl Layout {
    /// The content is indented deeper than its label, which keeps a user's text from forging a field.
    pub fn of(lines: &[&str], front_matter: Range<usize>) -> Self {
        let is_title = |number: &usize| {
            let label = markdown::field(lines[*number]).map(|(label, _)| label.to_lowercase());
            label.is_some_and(|label| ["title", "name", "标题", "名称"].contains(&label.as_str()))
        };
        let mut layout = Self {
            fields: BTreeMap::new(),
            language: None,
            front_title: front_matter.clone().find(is_title),
            end: second_item(lines, front_matter.end).unwrap_or(lines.len()),
            front_matter,
        };
        // The field that further lines may belong to, and its label's depth.
        let mut open: Option<(Field, usize)> = None;
        for (number, line) in lines[..layout.end].iter().enumerate() {
            let in_front = layout.front_matter.contains(&number);
            let is_inside = open.is_some_and(|(_, label_depth)| {
                depth(line) > label_depth || in_front && markdown::after_list_marker(line).is_some()
            });
            if let Some((field, label)) =
                labelled(line).filter(|(field, _)| !is_inside && !layout.fields.contains_key(field))
            {
                let language = if label.is_ascii() { Language::English } else { Language::Chinese };
                layout.language.get_or_insert(language);
                layout.fields.insert(field, number..number + 1);
                open = (in_front || field == Field::Content).then_some((field, depth(line)));
            } else if let Some((field, _)) = open.filter(|_| !line.trim().is_empty())
                && let Some(span) = layout.fields.get_mut(&field)
            {
                if is_inside || !in_front && goes_on_unindented(lines, span, number) {
                    span.end = number + 1;
                } else {
                    open = None;
                }
            }
        }
        layout
    }

    /// The lines that are in no field, heading or `content`, with the gaps between them.
    pub fn other_lines(
        &self,
        lines: &[&str],
        heading: Option<usize>,
        content: &Range<usize>,
    ) -> Vec<usize> {
        let is_gap = |number: &usize| ["", "---"].contains(&lines[*number].trim());
        let is_taken = |number: usize| {
            let is_title = heading.is_some_and(|heading| number <= heading)
                && markdown::heading(lines[number].trim()).is_some();
            is_title
                || Some(number) == self.front_title
                || self.fields.values().chain([content]).any(|span| span.contains(&number))
        };
        let free = Vec::from_iter((0..lines.len()).filter(|number| !is_taken(*number)));
        let runs = free.chunk_by(|a, b| a + 1 == *b && *b != self.front_matter.end);
        let trimmed = runs.filter_map(|run| {
            let filled = |number: &usize| !is_gap(number);
            Some(&run[run.iter().position(filled)?..=run.iter().rposition(filled)?])
        });
        trimmed.flatten().copied().collect()
    }
}

pub(super) fn labelled(line: &str) -> Option<(Field, &str)> {
    let (label, _) = markdown::field(line.trim())?;
    Some((Field::named(label)?, label))
}

pub(super) fn id_in_heading(line: &str) -> Option<String> {
    let (_, text) = markdown::heading(line).filter(|_| line.starts_with('#'))?;
    split_id(text).map(|(id, _)| id)
}

fn second_item(lines: &[&str], from: usize) -> Option<usize> {
    let mut ids = (from..lines.len()).filter_map(|at| Some((at, id_in_heading(lines[at])?)));
    let (_, first) = ids.next()?;
    ids.find(|(_, id)| *id != first).map(|(at, _)| at)
}

fn depth(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether line `number` continues the content, which people also type unindented. Below indented
/// content, a line after a gap or with a label of its own starts the owner's notes instead.
fn goes_on_unindented(lines: &[&str], content: &Range<usize>, number: usize) -> bool {
    let last = lines[content.end - 1];
    let is_label_line = content.len() == 1;
    let is_empty =
        is_label_line && markdown::field(last.trim()).is_none_or(|(_, value)| value.is_empty());
    let is_indented = is_label_line || depth(last) > depth(lines[content.start]);
    let is_own_label =
        lines[number].trim().starts_with("- **") && markdown::field(lines[number].trim()).is_some();
    is_empty || !is_indented || !(is_own_label || number > content.end)
}
