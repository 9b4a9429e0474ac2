//! Taking one record out of a foreign file, when a command asks to change or forget it.

use std::collections::HashSet;

use super::{IMPORTED, Record, is_foreign, json, lobster, open_memory, xiazun};
use crate::store::files;
use crate::store::item::catalog::Catalog;
use crate::store::item::{Item, is_derived_id, write};
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::{Config, Result};

/// The item in a file of ours, which can be changed. A foreign record moves into one, under its ID.
///
/// The new file comes first, so a crash leaves the record twice rather than not at all.
pub(crate) fn adopt(config: &Config, lock: &WriteLock, item: &Item) -> Result<Item> {
    if !is_foreign(&item.path) {
        return Ok(item.clone());
    }
    let mut catalog = Catalog::open(&config.root, lock)?;
    let adopted = write::create(config, &mut catalog, item.clone(), item.is_private())?;
    remove(&config.root, &item.path, &item.path, &item.id)?;
    Ok(adopted)
}

/// Erases a record from its foreign file and from what `import` kept, and returns the files changed.
pub(crate) fn erase_record(config: &Config, _: &WriteLock, id: &str) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    if is_derived_id(id) {
        for path in [super::paths(&config.root)?, config.root.files_under(IMPORTED)?].concat() {
            // Under the folder of its import, a file has the path that its IDs were made from.
            let kept = path.strip_prefix(IMPORTED).and_then(|rest| rest.splitn(3, '/').nth(2));
            let origin = kept.unwrap_or(&path);
            if is_foreign(origin) && remove(&config.root, &path, origin, id)? {
                changed.push(path);
            }
        }
    }
    Ok(changed)
}

/// The files that can hold a memory's text, but are JSON or are not searched.
pub(crate) fn files_to_erase_from(root: &Root) -> Result<Vec<String>> {
    let mut paths = [super::paths(root)?, lobster::core_paths(root)].concat();
    paths.retain(|path| root::has_extension(path, "json"));
    paths.extend(root.files_under(IMPORTED)?);
    paths.extend(Some(xiazun::LAST_WRITE.to_string()).filter(|path| root.join(path).is_file()));
    Ok(paths)
}

/// Says whether the file had the record. One that can't be parsed has none.
fn remove(root: &Root, path: &str, origin: &str, id: &str) -> Result<bool> {
    let find = |text: &str| -> Option<Record> {
        super::records(origin, text)
            .ok()?
            .into_iter()
            .find(|record| record.item.id.eq_ignore_ascii_case(id))
    };
    if files::read(&root.join(path))?.and_then(|decoded| find(&decoded.text)).is_none() {
        return Ok(false);
    }
    if open_memory::holds_one(origin) {
        files::remove(&root.join(path))?;
        return remove_from_abstract(root, path).map(|()| true);
    }
    files::update(&root.join(path), |text| {
        let Some(Record { spans, .. }) = find(text) else { return Ok(None) };
        if root::is_markdown(origin) {
            return Ok(Some([&text[..spans[0].start], &text[spans[0].end..]].concat()));
        }
        let spans: HashSet<_> = spans.into_iter().collect();
        json::pruned(text, &|node| spans.contains(&node.bytes))
    })
}

/// open-memory-system lists each folder's keys in a hidden file.
fn remove_from_abstract(root: &Root, path: &str) -> Result<()> {
    let listed = format!("- {}", root::file_stem(path));
    let updated = files::update(&root.join(path).with_file_name(".abstract.md"), |text| {
        let kept = text.split_inclusive('\n').filter(|line| line.trim_end() != listed);
        Ok((!text.is_empty()).then(|| kept.collect()))
    });
    updated.map(drop)
}
