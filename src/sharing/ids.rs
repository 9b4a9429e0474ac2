//! Changing items' IDs, when two items have one ID or one item has two.

use std::collections::{BTreeMap, BTreeSet};

use super::Settler;
use super::fates::Fates;
use super::versions::MachineVersion;
use crate::Result;
use crate::store::decisions;
use crate::store::forgotten::Mark;
use crate::store::item::{Item, Kind, Status, renumbered};
use crate::text::sameness::identity;

/// What one machine knew as `old` is `new` from now on.
#[derive(Debug, Clone)]
pub(super) struct Move {
    pub old: String,
    pub new: String,
    /// The machine that minted `old`. With `None`, every mention of `old` means this item.
    pub on: Option<String>,
    /// The item as it was. Its text tells its copies from the other item's.
    pub item: Option<Item>,
}

impl Settler<'_> {
    /// The moves that resolve clashing IDs. The machine with the lowest name keeps an ID, unless
    /// another's item was forgotten under it. The new IDs come out the same everywhere.
    pub(super) fn collisions(&mut self, versions: &[MachineVersion]) -> Result<Vec<Move>> {
        let mut minters = BTreeMap::<&str, BTreeSet<&str>>::new();
        let of_items = versions.iter().map(|it| (&it.memory.id, &it.memory.trail.minted_on));
        let of_records = self.fates.records.iter().map(|record| (&record.id, &record.on));
        for (id, on) in of_items.chain(of_records) {
            minters.entry(id).or_default().extend(on.as_deref());
        }
        let (mut forgotten, mut marks) = (BTreeMap::<&str, Vec<&str>>::new(), Vec::new());
        for mark in self.fates.forgotten.marks() {
            if let Mark::Minted { id, on } = mark {
                forgotten.entry(id).or_default().push(on);
                let new = renumbered(id, on);
                marks.extend(minters.contains_key(new.as_str()).then_some(Mark::Item(new)));
            }
        }
        let mut moves = Vec::new();
        for (id, all) in &minters {
            for on in all {
                let new = renumbered(id, on);
                let keeps = forgotten.get(id).map_or(all.first() == Some(on), |by| by.contains(on));
                if !keeps || minters.contains_key(new.as_str()) || self.fates.is_forgotten(&new) {
                    let mut items = versions.iter().map(|version| &version.memory);
                    let is_it =
                        |it: &&Item| it.id == *id && it.trail.minted_on.as_deref() == Some(on);
                    let (old, on) = (id.to_string(), Some(on.to_string()));
                    moves.push(Move { item: items.find(is_it).cloned(), old, new, on });
                }
            }
        }
        self.forget_too(marks)?;
        Ok(moves)
    }

    pub(super) fn forget_too(&mut self, marks: Vec<Mark>) -> Result<()> {
        self.fates.forgotten.record(self.reviser.root, self.reviser.lock, marks)
    }

    /// Carries moves out in the records and in `versions`. The notes follow later.
    pub(super) fn renumber(
        &mut self,
        moves: Vec<Move>,
        versions: &mut [MachineVersion],
    ) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        decisions::scrub(self.reviser.root, self.reviser.lock, |record| {
            let is_its =
                |it: &&Move| it.old == record.id && (it.on.is_none() || it.on == record.on);
            if let Some(Move { old, new, on, .. }) = moves.iter().find(is_its) {
                record.id.clone_from(new);
                record.on.clone_from(on);
                for snapshot in record.before.iter_mut().take(1) {
                    snapshot.path = snapshot.path.replacen(old, new, 1);
                    snapshot.text = snapshot.text.replacen(old, new, 1);
                }
            }
            true
        })?;
        self.fates = Fates::load(self.reviser.root)?;
        for Move { old, new, on, item } in &moves {
            let Some(item) = item else { continue };
            let keeper = versions.iter().find(|version| on.is_none() && version.memory.id == *new);
            let keeper = keeper.map(|version| version.memory.trail.minted_on.clone());
            for MachineVersion { memory, .. } in versions.iter_mut() {
                if let Some(keeper) = keeper.as_ref().filter(|_| memory.id == *old) {
                    memory.trail.minted_on.clone_from(keeper);
                }
                let means_it = on.is_none() || memory.trail.minted_on == *on;
                let was_replaced = item.replaces.as_ref() == Some(&memory.id);
                let Item { id, links, replaces, replaced_by, closed_by, conflicts_with, .. } =
                    memory;
                let others = [replaces, closed_by, conflicts_with].into_iter().flatten();
                let ids = [id].into_iter().chain(links).chain(others).filter(|_| means_it);
                let successor = replaced_by.as_mut().filter(|_| means_it || was_replaced);
                ids.chain(successor).filter(|id| *id == old).for_each(|id| id.clone_from(new));
            }
        }
        self.moves.extend(moves);
        Ok(())
    }
}

/// The moves that unite items that two machines made from one source, or were told in the same
/// words. The shorter ID stays.
pub(super) fn twins(versions: &[MachineVersion]) -> Vec<Move> {
    let mut items = Vec::from_iter(versions.iter().map(|version| &version.memory));
    items.retain(|item| item.trail.minted_on.is_some());
    items.sort_by_key(|item| (item.id.len(), &item.id));
    let (mut firsts, mut moves) = (BTreeMap::<String, &Item>::new(), Vec::new());
    for item in items {
        let source = item.sources.first();
        // One message may give several memories, so there the words must agree too.
        let by_source = source.filter(|source| source.message().is_none()).map(ToString::to_string);
        let is_dated = matches!(item.kind, Kind::Event | Kind::Task);
        let occasion = (item.kind, &item.project, item.date.filter(|_| is_dated));
        let by_words = format!("{occasion:?} {}", identity(&item.summary()));
        let keys = Vec::from_iter(by_source.into_iter().chain([by_words]));
        let is_twin = |first: &&&Item| {
            first.trail.minted_on != item.trail.minted_on
                && (source.is_some() && first.sources.first() == source
                    || (first.status, item.status) == (Status::Active, Status::Active))
        };
        match keys.iter().filter_map(|key| firsts.get(key)).find(is_twin) {
            Some(first) if first.id != item.id => {
                let (old, new) = (item.id.clone(), first.id.clone());
                moves.push(Move { old, new, on: None, item: Some(item.clone()) });
            }
            _ => keys.into_iter().for_each(|key| _ = firsts.entry(key).or_insert(item)),
        }
    }
    moves
}
