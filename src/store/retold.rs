//! The lines in which otolith retold an item: in its day's log, a conversation's note, a topic.
//!
//! They cite the same messages as the item, which tells them from anything that the owner typed.

use super::files;
use super::item::Item;
use super::lock::WriteLock;
use super::root::{self, Root};
use crate::Result;
use crate::text::{dates, markdown, marks};

/// Gives those lines the item's `new` text, or with `None` takes them out.
pub(crate) fn follow(
    root: &Root,
    _: &WriteLock,
    old: &Item,
    new: Option<&str>,
    may_change: impl Fn(&str) -> bool,
) -> Result<()> {
    if old.cites.is_empty() || old.text.is_empty() {
        return Ok(());
    }
    let written = |text: &str| markdown::escape_comments(&markdown::one_line(text)).into_owned();
    let (was, now) = (written(&old.text), new.map(written));
    let is_retelling = |line: &str| {
        line.contains(&was)
            && marks::split_citations(line).1.iter().any(|cite| old.cites.contains(cite))
    };
    let followed = |line: &str| match &now {
        _ if !is_retelling(line) => Some(line.to_string()),
        Some(now) => Some(line.replacen(&was, now, 1)),
        None => None,
    };
    let mut paths = root.files_in(root::MEMORY)?;
    paths.retain(|path| dates::in_path(path).is_none_or(|day| Some(day) == old.date));
    paths.extend([root.files_in(root::SHORT_TERM)?, root.files_in(root::REPORTS)?].concat());
    for path in paths.iter().filter(|path| root::is_markdown(path) && may_change(path)) {
        let file = root.join(path);
        if files::read(&file)?.is_some_and(|read| read.text.lines().any(is_retelling)) {
            files::update(&file, |text| {
                Ok(Some(text.split_inclusive('\n').filter_map(followed).collect()))
            })?;
        }
    }
    Ok(())
}
