//! memU-lite's overview, with its table of items, and its template. Only `init` makes them.

use jiff::civil::Date;

use crate::Result;
use crate::store::item::{self, Confidence, Item, Kind};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::Shelf;
use crate::store::skills::OVERVIEW;
use crate::store::{files, indexes, memory_file};
use crate::text::{markdown, marks};

const TEMPLATE: &str = "memory/items/TEMPLATE.md";

/// Makes those of the two files that are missing, and returns their paths.
pub(crate) fn create_starters(root: &Root, lock: &WriteLock, today: Date) -> Result<Vec<String>> {
    let language = root.language();
    let text = t!(in language, "Copy this file into a folder beside it, give it an ID of its own, and write the fact here.");
    let mut example = Item::draft(Kind::Knowledge, text, today);
    example.id = today.strftime("K-%Y%m%d-000").to_string();
    example.title = t!(in language, "A short title").into();
    example.tags = vec![t!(in language, "tag").into()];
    example.confidence = Some(Confidence::High);
    let mut made = Vec::new();
    for (path, text) in
        [(OVERVIEW, String::new()), (TEMPLATE, item::render::render(&example, language))]
    {
        if root.join(path).symlink_metadata().is_err() {
            // The stamp describes one item's fields, and would be wrong in a copy of the template.
            let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("<!--"));
            files::create(&root.prepare(path)?, String::from_iter(lines).as_bytes())?;
            made.push(path.into());
        }
    }
    // The overview is also empty after a crash at this point.
    if root.read_text(OVERVIEW)?.is_some_and(|text| text.is_empty()) {
        refresh_table(root, lock)?;
    }
    Ok(made)
}

fn is_present(root: &Root) -> bool {
    // A link to or from the root's `MEMORY.md` is no overview: that file has a different block.
    std::fs::symlink_metadata(root.join(OVERVIEW)).is_ok_and(|metadata| metadata.is_file())
        && root.resolve(crate::store::root::MEMORY_FILE).as_deref() != Some(OVERVIEW)
}

/// Rewrites the table. It lies in `memory/`, so private items stay out.
pub(crate) fn refresh_table(root: &Root, _: &WriteLock) -> Result<()> {
    if !is_present(root) {
        return Ok(());
    }
    let header = t!(in root.language(), "| ID | Type | Title | Date | Tags |");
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
