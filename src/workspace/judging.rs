//! Taking raw messages through a judge and into memory.

mod asking;
mod handout;
mod procedures;
mod summarising;
mod tidying;

use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;

pub use asking::JudgeStatus;

use super::Workspace;
use crate::chat_exports::is_service;
use crate::judge::backlog::{self, Backlog, Run};
use crate::judge::batch;
use crate::judge::verdict::Verdict;
use crate::judge::waiting::{Stage, Waiting};
use crate::llm::{Caller, Model, Urgency};
use crate::promote::{JUDGE, Known, Memory, Promoter, note};
use crate::store::decisions::Author;
use crate::store::lock::WriteLock;
use crate::store::root;
use crate::store::skill_files;
use crate::store::state::State;
use crate::{ErrorKind, Result};

/// The outcome of judging.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Judged {
    /// The new memories.
    pub memories: Vec<Memory>,
    /// The IDs of the memories that were replaced or completed.
    pub settled: Vec<String>,
    /// How many messages were judged.
    pub judged: usize,
    /// How many are waiting for a model, whether or not the built-in judge has stood in.
    pub waiting: usize,
    /// How many older days stay raw until a backfill.
    pub unjudged_days: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub warnings: Vec<String>,
}

/// How much a backfill would judge.
#[derive(Debug, Clone, Default, Serialize)]
pub struct BackfillSize {
    pub messages: usize,
    pub days: usize,
    /// How many calls that makes to a model, if one is the judge.
    pub requests: usize,
}

/// One process's turn at judging.
struct Session<'a> {
    workspace: &'a Workspace,
    now: &'a ZonedDateTime,
    caller: Caller<'a>,
    models: Vec<Model>,
    backlog: Backlog,
    waiting: Waiting,
    /// `backlog` and `waiting` as they are on disk.
    saved: (Backlog, Waiting),
    /// The first day that is judged without a backfill.
    horizon: Date,
    /// The known memories, read when first needed, since most scans have nothing to judge.
    known: Option<Known>,
    outcome: Judged,
}

/// Whose verdict is being promoted.
#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    BuiltIn,
    /// The built-in judge, on messages that go on waiting for their model.
    StandIn,
    Model,
}

impl Workspace {
    /// Judges the recent days, the `named` conversations whatever their age and, with `backfill`, all.
    pub(super) fn judge(
        &self,
        named: &BTreeSet<(Date, String)>,
        backfill: bool,
        now: &ZonedDateTime,
    ) -> Result<Judged> {
        // A scan that found nothing must not create the workspace, whose name may be a typo.
        if !self.root().join(root::RAW).exists() {
            return Ok(Judged::default());
        }
        let mut session = Session::start(self, now)?;
        let judged = session.judge(named, backfill);
        let outcome = session.finish();
        judged.and(outcome)
    }

    /// How much of the raw layer is yet to be judged, or waits for a model.
    #[doc(hidden)]
    pub fn backfill_size(&self) -> Result<BackfillSize> {
        self.access.require_owner(t!("judge conversations"))?;
        let backlog = Backlog::load_or_start_over(self.root())?;
        let mut waiting = Waiting::load_or_start_over(self.root())?;
        let (mut size, mut days) = (BackfillSize::default(), BTreeSet::new());
        let mut add = |runs: Vec<Run>| {
            size.messages += runs.iter().map(|run| run.new_messages().len()).sum::<usize>();
            days.extend(runs.iter().map(|run| run.day));
            for model in self.config.settings.judge.models() {
                let its = runs.iter().filter(|run| model.serves(&run.opening.host)).cloned();
                size.requests += batch::batches(&Vec::from_iter(its), &model).len();
            }
        };
        for file in backlog.unfinished(self.root())? {
            add(backlog.runs(self.root(), &file)?);
        }
        for file in waiting.files(self.root(), None)? {
            add(waiting.runs(self.root(), &file, |_, _| true)?);
        }
        Ok(BackfillSize { days: days.len(), ..size })
    }
}

