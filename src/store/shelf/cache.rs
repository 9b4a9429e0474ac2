//! Every item as it was last read, in one file, so that a command reads only the items that
//! changed.
//!
//! A cached item is used only while its file has the same stamp. An item with a secret or an
//! unclear value is never cached. A cache that is missing or fails its checksum costs only time.

use std::fs::{self, File};
use std::io;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Stamps;
use crate::Result;
use crate::error::IoContext;
use crate::store::category::Category;
use crate::store::files;
use crate::store::item::{Confidence, DerivedMemo, Every, Item, Kind, Status, Trail};
use crate::store::root::Root;
use crate::store::source::Source;
use crate::store::stamp::READER_VERSION;
use crate::store::stamp::Stamp;

/// Raise the number whenever the same file would give another item, or other derived facts.
const FORMAT: &str = concat!("otolith items 2, ", env!("CARGO_PKG_VERSION"));

const FOLDER: &str = ".otolith/cache/items";
const FILE: &str = ".otolith/cache/items/all";
const STAGED: &str = ".otolith/cache/items/staged";

pub(super) struct ItemCache<'a> {
    root: &'a Root,
    /// The stamp of the cache file when it was opened.
    origin: Option<Stamp>,
}

/// The right to change the cache. A reader never waits for it.
pub(super) struct ItemCacheLock<'a> {
    root: &'a Root,
    _file: File,
    clock: Option<Stamp>,
}

impl<'a> ItemCache<'a> {
    pub fn of(root: &'a Root) -> Self {
        Self { root, origin: Stamp::at(&root.join(FILE)) }
    }

    pub fn exists(&self) -> bool {
        self.origin.is_some()
    }

    /// The cached items whose files are unchanged, in saved order, and whether that is all of them.
    pub fn unchanged(&self, stamps: &Stamps) -> (Vec<Item>, bool) {
        let mut items = Vec::with_capacity(stamps.len());
        let bytes = fs::read(self.root.join(FILE)).unwrap_or_default();
        let whole = bytes.split_last_chunk().filter(|(body, sum)| **sum == checksum(body));
        let (mut rest, mut is_exact) = whole.map_or((&[][..], false), |(body, _)| (body, true));
        while !rest.is_empty() {
            let Ok((Read { stamp, item }, after)) = postcard::take_from_bytes(rest) else {
                return (items, false);
            };
            match stamps.get(&item.path) == Some(&stamp) {
                true => items.push(item),
                false => is_exact = false,
            }
            rest = after;
        }
        (items, is_exact)
    }

    /// Call before reading any item's file. `None` if another process has changed the cache or is
    /// changing it, since what was read from the cache may have been forgotten meanwhile.
    pub fn try_lock(&self) -> Option<ItemCacheLock<'a>> {
        let file = files::try_lock(&self.root.make_folder(FOLDER).ok()?.join("lock")).ok()??;
        (Stamp::at(&self.root.join(FILE)) == self.origin)
            .then(|| ItemCacheLock::new(self.root, file))
    }

    /// Waits for the lock. `None` if nothing was ever cached.
    pub fn lock(root: &'a Root) -> Result<Option<ItemCacheLock<'a>>> {
        let folder = root.join(FOLDER);
        let file = folder.is_dir().then(|| files::lock(&folder.join("lock"))).transpose()?;
        Ok(file.map(|file| ItemCacheLock::new(root, file)))
    }
}

impl<'a> ItemCacheLock<'a> {
    fn new(root: &'a Root, file: File) -> Self {
        Self { root, clock: Stamp::clock(&file), _file: file }
    }

    /// Whether a file that is read now can't be edited without a change to its stamp.
    pub fn is_settled(&self, stamp: &Stamp) -> bool {
        self.clock.is_some_and(|clock| stamp.is_settled(&clock))
    }

    /// Caches the `items` that have derived facts. Not synced, as the checksum reveals a crash.
    pub fn save(&self, items: &[Item], stamps: &Stamps) -> Result<()> {
        let (path, staged) = (self.root.join(FILE), self.root.join(STAGED));
        let write = || {
            let mut bytes = Vec::new();
            for item in items.iter().filter(|item| item.is_derived()) {
                let Some(stamp) = stamps.get(&item.path) else { continue };
                postcard::to_io(&Written { stamp, item }, &mut bytes).map_err(io::Error::other)?;
            }
            bytes.extend(checksum(&bytes));
            let mut file = files::owner_only().write(true).truncate(true).open(&staged)?;
            io::Write::write_all(&mut file, &bytes)?;
            drop(file);
            fs::rename(&staged, &path)
        };
        write().cannot("write", &path).inspect_err(|_| _ = fs::remove_file(&staged))
    }

    /// Removes what a crash left.
    pub fn tidy(&self) -> Result<()> {
        files::remove(&self.root.join(STAGED))
    }

    /// Deletes the cache, which works on a full disk too.
    pub fn clear(&self) -> Result<()> {
        self.tidy().and(files::remove(&self.root.join(FILE)))
    }
}

/// Seeded with the format, so that another version's file fails like a damaged one.
fn checksum(body: &[u8]) -> [u8; 8] {
    let seed = xxh3_64(FORMAT.as_bytes()) ^ u64::from(READER_VERSION);
    xxh3_64_with_seed(body, seed).to_le_bytes()
}

#[derive(Serialize)]
struct Written<'a> {
    stamp: &'a Stamp,
    #[serde(with = "Whole")]
    item: &'a Item,
}

#[derive(Deserialize)]
struct Read {
    stamp: Stamp,
    #[serde(with = "Whole")]
    item: Item,
}

/// Serialises every field of an [`Item`], where its JSON has only the public ones. The compiler
/// refuses a list that lacks a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Item")]
struct Whole {
    id: String,
    kind: Kind,
    title: String,
    text: String,
    notes: String,
    path: String,
    status: Status,
    date: Option<Date>,
    tags: Vec<String>,
    links: Vec<String>,
    source: Option<String>,
    confidence: Option<Confidence>,
    expires: Option<Date>,
    due: Option<Date>,
    due_from: Option<Date>,
    every: Option<Every>,
    repeats_from: Option<Date>,
    mentioned: Option<Date>,
    replaces: Option<String>,
    replaced_by: Option<String>,
    cites: Vec<String>,
    project: Option<String>,
    closed_by: Option<String>,
    conflicts_with: Option<String>,
    sources: Vec<Source>,
    corrected: bool,
    category: Option<Category>,
    archived_as: Option<Status>,
    has_stale_heading: bool,
    #[serde(with = "WholeTrail")]
    trail: Trail,
    memo: DerivedMemo,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Trail")]
struct WholeTrail {
    minted_on: Option<String>,
    edited: Option<Timestamp>,
    settled: Option<Timestamp>,
    keywords: Option<String>,
}
