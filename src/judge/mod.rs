//! Deciding what in a conversation is worth keeping.

pub(crate) mod backlog;
pub(crate) mod batch;
pub(crate) mod builtin;
pub(crate) mod exchange;
pub(crate) mod host;
pub(crate) mod procedures;
pub(crate) mod reply;
mod stand_in;
pub(crate) mod verdict;
pub(crate) mod waiting;

use std::ops::Range;

pub(crate) use crate::store::daily_log::Category;
pub(crate) use crate::store::raw::Role;

/// What a model is told before each batch.
const SYSTEM: &str = include_str!("instructions.txt");

/// One message, as a judge sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct JudgedMessage<'a> {
    pub role: Role,
    pub text: &'a str,
    /// Whether a reply ended the agent's turn, where the host says.
    pub is_final: Option<bool>,
    /// Whether it was said in a role-play, which may have begun before the turns in view.
    pub in_play: bool,
    /// Whether the recorded actions show that the agent went to work on it.
    pub led_to_work: bool,
}

impl<'a> JudgedMessage<'a> {
    pub fn new(role: Role, text: &'a str) -> Self {
        Self { role, text, is_final: None, in_play: false, led_to_work: false }
    }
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
    /// Whether it is only the built-in judge's guess, which is found but not told.
    pub guess: bool,
    /// Whether it is about how the owner likes to be answered, which holds in every project.
    pub everywhere: bool,
    /// A model's words in another language to find it by. `_` joins the words of a phrase.
    pub keywords: Vec<String>,
    /// The sentences that it came from: the index of a turn, and one of `sentences::ranges` of
    /// that turn's text. A model names none.
    pub sources: Vec<(usize, Range<usize>)>,
}
