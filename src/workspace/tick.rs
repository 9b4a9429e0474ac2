//! The one thing to schedule: whatever is due, or was missed.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{SignedDuration, ZonedDateTime};
use serde::Serialize;

use super::{Cleaning, ScanRequest, Workspace};
use crate::Result;
use crate::store::lock::JobLock;
use crate::store::root;
use crate::store::state::State;
use crate::text::dates;
use crate::upkeep::notice;
use crate::upkeep::schedule::{LastRun, Runs, Step};

/// How often at most a scan's time is recorded, so that an idle tick writes nothing.
const SCAN_RECORD: SignedDuration = SignedDuration::from_mins(10);

/// What a tick did.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Ticked {
    /// The steps that ran and got through.
    pub ran: Vec<Step>,
    /// The steps that failed, with the cause. They are tried again at the next tick.
    pub failed: BTreeMap<Step, String>,
    pub messages: usize,
    pub memories: usize,
    /// The IDs of the memories that a model merged, replaced, completed or retired.
    pub tidied: Vec<String>,
    /// The weekly notice, if a merge had anything to tell, and the agenda if it was sent.
    pub notice: Option<String>,
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Runs each step that is due. One that fails is recorded, and the others go on.
    #[doc(hidden)]
    pub fn tick(&self, now: &ZonedDateTime) -> Result<Ticked> {
        self.access.require_owner(t!("run upkeep"))?;
        let mut ticked = Ticked::default();
        let Some(_ticking) = JobLock::try_acquire(self.root(), "tick")? else {
            ticked
                .warnings
                .push(t!("another tick is still running, so this one did nothing").into());
            return Ok(ticked);
        };
        let mut runs = Runs::load_or_start_over(self.root())?;
        let resent = self.send_notices_again(&mut runs, now);
        ticked.warnings.extend(resent.unwrap_or_else(|error| vec![error.to_string()]));
        for &step in Step::ALL {
            let lacks_model = step == Step::Tidy && self.config.settings.judge.models().is_empty();
            let is_unwanted = step == Step::Agenda && !self.config.settings.notice.agenda;
            if lacks_model || is_unwanted || step != Step::Scan && !runs.is_due(step, now) {
                continue;
            }
            let before = runs.clone();
            let last = runs.steps.entry(step).or_default();
            match self.run_step(step, now, &mut ticked) {
                Ok(warnings) => {
                    let is_fresh = |then: &jiff::Timestamp| {
                        step == Step::Scan
                            && now.timestamp().duration_since(*then).abs() < SCAN_RECORD
                    };
                    *last = LastRun {
                        succeeded: last.succeeded.filter(is_fresh).or(Some(now.timestamp())),
                        error: warnings.first().cloned(),
                    };
                    ticked.warnings.extend(warnings);
                    ticked.ran.push(step);
                }
                Err(error) => {
                    last.error = Some(error.to_string());
                    ticked.failed.insert(step, error.to_string());
                }
            }
            runs.began.get_or_insert_with(|| {
                self.oldest_day().map_or(now.date(), |day| day.min(now.date()))
            });
            // After each step, so that a crash in the next doesn't repeat this one.
            if runs != before {
                ticked.warnings.extend(runs.save(self.root()).err().map(|error| error.to_string()));
            }
        }
        // Last, because every step may write passages.
        self.catch_up_vectors(now);
        Ok(ticked)
    }

    /// Resends unsent notices, and returns new failures. A success clears its step's error.
    fn send_notices_again(&self, runs: &mut Runs, now: &ZonedDateTime) -> Result<Vec<String>> {
        let tried = notice::send_again(self.notice_sender(now), || self.agenda_to_send(now))?;
        for (step, failure) in &tried {
            let last = runs.steps.entry(*step).or_default();
            last.error =
                last.error.take().filter(|error| !notice::is_unsent(error)).or(failure.clone());
            runs.save(self.root())?;
        }
        Ok(tried.into_iter().filter_map(|(_, failure)| failure).collect())
    }

    /// Runs one step, and returns its warnings.
    fn run_step(
        &self,
        step: Step,
        now: &ZonedDateTime,
        ticked: &mut Ticked,
    ) -> Result<Vec<String>> {
        Ok(match step {
            Step::Scan => {
                let scanned = self.scan(&ScanRequest::default(), now)?;
                (ticked.messages, ticked.memories) =
                    (scanned.captured.messages, scanned.judged.memories.len());
                scanned
                    .captured
                    .warnings
                    .into_iter()
                    .chain(scanned.captured.skipped.map(|skipped| skipped.mend))
                    .collect()
            }
            Step::Backup => self.daily_backup(now)?,
            Step::Clean => self.clean(Cleaning::ArchiveOurs, now)?.warnings,
            Step::Distill => self.distill(false, now)?.warnings,
            Step::Tidy => {
                let tidied = self.tidy(now)?;
                ticked.tidied = tidied.settled;
                tidied.warnings
            }
            Step::Merge => {
                let merged = self.merge(now)?;
                ticked.notice = merged.news.then_some(merged.notice);
                merged.warnings
            }
            Step::Agenda => {
                let (sent, failures) = self.send_agenda(now)?;
                let notices = [ticked.notice.take(), sent].into_iter().flatten();
                ticked.notice = notices.reduce(|weekly, agenda| format!("{weekly}\n\n{agenda}"));
                failures
            }
            Step::Report => self.report(step.last_due(now.datetime()).date(), now)?.warnings,
        })
    }

    fn oldest_day(&self) -> Option<Date> {
        let paths = [root::MEMORY, root::VAULT]
            .into_iter()
            .flat_map(|folder| self.root().files_under(folder).unwrap_or_default());
        paths.filter_map(|path| dates::in_path(&path)).min()
    }
}
