//! The table of items in memU-lite's overview. otolith never makes an overview, but keeps one that exists.

use crate::Result;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::Shelf;
use crate::store::skills::memu::OVERVIEW;
use crate::store::{files, indexes, memory_file};
use crate::text::{markdown, marks};

fn is_present(root: &Root) -> bool {
    // It is no overview if it is linked with the root's MEMORY.md, whose block is another.
    std::fs::symlink_metadata(root.join(OVERVIEW)).is_ok_and(|metadata| metadata.is_file())
        && root.resolve(crate::store::root::MEMORY_FILE).as_deref() != Some(OVERVIEW)
}

/// Rewrites the table. It lies in `memory/`, so private items stay out.
pub(crate) fn refresh_table(root: &Root, _: &WriteLock) -> Result<()> {
    if !is_present(root) {
        return Ok(());
    }
    let header = root
        .language()
        .pick("| ID | Type | Title | Date | Tags |", "| ID | 类型 | 标题 | 日期 | 标签 |");
    let rows: String = Shelf::load(root)?.items.iter().filter_map(row).collect();
    let block = marks::block::sealed(&format!("{header}\n| --- | --- | --- | --- | --- |\n{rows}"));
    files::update(&root.join(OVERVIEW), |text| Ok(Some(memory_file::with_block(text, &block))))
        .map(drop)
}

/// Adds a new item's row without reading the other items, unless there is no table yet.
pub(crate) fn add_row(root: &Root, lock: &WriteLock, item: &Item) -> Result<()> {
    let Some(row) = row(item).filter(|_| is_present(root)) else { return Ok(()) };
    let added = files::update(&root.join(OVERVIEW), |text| {
        let mut rows = memory_file::block_lines(text);
        rows.retain(|line| line.starts_with('|'));
        let block = marks::block::sealed(&format!("{}\n{row}", rows.join("\n")));
        Ok((!rows.is_empty()).then(|| memory_file::with_block(text, &block)))
    })?;
    if added { Ok(()) } else { refresh_table(root, lock) }
}

fn row(item: &Item) -> Option<String> {
    let mut item =
        Some(item).filter(|item| indexes::is_listed(item) && !item.is_private())?.clone();
    item.mask();
    let tags: Vec<String> = item.tags.iter().map(|tag| format!("#{tag}")).collect();
    let date = item.date.map(|date| date.to_string()).unwrap_or_default();
    let cells = [item.id.clone(), item.kind.to_string(), item.caption(), date, tags.join(" ")];
    Some(format!("| {} |\n", cells.map(|cell| markdown::escape_inline(&cell)).join(" | ")))
}
