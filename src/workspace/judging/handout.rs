//! The exchange with a host's model: one command hands out a question, and another takes the answer.

use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{Judged, Session, Workspace, known_for};
use crate::judge::batch::Batch;
use crate::judge::exchange::Judgement;
use crate::judge::host::Loan;
use crate::judge::waiting::Queue;
use crate::llm::{self, Model, Purpose, Question, Request, Urgency};
use crate::store::root;
use crate::store::state::State;
use crate::{Error, Result, limits};

/// A question for the host's model.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handout {
    /// `None` when there is nothing to ask.
    pub batch: Option<String>,
    #[serde(flatten)]
    pub request: Option<ModelRequest>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    pub purpose: Purpose,
    pub system: &'static str,
    pub prompt: String,
    pub max_tokens: usize,
}

#[doc(hidden)]
impl Workspace {
    /// Hands out the oldest messages that wait for the host's model, within the day's cap. With
    /// `paced`, a batch that isn't full is held back for a while after the previous batch.
    pub fn hand_out_batch(&self, paced: bool, now: &ZonedDateTime) -> Result<Handout> {
        self.access.require_owner(t!("judge conversations"))?;
        let Some(model) = self.host_model().filter(|_| self.root().join(root::STATE).exists())
        else {
            return Ok(Handout::default());
        };
        let mut session = Session::start(self, now)?;
        let handout =
            session.take_in(&BTreeSet::new(), false).and_then(|()| session.hand_out(&model, paced));
        session.finish().and(handout)
    }

    /// Takes the model's reply. If it is nonsense or empty, the built-in judge stands in.
    pub fn take_answer(&self, id: &str, reply: &str, now: &ZonedDateTime) -> Result<Judged> {
        limits::check(t!("the reply"), reply, llm::REPLY_BYTES)?;
        let mut session = Session::start(self, now)?;
        let taken = session.take_answer(id, reply);
        let outcome = session.finish();
        taken.and(outcome)
    }

    fn host_model(&self) -> Option<Model> {
        self.config.settings.judge.models().into_iter().find(Model::is_host)
    }
}

impl Session<'_> {
    fn hand_out(&mut self, model: &Model, paced: bool) -> Result<Handout> {
        let (root, now) = (self.workspace.root(), self.now.timestamp());
        let mut loan = Loan::load_or_start_over(root)?;
        if !self.caller.is_ready(model, if paced { Urgency::Normal } else { Urgency::High }) {
            return Ok(Handout::default());
        }
        let mut queue = Queue::new(&mut self.waiting, root, model, self.horizon)?;
        let batch = self.next_batch(&mut queue)?;
        let is_full = queue.has_more();
        let may_go = !loan.is_too_soon(is_full, now)
            && (is_full || self.caller.is_ready(model, Urgency::Low));
        let question = if may_go || !paced { self.question(model, batch)? } else { None };
        let Some((batch, Request { purpose, system, prompt, .. })) = question else {
            return Ok(Handout::default());
        };
        self.caller.hand_out(model, purpose)?;
        let id = loan.hand_out(purpose, &batch, now);
        loan.save(root)?;
        let request = ModelRequest { purpose, system, prompt, max_tokens: model.reply_tokens() };
        Ok(Handout { batch: Some(id), request: Some(request) })
    }

    fn question(
        &mut self,
        model: &Model,
        batch: Option<Batch>,
    ) -> Result<Option<(Batch, Request)>> {
        let (workspace, root) = (self.workspace, self.workspace.root());
        let Some(mut batch) = batch else {
            let mut owed = self.owed_tidying(model)?;
            if owed.is_none() {
                owed = self.owed_procedure(model)?;
            }
            if owed.is_none() {
                owed = self.owed_summaries(model)?;
            }
            return Ok(owed.map(|request| (Batch::default(), request)));
        };
        let known = known_for(&batch, &mut self.known, workspace)?;
        let request = Judgement { batch: &mut batch, model, known, root }.request()?;
        workspace.audit(self.now, "judge batch", batch.runs.iter().map(|run| &run.path));
        Ok(Some((batch, request)))
    }

    fn take_answer(&mut self, id: &str, reply: &str) -> Result<()> {
        let (workspace, root) = (self.workspace, self.workspace.root());
        let gone = || {
            Error::conflict(t!("that batch is not out, or its messages were forgotten meanwhile"))
                .hint(t!("ask for the next with `otolith judge batch`"))
        };
        let model = &workspace.host_model().ok_or_else(gone)?;
        let mut loan = Loan::load_or_start_over(root)?;
        let lent = loan.take_back(id).ok_or_else(gone)?;
        if lent.purpose == Purpose::Tidy {
            return self.take_tidying(model, reply).and_then(|()| loan.save(root));
        }
        if lent.purpose == Purpose::Summary {
            return self.take_summaries(model, reply).and_then(|()| loan.save(root));
        }
        if lent.purpose == Purpose::Procedure {
            return self.take_procedure_reply(model, reply).and_then(|()| loan.save(root));
        }
        let mut batch = lent.batch(&mut self.waiting, root)?.ok_or_else(gone)?;
        let known = known_for(&batch, &mut self.known, workspace)?;
        let question = Judgement { batch: &mut batch, model, known, root };
        let answer = self.caller.take_reply(model, &question, reply);
        self.take_verdict(model, batch, answer)?;
        loan.save(root)?;
        self.stand_in(|_| false)
    }
}
