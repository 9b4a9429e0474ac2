//! The workspace's health: its files, its backups, its capture and its upkeep.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::Serialize;

use super::Workspace;
use crate::Result;
use crate::backup::folder::{self, Backup};
use crate::doctor::{self, Finding, Severity};
use crate::store::state::State;
use crate::store::{skills, sources};
use crate::upkeep::schedule::{Runs, Step};

/// When a backup or a capture is overdue. Both happen at least daily, and may miss one day.
const OVERDUE: SignedDuration = SignedDuration::from_hours(48);

/// What `doctor` found.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Diagnosis {
    /// Whether there is no damage.
    pub ok: bool,
    /// What is still wrong, damage first.
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
    /// The backup made before anything was mended.
    pub backup: Option<String>,
}

#[doc(hidden)]
impl Workspace {
    /// Examines the workspace, and changes nothing.
    pub fn doctor(&self, now: &ZonedDateTime) -> Result<Diagnosis> {
        self.access.require_owner(t!("examine the workspace"))?;
        let mut findings = doctor::examine(self.root(), now.date());
        findings.extend(
            self.backup_findings(now)
                .unwrap_or_else(|error| vec![Finding::advice("backup", error.to_string())]),
        );
        // Damaged state is a finding already.
        let runs = Runs::load(self.root()).unwrap_or_default();
        findings.extend(self.capture_findings(&runs, now).unwrap_or_default());
        let failed = runs.steps.iter().filter_map(|(step, run)| {
            Some(t!("the last {step} had trouble: {error}", step, error = run.error.as_ref()?))
        });
        findings.extend(failed.map(|message| Finding::advice("upkeep", message)));
        findings.extend(
            skills::advice(
                self.root(),
                &self.config.environment,
                &self.proposed_profiles(&mut Vec::new()),
            )
            .into_iter()
            .map(|message| Finding::advice("old-skill", message)),
        );
        let model = self.model_status(false).ok().and_then(|status| status.problem);
        findings.extend(model.map(|problem| {
            Finding::advice("model", t!("search by meaning is held up: {problem}", problem))
        }));
        findings.sort_by_key(|finding| finding.severity);
        self.audit(now, "doctor", [""; 0]);
        Ok(Diagnosis {
            ok: findings.iter().all(|finding| finding.severity != Severity::Damage),
            findings,
            ..Diagnosis::default()
        })
    }

    /// Backs up, mends what is safe to mend, and looks again. Without the backup nothing is touched.
    pub fn doctor_fix(&self, now: &ZonedDateTime) -> Result<Diagnosis> {
        self.access.require_owner(t!("examine the workspace"))?;
        let lock = self.lock()?;
        let fixable: Vec<Finding> = doctor::examine(self.root(), now.date())
            .into_iter()
            .filter(|finding| finding.fixable)
            .collect();
        let backup = (!fixable.is_empty())
            .then(|| self.backup_locked(&lock, "before-fix", now))
            .transpose()?
            .map(|made| made.path);
        let (mut fixed, mut failures) = (Vec::new(), Vec::new());
        for finding in fixable {
            match finding.mend(self.root(), &lock, now.date()) {
                Ok(()) => fixed.push(finding),
                Err(error) => failures.push(error.to_string()),
            }
        }
        if backup.is_some() {
            failures.extend(self.settle(&lock, now).err().map(|error| error.to_string()));
            failures.extend(self.refresh_derived(&lock, now));
            self.audit(now, "fix", [""; 0]);
        }
        drop(lock);
        let mut diagnosis = Diagnosis { fixed, backup, ..self.doctor(now)? };
        diagnosis
            .findings
            .extend(failures.into_iter().map(|failure| Finding::advice("fix", failure)));
        Ok(diagnosis)
    }

    fn backup_findings(&self, now: &ZonedDateTime) -> Result<Vec<Finding>> {
        let (good, damaged) = folder::newest_good(self.backup_site(), now)?;
        let damaged = damaged.into_iter().map(|Backup { path, .. }| {
            let message =
                t!("the backup {path} is damaged; run `otolith backup` for a new one", path);
            Finding::damage("backup", message)
        });
        Ok(damaged.chain(self.overdue_backup(good, now)?).collect())
    }

    fn overdue_backup(&self, good: Option<Backup>, now: &ZonedDateTime) -> Result<Option<Finding>> {
        let state = match good {
            Some(backup) if is_overdue(backup.time, now) => {
                let day = day_of(backup.time, now);
                t!("the last good one is from {day}", day)
            }
            None if !sources::paths(self.root())?.is_empty() => t!("there is no good one").into(),
            _ => return Ok(None),
        };
        let message = t!(
            "a backup is overdue: {state}; run `otolith backup`, and schedule `otolith tick` to have one daily",
            state
        );
        Ok(Some(Finding::advice("backup", message)))
    }

    fn capture_findings(&self, runs: &Runs, now: &ZonedDateTime) -> Result<Vec<Finding>> {
        let health = self.capture_health()?;
        let captures = self.last_captures()?.into_values().map(|last| last.captured);
        let last = captures.chain(runs.steps.get(&Step::Scan).and_then(|run| run.succeeded)).max();
        let stopped = match last {
            Some(last) if is_overdue(last, now) => {
                let day = day_of(last, now);
                Some(t!("capture has stopped: it last ran on {day}", day))
            }
            None if health.unread > 0 => {
                Some(t!("capture has never run, though the host has transcripts").into())
            }
            _ => None,
        };
        let stopped = stopped.map(|state| {
            let message =
                t!("{state}; run `otolith scan`, and `otolith setup` to keep it going", state);
            Finding::advice("capture", message)
        });
        let skipped = health.skipped.map(|skipped| Finding::advice("capture", skipped.mend));
        let shared = health.shares_direct_messages.then(|| {
            let message =
                t!("OpenClaw's direct messages share one session, so others are answered with \
                           your chat in view; run `otolith setup openclaw` to part them");
            Finding::advice("shared-session", message.into())
        });
        let unread = health.warnings.into_iter().map(|warning| Finding::advice("capture", warning));
        Ok(shared.into_iter().chain(stopped).chain(skipped).chain(unread).collect())
    }
}

fn is_overdue(then: Timestamp, now: &ZonedDateTime) -> bool {
    now.timestamp().duration_since(then) > OVERDUE
}

fn day_of(time: Timestamp, now: &ZonedDateTime) -> jiff::civil::Date {
    now.time_zone().to_datetime(time).date()
}
