//! Finding the items' files.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};

use rustc_hash::FxHashMap;

use crate::Result;
use crate::error::IoContext;
use crate::store::item::id_in_name;
use crate::store::root::{self, Root};
use crate::store::stamp::Stamp;
use crate::store::{files, skills};

/// Every file in these folders is an item, even if its name has no ID.
const ITEM_FOLDERS: [&str; 2] = [root::ITEMS, root::PRIVATE_ITEMS];
/// A file in these folders is an item only if its name has an ID. The last folder is memU-lite's.
const ARCHIVE_FOLDERS: [&str; 3] = [root::ARCHIVE, root::PRIVATE_ARCHIVE, "memory/archive"];

/// The stamps of the items' files, by path.
pub(crate) type Stamps = FxHashMap<String, Stamp>;

pub(super) fn folders() -> impl Iterator<Item = &'static str> {
    ITEM_FOLDERS.into_iter().chain(ARCHIVE_FOLDERS)
}

pub(crate) fn is_item_path(path: &str) -> bool {
    let under = |folders: &[&str]| folders.iter().any(|folder| root::is_under(path, folder));
    let placed = under(&ITEM_FOLDERS)
        || under(&ARCHIVE_FOLDERS) && id_in_name(root::file_name(path)).is_some();
    placed && root::is_markdown(path) && !skills::is_boilerplate(path)
}

pub(crate) fn paths(root: &Root) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for folder in folders() {
        paths.extend(root.files_under(folder)?.into_iter().filter(|path| is_item_path(path)));
    }
    Ok(paths)
}

/// The stamps of the [`paths`]. `seen` gives any stamp that the caller has just taken.
pub(crate) fn stamps(root: &Root, seen: &dyn Fn(&str) -> Option<Stamp>) -> Result<Stamps> {
    let (mut found, mut folders) = (Vec::new(), Vec::from_iter(folders().map(String::from)));
    while let Some(folder) = folders.pop() {
        let on_disk = root.join(&folder);
        let mut visit = |entry: io::Result<DirEntry>| {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else {
                return Ok(());
            };
            let path = [&folder, "/", name].concat();
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() && is_item_path(&path) {
                // A file that has no stamp is still read, so that the cause is reported with its name.
                let stamp = seen(&path).or_else(|| Some(Stamp::of(&entry.metadata().ok()?)));
                found.push((path, stamp.unwrap_or(Stamp::UNKNOWN)));
            }
            Ok(())
        };
        match fs::read_dir(&on_disk) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            entries => entries
                .and_then(|mut all| {
                    all.try_for_each(|it| files::unless_missing(visit(it)).map(drop))
                })
                .cannot("read", &on_disk)?,
        }
    }
    Ok(found.into_iter().collect())
}
