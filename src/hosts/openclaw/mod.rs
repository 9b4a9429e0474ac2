//! OpenClaw: where it keeps transcripts, and what its records mean.

pub(crate) mod database;
mod envelope;
pub(crate) mod install;
mod record;
pub(crate) mod sessions;
mod wrappers;

use super::Description;

pub(super) const DESCRIPTION: Description = Description {
    name: "openclaw",
    title: "OpenClaw",
    program: "openclaw",
    wiring: "A plugin and a cron job",
    folder: install::OpenClaw::state_folder,
    // Its config says where each agent's are.
    transcripts: &[],
    wrote: record::wrote,
    read: record::read,
};
