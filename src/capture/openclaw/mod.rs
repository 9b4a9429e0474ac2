//! OpenClaw: where it keeps transcripts, and what its records mean.

pub(super) mod database;
mod envelope;
pub(super) mod install;
pub(super) mod record;
pub(super) mod sessions;
mod wrappers;
