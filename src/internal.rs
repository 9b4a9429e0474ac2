//! What the `otolith` binary needs beyond the documented interface. It may change in any release.

pub use crate::audit::AuditEntry;
pub use crate::capture::{
    Agent, CaptureHealth, CaptureRequest, Captured, Host, LastCapture, OpenClaw, Skipped,
    claude_code_home, codex_home,
};
pub use crate::doctor::{Finding, Severity};
pub use crate::error::IoContext;
pub use crate::forget::{Removal, Target};
pub use crate::judge::exchange::REPLY_BYTES;
pub use crate::limits::{MEMORY_BYTES, QUERY_BYTES};
pub use crate::meaning::DEFAULT_MODEL;
pub use crate::text::fence::{overhead as fence_overhead, wrap as fence};
pub use crate::text::language::Language;
pub use crate::workspace::*;

/// A date as people type it. `what` names the flag or field in the message.
pub fn parse_date(what: &str, text: &str) -> crate::Result<jiff::civil::Date> {
    crate::text::dates::parse(text)
        .map_err(|cause| crate::Error::invalid(format!("{what}: {cause}")))
}

/// Relative to the workspace.
pub const CONFIG_FILE: &str = crate::store::root::CONFIG;
