//! A scan: capture what is new, purge what the host has forgotten, and judge.

use std::path::PathBuf;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{Judged, Workspace};
use crate::Result;
use crate::capture::{CaptureRequest, Captured};

/// What [`Workspace::scan`] reads. The default is every transcript of the agents that use the workspace.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ScanRequest {
    /// Only these files. Their direct messages count as the owner's, and they are judged whole.
    pub transcripts: Vec<PathBuf>,
    /// Also judge what is older than 14 days.
    pub backfill: bool,
}

/// What a scan did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Scanned {
    /// What went into the raw layer, and any warnings.
    #[serde(flatten)]
    pub captured: Captured,
    /// What the judge made of it.
    #[serde(flatten)]
    pub judged: Judged,
    /// How many conversations were erased because the owner had the host forget them.
    pub purged: usize,
}

impl Workspace {
    /// Captures each new message exactly once, and promotes what is worth keeping.
    ///
    /// After an error or a crash, the next scan does the rest.
    pub fn scan(&self, request: &ScanRequest, now: &ZonedDateTime) -> Result<Scanned> {
        self.catch_up(now);
        let capture = CaptureRequest {
            transcripts: request.transcripts.clone(),
            ..CaptureRequest::default()
        };
        self.finish_scan(self.capture(&capture, now)?, request.backfill, now)
    }

    /// The rest of a scan, for a caller that has made the capture itself.
    #[doc(hidden)]
    pub fn finish_scan(
        &self,
        mut captured: Captured,
        backfill: bool,
        now: &ZonedDateTime,
    ) -> Result<Scanned> {
        captured.warnings.extend(self.take_in_merges(now));
        let purged = self.purge(&captured.tombstoned, &mut captured.warnings, now)?;
        let mut judged = self.judge(&captured.named, backfill, now)?;
        captured.warnings.append(&mut judged.warnings);
        Ok(Scanned { captured, judged, purged })
    }
}
