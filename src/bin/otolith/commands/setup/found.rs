//! How `setup` ends: it captures the hosts' history, and says what can now be recalled.

use otolith::Result;
use otolith::internal::{CaptureRequest, Holdings};

use crate::app::App;
use crate::terminal::{self, count};

/// `captures` says whether a host was set up. That is done by now, so a failure here is a warning.
pub fn take_stock(app: &App, captures: bool) -> Option<Holdings> {
    holdings(app, captures).inspect_err(|error| terminal::warn(&[error.to_string()])).ok()
}

/// Nothing is judged here, so `setup` calls no model.
fn holdings(app: &App, captures: bool) -> Result<Holdings> {
    let (workspace, now) = app.open()?;
    if captures {
        let captured = workspace.capture(&CaptureRequest::default(), &now)?;
        terminal::warn(&captured.warnings);
        terminal::warn(captured.skipped.map(|skipped| skipped.mend).as_slice());
        if captured.messages > 0 {
            workspace.prepare_recall()?;
        }
    }
    workspace.holdings(&now)
}

pub fn describe(found: &Holdings) -> String {
    let hosts = Vec::from_iter(found.hosts.iter().map(|(host, count)| format!("{host}: {count}")));
    let conversations = format!(
        "{} ({}), with {}",
        count(found.conversations, "conversation", "conversations"),
        hosts.join(", "),
        count(found.messages, "message", "messages"),
    );
    let lines = [
        (found.conversations, conversations),
        (found.notes, count(found.notes, "note", "notes")),
        (found.items, count(found.items, "item", "items")),
    ];
    let held = lines.iter().filter(|(number, _)| *number > 0);
    let mut text = match String::from_iter(held.map(|(_, line)| format!("  {line}\n"))) {
        held if held.is_empty() => "\nFound no conversations or notes to recall yet.\n".into(),
        held => format!("\nFound, and can now recall:\n{held}"),
    };
    for importable in &found.importable {
        let path = importable.path.to_string_lossy();
        text += &format!(
            "Claude Code's auto-memory has {} to bring in: otolith import {}\n",
            count(importable.items, "memory", "memories"),
            shlex::try_quote(&path).unwrap_or_default(),
        );
    }
    text + "To bring in your chats with ChatGPT or Claude, download their export: otolith import FILE\n"
}
