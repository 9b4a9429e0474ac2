//! Bringing each item back to one file.

use std::collections::{BTreeMap, BTreeSet};

use super::versions::MachineVersion;
use super::{Settler, ids};
use crate::Result;
use crate::store::erasures::Erasures;
use crate::store::forgotten::Mark;
use crate::store::item::{self, Item, Status, render};
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::{self, write};
use crate::store::{conflict_copy, files};

impl Settler<'_> {
    /// Brings each item back to one file, and returns the items as they then stand.
    pub(super) fn settle_items(&mut self, copies: &[String]) -> Result<Vec<Item>> {
        let mut versions = self.read_versions(copies)?;
        let collisions = self.collisions(&versions)?;
        self.renumber(collisions, &mut versions)?;
        let mut versions = self.unite(versions)?;
        if self.is_shared {
            self.forget_what_came_from_erased_words(&versions)?;
            self.renumber(ids::twins(&versions), &mut versions)?;
            versions = self.unite(versions)?;
        }
        Catalog::discard(self.reviser.root)?;
        Ok(versions.into_iter().map(|version| version.memory).collect())
    }

    /// A file that can't be read, or that holds two items, is left for `doctor` to name.
    fn read_versions(&self, copies: &[String]) -> Result<Vec<MachineVersion>> {
        let (root, mut versions) = (self.reviser.root, Vec::new());
        for file in shelf::paths(root)?.iter().chain(copies) {
            let Ok(Some(text)) = root.read_text(file) else { continue };
            let original = conflict_copy::original(file);
            let path = original.as_ref().unwrap_or(file);
            let sides = item::sides(&text).filter(|_| self.is_shared);
            for text in sides.map_or(vec![text], Vec::from) {
                let (memory, is_second) = (item::parse(path, &text).item, original.is_some());
                if !memory.shares_its_file() {
                    versions.push(MachineVersion { memory, file: file.clone(), text, is_second });
                }
            }
        }
        Ok(versions)
    }

    /// Every new file is written before any old one goes.
    fn unite(&mut self, versions: Vec<MachineVersion>) -> Result<Vec<MachineVersion>> {
        let mut spent = BTreeSet::from_iter(versions.iter().map(|version| version.file.clone()));
        let mut by_id = BTreeMap::<String, Vec<MachineVersion>>::new();
        for version in versions {
            // Files with no ID are named by their stem, which two folders may both have.
            let Item { id, path, .. } = &version.memory;
            let key = if item::looks_like_id(id) { id.clone() } else { path.clone() };
            by_id.entry(key).or_default().push(version);
        }
        let mut united = Vec::new();
        for mut versions in by_id.into_values() {
            if self.are_one_item(&versions) {
                united.extend(self.one_of(&versions)?);
                continue;
            }
            // These are different items, and `doctor --fix` decides which gets another ID.
            versions.sort_by(|a, b| a.memory.path.cmp(&b.memory.path));
            for versions in versions.chunk_by(|a, b| a.memory.path == b.memory.path) {
                united.extend(self.one_of(versions)?);
            }
        }
        // One side of a merged file may have to leave before the other is written there.
        united.sort_by_key(|version: &MachineVersion| spent.contains(&version.file));
        let root = self.reviser.root;
        for MachineVersion { file, text, .. } in &united {
            if !spent.remove(file) || root.read_text(file)?.as_ref() != Some(text) {
                files::replace(&root.prepare(file)?, text.as_bytes())?;
            }
        }
        spent.iter().try_for_each(|file| files::remove(&root.join(file)))?;
        Ok(united)
    }

    /// Whether the versions are one item, which an edit may have renamed, and not two items that
    /// were typed with one ID.
    fn are_one_item(&self, versions: &[MachineVersion]) -> bool {
        let first = &versions[0].memory;
        let memories = || versions.iter().map(|version| &version.memory);
        let is_in_play = self.is_shared || versions.iter().any(|version| version.is_second);
        memories().all(|memory| memory.path == first.path)
            || is_in_play
                && (memories().all(|memory| memory.text == first.text)
                    || memories().any(|memory| memory.trail.edited.is_some())
                    || self.moves.iter().any(|moved| moved.new == first.id)
                    || self.fates.is_forgotten(&first.id)
                    || self.fates.was_edited(&first.id))
    }

    /// The one version that is left of an item's versions, or `None` if the item is to go.
    fn one_of(&mut self, versions: &[MachineVersion]) -> Result<Option<MachineVersion>> {
        let (first, is_copy) = (&versions[0].memory, versions.iter().all(|it| it.is_second));
        let is_decided = self.is_shared || is_copy;
        let ids = || [first.id.as_str()].into_iter().chain(first.entry_id());
        let is_forgotten = is_decided && ids().any(|id| self.fates.is_forgotten(id));
        if is_forgotten && is_copy {
            return Ok(None);
        }
        self.settled.needs_erasing |= is_forgotten;
        if is_decided && !is_forgotten && self.fates.is_dropped(first) {
            versions.iter().try_for_each(|version| self.keep_dropped_edit(&version.memory))?;
            return Ok(None);
        }
        let (best, mut memory) =
            if versions.len() > 1 { self.merge(versions)? } else { (0, first.clone()) };
        let MachineVersion { text, memory: chosen, .. } = &versions[best];
        let is_private = versions.iter().any(|version| version.memory.is_private());
        let private = match self.fates.is_hidden(&memory).filter(|_| is_decided) {
            Some(true) => true,
            // If every version is private, the owner may have moved the item there by hand.
            Some(false) => versions.iter().all(|version| version.memory.is_private()),
            None => is_private,
        };
        let (root, file) = (self.reviser.root, item::parse(&chosen.path, text));
        let place =
            |item: &Item, private| (item.id.clone(), item.status == Status::Archived, private);
        if place(&memory, private) != place(&file.item, file.item.is_private()) {
            memory.path = write::path_for(&memory, private);
        }
        let is_same = memory == file.item;
        let text = if is_same {
            text.clone()
        } else {
            render::patch(text, &file, &memory, root.language())
        };
        Ok(Some(MachineVersion { file: memory.path.clone(), memory, text, is_second: false }))
    }

    /// Another machine may have made an item of a line or a sentence while this one forgot it.
    fn forget_what_came_from_erased_words(&mut self, versions: &[MachineVersion]) -> Result<()> {
        let root = self.reviser.root;
        let erased = Erasures::load(root, root.machine())?;
        let is_from_them = |item: &&Item| {
            item.trail.minted_on.as_ref().is_some_and(|on| on != root.machine())
                && item.sources.first().is_some_and(|source| {
                    let mut parts = source.parts.iter();
                    parts.len() > 0 && parts.all(|part| erased.has_part(&source.origin, part))
                })
        };
        let items = versions.iter().map(|version| &version.memory).filter(is_from_them);
        let marks = Vec::from_iter(items.map(|item| Mark::Item(item.id.clone())));
        self.settled.needs_erasing |= !marks.is_empty();
        self.forget_too(marks)
    }
}
