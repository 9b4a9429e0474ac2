//! memU-lite's overview, `memory/MEMORY.md`. otolith never makes one, but keeps a table in one that exists.

use std::collections::HashSet;

use crate::Result;
use crate::store::item::shelf::Shelf;
use crate::store::item::{Item, looks_like_id};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::{files, indexes, memory_file};
use crate::text::{markdown, marks};

pub(crate) const OVERVIEW: &str = "memory/MEMORY.md";

/// What its installer makes up about the user: each title, and the overview's line after it.
const PLANTED: [(&str, &str); 2] =
    [("开发偏好", "Python/JavaScript，简洁代码风格"), ("用户信息", "开发者")];
/// A longer line says more than a pointer to an item does.
const HOOK_CHARACTERS: usize = 40;

/// Blanks the counters, the table, and the short lines that only retell an item of the table or a
/// planted example. Whatever else the owner wrote stays.
pub(crate) fn blank_boilerplate(lines: &mut [&str]) {
    let titles: HashSet<&str> = lines.iter().filter_map(|line| title_in_row(line)).collect();
    for line in lines {
        let words = line.trim_matches(|c: char| !c.is_alphanumeric());
        let hook = words
            .split_once([':', '：'])
            .or(words.split_once(" - "))
            .map(|(title, rest)| (title, rest.trim()));
        let retells = hook.is_some_and(|(title, rest)| {
            PLANTED.contains(&(title, rest))
                || titles.contains(title) && rest.chars().count() <= HOOK_CHARACTERS
        });
        let is_stock = ["最后更新", "记忆总数", "此文件由 memU-lite"]
            .iter()
            .any(|start| words.starts_with(start))
            || ["暂无", "暂无记录"].contains(&words);
        if retells || is_stock || title_in_row(line).is_some() {
            *line = "";
        }
    }
}

fn title_in_row(line: &str) -> Option<&str> {
    let mut cells = line.trim_start().strip_prefix('|')?.split('|').map(str::trim);
    cells.next().filter(|id| looks_like_id(id)).and(cells.nth(1))
}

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
