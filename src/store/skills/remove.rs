//! Taking one record out of a foreign file, when a command asks to change or forget it.

use std::collections::HashSet;

use super::{IMPORTED, is_foreign, json, open_memory};
use crate::Result;
use crate::store::files;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};

/// The path that a file's record IDs derive from, if the file is foreign or was kept by `import`.
pub(crate) fn origin(path: &str) -> Option<&str> {
    let kept = path.strip_prefix(IMPORTED).and_then(|rest| rest.splitn(3, '/').nth(2));
    Some(kept.unwrap_or(path)).filter(|origin| is_foreign(origin))
}

/// The text without the records that `goes` picks, or `None` if it picks none.
///
/// They are removed together, because the ID of a repeated key depends on the records before it.
pub(crate) fn without_records(
    origin: &str,
    text: &str,
    goes: &dyn Fn(&Item) -> bool,
) -> Result<Option<String>> {
    let mut records = super::records(origin, text)?;
    records.retain(|record| goes(&record.item));
    if records.is_empty() {
        return Ok(None);
    }
    if open_memory::holds_one(origin) {
        return Ok(Some(String::new()));
    }
    if root::is_markdown(origin) {
        let mut left = text.to_string();
        for record in records.iter().rev() {
            left.replace_range(record.spans[0].clone(), "");
        }
        return Ok(Some(left));
    }
    let spans: HashSet<_> = records.into_iter().flat_map(|record| record.spans).collect();
    json::pruned(text, &|node| spans.contains(&node.bytes))
}

/// Erases records from a foreign file, or one that `import` kept. An unparsable file is left alone.
pub(crate) fn erase_records(
    root: &Root,
    _: &WriteLock,
    path: &str,
    goes: &dyn Fn(&Item) -> bool,
) -> Result<()> {
    let Some(origin) = origin(path) else { return Ok(()) };
    let without = |text: &str| without_records(origin, text, goes).ok().flatten();
    if files::read(&root.join(path))?.and_then(|decoded| without(&decoded.text)).is_none() {
        return Ok(());
    }
    if !open_memory::holds_one(origin) {
        return files::update(&root.join(path), |text| Ok(without(text))).map(drop);
    }
    files::remove(&root.join(path))?;
    if root.join(origin).exists() { Ok(()) } else { remove_from_abstract(root, origin) }
}

/// Removes the file's key from the hidden list that open-memory-system keeps in each folder.
fn remove_from_abstract(root: &Root, path: &str) -> Result<()> {
    let listed = format!("- {}", root::file_stem(path));
    let updated = files::update(&root.join(path).with_file_name(".abstract.md"), |text| {
        let kept = text.split_inclusive('\n').filter(|line| line.trim_end() != listed);
        Ok((!text.is_empty()).then(|| kept.collect()))
    });
    updated.map(drop)
}
