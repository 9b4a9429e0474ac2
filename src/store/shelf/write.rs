//! Creating and changing items' files.

use super::catalog::Catalog;
use crate::messages::Language;
use crate::store::decisions::EarlierText;
use crate::store::item::{Item, Status, parse, render, stamp};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::{files, git, root, skills};
use crate::text::markdown;
use crate::{Error, Result};

const SLUG_CHARACTERS: usize = 40;

/// Where an item belongs, by its ID, title, kind and status.
pub(crate) fn path_for(item: &Item, private: bool) -> String {
    // A title may end in part of an identity number, so none of its digits go into the name.
    let identifies = item.holds_identity_number();
    let title = item.title.replace(|c: char| identifies && c.is_ascii_digit(), " ");
    let slug = markdown::slug(&title, SLUG_CHARACTERS);
    let name = if slug.is_empty() { item.id.clone() } else { format!("{}-{slug}", item.id) };
    format!("{}/{name}.md", folder_for(item, private))
}

fn folder_for(item: &Item, private: bool) -> String {
    let private = private || item.holds_identity_number();
    let shelf = match (item.status == Status::Archived, private) {
        (false, false) => root::ITEMS,
        (false, true) => root::PRIVATE_ITEMS,
        (true, false) => root::ARCHIVE,
        (true, true) => root::PRIVATE_ARCHIVE,
    };
    format!("{shelf}/{}", item.kind.folder())
}

/// Masks a draft, gives it an ID unless it has one, and writes it. After `Ok` the file is synced.
pub(crate) fn create(
    root: &Root,
    catalog: &mut Catalog,
    mut item: Item,
    private: bool,
) -> Result<Item> {
    item.mask();
    if item.id.is_empty() {
        let day = item.date.ok_or_else(|| Error::invalid(t!("a new item needs a date")))?;
        item.id = catalog.next_id(item.kind, day)?;
        item.trail.minted_on = Some(root.machine().into());
    }
    item.path = path_for(&item, private);
    files::create(&root.prepare(&item.path)?, render::render(&item, root.language()).as_bytes())?;
    catalog.insert(&item);
    Ok(item)
}

/// Applies `change` to the item at `path`, rewriting only the fields that differ, and returns it.
///
/// The file moves if its kind, ID, privacy or archiving changed, or if its name held the old title.
/// `private` of `None` leaves that as it is. A crash leaves the old file, or the new text under either name.
pub(crate) fn change(
    root: &Root,
    _: &WriteLock,
    path: &str,
    private: Option<bool>,
    change: impl Fn(&mut Item),
) -> Result<Item> {
    if skills::is_foreign(path) {
        return Err(Error::invalid(t!("{path} is in another skill's format", path))
            .hint(t!("run `otolith import` first")));
    }

    let mut versions = None;
    files::update(&root.join(path), |text| {
        if text.is_empty() {
            return Err(Error::not_found(t!("{path} is gone or empty", path))
                .hint(t!("find the item with `otolith list`")));
        }
        let file = parse(path, text);
        let mut new = file.item.clone();
        change(&mut new);
        if new.text != file.item.text && new.title == file.item.title && !file.item.has_own_title()
        {
            new.title = Item::title_for(&new.text);
        }
        if new.status == Status::Archived && file.item.status != Status::Archived {
            new.archived_as = Some(file.item.status).filter(|status| *status != Status::Active);
        }
        new.has_stale_heading = false;
        new.mask();
        let patched = render::patch(text, &file, &new, root.language());
        versions = Some((file.item, new));
        Ok(Some(patched))
    })?;
    let (old, mut new) = versions.ok_or_else(|| Error::not_found(t!("{path} is gone", path)))?;
    new.path = moved_path(&old, &new, private.unwrap_or(old.is_private()));
    // Git can't merge two new names for one file, so under git an edit renames it to the bare ID.
    if new.title != old.title || old.has_stale_heading {
        let is_renamed = root::file_name(&new.path) != root::file_name(path);
        if is_renamed && git::carries_memory(root) && !new.is_private() {
            new.path = new.path.replace(root::file_name(&new.path), &format!("{}.md", new.id));
        }
    }
    if new.path != path {
        files::rename(&root.join(path), &root.prepare(&new.path)?)?;
    }
    Ok(new)
}

/// Whether a file has only the lines that otolith writes, in any order, as a change reorders them.
pub(crate) fn is_ours(root: &Root, path: &str) -> bool {
    fn sorted(text: &str) -> Vec<&str> {
        let is_said = |line: &&str| !line.is_empty() && !stamp::is_stamp(line);
        let mut lines: Vec<&str> = text.lines().filter(is_said).collect();
        lines.sort_unstable();
        lines
    }
    let Ok(Some(text)) = root.read_text(path) else { return false };
    let item = parse(path, &text).item;
    [Language::English, Language::Chinese].into_iter().any(|language| {
        let rendered = render::render(&item, language);
        item.notes.is_empty() && sorted(&rendered) == sorted(&text)
    })
}

fn moved_path(old: &Item, new: &Item, private: bool) -> String {
    let (old_folder, old_name) = old.path.rsplit_once('/').unwrap_or(("", &old.path));
    let same_folder = folder_for(old, old.is_private()) == folder_for(new, private)
        && (old.is_private() || !private);
    let folder = if same_folder { old_folder.to_string() } else { folder_for(new, private) };
    let ours = old.has_stale_heading || root::file_name(&path_for(old, false)) == old_name;
    let renamed = path_for(new, private);
    let name = if new.id != old.id || ours { root::file_name(&renamed) } else { old_name };
    format!("{folder}/{name}")
}

/// The file that an item would have if it were saved now.
pub(crate) fn as_new(root: &Root, item: &Item) -> EarlierText {
    EarlierText {
        path: path_for(item, item.is_private()),
        text: render::render(item, root.language()),
    }
}

/// Moves another skill's record into an item's file under the same ID, so that it can be changed.
///
/// The new file comes first, so a crash leaves the record twice rather than not at all.
pub(crate) fn adopt(root: &Root, lock: &WriteLock, item: &Item) -> Result<Item> {
    if !skills::is_foreign(&item.path) {
        return Ok(item.clone());
    }
    let mut catalog = Catalog::open(root, lock)?;
    let adopted = create(root, &mut catalog, item.clone(), item.is_private())?;
    skills::erase_records(root, lock, &item.path, &|record| {
        record.id.eq_ignore_ascii_case(&item.id)
    })?;
    Ok(adopted)
}
