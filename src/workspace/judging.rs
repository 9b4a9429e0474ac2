//! Taking raw messages through a judge and into memory.

use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;

use super::Workspace;
use crate::judge::backlog::{self, Backlog, Run};
use crate::judge::host::{self, Answer, Loan};
use crate::judge::{self, Choice, Judge, exchange};
use crate::promote::{JUDGE, Known, Memory, Promoter, note};
use crate::store::decisions::Author;
use crate::store::lock::{JobLock, WriteLock};
use crate::store::state::State;
use crate::store::{root, skills};
use crate::{Error, Result, limits};

/// What judging came to.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Judged {
    /// What was news.
    pub memories: Vec<Memory>,
    /// The IDs of the items that were replaced or completed.
    pub settled: Vec<String>,
    /// How many messages were judged.
    pub judged: usize,
    /// How many are waiting for the host's model.
    pub waiting: usize,
    /// How many older days stay raw until a backfill.
    pub unjudged_days: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub warnings: Vec<String>,
}

/// A batch for the host's model.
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
    pub system: &'static str,
    pub prompt: String,
    pub max_tokens: usize,
}

/// How much a backfill would judge.
#[derive(Debug, Clone, Default, Serialize)]
pub struct BackfillSize {
    pub messages: usize,
    pub days: usize,
    /// How many calls that makes to the endpoint, if one is the judge.
    pub requests: usize,
}

/// One process's turn at judging.
struct Session<'a> {
    workspace: &'a Workspace,
    now: &'a ZonedDateTime,
    backlog: Backlog,
    /// Read when first needed, since most scans have nothing to judge.
    known: Option<Known>,
    outcome: Judged,
    _turn: JobLock,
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
        let before = session.backlog.clone();
        let horizon = if backfill { Date::MIN } else { before.horizon(now.date()) };
        let named_days: BTreeSet<Date> = named.iter().map(|(day, _)| *day).collect();
        let (due, older): (Vec<_>, Vec<_>) = before
            .unfinished(self.root())?
            .into_iter()
            .partition(|file| file.day >= horizon || named_days.contains(&file.day));
        session.outcome.unjudged_days = older.len();
        let lends_model = self.config.settings.judge.choice() == Choice::Host && !backfill;
        let mut judge = judge::for_scan(&self.config, &mut session.outcome.warnings);

        self.progress.begin("Judging", due.len() as u64);
        for file in &due {
            let all = session.backlog.runs(self.root(), file)?;
            let overdue: BTreeSet<String> = all
                .iter()
                .filter(|run| !host::may_wait(run, now.timestamp()))
                .map(|run| run.opening.conversation.clone())
                .collect();
            let waits = |run: &Run| lends_model && !overdue.contains(&run.opening.conversation);
            let (runs, left): (Vec<Run>, Vec<Run>) = all
                .into_iter()
                .partition(|run| run.is_among(named) || file.day >= horizon && !waits(run));
            session.outcome.waiting += left
                .iter()
                .filter(|run| waits(run))
                .map(|run| run.new_messages().len())
                .sum::<usize>();
            // One file that can't be written to must not hold up the days after it.
            match session.judge(judge.as_mut(), runs) {
                Ok(()) if left.is_empty() => session.backlog.note_finished(file),
                Ok(()) => {}
                Err(error) if error.kind() == crate::ErrorKind::Io => {
                    return session.finish(&before).and(Err(error));
                }
                Err(error) => session
                    .outcome
                    .warnings
                    .push(format!("{} is yet to be judged: {error}", file.path)),
            }
            self.progress.advance(1);
        }
        self.progress.end();
        if !due.is_empty() {
            session.backlog.note_caught_up(now.date());
        }
        session.finish(&before)
    }

    /// How much of the raw layer is yet to be judged.
    #[doc(hidden)]
    pub fn backfill_size(&self) -> Result<BackfillSize> {
        self.access.require_owner("judge conversations")?;
        let backlog = Backlog::load_or_start_over(self.root())?;
        let mut size = BackfillSize::default();
        for file in backlog.unfinished(self.root())? {
            let runs = backlog.runs(self.root(), &file)?;
            size.messages += runs.iter().map(|run| run.new_messages().len()).sum::<usize>();
            size.days += usize::from(!runs.is_empty());
            if self.config.settings.judge.choice() == Choice::Endpoint {
                size.requests += exchange::batches(&runs).len();
            }
        }
        Ok(size)
    }

    /// The oldest messages that wait for the host's model. With `paced`, at most one batch in 15 minutes.
    #[doc(hidden)]
    pub fn hand_out_batch(&self, paced: bool, now: &ZonedDateTime) -> Result<Handout> {
        let mut session = Session::start(self, now)?;
        let mut loan = Loan::load_or_start_over(self.root())?;
        let lends_model = self.config.settings.judge.choice() == Choice::Host;
        let batch = exchange::batches(&session.waiting()?).into_iter().next();
        let Some(batch) =
            batch.filter(|_| !paced || lends_model && !loan.is_too_soon(now.timestamp()))
        else {
            return Ok(Handout::default());
        };
        let prompt = batch.prompt(known(&mut session.known, self, &self.lock()?)?);
        let id = loan.hand_out(&batch, now.timestamp());
        loan.save(self.root())?;
        self.audit(now, "judge batch", batch.runs.iter().map(|run| &run.path));
        Ok(Handout {
            batch: Some(id),
            request: Some(ModelRequest {
                system: exchange::SYSTEM,
                prompt,
                max_tokens: exchange::MOST_TOKENS,
            }),
        })
    }

    /// Takes the model's reply to a batch. If it is nonsense, the built-in judge takes the batch.
    #[doc(hidden)]
    pub fn take_answer(&self, batch: &str, reply: &str, now: &ZonedDateTime) -> Result<Judged> {
        limits::check("the reply", reply, exchange::REPLY_BYTES)?;
        let mut session = Session::start(self, now)?;
        let before = session.backlog.clone();
        let mut loan = Loan::load_or_start_over(self.root())?;
        let batch = loan.take_back(batch, &session.waiting()?).ok_or_else(|| {
            Error::conflict(
                "that batch is not out, or its messages were judged or forgotten meanwhile",
            )
            .hint("ask for the next with `otolith judge batch`")
        })?;
        let judged = session.judge(&mut Answer(reply), batch.runs);
        let outcome = session.finish(&before);
        judged.and(loan.save(self.root())).and(outcome)
    }
}

