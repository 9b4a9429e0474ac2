//! The daily look for work that has become a routine.

use super::{Session, known};
use crate::Result;
use crate::judge::procedures::{Asking, Owed, Procedure, Routine, routines};
use crate::llm::{Failure, Model, Question, Request, Urgency};
use crate::promote::{JUDGE, Promoter};
use crate::store::decisions::Author;
use crate::store::state::State;

/// How many routines a model is asked about a day, so that a long history doesn't use up the calls.
const ROUTINES_A_DAY: usize = 2;

impl Session<'_> {
    /// Asks `model` to write routines up as procedures. A host's model is asked at its next call.
    pub(super) fn learn_procedures(&mut self, model: &Model) -> Result<()> {
        if !self.caller.is_ready(model, Urgency::Normal) {
            return Ok(());
        }
        for routine in self.unsettled(model)?.iter().take(ROUTINES_A_DAY) {
            if model.is_host() {
                return Owed { is_owed: true, routine: None }.save(self.workspace.root());
            }
            if self.caller.is_ready(model, Urgency::Normal) {
                self.note_shown(routine);
                let answer = self.caller.ask(model, &mut Asking { routine, model });
                self.take_procedure(model, &routine.name(), answer)?;
            }
        }
        Ok(())
    }

    pub(super) fn owed_procedure(&mut self, model: &Model) -> Result<Option<Request>> {
        let root = self.workspace.root();
        if !Owed::load_or_start_over(root)?.is_owed {
            return Ok(None);
        }
        let routine = self.unsettled(model)?.into_iter().next();
        Owed { is_owed: false, routine: routine.as_ref().map(Routine::name) }.save(root)?;
        routine.iter().for_each(|routine| self.note_shown(routine));
        routine.map(|routine| Asking { routine: &routine, model }.request()).transpose()
    }

    pub(super) fn take_procedure_reply(&mut self, model: &Model, reply: &str) -> Result<()> {
        let name = Owed::load_or_start_over(self.workspace.root())?.routine.unwrap_or_default();
        let Some(routine) = self.still_unsettled(model, &name)? else { return Ok(()) };
        let answer = self.caller.take_reply(model, &Asking { routine: &routine, model }, reply);
        self.take_procedure(model, &name, answer)
    }

    fn take_procedure(
        &mut self,
        model: &Model,
        name: &str,
        answer: Result<Option<Procedure>, Failure>,
    ) -> Result<()> {
        if let Err(failure) = &answer {
            self.outcome.warnings.push(t!(
                "{name} wrote no procedure: {failure}",
                failure,
                name = model.name
            ));
            if !self.caller.should_give_up(model, failure) {
                return Ok(());
            }
        }
        let Some(routine) = self.still_unsettled(model, name)? else { return Ok(()) };
        let skill = self.promoting(|promoter| routine.settle(answer.ok().flatten(), promoter))?;
        if let Some(skill) = skill {
            let workspace = self.workspace;
            workspace.audit(self.now, "procedure", [&skill.path]);
            self.outcome.warnings.extend(workspace.refresh_derived(&workspace.lock()?, self.now));
        }
        Ok(())
    }

    /// Reads the routine again, since the owner may have taken something back while the model ran.
    fn still_unsettled(&mut self, model: &Model, name: &str) -> Result<Option<Routine>> {
        Ok(self.unsettled(model)?.into_iter().find(|routine| routine.name() == name))
    }

    fn unsettled(&mut self, model: &Model) -> Result<Vec<Routine>> {
        let mut routines = routines(self.workspace.root())?;
        routines.retain(|routine| routine.may_go_to(model));
        if !routines.is_empty() {
            self.promoting(|promoter| {
                promoter.read_all_claims()?;
                routines.retain(|routine| !routine.is_settled(promoter));
                Ok(())
            })?;
        }
        Ok(routines)
    }

    fn promoting<T>(&mut self, work: impl FnOnce(&mut Promoter) -> Result<T>) -> Result<T> {
        let (workspace, lock) = (self.workspace, self.workspace.lock()?);
        let known = known(&mut self.known, workspace, &lock)?;
        let author = Author::new(JUDGE, self.now);
        let mut promoter = Promoter::new(workspace.root(), &lock, author, known)?;
        let done = work(&mut promoter)?;
        self.outcome.settled.extend(promoter.finish());
        Ok(done)
    }

    fn note_shown(&self, routine: &Routine) {
        self.workspace.audit(self.now, "judge batch", routine.paths());
    }
}
