//! Deciding what in a conversation is worth keeping.

pub(crate) mod builtin;

use jiff::civil::Date;

pub(crate) use crate::store::daily_log::Category;
pub(crate) use crate::store::raw::Role;

/// One message, as a judge sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub role: Role,
    pub text: &'a str,
    /// The day that it was said, which relative dates count from.
    pub date: Date,
}

/// A memory that a judge puts forward. It is yet to be compared with what is stored.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Proposal {
    pub category: Category,
    pub text: String,
    /// Indexes of the turns that it came from.
    pub cites: Vec<usize>,
    /// Whether it is the owner correcting the agent.
    pub correction: bool,
}