impl<'a> Session<'a> {
    fn start(workspace: &'a Workspace, now: &'a ZonedDateTime) -> Result<Self> {
        workspace.access.require_owner(t!("judge conversations"))?;
        let (root, settings) = (workspace.root(), &workspace.config.settings.judge);
        let caller = Caller::start(root, settings, workspace.config.environment(), now)?;
        let saved = (Backlog::load_or_start_over(root)?, Waiting::load_or_start_over(root)?);
        let (backlog, mut waiting) = saved.clone();
        let (models, horizon) = (settings.models(), backlog.horizon(now.date()));
        waiting.keep_to(&models, root)?;
        let (known, outcome) = (None, Judged::default());
        Ok(Self {
            workspace,
            now,
            caller,
            models,
            backlog,
            waiting,
            saved,
            horizon,
            known,
            outcome,
        })
    }

    fn judge(&mut self, named: &BTreeSet<(Date, String)>, backfill: bool) -> Result<()> {
        self.take_in(named, backfill)?;
        let urgency = if backfill || !named.is_empty() { Urgency::High } else { Urgency::Normal };
        for model in self.models.clone().iter().filter(|model| !model.is_host()) {
            self.consult(model, urgency)?;
        }
        self.stand_in(|run| backfill || run.is_among(named))
    }

    /// Queues each new message for its model. The built-in judge takes those with no model.
    fn take_in(&mut self, named: &BTreeSet<(Date, String)>, backfill: bool) -> Result<()> {
        let (root, progress) = (self.workspace.root(), &self.workspace.progress);
        let horizon = if backfill { Date::MIN } else { self.horizon };
        let named_days: BTreeSet<Date> = named.iter().map(|(day, _)| *day).collect();
        let (due, older): (Vec<_>, Vec<_>) = self
            .backlog
            .unfinished(root)?
            .into_iter()
            .partition(|file| file.day >= horizon || named_days.contains(&file.day));
        self.outcome.unjudged_days = older.len();

        // The horizon reaches back over a long absence, but not for imported chats.
        let recent = if backfill { Date::MIN } else { Backlog::default().horizon(self.now.date()) };
        let first_day = |run: &Run| if is_service(&run.opening.host) { recent } else { horizon };

        progress.begin(t!("Judging"), due.len() as u64);
        for file in &due {
            let (runs, left): (Vec<Run>, Vec<Run>) = (self.backlog.runs(root, file)?.into_iter())
                .partition(|run| run.is_among(named) || file.day >= first_day(run));
            let (for_model, others): (Vec<Run>, Vec<Run>) =
                runs.into_iter().partition(|run| self.model_for(run).is_some());
            for run in &for_model {
                self.waiting.set(run, Some(Stage::Unjudged));
                self.backlog.note_judged(run);
            }
            if self.judge_without_model(others)? && left.is_empty() {
                self.backlog.note_finished(file);
            }
            progress.advance(1);
        }
        progress.end();
        if !due.is_empty() {
            self.backlog.note_caught_up(self.now.date());
        }
        Ok(())
    }

    fn model_for(&self, run: &Run) -> Option<&Model> {
        self.models.iter().find(|model| model.serves(&run.opening.host))
    }

    /// Writes the verdicts, and returns whether it could. Only an I/O error is fatal, so that one
    /// bad file doesn't hold up the days after it.
    fn promote(&mut self, verdicts: Vec<(Run, Verdict)>, speaker: Speaker) -> Result<bool> {
        let Some(path) = verdicts.first().map(|(run, _)| run.path.clone()) else { return Ok(true) };
        match self.write(verdicts, speaker) {
            Err(error) if error.kind() != ErrorKind::Io => {
                self.outcome.warnings.push(t!("{path} is yet to be judged: {error}", path, error));
                Ok(false)
            }
            written => written.map(|()| true),
        }
    }

