//! The items of a workspace on disk: finding, creating and changing their files.

mod cache;
pub(crate) mod catalog;
mod lazy;
mod listing;
pub(crate) mod write;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use self::cache::{ItemCache, ItemCacheLock};
pub(crate) use self::lazy::LazyShelf;
pub(crate) use self::listing::{Stamps, is_item_path, paths, stamps};
use crate::store::item::{Item, ItemFile, id_in_name, parse};
use crate::store::root::{self, Root};
use crate::store::stamp::Stamp;
use crate::store::{skills, sources};
use crate::{Error, Result};

/// Below this many items, reading them all costs less than keeping a cache, and is never out of date.
const WORTH_CACHING: usize = 200;
/// One new item among this many is read from its file, which costs less than rewriting the cache.
const CACHED_PER_UNREAD: usize = 1000;

pub(crate) fn read(root: &Root, path: &str) -> Result<Option<ItemFile>> {
    Ok(root.read_text(path)?.map(|text| parse(path, &text)))
}

/// Items as they are on disk, unmasked, and other skills' records, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Shelf {
    pub items: Vec<Item>,
    /// The files that could not be read or have an unclear value, each with its path and the cause.
    pub problems: Vec<(String, String)>,
    /// The stamp of each file in the items' folders, taken before the file was read.
    pub stamps: Stamps,
}

impl Shelf {
    pub fn load(root: &Root) -> Result<Self> {
        Self::load_given(root, stamps(root, &|_| None)?, false)
    }

    /// As `load`, for a caller that has the [`stamps`]. `with_terms` also caches each item's terms.
    pub fn load_given(root: &Root, stamps: Stamps, with_terms: bool) -> Result<Self> {
        let (mut shelf, foreign) = (Self::of_files(root, stamps, with_terms), Self::foreign(root)?);
        shelf.items.retain(|item| !item.is_planted_example());
        shelf.problems.splice(..0, foreign.problems);
        shelf.items.extend(foreign.items);
        shelf.sort();
        Ok(shelf)
    }

    /// Call once text has been erased from the files: after `Ok`, the cache does not hold it.
    pub fn purge_cache(root: &Root) -> Result<()> {
        let Some(lock) = ItemCache::lock(root)? else { return Ok(()) };
        let rewrite = || {
            let stamps = stamps(root, &|_| None)?;
            let (items, is_exact) = ItemCache::of(root).unchanged(&stamps);
            if is_exact { lock.tidy() } else { lock.save(&items, &stamps) }
        };
        rewrite().or_else(|_| lock.clear())
    }

    /// Makes the next load read every file.
    pub fn discard_cache(root: &Root) -> Result<()> {
        ItemCache::lock(root)?.map_or(Ok(()), |lock| lock.clear())
    }

    /// The items in otolith's own files. Only the files that changed are read.
    fn of_files(root: &Root, stamps: Stamps, with_terms: bool) -> Self {
        let cache = ItemCache::of(root);
        let (items, is_exact) = cache.unchanged(&stamps);
        let mut unread = Vec::new();
        if items.len() < stamps.len() {
            let known = FxHashSet::from_iter(items.iter().map(|item| &item.path));
            unread.extend(stamps.iter().filter(|(path, _)| !known.contains(path)));
            unread.sort_unstable_by_key(|(path, _)| *path);
        }
        let lacks_terms = with_terms && items.iter().any(|item| item.derived_terms().is_none());
        let is_due = !is_exact || unread.len() > stamps.len() / CACHED_PER_UNREAD || lacks_terms;
        let is_worth_it = cache.exists() || stamps.len() >= WORTH_CACHING;
        let lock = (is_due && is_worth_it).then(|| cache.try_lock()).flatten();

        let (mut shelf, mut has_news) = (Self { items, ..Self::default() }, !is_exact);
        for (path, stamp) in unread {
            has_news |= shelf.take_in(root, path, stamp, lock.as_ref());
        }
        shelf.sort();
        if let Some(lock) = lock {
            for item in shelf.items.iter_mut().filter(|_| with_terms) {
                has_news |= item.derive_terms();
            }
            // Failing to save the cache costs only time.
            let _ = has_news.then(|| lock.save(&shelf.items, &stamps));
        }
        Self { stamps, ..shelf }
    }

    /// Reads one file, and says whether its item can be cached.
    fn take_in(
        &mut self,
        root: &Root,
        path: &str,
        stamp: &Stamp,
        lock: Option<&ItemCacheLock>,
    ) -> bool {
        let read = read(root, path);
        self.problems.extend(read.as_ref().err().map(|error| (path.into(), error.to_string())));
        let Ok(Some(ItemFile { mut item, problems, .. })) = read else { return false };
        if problems.is_empty() && lock.is_some_and(|lock| lock.is_settled(stamp)) {
            item.derive();
        }
        let named = |problem| (path.into(), format!("{path}: {problem}"));
        self.problems
            .extend(problems.into_iter().filter(|_| !item.is_planted_example()).map(named));
        let is_derived = item.is_derived();
        self.items.push(item);
        is_derived
    }

    /// Sorts only the unsorted tail: the cache is in this order, so nearly all items are in place.
    fn sort(&mut self) {
        fn place(item: &Item) -> (Option<Date>, &str, &str) {
            (item.date, &item.id, &item.path)
        }
        let is_in_order = |pair: &[Item]| place(&pair[0]) <= place(&pair[1]);
        let in_order = self.items.windows(2).take_while(|pair| is_in_order(pair)).count();
        let (sorted, rest) = self.items.split_at(in_order);
        let Some(first) = rest.iter().map(place).min() else { return };
        let settled = sorted.partition_point(|item| place(item) <= first);
        self.items[settled..].sort_by(|a, b| place(a).cmp(&place(b)));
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
                Err(Error::conflict(t!(
                    "{id} names more than one file: {paths}",
                    id,
                    paths = paths.join(" and ")
                ))
                .hint(t!("run `otolith doctor --fix` to renumber one")))
            }
        }
    }

    fn missing(&self, id: &str) -> Error {
        let is_its_file = |path: &str| {
            id_in_name(root::file_name(path)).is_some_and(|own| own.eq_ignore_ascii_case(id))
        };
        match self.problems.iter().find(|(path, _)| is_its_file(path)) {
            Some((_, problem)) => Error::damaged(problem),
            None => Error::not_found(t!(
                "there is no item {text:?}",
                text = crate::text::markdown::shorten(id, 60)
            ))
            .hint(t!("find its ID with `otolith list` or `otolith search`")),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.problems.iter().map(|(_, problem)| problem.clone()).collect()
    }
}
