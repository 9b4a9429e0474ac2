//! The tag index and the timeline under `memory/indexes/`. They are for people, and never searched.

use std::collections::BTreeMap;

use serde::Serialize;

use super::item::{Item, Status};
use super::lock::WriteLock;
use super::{files, root};
use crate::Result;
use crate::messages::Language;
use crate::store::root::Root;
use crate::text::markdown::{escape_inline, link_target};

/// A tag and the items that carry it.
#[derive(Debug, Clone, Serialize)]
pub struct TagCount {
    pub tag: String,
    pub count: usize,
    pub ids: Vec<String>,
}

/// Most used first. Spellings that differ in case count as one, under the first that was used.
pub(crate) fn count_tags(items: &[&Item]) -> Vec<TagCount> {
    let mut tags = BTreeMap::new();
    for (item, tag) in items.iter().flat_map(|item| item.tags.iter().map(move |tag| (item, tag))) {
        let entry = tags.entry(tag.to_lowercase()).or_insert_with(|| TagCount {
            tag: tag.clone(),
            count: 0,
            ids: Vec::new(),
        });
        entry.count += 1;
        entry.ids.push(item.id.clone());
    }
    let mut tags: Vec<TagCount> = tags.into_values().collect();
    tags.sort_by_key(|tag| std::cmp::Reverse(tag.count));
    tags
}

pub(crate) fn is_listed(item: &Item) -> bool {
    matches!(item.status, Status::Active | Status::Completed)
}

pub(crate) fn paths() -> [String; 2] {
    ["tags.md", "timeline.md"].map(|name| format!("{}/{name}", root::INDEXES))
}

/// Rewrites both indexes from masked `items`. They lie in `memory/`, so private items stay out.
pub(crate) fn write(root: &Root, _: &WriteLock, items: &[Item]) -> Result<()> {
    let items: Vec<&Item> =
        items.iter().filter(|item| is_listed(item) && !item.is_private()).collect();
    let texts = [tag_index(&items, root.language()), timeline(&items, root.language())];
    for (path, text) in paths().iter().zip(texts) {
        if root.read_text(path).ok().flatten().as_ref() != Some(&text) {
            files::replace(&root.prepare(path)?, text.as_bytes())?;
        }
    }
    Ok(())
}

fn tag_index(items: &[&Item], language: Language) -> String {
    let by_id: BTreeMap<&str, &Item> = items.iter().map(|item| (item.id.as_str(), *item)).collect();
    let tags = count_tags(items);
    let mut text = t!(in language, "# Tags\n\n| Tag | Count | Items |\n").to_string();
    text += "| --- | --- | --- |\n";
    for TagCount { tag, count, ids } in &tags {
        let links: Vec<String> = ids.iter().map(|id| link(by_id[id.as_str()])).collect();
        text += &format!("| #{} | {count} | {} |\n", escape_inline(tag), links.join(", "));
    }
    let cloud: Vec<String> =
        tags.iter().map(|tag| format!("#{} ({})", escape_inline(&tag.tag), tag.count)).collect();
    text + &format!("\n## {}\n\n{}\n", t!(in language, "Tag cloud"), cloud.join(" "))
}

fn timeline(items: &[&Item], language: Language) -> String {
    let mut text = t!(in language, "# Timeline\n").to_string();
    let mut open = String::new();
    for item in items.iter().rev() {
        let month = item
            .date
            .map_or(t!(in language, "Undated").into(), |date| date.strftime("%Y-%m").to_string());
        if month != open {
            text += &format!("\n## {month}\n\n");
            open = month;
        }
        let day = item.date.map(|date| format!("{date} ")).unwrap_or_default();
        text += &format!("- {day}{} {}\n", escape_inline(&item.id), link(item));
    }
    text
}

fn link(item: &Item) -> String {
    format!("[{}](../../{})", escape_inline(&item.caption()), link_target(&item.path))
}
