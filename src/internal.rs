//! What the `otolith` binary needs beyond the documented interface. It may change in any release.

pub use crate::audit::AuditEntry;
pub use crate::capture::{CaptureHealth, CaptureRequest, LastCapture};
pub use crate::chat_exports::not_chats;
pub use crate::doctor::{Finding, Severity};
pub use crate::error::IoContext;
pub use crate::forget::{Alike, Removal, Target};
pub use crate::revise::history::Version;
pub use crate::store::decisions::Act;

pub use crate::hosts::lines::without_half_characters;
pub use crate::hosts::openclaw::install::{Agent, OpenClaw};
pub use crate::hosts::{Audience, HermesTurn, Host, JUDGING, Occasion};
pub use crate::limits::{MEMORY_BYTES, QUERY_BYTES};
pub use crate::llm::{CALLS_PER_DAY, REPLY_BYTES};
pub use crate::meaning::DEFAULT_MODEL;
pub use crate::messages::{CATALOGUE, Language};
pub use crate::search::marked;
pub use crate::store::item::looks_like_id;
pub use crate::store::told::EVERYWHERE as EVERYWHERE_TAG;
pub use crate::text::fence::{
    PREAMBLE as FENCE_PREAMBLE, defuse, overhead as fence_overhead, wrap as fence,
};
pub use crate::workspace::*;

/// A date as people type it. `what` names the flag or field in the message.
pub fn parse_date(what: &str, text: &str) -> crate::Result<jiff::civil::Date> {
    crate::text::dates::parse(text)
        .map_err(|cause| crate::Error::invalid(format!("{what}: {cause}")))
}

/// Parses a day or a month into its first day (only if vague) and its last. `never` gives neither.
pub fn parse_due(
    text: &str,
) -> crate::Result<(Option<jiff::civil::Date>, Option<jiff::civil::Date>)> {
    crate::store::item::due::read_due(text.trim())
        .map_err(|cause| crate::Error::invalid(t!("the due date: {cause}", cause)))
}

/// As [`parse_due`] reads it. Empty if the item is not due.
pub fn due_text(item: &crate::Item) -> String {
    item.due.map(|due| crate::store::item::due::write_due(item.due_from, due)).unwrap_or_default()
}

/// What people call a project: its name without its ID.
pub fn project_title(name: &str) -> &str {
    crate::store::place::short_name(name)
}

/// The config's path, relative to the workspace.
pub const CONFIG_FILE: &str = crate::store::root::CONFIG;

/// Changes a file's text as safely as a note's, making its folder if need be. If `change` returns
/// `None`, the file is left alone.
pub fn update_file(
    path: &std::path::Path,
    change: impl FnMut(&str) -> crate::Result<Option<String>>,
) -> crate::Result<()> {
    path.parent().map_or(Ok(()), crate::store::files::make_folder)?;
    crate::store::files::update(path, change).map(drop)
}

/// `None` if there is no such file.
pub fn read_text(path: &std::path::Path) -> crate::Result<Option<String>> {
    crate::store::files::read_text(path)
}

/// A file that is not there is no error.
pub fn remove_file(path: &std::path::Path) -> crate::Result<()> {
    crate::store::files::remove(path)
}