    /// Takes the write lock only after the judge, which may be slow, has answered. So it rereads
    /// what the owner changed meanwhile.
    fn write(&mut self, mut verdicts: Vec<(Run, Verdict)>, speaker: Speaker) -> Result<()> {
        let (workspace, root) = (self.workspace, self.workspace.root());
        let lock = workspace.lock()?;
        backlog::reread(workspace.root(), verdicts.iter_mut().map(|(run, _)| run))?;
        let known = known(&mut self.known, workspace, &lock)?;
        if speaker == Speaker::Model {
            verdicts.iter().for_each(|(run, _)| known.read_logs(run.day));
        }
        let mut promoter = Promoter::new(root, &lock, Author::new(JUDGE, self.now), known)?;
        for (run, verdict) in verdicts {
            if speaker == Speaker::Model && self.waiting.has_guesses(&run) {
                let shown = run.new_messages().iter().filter(|message| !message.private);
                promoter.second_opinion(&Vec::from_iter(shown.cloned()), run.day)?;
            }
            if let Some(at) = crate::judge::builtin::taken_back(&run.turns(), run.first_new) {
                promoter.take_back(&run.messages[at], run.day)?;
            }
            let candidates = verdict.candidates(&run, |message| promoter.is_forgotten(message));
            let memories = promoter.promote(&candidates)?;
            promoter.note_mentions(run.new_messages(), run.day)?;
            if !run.new_messages().iter().all(|message| promoter.is_forgotten(message)) {
                let zone = self.now.time_zone();
                note::extend(root, &lock, &run.opening, &run.path, zone, &memories)?;
            }
            let has_model = self.models.iter().any(|model| model.serves(&run.opening.host));
            // The bookmark already passed these messages if they are on the waiting list.
            if !self.waiting.has(&run) {
                self.backlog.note_judged(&run);
            }
            let waits = speaker == Speaker::StandIn && has_model;
            self.waiting.set(&run, waits.then_some(Stage::Guessed));
            self.outcome.judged += run.new_messages().len();
            self.outcome.memories.extend(memories);
        }
        self.outcome.settled.extend(promoter.finish());
        Ok(())
    }

    /// Saves the waiting list before the backlog: a crash may queue a message twice, but loses
    /// none.
    fn save(&mut self) -> Result<()> {
        if self.waiting != self.saved.1 {
            self.waiting.save(self.workspace.root())?;
        }
        if self.backlog != self.saved.0 {
            self.backlog.save(self.workspace.root())?;
        }
        self.saved = (self.backlog.clone(), self.waiting.clone());
        Ok(())
    }

    fn finish(mut self) -> Result<Judged> {
        let workspace = self.workspace;
        self.save()?;
        self.outcome.waiting = self.waiting.count();
        let texts: Vec<&str> =
            self.outcome.memories.iter().map(|memory| memory.text.as_str()).collect();
        if self.outcome.judged > 0 {
            let warnings = skill_files::after_capture(
                workspace.root(),
                &workspace.lock()?,
                self.now,
                &texts,
                true,
            );
            self.outcome.warnings.extend(warnings);
        }
        if !self.outcome.settled.is_empty() {
            self.outcome.warnings.extend(workspace.refresh_derived(&workspace.lock()?, self.now));
        }
        if self.outcome.judged > 0 {
            workspace.audit(
                self.now,
                "judge",
                self.outcome.memories.iter().map(|memory| &memory.path),
            );
        }
        self.outcome.warnings.dedup();
        Ok(self.outcome)
    }
}

/// The known memories in `slot`, read again if they are stale.
fn known<'a>(
    slot: &'a mut Option<Known>,
    workspace: &Workspace,
    _: &WriteLock,
) -> Result<&'a mut Known> {
    let known = match slot.take() {
        Some(known) if !known.is_stale()? => known,
        _ => workspace.known()?,
    };
    Ok(slot.insert(known))
}

/// As [`known`], with the log entries that a batch may settle.
fn known_for<'a>(
    batch: &batch::Batch,
    slot: &'a mut Option<Known>,
    workspace: &Workspace,
) -> Result<&'a mut Known> {
    let known = known(slot, workspace, &workspace.lock()?)?;
    batch.runs.iter().for_each(|run| known.read_logs(run.day));
    Ok(known)
}
