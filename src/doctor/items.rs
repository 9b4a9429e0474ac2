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
            let mut message = format!("{} names both {} and {}", item.id, first.path, item.path);
            let linking = ours.iter().filter(|other| other.links.contains(&item.id));
            message.extend(linking.map(|other| {
                format!("; once the second is renumbered, the link in {} means the first", other.id)
            }));
            let chinese = format!("{} 和 {} 的编号都是 {}", first.path, item.path, item.id);
            findings.push(
                Finding::damage("duplicate-id", message).in_chinese(chinese).mended_by(renumber()),
            );
        }
        if item.text.is_empty() && item.title.is_empty() {
            findings.push(
                Finding::damage(
                    "malformed-item",
                    format!("{} is empty; restore it from a backup, or delete it", item.path),
                )
                .in_chinese(format!("{} 是空的；请从备份恢复，或删除它", item.path)),
            );
        } else if !looks_like_id(&item.id) {
            let message = format!(
                "{} has no ID, so nothing can link to it; start it with a heading like `## K-20260511-001 Title`",
                item.path
            );
            let chinese = format!(
                "{} 没有编号，无法被关联；请以 `## K-20260511-001 标题` 这样的标题开头",
                item.path
            );
            findings.push(Finding::advice("malformed-item", message).in_chinese(chinese));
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
                format!("{} links to {id}, which is no item; edit the link", item.path),
            )
            .in_chinese(format!("{} 关联的 {id} 不存在；请修改关联", item.path))
        }));
    }
    findings
}
