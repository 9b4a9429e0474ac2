//! The items, loaded on first use, for several read-only steps that may not need them.

use std::cell::OnceCell;

use super::Shelf;
use crate::Result;
use crate::store::item::Item;
use crate::store::root::Root;

pub(crate) struct LazyShelf<'a> {
    root: &'a Root,
    items: OnceCell<Result<Vec<Item>>>,
}

impl<'a> LazyShelf<'a> {
    pub fn of(root: &'a Root) -> Self {
        Self { root, items: OnceCell::new() }
    }

    /// As [`Shelf::load`] gave them when they were first asked for.
    pub fn items(&self) -> Result<&[Item]> {
        self.items
            .get_or_init(|| Ok(Shelf::load(self.root)?.items))
            .as_deref()
            .map_err(Clone::clone)
    }

    pub fn into_items(self) -> Result<Vec<Item>> {
        self.items.into_inner().unwrap_or_else(|| Ok(Shelf::load(self.root)?.items))
    }
}
