//! From the hosts' transcripts to the raw layer, each message once.
//!
//! A reader in [`crate::hosts`] turns records into events, a [`thread`] picks the owner's turns out of them,
//! and the [`writer`] appends those that `vault/raw/` lacks. The raw files are the only proof of
//! capture: cursors just save reading, and are stored last.

mod backlog;
mod changed;
mod clean;
mod cursors;
mod discover;
mod excluded;
pub(crate) mod exported;
mod file;
mod folders;
mod holding;
mod owners;
mod privacy;
mod rewind;
mod scan;
mod stored;
mod thread;
mod unread;
mod work;
mod writer;

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use backlog::CaptureHealth;
pub(crate) use backlog::health;
pub(crate) use cursors::Cursors;
pub use cursors::LastCapture;
pub(crate) use excluded::Excluded;
pub(crate) use folders::folders_of;
pub(crate) use holding::transcripts_holding;
pub use owners::Skipped;
pub(crate) use privacy::Withdrawal;
pub(crate) use scan::run;
pub(crate) use unread::unread;

use crate::Environment;
pub(crate) use crate::hosts::Host;
pub(crate) use crate::hosts::openclaw::install::OpenClaw;
use crate::hosts::{event, lines, openclaw};
use crate::store::root::Root;

/// `[capture]` in the config.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CaptureSettings {
    /// The hosts to read besides OpenClaw, which is always read.
    pub hosts: Vec<Host>,
    /// Globs of the folders in which nothing is captured or told.
    pub exclude: Vec<String>,
    /// Whether what the agent did is kept. By default it is.
    pub actions: Option<bool>,
}

/// Where transcripts are looked for, whose messages count, and where they go.
#[derive(Clone, Copy)]
pub(crate) struct Intake<'a> {
    pub root: &'a Root,
    pub environment: &'a Environment,
    pub settings: &'a CaptureSettings,
    /// Senders whose messages are the owner's, as `channel:id` or a bare ID.
    pub owners: &'a [String],
}

/// What to read. If it names no file, every transcript that can be found is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CaptureRequest {
    /// Files that the owner named. Every direct message in them is the owner's.
    pub transcripts: Vec<PathBuf>,
    /// Files that a host's hook named. They are read as if they had been found.
    pub reported: Vec<PathBuf>,
}

/// What a capture did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Captured {
    /// How many messages were new.
    pub messages: usize,
    /// The time of the latest new message.
    pub newest: Option<Timestamp>,
    /// How many of the new messages had a secret masked.
    pub masked: usize,
    /// The raw files that they went to.
    pub paths: BTreeSet<String>,
    /// How many transcripts were looked at.
    pub transcripts: usize,
    /// The raw days and conversations of the messages in the owner's named files, new or not.
    #[serde(skip)]
    pub named: BTreeSet<(Date, String)>,
    /// Every conversation that OpenClaw was ever told to forget.
    #[serde(skip)]
    pub tombstoned: BTreeSet<String>,
    /// Messages that wait for the owner to be known.
    pub skipped: Option<Skipped>,
    pub warnings: Vec<String>,
}

/// Whether a sender on a chat channel is the owner.
pub(crate) fn is_owner(intake: Intake, channel: &str, id: &str) -> bool {
    let sender = event::Sender { channel: Some(channel.into()), id: Some(id.into()), name: None };
    discover::Search::is_owner(intake, &sender)
}

/// A hash of a list of texts that stays the same across releases and machines.
fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> u128 {
    use sha2::Digest;
    let mut hash = sha2::Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().take(16).fold(0, |sum, byte| sum << 8 | u128::from(*byte))
}
