//! OpenClaw: where it keeps transcripts, and what its records mean.

mod calls;
pub(crate) mod database;
mod envelope;
pub(crate) mod install;
mod notes;
mod reach;
mod record;
pub(crate) mod sessions;
mod wrappers;

use super::Description;

/// Ends the heading of each block that OpenClaw puts around a message.
pub(super) const CONTEXT_MARK: &str = "⟦openclaw:ctx⟧";

pub(super) const DESCRIPTION: Description = Description {
    name: "openclaw",
    title: "OpenClaw",
    program: "openclaw",
    wiring: "A plugin and a cron job",
    folder: install::OpenClaw::state_folder,
    // OpenClaw's config says where each agent's transcripts are.
    transcripts: |_| Vec::new(),
    // Its database is a log, which is read from where the last scan stopped.
    tables: None,
    wrote: record::wrote,
    knows: record::knows,
    read: |line, _| record::read(line),
    // Its database lists the live branch.
    rewound: |_| Ok(Vec::new()),
    // Its only hook is our plugin, which has checked who is asking.
    is_attended: |_| true,
    is_typed: record::is_typed,
};
