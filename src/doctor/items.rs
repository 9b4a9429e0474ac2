//! Checks of the items: their IDs, links and fields.

use std::collections::BTreeMap;

use super::{Finding, Remedy};
use crate::store::item::{Item, looks_like_id};
use crate::store::shelf::Shelf;
use crate::store::skills;

pub(super) fn examine(shelf: &Shelf) -> Vec<Finding> {
    let mut findings: Vec<Finding> = shelf
        .warnings()
        .into_iter()
        .map(|problem| Finding::damage("malformed-item", problem))
        .collect();
    let mut by_id: BTreeMap<String, &Item> = BTreeMap::new();
    // The other skills' records come first, since they can't be renumbered.
    let (foreign, ours): (Vec<&Item>, Vec<&Item>) =
        shelf.items.iter().partition(|item| skills::is_foreign(&item.path));
    by_id.extend(foreign.iter().map(|item| (item.id.to_uppercase(), *item)));
    for item in &ours {
        let first = *by_id.entry(item.id.to_uppercase()).or_insert(item);
        let renumber = || Remedy::Renumber(Box::new((*item).clone()));
        if first.path != item.path {
            let mut message = t!(
                "{id} names both {path} and {path2}",
                id = item.id,
                path = first.path,
                path2 = item.path
            );
            let linking = ours.iter().filter(|other| other.links.contains(&item.id));
            message.extend(linking.map(|other| {
                t!(
                    "; once the second is renumbered, the link in {id} means the first",
                    id = other.id
                )
            }));
            findings.push(Finding::damage("duplicate-id", message).mended_by(renumber()));
        }
        if item.text.is_empty() && item.title.is_empty() {
            findings.push(Finding::damage(
                "malformed-item",
                t!("{path} is empty; restore it from a backup, or delete it", path = item.path),
            ));
        } else if !looks_like_id(&item.id) {
            let message = t!(
                "{path} has no ID, so nothing can link to it; start it with a heading like `## K-20260511-001 Title`",
                path = item.path
            );
            findings.push(Finding::advice("malformed-item", message));
        }
    }
    for item in &ours {
        let dead = item
            .links
            .iter()
            .chain(&item.replaces)
            .chain(&item.replaced_by)
            .filter(|id| !by_id.contains_key(*id));
        // Not mended: in a workspace shared through git, the item may be on its way.
        findings.extend(dead.map(|id| {
            Finding::advice(
                "dead-link",
                t!("{path} links to {id}, which is no item; edit the link", id, path = item.path),
            )
        }));
    }
    findings
}
