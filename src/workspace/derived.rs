//! The files that are worked out from the items: the indexes, the pages and our block of `MEMORY.md`.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
use crate::Result;
use crate::store::indexes::{self, TagCount};
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::memory_file;
use crate::store::shelf::LazyShelf;
use crate::store::shelf::catalog::Catalog;
use crate::store::skill_files;

/// The tags in use.
#[derive(Debug, Clone, Serialize)]
pub struct Tags {
    pub tags: Vec<TagCount>,
    /// The index files that were rewritten.
    pub paths: Vec<String>,
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Counts the tags that this profile may see and, for the owner with `rewrite`, rewrites the indexes.
    #[doc(hidden)]
    pub fn tags(&self, rewrite: bool, now: &ZonedDateTime) -> Result<Tags> {
        let mut paths = Vec::new();
        if rewrite && self.access.is_owner() {
            self.write_indexes(&self.lock()?)?;
            paths.extend(indexes::paths());
        }
        let shelf = self.shelf()?;
        let listed: Vec<&Item> =
            shelf.items.iter().filter(|item| indexes::is_listed(item)).collect();
        self.audit(now, "tags", &paths);
        Ok(Tags { tags: indexes::count_tags(&listed), paths, warnings: shelf.warnings() })
    }

    pub(super) fn write_indexes(&self, lock: &WriteLock) -> Result<()> {
        self.write_indexes_of(LazyShelf::of(self.root()), lock)
    }

    fn write_indexes_of(&self, shelf: LazyShelf, lock: &WriteLock) -> Result<()> {
        let mut items = shelf.into_items()?;
        for item in &mut items {
            item.mask();
        }
        indexes::write(self.root(), lock, &items)?;
        skill_files::refresh_table(self.root(), lock)
    }

    /// After items changed or went, keeps the derived files that exist from repeating the old text.
    ///
    /// The change itself is safe by now, so a failure here is returned as a warning.
    pub(super) fn refresh_derived(&self, lock: &WriteLock, now: &ZonedDateTime) -> Vec<String> {
        let shelf = LazyShelf::of(self.root());
        let mut warnings = self.refresh_blocks_of(&shelf, lock, now);
        let indexed = indexes::paths().iter().any(|path| self.root().join(path).exists());
        let tables = if indexed {
            self.write_indexes_of(shelf, lock)
        } else {
            skill_files::refresh_table(self.root(), lock)
        };
        warnings.extend(tables.err().map(|error| error.to_string()));
        warnings
    }

    /// As [`Self::refresh_derived`] without the indexes, for a caller that has written them.
    pub(super) fn refresh_block_and_catalog(
        &self,
        lock: &WriteLock,
        now: &ZonedDateTime,
    ) -> Vec<String> {
        self.refresh_blocks_of(&LazyShelf::of(self.root()), lock, now)
    }

    fn refresh_blocks_of(
        &self,
        shelf: &LazyShelf,
        lock: &WriteLock,
        now: &ZonedDateTime,
    ) -> Vec<String> {
        let steps = [
            Catalog::discard(self.root()),
            crate::pages::refresh(self.root(), lock, shelf, &[], now.date()).and_then(|pages| {
                pages
                    .warnings
                    .into_iter()
                    .next()
                    .map_or(Ok(()), |it| Err(crate::Error::conflict(it)))
            }),
            memory_file::refresh_if_present(self.root(), lock, shelf, now.date()).map(drop),
        ];
        steps.into_iter().filter_map(|step| Some(step.err()?.to_string())).collect()
    }
}
