//! Copies: the lines in which otolith retells a memory in a conversation's note, a topic, a report
//! or the improvement log. Each names its original, and changes when the original does. A copy that
//! someone has reworded is left alone.

use super::item::Item;
use super::lock::WriteLock;
use super::marked::{self, Fate, Marked};
use super::root::{self, Root};
use super::source::Source;
use super::{daily_log, files};
use crate::Result;
use crate::text::markdown;

pub(crate) const SORT: &str = "copy";

/// A copy's text and its original.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Retold {
    /// A memory, or a passage of someone's note.
    pub of: Source,
    pub text: String,
}

impl Retold {
    pub fn of(memory: &Item) -> Self {
        Self { of: Source::memory(&memory.id), text: memory.summary() }
    }

    /// One list item, with no line end.
    pub fn line(&self) -> String {
        let pairs =
            [("of", Some(self.of.to_string())), ("text", Some(marked::text_hash(&self.text)))];
        format!("{} {}", markdown::bullet(&self.text), marked::mark(SORT, &pairs))
    }
}

/// The copies in a file that are still as otolith wrote them, each with its original.
pub(crate) fn in_text(text: &str) -> impl Iterator<Item = (Marked<'_>, Source)> {
    marked::find(text, SORT).into_iter().filter_map(|copy| {
        let original = original(&copy)?;
        Some((copy, original))
    })
}

fn original(copy: &Marked) -> Option<Source> {
    copy.value("of").filter(|_| copy.is_as_written()).map(Source::from)
}

/// Rewrites each copy in `text` as `new` says for its original. `Some(None)` removes the copy.
pub(crate) fn followed(text: &str, new: impl Fn(&Source) -> Option<Option<String>>) -> String {
    marked::rewrite(text, SORT, |copy| {
        let Some((text, of)) = original(copy).and_then(|of| Some((new(&of)?, of))) else {
            return Fate::Stays;
        };
        match text {
            Some(text) if marked::text_hash(&text) == marked::text_hash(&copy.text) => Fate::Stays,
            Some(text) => Fate::Becomes(Retold { of, text }.line()),
            None => Fate::Goes,
        }
    })
}

/// As [`followed`], in every file that can have copies. `new` is also given the file's path.
pub(crate) fn follow(
    root: &Root,
    _: &WriteLock,
    new: impl Fn(&str, &Source) -> Option<Option<String>>,
) -> Result<()> {
    let mut paths = root.files_in(root::MEMORY)?;
    paths.retain(|path| !daily_log::is_log_path(path));
    for folder in [root::SHORT_TERM, root::REPORTS, root::ARCHIVED_NOTES] {
        paths.extend(root.files_in(folder)?);
    }
    for path in paths.iter().filter(|path| root::is_markdown(path)) {
        let change = |text: &str| followed(text, |original| new(path, original));
        // A file that can't be read or has no such copy must not stop the change to the memory.
        let read = files::read(&root.join(path)).ok().flatten();
        if read.is_some_and(|file| change(&file.text) != file.text) {
            files::update(&root.join(path), |text| Ok(Some(change(text))))?;
        }
    }
    Ok(())
}