impl<'a> Session<'a> {
    fn start(workspace: &'a Workspace, now: &'a ZonedDateTime) -> Result<Self> {
        workspace.access.require_owner("judge conversations")?;
        let turn = JobLock::acquire(workspace.root(), "judge")?;
        let backlog = Backlog::load_or_start_over(workspace.root())?;
        Ok(Self { workspace, now, backlog, known: None, outcome: Judged::default(), _turn: turn })
    }

    fn waiting(&self) -> Result<Vec<Run>> {
        let (root, horizon) = (self.workspace.root(), self.backlog.horizon(self.now.date()));
        let files = self.backlog.unfinished(root)?.into_iter().filter(|file| file.day >= horizon);
        Ok(files.map(|file| self.backlog.runs(root, &file)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The judge may be slow, so the write lock is taken only once it has spoken, and what
    /// the owner changed meanwhile is read again.
    fn judge(&mut self, judge: &mut dyn Judge, runs: Vec<Run>) -> Result<()> {
        if runs.is_empty() {
            return Ok(());
        }
        let (workspace, config) = (self.workspace, &self.workspace.config);
        let shown = known(&mut self.known, workspace, &workspace.lock()?)?;
        let mut verdicts = judge.judge(runs, shown, &mut self.outcome.warnings);
        let lock = workspace.lock()?;
        backlog::reread(workspace.root(), verdicts.iter_mut().map(|(run, _)| run))?;
        let known = known(&mut self.known, workspace, &lock)?;
        let mut promoter = Promoter::new(&config.root, &lock, Author::new(JUDGE, self.now), known)?;
        for (run, verdict) in verdicts {
            let memories = promoter
                .promote(&verdict.candidates(&run, |message| promoter.is_forgotten(message)))?;
            if !run.new_messages().iter().all(|message| promoter.is_forgotten(message)) {
                note::extend(
                    &config.root,
                    &lock,
                    &run.opening,
                    &run.path,
                    self.now.time_zone(),
                    &memories,
                )?;
            }
            self.backlog.note_judged(&run);
            self.outcome.judged += run.new_messages().len();
            self.outcome.memories.extend(memories);
        }
        self.outcome.settled.extend(promoter.finish());
        Ok(())
    }

    fn finish(mut self, before: &Backlog) -> Result<Judged> {
        let workspace = self.workspace;
        if self.backlog != *before {
            self.backlog.save(workspace.root())?;
        }
        let texts: Vec<&str> =
            self.outcome.memories.iter().map(|memory| memory.text.as_str()).collect();
        if self.outcome.judged > 0 {
            let warnings =
                skills::after_capture(workspace.root(), &workspace.lock()?, self.now, &texts, true);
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

/// The items as they are now.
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
