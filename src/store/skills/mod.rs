//! The one adapter for the layouts of other memory skills, which are read where they lie.
//! `store::skill_files` is its writing half.
//!
//! memU-lite's items and xiaoxing's topics are otolith's own formats, and need no reader here.

mod advice;
mod json;
mod lobster;
mod memu;
mod open_memory;
mod record;
mod remove;

pub(crate) use advice::advice;
pub(crate) use json::without as json_without;
pub use lobster::ProposedProfile;
pub(crate) use lobster::{
    FOLDER as MODULES_FOLDER, is_closed, is_core, is_searched_json, proposed_profiles, registry,
    roots as module_roots,
};
pub(crate) use memu::{OVERVIEW, blank_boilerplate};
pub(crate) use open_memory::{Label, holds_one, type_tags};
pub(crate) use record::{RecordPart, SkillRecord};
pub(crate) use remove::{erase_records, origin, without_records};

use super::item::{Item, same_tag};
use super::root::{self, Root};
use crate::Result;
use crate::text::markdown;

/// Where `import` keeps the files that it has turned into items. Never searched.
pub(crate) const IMPORTED: &str = "vault/imported";
/// xiazun-memory-auto notes its latest entry here.
pub(crate) const LAST_WRITE: &str = "memory/last-memory-write.json";
/// xiaoxing keeps its private memory here, outside `memory/`.
const XIAOXING: &str = "openclaw-kk/memory";

/// The folders outside `memory/` in which this workspace has other skills' memories.
pub(crate) fn roots(root: &Root) -> Vec<String> {
    let mut roots = lobster::roots(root);
    roots.extend(Some(XIAOXING.to_string()).filter(|folder| is_real_folder(root, folder)));
    roots
}

/// The folders in which there may be records in a foreign format.
pub(crate) fn record_folders(root: &Root) -> impl Iterator<Item = String> {
    let inside = open_memory::FOLDERS.iter().map(|(folder, _)| *folder).chain(lobster::IN_MEMORY);
    inside.map(String::from).chain(lobster::roots(root))
}

/// Whether `folder` is no link, which could give a private or outside folder a public name.
fn is_real_folder(root: &Root, folder: &str) -> bool {
    root.join(folder).is_dir() && root.resolve(folder).as_deref() == Some(folder)
}

/// Whether the file holds records in a format that otolith reads but does not write.
pub(crate) fn is_foreign(path: &str) -> bool {
    open_memory::kind_of(path).is_some() || lobster::holds_records(path)
}

/// The tags by which a profile may read this item. No tag opens a file of many records.
pub(crate) fn opening_tags(item: &Item) -> &[String] {
    let holds_many =
        is_foreign(&item.path) && !open_memory::holds_one(&item.path) || item.shares_its_file();
    if holds_many { &[] } else { &item.tags }
}

/// The records of a foreign file, masked. The error, for JSON that does not parse, names the file.
pub(crate) fn records(path: &str, text: &str) -> Result<Vec<SkillRecord>> {
    let text = &markdown::with_line_feeds(text);
    let mut records = match open_memory::kind_of(path) {
        Some(kind) => open_memory::records(path, kind, text),
        None => lobster::records(path, text)?,
    };
    // `public` opens nothing in a file of many records, and must not once a record moves out.
    if !open_memory::holds_one(path) {
        for record in &mut records {
            record.item.tags.retain(|tag| !same_tag(tag, "public"));
        }
    }
    Ok(records)
}

pub(crate) fn read(root: &Root, path: &str) -> Result<Vec<SkillRecord>> {
    records(path, &root.read_text(path)?.unwrap_or_default())
}

/// Templates, guides, scratch and conflict copies that other programs leave among the memories.
pub(crate) fn is_boilerplate(path: &str) -> bool {
    let name = root::file_name(path);
    let known = ["TEMPLATE.md", "memu-lite-guide.md", "DREAMS.md"];
    name.starts_with('.')
        || super::conflict_copy::is_one(name)
        || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}
