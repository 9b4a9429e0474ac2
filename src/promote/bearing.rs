//! What a candidate means for the memories that are stored.

use crate::store::item::Item;

pub(super) enum Bearing {
    New,
    /// This memory says the same already. It has no ID if it is a line that someone else wrote.
    Repeats(Box<Item>),
    /// This memory no longer holds, if the candidate is right.
    Changes(Box<Item>),
}
