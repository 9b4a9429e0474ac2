//! Capturing the hosts' transcripts into the raw layer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use super::Workspace;
use crate::capture::{
    self, CaptureHealth, CaptureRequest, Captured, Cursors, Host, Intake, LastCapture,
};
use crate::store::state::State;
use crate::{Config, Result};

#[doc(hidden)]
impl Workspace {
    /// Stores the messages that are new. After `Ok` they are synced, and after an error or a crash
    /// the next capture stores the rest. It takes the write lock by itself, a day at a time.
    pub fn capture(&self, request: &CaptureRequest, now: &ZonedDateTime) -> Result<Captured> {
        self.access.require_owner(t!("scan transcripts"))?;
        self.access.require_write()?;
        let take_back = |withdrawal: &_| self.take_back(withdrawal, now);
        let captured = capture::run(self.intake(), request, now, &*self.progress, take_back)?;
        if !captured.paths.is_empty() {
            self.audit(now, "scan", &captured.paths);
        }
        Ok(captured)
    }

    /// Whether the owner wants nothing captured or told in `folder`.
    pub fn excludes(&self, folder: &Path) -> Result<bool> {
        let patterns = &self.config.settings.capture.exclude;
        Ok(capture::Excluded::new(patterns, &self.config.environment)?.has(folder))
    }

    /// Whether a sender on a chat channel is the owner.
    pub fn is_owners_chat(&self, channel: &str, sender: &str) -> bool {
        capture::is_owner(self.intake(), channel, sender)
    }

    /// Whether capture is keeping up. It writes nothing.
    pub fn capture_health(&self) -> Result<CaptureHealth> {
        self.access.require_owner(t!("see what was captured"))?;
        capture::health(self.intake())
    }

    /// When each host last gave a new message.
    pub fn last_captures(&self) -> Result<BTreeMap<Host, LastCapture>> {
        self.access.require_owner(t!("see what was captured"))?;
        Ok(Cursors::load(self.root())?.hosts)
    }

    /// The hosts' own files that hold any of `conversations`, or `text` in any letter case.
    pub fn transcripts_holding(
        &self,
        conversations: &[String],
        text: Option<&str>,
    ) -> Result<Vec<PathBuf>> {
        self.access.require_owner(t!("search transcripts"))?;
        Ok(capture::transcripts_holding(self.intake(), conversations, text))
    }

    pub(super) fn intake(&self) -> Intake<'_> {
        let Config { root, environment, settings, .. } = &self.config;
        Intake { root, environment, settings: &settings.capture, owners: &settings.owners }
    }
}
