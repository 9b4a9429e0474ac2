//! The memories that a context is made from, where it is asked for.

use std::collections::HashSet;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Result;
use crate::access::Access;
use crate::revise::LOG_DAYS;
use crate::store::daily_log::entries;
use crate::store::item::Item;
use crate::store::place::Place;
use crate::store::root::Root;
use crate::store::told;

/// The `items` that concern the place, oldest first. A project's own entries are added, since it is
/// given no log: logs hold the owner's home life too.
pub(crate) fn memories_for(
    place: &Place,
    root: &Root,
    access: &Access,
    mut items: Vec<Item>,
    today: Date,
) -> Result<Vec<Item>> {
    let mut logged = Vec::new();
    if let Some(project) = place.project() {
        let lifted = HashSet::<&str>::from_iter(items.iter().filter_map(Item::entry_id));
        logged = entries::load(root, today.saturating_sub(LOG_DAYS.days())..=today)?;
        logged.retain(|entry| {
            project.owns(entry.project.as_deref())
                && !lifted.contains(entry.id.as_str())
                && access.may_read(&entry.path, &[])
        });
        logged.iter_mut().for_each(|entry| _ = entry.mask());
    }
    items.retain(|item| told::concerns(place, item));
    if !logged.is_empty() {
        items.extend(logged);
        items.sort_by_key(|memory| memory.date);
    }
    Ok(items)
}
