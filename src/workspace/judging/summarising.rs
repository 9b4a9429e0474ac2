//! Asking a model for the summaries of the pages whose memories changed.

use jiff::ZonedDateTime;

use super::{Session, Workspace};
use crate::Result;
use crate::llm::{Failure, Model, Question, Request, Urgency};
use crate::pages::summary::{Summarised, Summarising, SummarySentence};
use crate::store::state::State;

/// The most calls for summaries in one merge, so that the day's other calls go to conversations.
const CALLS_PER_MERGE: usize = 4;

impl Workspace {
    /// Asks for the summaries, and returns warnings. A host's model is asked when it next calls in.
    pub(in crate::workspace) fn summarise_pages(&self, now: &ZonedDateTime) -> Result<Vec<String>> {
        let mut session = Session::start(self, now)?;
        let summarised =
            session.models.clone().iter().try_for_each(|model| session.summarise(model));
        let outcome = session.finish();
        Ok(summarised.and(outcome)?.warnings)
    }
}

impl<'a> Session<'a> {
    fn summarising<'m>(&self, model: &'m Model) -> Summarising<'m>
    where
        'a: 'm,
    {
        Summarising { root: self.workspace.root(), model, today: self.now.date() }
    }

    fn summarise(&mut self, model: &Model) -> Result<()> {
        let mut question = self.summarising(model);
        if model.is_host() {
            let mut state = Summarised::load_or_start_over(question.root)?;
            state.is_owed = question.has_work()?;
            return state.save(question.root);
        }
        for _ in 0..CALLS_PER_MERGE {
            if !self.caller.is_ready(model, Urgency::Normal) || !question.has_work()? {
                break;
            }
            let answer = self.caller.ask(model, &mut question);
            if !self.take_sentences(model, answer)? {
                break;
            }
        }
        Ok(())
    }

    /// The question that a merge has left for the host's model, if it is still worth asking.
    pub(super) fn owed_summaries(&mut self, model: &Model) -> Result<Option<Request>> {
        let mut question = self.summarising(model);
        let mut state = Summarised::load_or_start_over(question.root)?;
        if !std::mem::take(&mut state.is_owed) {
            return Ok(None);
        }
        state.save(question.root)?;
        question.has_work()?.then(|| question.request()).transpose()
    }

    pub(super) fn take_summaries(&mut self, model: &Model, reply: &str) -> Result<()> {
        let question = self.summarising(model);
        let answer = self.caller.take_reply(model, &question, reply);
        self.take_sentences(model, answer).map(drop)
    }

    /// Stores a model's summaries, and returns whether it answered.
    fn take_sentences(
        &mut self,
        model: &Model,
        answer: Result<Vec<SummarySentence>, Failure>,
    ) -> Result<bool> {
        match &answer {
            Ok(sentences) => {
                let paths = self.summarising(model).take(&self.workspace.lock()?, sentences)?;
                self.workspace.audit(self.now, "summarise", paths);
            }
            Err(failure) => {
                self.outcome.warnings.push(t!(
                    "{name} did not sum up the pages: {failure}",
                    failure,
                    name = model.name
                ));
            }
        }
        Ok(answer.is_ok())
    }
}
