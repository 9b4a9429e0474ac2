//! Erasing something from every layer, for good.
//!
//! Only what a link leads to goes, or the exact words that the owner gave. What is merely alike is
//! listed, for them to choose from.

mod alike;
mod carry_out;
mod cut;
pub(crate) mod elsewhere;
mod erase;
mod messages;
mod plan;
mod scope;
mod words;

use std::collections::BTreeSet;

use serde::Serialize;

pub use alike::Alike;
pub(crate) use plan::ForgetPlan;
pub(crate) use words::Words;

use crate::store::place::Project;
use crate::text::{markdown, secrets};

const PREVIEW_CHARACTERS: usize = 120;

/// What to forget.
#[derive(Debug, Clone)]
pub enum Target {
    /// A memory, with its copies, its earlier texts and the sentences that it came from.
    Item(String),
    /// Every sentence that holds this text, and every memory that says nothing else.
    Text(String),
    /// Memories and lines, by the handles that a list of what is alike gave them.
    Chosen(Vec<String>),
    /// Whole conversations, by the host's IDs, and every memory that came from them.
    Conversations(BTreeSet<String>),
    /// Raw messages, by their citations, and every memory that came from them.
    Messages(BTreeSet<String>),
    /// A project's memories and conversations. What was said there and holds everywhere stays.
    Project(Project),
}

impl Target {
    /// A memory by its ID, or a line by its handle.
    pub fn named(name: String) -> Self {
        if name.contains('#') { Self::Chosen(vec![name]) } else { Self::Item(name) }
    }
}

/// One item, message or line that goes.
#[derive(Debug, Clone, Serialize)]
pub struct Removal {
    pub path: String,
    /// `None` when the whole file goes, or a value of a JSON file.
    pub line: Option<usize>,
    /// For the preview. It is left out of JSON, which tends to be logged.
    #[serde(skip)]
    pub text: String,
}

impl Removal {
    fn new(path: &str, line: Option<usize>, text: &str) -> Self {
        Self { path: path.into(), line, text: preview(text) }
    }
}

fn preview(text: &str) -> String {
    markdown::shorten(&markdown::one_line(&secrets::mask(text).text), PREVIEW_CHARACTERS)
}
