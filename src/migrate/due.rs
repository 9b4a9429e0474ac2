//! Dating old items. Format 1 had no due dates, and let a task expire whatever day its text named.

use super::Rulings;
use crate::agenda::dating;
use crate::store::item::{Item, Kind, Status};
use crate::store::shelf::write;

/// Gives open tasks and birthdays the date in their text. A task that upkeep archived before that
/// date is open again, and has a new path.
pub(super) fn give(item: &mut Item, rulings: &Rulings) {
    let Some(said) = item.date.filter(|_| item.due.is_none()) else { return };
    let mut dated = Item { expires: None, ..item.clone() };
    dating::from_text(&mut dated, said, false);
    let is_task = item.kind == Kind::Task;
    let is_cut_short = is_task && item.expires.is_some() && item.expires <= dated.due;
    let was_swept = item.status == Status::Archived
        && item.archived_as.is_none()
        && !rulings.was_edited(&item.id);
    if is_cut_short && was_swept {
        dated.status = Status::Active;
        dated.path = write::path_for(&dated, item.is_private());
    }
    if dated.status == Status::Active && dated.due.is_some() && (is_task || dated.every.is_some()) {
        *item = Item { expires: item.expires.filter(|_| !is_cut_short).or(dated.expires), ..dated };
    }
}
