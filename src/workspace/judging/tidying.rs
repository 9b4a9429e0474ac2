//! The daily look that a model takes at the memories that changed.

use jiff::ZonedDateTime;
use serde_json::Value;

use super::{Judged, Session, Workspace, known};
use crate::Result;
use crate::llm::{Failure, Model, Question, Request, Urgency};
use crate::revise::Reviser;
use crate::store::decisions::Author;
use crate::store::item::Item;
use crate::store::state::State;
use crate::upkeep::tidy::{self, Tidied, Tidying};

/// Who made the change, in a memory's history.
const MODEL: &str = "model";

impl Workspace {
    /// Asks each model that has a call to spare. A host's model gets the question when it next asks.
    pub(in crate::workspace) fn tidy(&self, now: &ZonedDateTime) -> Result<Judged> {
        let mut session = Session::start(self, now)?;
        let tidied = session.models.clone().iter().try_for_each(|model| {
            session.tidy(model)?;
            session.learn_procedures(model)
        });
        let outcome = session.finish();
        tidied.and(outcome)
    }
}

impl Session<'_> {
    fn tidy(&mut self, model: &Model) -> Result<()> {
        let (root, today) = (self.workspace.root(), self.now.date());
        let mut tidied = Tidied::load_or_start_over(root)?;
        if model.is_host() {
            tidied.is_owed = true;
            return tidied.save(root);
        }
        if !self.caller.is_ready(model, Urgency::Normal) {
            return Ok(());
        }
        let memories = self.untidy(model, &mut tidied)?;
        let Some(known) = self.known.as_ref().filter(|_| !memories.is_empty()) else {
            return Ok(());
        };
        let answer = self.caller.ask(model, &mut Tidying { memories: &memories, known, today });
        self.take_changes(model, tidied, answer)
    }

    /// The question that a tick has left for the host's model, if it is still worth asking.
    pub(super) fn owed_tidying(&mut self, model: &Model) -> Result<Option<Request>> {
        let (root, today) = (self.workspace.root(), self.now.date());
        let mut tidied = Tidied::load_or_start_over(root)?;
        if !std::mem::take(&mut tidied.is_owed) {
            return Ok(None);
        }
        let memories = self.untidy(model, &mut tidied)?;
        tidied.save(root)?;
        let known = self.known.as_ref().filter(|_| !memories.is_empty());
        known.map(|known| Tidying { memories: &memories, known, today }.request()).transpose()
    }

    pub(super) fn take_tidying(&mut self, model: &Model, reply: &str) -> Result<()> {
        let (workspace, today) = (self.workspace, self.now.date());
        let known = known(&mut self.known, workspace, &workspace.lock()?)?;
        let answer = self.caller.take_reply(model, &Tidying { memories: &[], known, today }, reply);
        self.take_changes(model, Tidied::load_or_start_over(workspace.root())?, answer)
    }

    fn untidy(&mut self, model: &Model, tidied: &mut Tidied) -> Result<Vec<Item>> {
        let (workspace, today) = (self.workspace, self.now.date());
        let known = known(&mut self.known, workspace, &workspace.lock()?)?;
        known.read_logs(today);
        let memories = tidied.choose(known, workspace.root(), model, today);
        if !memories.is_empty() {
            workspace.audit(self.now, "judge batch", memories.iter().map(|memory| &memory.path));
        }
        Ok(memories)
    }

    fn take_changes(
        &mut self,
        model: &Model,
        mut tidied: Tidied,
        answer: Result<Vec<Value>, Failure>,
    ) -> Result<()> {
        let (workspace, root, today) = (self.workspace, self.workspace.root(), self.now.date());
        let warnings = &mut self.outcome.warnings;
        let changes = match answer {
            Ok(changes) => changes,
            Err(failure) => {
                warnings.push(t!(
                    "{name} did not tidy the memories: {failure}",
                    failure,
                    name = model.name
                ));
                return Ok(());
            }
        };
        let lock = workspace.lock()?;
        let known = known(&mut self.known, workspace, &lock)?;
        known.read_logs(today);
        let reviser = Reviser::new(root, &lock, Author::new(MODEL, self.now));
        let changed = tidy::apply(&changes, &tidied, known, &reviser, warnings)?;
        if !changed.is_empty() {
            workspace.audit(self.now, "tidy", changed.iter().map(|memory| &memory.path));
        }
        self.outcome.settled.extend(changed.into_iter().map(|memory| memory.id));
        tidied.note_answered(today);
        tidied.save(root)
    }
}
