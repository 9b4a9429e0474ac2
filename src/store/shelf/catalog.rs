//! A cached list of every item's ID, identity and path, so that saving one needn't read the rest.
//!
//! It is trusted while the item folders' modification times are those that it recorded, which
//! covers files that come, go or are saved by renaming. An edit in place by another program is seen
//! once [`Catalog::discard`] has run, as the daily upkeep does; until then it can at worst let a
//! duplicate in, because every match is checked against its file.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::Write;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{Shelf, WORTH_CACHING};
use crate::Result;
use crate::hash::quick_hash;
use crate::store::decisions::{self, Act};
use crate::store::forgotten::Forgotten;
use crate::store::item::{Item, Kind, id, id_in_name, wording};
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::{files, roll};
use crate::text::sameness::identity;

const FILE: &str = ".otolith/cache/items-2.tsv";
/// Raise this number whenever the same items would be listed differently.
const VERSION: u32 = 3;

/// Lines of `identity ID path`, with tabs between, and after each batch a line that seals it.
pub(crate) struct Catalog<'a> {
    root: &'a Root,
    lines: String,
    /// How many bytes of `lines` are already in the cache file.
    stored: usize,
    /// A month and the IDs that were dropped in it, loaded on first use.
    dropped: RefCell<Option<(String, Vec<String>)>>,
}

impl<'a> Catalog<'a> {
    pub fn open(root: &'a Root, _: &'a WriteLock) -> Result<Self> {
        let cached = fs::read_to_string(root.join(FILE)).unwrap_or_default();
        let body = cached.trim_end().rfind('\n').map_or(0, |end| end + 1);
        if body > 0 && cached[body..] == seal(root, body) {
            return Ok(Self {
                root,
                stored: cached.len(),
                lines: cached,
                dropped: RefCell::default(),
            });
        }
        let mut catalog =
            Self { root, lines: String::new(), stored: 0, dropped: RefCell::default() };
        catalog.lines.extend(Forgotten::load(root)?.item_ids().map(|id| format!("\t{id}\n")));
        let shelf = Shelf::of_files(root, super::stamps(root, &|_| None)?, false);
        let ids = FxHashMap::from_iter(shelf.items.iter().map(|item| (&item.path, &item.id)));
        for path in shelf.stamps.keys() {
            // A file that can't be read, or whose heading disagrees with its name, still takes that ID.
            let named = id_in_name(root::file_name(path));
            if let Some(id) = named.filter(|id| ids.get(path) != Some(&id)) {
                catalog.lines += &format!("\t{id}\t{path}\n");
            }
        }
        shelf.items.iter().for_each(|item| catalog.insert(item));
        Ok(catalog)
    }

    /// Makes the next `open` read the files.
    pub fn discard(root: &Root) -> Result<()> {
        files::remove(&root.join(FILE))
    }

    pub fn insert(&mut self, item: &Item) {
        self.lines += &format!("{}\t{}\t{}\n", key(item.wordings()[0]), item.id, item.path);
    }

    pub fn next_id(&self, kind: Kind, day: Date) -> Result<String> {
        let machine = roll::sign(self.root)?;
        let marker = format!("\t{}-{}-", kind.letter(), day.strftime("%Y%m%d"));
        // An item that was dropped keeps its ID, under which it has a history and can be brought back.
        let (month, prefix) = (decisions::month(day), marker.trim_start());
        if self.dropped.borrow().as_ref().is_none_or(|(read, _)| *read != month) {
            let is_drop = |line: &str| {
                [Act::Dropped, Act::Withdrawn].iter().any(|act| line.contains(act.name()))
            };
            let drops = decisions::load(self.root, |of| of == month, is_drop)?;
            self.dropped.replace(Some((month, drops.into_iter().map(|drop| drop.id).collect())));
        }
        let dropped = self.dropped.borrow();
        let dropped = dropped.iter().flat_map(|(_, ids)| ids).filter(|id| id.starts_with(prefix));
        let listed = self.lines_with(&marker).filter_map(|line| line.split('\t').nth(1));
        Ok(id::next(kind, day, machine, listed.chain(dropped.map(String::as_str))))
    }

    /// The items, of any status, whose text says exactly this.
    pub fn with_text(&self, text: &str) -> Vec<Item> {
        let wanted = identity(text);
        self.read(&key(wording(text))).filter(|item| identity(&item.text) == wanted).collect()
    }

    pub fn with_id(&self, id: &str) -> Vec<Item> {
        let id = id.trim().to_ascii_uppercase();
        self.read(&format!("\t{id}\t")).filter(|item| item.id == id).collect()
    }

    /// Saves the catalog. A failure costs only time, so errors are dropped.
    pub fn store(mut self) {
        if self.stored == 0 && self.lines.lines().nth(WORTH_CACHING).is_none() {
            return;
        }
        let Ok(path) = self.root.prepare(FILE) else { return };
        self.lines += &seal(self.root, self.lines.len());
        let file = if self.stored == 0 {
            File::create(path)
        } else {
            File::options().append(true).open(path)
        };
        let _ = file.and_then(|mut file| file.write_all(&self.lines.as_bytes()[self.stored..]));
    }

    fn read<'b>(&'b self, marker: &'b str) -> impl Iterator<Item = Item> + 'b {
        let mut paths: Vec<&str> =
            self.lines_with(marker).filter_map(|line| line.splitn(3, '\t').nth(2)).collect();
        paths.sort_unstable();
        paths.dedup();
        let items =
            paths.into_iter().filter_map(|path| super::read(self.root, path).ok().flatten());
        items.map(|file| file.item).filter(|item| !item.is_planted_example())
    }

    fn lines_with<'b>(&'b self, marker: &'b str) -> impl Iterator<Item = &'b str> {
        memchr::memmem::find_iter(self.lines.as_bytes(), marker).filter_map(|at| {
            let start = self.lines[..at].rfind('\n').map_or(0, |end| end + 1);
            self.lines[start..].lines().next()
        })
    }
}

fn key(wording: u64) -> String {
    format!("{wording:016x}")
}

/// The line that validates the catalog: a hash of the version, the folders' times and the `length`
/// before it, so that a file cut short doesn't pass.
fn seal(root: &Root, length: usize) -> String {
    let mut times = Vec::new();
    for folder in super::listing::folders() {
        // Kinds and their singular spellings lie one level down. Listing deeper would read every name.
        let inner = walkdir::WalkDir::new(root.join(folder)).max_depth(1).sort_by_file_name();
        let folders = inner.into_iter().flatten().filter(|entry| entry.file_type().is_dir());
        times.extend(
            folders
                .map(|entry| entry.metadata().ok().and_then(|metadata| metadata.modified().ok())),
        );
    }
    format!("sealed {:016x}\n", quick_hash((VERSION, length, times)))
}
