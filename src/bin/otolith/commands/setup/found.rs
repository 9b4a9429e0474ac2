//! How `setup` ends: it captures the hosts' history, and says what can now be recalled.

use otolith::Result;
use otolith::internal::{CaptureRequest, Holdings};

use crate::app::App;
use crate::terminal;

/// What can now be recalled. `captures` says whether a host was set up. Setup is done by now, so a
/// failure here is a warning.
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
    if captures {
        super::language::put_in_config(app, &workspace)?;
    }
    workspace.holdings(&now)
}

pub fn describe(found: &Holdings) -> String {
    let hosts = Vec::from_iter(found.hosts.iter().map(|(host, count)| format!("{host}: {count}")));
    let conversations = t!(
        "{count} ({hosts}), with {count2}",
        count = t!("{n} conversation" | "{n} conversations", n = found.conversations),
        hosts = hosts.join(", "),
        count2 = t!("{n} message" | "{n} messages", n = found.messages),
    );
    let lines = [
        (found.conversations, conversations),
        (found.notes, t!("{n} note" | "{n} notes", n = found.notes)),
        (found.items, t!("{n} item" | "{n} items", n = found.items)),
    ];
    let held = lines.iter().filter(|(number, _)| *number > 0);
    let mut text = match String::from_iter(held.map(|(_, line)| format!("  {line}\n"))) {
        held if held.is_empty() => t!("\nFound no conversations or notes to recall yet.\n").into(),
        held => t!("\nFound, and can now recall:\n{held}", held),
    };
    for importable in &found.importable {
        let path = importable.path.to_string_lossy();
        text += &t!(
            "Claude Code's auto-memory has {count} to bring in: otolith import {path}\n",
            count = t!("{n} memory" | "{n} memories", n = importable.items),
            path = shlex::try_quote(&path).unwrap_or_default(),
        );
    }
    text + t!(
        "To bring in your chats with ChatGPT or Claude, download their export: otolith import FILE\n"
    )
}
