//! The copies of memories that stand in a topic outside its block. They give way to the block.

use std::collections::BTreeSet;

use super::memories::{PageMemories, PageMemory};
use crate::store::daily_log::Category;
use crate::store::root::Root;
use crate::store::source::Source;
use crate::store::topics::page::Page;
use crate::store::{copies, daily_log, document};
use crate::text::{dates, front_matter, markdown, marks};

/// The page's text without the copies that are safe to lose, or `None` if nothing else is left of a
/// topic such as "decisions", which only listed a category.
pub(super) fn given_way(
    root: &Root,
    page: &Page,
    members: &BTreeSet<usize>,
    memories: &PageMemories,
) -> Option<String> {
    let is_category = Category::named(&page.name).is_some();
    let text = copies::followed(&page.text, |original| {
        let is_it = |(_, memory): &(usize, &PageMemory)| {
            original.id() == Some(&memory.item.id)
                || memory.item.sources.iter().any(|own| own.meets(original))
        };
        let goes = match memories.all.iter().enumerate().find(is_it) {
            Some((at, memory)) => is_category || !memory.holds || members.contains(&at),
            None => is_category && is_in_its_log(root, original),
        };
        goes.then_some(None)
    });
    if text == page.text {
        return Some(text);
    }
    let text = without_empty_days(&text);
    let mut lines = Vec::from_iter(text.lines());
    front_matter::take(&mut lines);
    (!is_category || lines.iter().any(|line| !line.trim().is_empty())).then_some(text)
}

fn is_in_its_log(root: &Root, original: &Source) -> bool {
    let Some(path) = original.path() else {
        let entry = original.id().and_then(|id| daily_log::entries::find(root, id).ok()?);
        return entry.is_some();
    };
    let text = root.read_text(path).ok().flatten().unwrap_or_default();
    document::read(path, &text).keyed().iter().any(|(key, _)| original.parts.contains(key))
}

fn without_empty_days(text: &str) -> String {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let mut kept: Vec<&str> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let is_day = markdown::heading(line.trim())
            .is_some_and(|(level, day)| level == 2 && dates::parse(day).is_ok());
        let next = lines[at + 1..].iter().map(|line| line.trim()).find(|line| !line.is_empty());
        if is_day && next.is_none_or(|next| next.starts_with("## ") || next == marks::BLOCK_START) {
            kept.pop_if(|line| line.trim().is_empty());
        } else {
            kept.push(line);
        }
    }
    kept.concat()
}
