//! The items of a workspace on disk: finding, creating and changing their files.

pub(crate) mod catalog;
pub(crate) mod write;

use crate::store::item::{Item, ItemFile, id_in_name, parse};
use crate::store::root::{self, Root};
use crate::store::{skills, sources};
use crate::{Error, Result};

/// Every file in these is an item, even one whose name has no ID.
const ITEM_FOLDERS: [&str; 2] = [root::ITEMS, root::PRIVATE_ITEMS];
/// People archive other things too, so here the name must have an ID. The last is memU-lite's.
const ARCHIVE_FOLDERS: [&str; 3] = [root::ARCHIVE, root::PRIVATE_ARCHIVE, "memory/archive"];

fn folders() -> impl Iterator<Item = &'static str> {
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

pub(crate) fn read(root: &Root, path: &str) -> Result<Option<ItemFile>> {
    Ok(root.read_text(path)?.map(|text| parse(path, &text)))
}

/// Items as they are on disk, unmasked, and other skills' records, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Shelf {
    pub items: Vec<Item>,
    /// The files that could not be read or have an unclear value, each with its path and the cause.
    pub problems: Vec<(String, String)>,
}

impl Shelf {
    pub fn load(root: &Root) -> Result<Self> {
        let mut shelf = Self::foreign(root)?;
        for path in paths(root)? {
            match read(root, &path) {
                Ok(Some(file)) if !file.item.is_planted_example() => {
                    let named = |problem| (path.clone(), format!("{path}: {problem}"));
                    shelf.problems.extend(file.problems.into_iter().map(named));
                    shelf.items.push(file.item);
                }
                Ok(_) => {}
                Err(error) => shelf.problems.push((path, error.to_string())),
            }
        }
        shelf.items.sort_by(|a, b| (a.date, &a.id, &a.path).cmp(&(b.date, &b.id, &b.path)));
        Ok(shelf)
    }

    /// Only the records in other skills' formats.
    pub fn foreign(root: &Root) -> Result<Self> {
        let mut shelf = Self::default();
        for path in sources::foreign_paths(root)? {
            let records = skills::read(root, &path);
            shelf
                .problems
                .extend(records.as_ref().err().map(|error| (path.clone(), error.to_string())));
            for record in records.into_iter().flatten() {
                let named = |problem| (path.clone(), format!("{path}: {problem}"));
                shelf.problems.extend(record.problems.into_iter().map(named));
                shelf.items.push(record.item);
            }
        }
        Ok(shelf)
    }

    /// An ID that names two files is refused with both paths, never guessed.
    pub fn find(&self, id: &str) -> Result<&Item> {
        let id = id.trim();
        let found: Vec<&Item> =
            self.items.iter().filter(|item| item.id.eq_ignore_ascii_case(id)).collect();
        match found[..] {
            [item] => Ok(item),
            [] => Err(self.missing(id)),
            _ => {
                let paths: Vec<&str> = found.iter().map(|item| item.path.as_str()).collect();
                Err(Error::conflict(format!(
                    "{id} names more than one file: {}",
                    paths.join(" and ")
                ))
                .hint("run `otolith doctor --fix` to renumber one"))
            }
        }
    }

    fn missing(&self, id: &str) -> Error {
        let is_its_file = |path: &str| {
            id_in_name(root::file_name(path)).is_some_and(|own| own.eq_ignore_ascii_case(id))
        };
        match self.problems.iter().find(|(path, _)| is_its_file(path)) {
            Some((_, problem)) => Error::damaged(problem),
            None => Error::not_found(format!(
                "there is no item {:?}",
                crate::text::markdown::shorten(id, 60)
            ))
            .hint("find its ID with `otolith list` or `otolith search`"),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.problems.iter().map(|(_, problem)| problem.clone()).collect()
    }
}
