//! Keeping memory tidy: distilling the day, folding the week, and knowing when each is due.

pub(crate) mod distill;
pub(crate) mod entries;
pub(crate) mod merge;
mod mistakes;
pub(crate) mod notice;
pub(crate) mod old_notes;
pub(crate) mod report;
pub(crate) mod schedule;
pub(crate) mod tidy;
