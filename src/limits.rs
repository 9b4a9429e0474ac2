//! The sizes past which input is refused. `docs/workspace.md` states them for users.

use crate::{Error, Result};

/// One Markdown or JSON file of the workspace.
pub const FILE_BYTES: u64 = 32 << 20;
/// The text of one item, log entry, topic entry or working value.
pub const MEMORY_BYTES: usize = 64 << 10;
/// One captured message. The start of a longer one is kept.
pub const MESSAGE_BYTES: usize = 1 << 20;
/// One line or row of a transcript, without the ends of its longest strings.
pub const RECORD_BYTES: usize = 32 << 20;
/// A search query.
pub const QUERY_BYTES: usize = 16 << 10;
/// A title, tag, source, name or key.
pub const LABEL_BYTES: usize = 1 << 10;
/// The tags, or the links, of one item.
pub const LABELS_PER_ITEM: usize = 100;
/// The files in one backup.
pub const BACKUP_FILES: usize = 200_000;

/// `what` names the argument in the message.
pub(crate) fn check(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() <= limit {
        return Ok(());
    }
    Err(Error::invalid(t!(
        "{what} has {text} bytes, and the limit is {limit}",
        what,
        limit,
        text = text.len()
    ))
    .hint(t!("shorten it, or split it into several")))
}
