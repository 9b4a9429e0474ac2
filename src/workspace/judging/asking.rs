//! Taking the waiting messages to their models, with the built-in judge standing in meanwhile.

use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{Session, Speaker, Workspace, known_for};
use crate::Result;
use crate::judge::backlog::Run;
use crate::judge::batch::Batch;
use crate::judge::exchange::Judgement;
use crate::judge::host;
use crate::judge::reply::ModelVerdict;
use crate::judge::verdict::Verdict;
use crate::judge::waiting::{Queue, Stage, Waiting};
use crate::llm::calls::Calls;
use crate::llm::{Failure, Model, Purpose, Urgency};
use crate::store::state::State;

/// The language models' state and calls today.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JudgeStatus {
    pub calls_today: u32,
    pub calls_per_day: u32,
    pub purposes: BTreeMap<Purpose, u32>,
    /// How many messages wait for a model.
    pub waiting: usize,
    pub models: Vec<ModelState>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelState {
    pub name: String,
    /// The host whose conversations alone it judges.
    pub lent_by: Option<String>,
    /// Why its last call failed.
    pub error: Option<String>,
}

impl Workspace {
    /// `None` if the built-in judge takes every conversation.
    pub(in crate::workspace) fn judge_status(
        &self,
        now: &ZonedDateTime,
    ) -> Result<Option<JudgeStatus>> {
        let (settings, calls) = (&self.config.settings.judge, Calls::load(self.root())?);
        let state = |model: Model| ModelState {
            error: calls.trouble(&model),
            name: model.name,
            lent_by: model.lent_by,
        };
        let purposes = calls.made_on(now.date());
        let status = JudgeStatus {
            calls_today: purposes.values().sum(),
            calls_per_day: settings.calls_per_day(),
            purposes,
            waiting: Waiting::load(self.root())?.count(),
            models: settings.models().into_iter().map(state).collect(),
        };
        Ok((!status.models.is_empty()).then_some(status))
    }
}

impl Session<'_> {
    /// Asks `model` about its messages until none wait, it fails, or the day's calls are used up.
    pub(super) fn consult(&mut self, model: &Model, urgency: Urgency) -> Result<()> {
        let (workspace, root) = (self.workspace, self.workspace.root());
        let mut queue = Queue::new(&mut self.waiting, root, model, self.horizon)?;
        // After the first call, the remaining batches go at the caller's urgency too.
        let mut least = if urgency == Urgency::High { urgency } else { Urgency::Low };
        while self.caller.is_ready(model, urgency)
            && let Some(mut batch) = self.next_batch(&mut queue)?
            && (queue.has_more() || self.caller.is_ready(model, least))
        {
            let known = known_for(&batch, &mut self.known, workspace)?;
            let answer =
                self.caller.ask(model, &mut Judgement { batch: &mut batch, model, known, root });
            workspace.audit(self.now, "judge batch", batch.runs.iter().map(|run| &run.path));
            if !self.take_verdict(model, batch, answer)? {
                break;
            }
            least = urgency;
        }
        Ok(())
    }

    /// The next batch that has something to show a model.
    pub(super) fn next_batch(&mut self, queue: &mut Queue) -> Result<Option<Batch>> {
        while let Some(batch) = queue.next(&mut self.waiting, self.workspace.root())? {
            if !batch.is_blank() {
                return Ok(Some(batch));
            }
            self.judge_without_model(batch.runs)?;
        }
        Ok(None)
    }

    /// Promotes what a model made of a batch, and says whether the model answered.
    pub(super) fn take_verdict(
        &mut self,
        model: &Model,
        batch: Batch,
        answer: Result<ModelVerdict, Failure>,
    ) -> Result<bool> {
        let (name, answered) = (&model.name, answer.is_ok());
        let warnings = &mut self.outcome.warnings;
        match answer {
            Ok(reading) => {
                warnings
                    .extend(reading.dropped.iter().map(|why| t!("from {name}, {why}", name, why)));
                if reading.is_all_dropped() {
                    warnings.push(t!(
                        "the built-in judge stood in for {name}: none of its memories could be used", name
                    ));
                    self.judge_without_model(batch.runs)?;
                } else {
                    let verdicts = batch.runs.into_iter().zip(reading.verdicts);
                    let whole = |(run, verdict): (Run, Verdict)| {
                        let verdict = verdict.with_private_messages(&run);
                        (run, verdict)
                    };
                    self.promote(verdicts.map(whole).collect(), Speaker::Model)?;
                }
            }
            Err(failure) if self.caller.should_give_up(model, &failure) => {
                warnings.push(t!("the built-in judge stood in for {name}, which won't be asked about these messages again: {failure}", name, failure));
                self.judge_without_model(batch.runs)?;
            }
            Err(failure) => warnings.push(t!(
                "the built-in judge stood in for {name}, which will be asked again: {failure}",
                name,
                failure
            )),
        }
        self.save()?;
        Ok(answered)
    }

    /// Has the built-in judge stand in on unjudged messages, which go on waiting for their model.
    /// Messages for a host's model are first given some time, unless they are `urgent`.
    pub(super) fn stand_in(&mut self, urgent: impl Fn(&Run) -> bool) -> Result<()> {
        let (root, now) = (self.workspace.root(), self.now.timestamp());
        for file in self.waiting.files(root, Some(Stage::Unjudged))? {
            let mut runs = self.waiting.runs(root, &file, |_, stage| stage == Stage::Unjudged)?;
            runs.retain(|run| {
                let is_expected = self.model_for(run).is_some_and(|model| {
                    model.is_host() && !self.caller.is_out(model) && host::may_wait(run, now)
                });
                !is_expected || urgent(run)
            });
            self.promote(built_in(runs), Speaker::StandIn)?;
        }
        Ok(())
    }

    pub(super) fn judge_without_model(&mut self, runs: Vec<Run>) -> Result<bool> {
        self.promote(built_in(runs), Speaker::BuiltIn)
    }
}

fn built_in(runs: Vec<Run>) -> Vec<(Run, Verdict)> {
    let verdicts = Vec::from_iter(runs.iter().map(Verdict::built_in));
    runs.into_iter().zip(verdicts).collect()
}
