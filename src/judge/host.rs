//! The host's own model as the judge: one command hands out a batch, and another takes the answer.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Judge;
use super::backlog::Run;
use super::exchange::Batch;
use super::verdict::Verdict;
use crate::hash::short_hash;
use crate::promote::Known;
use crate::store::state::State;

/// The owner pays for each call.
const PACE: SignedDuration = SignedDuration::from_mins(15);
/// How long messages wait for a host that may never ask, before the built-in judge takes them.
const PATIENCE: SignedDuration = SignedDuration::from_hours(1);

/// The batch that is out. It holds no text: the messages are read again when the answer comes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Loan {
    handed_out: Option<Timestamp>,
    batch: Option<String>,
    /// For each run, the citation of its first new message and how many it had.
    runs: Vec<(String, usize)>,
}

impl State for Loan {
    const FILE: &str = "judge-batch.json";
}

impl Loan {
    pub fn is_too_soon(&self, now: Timestamp) -> bool {
        self.handed_out.is_some_and(|then| now.duration_since(then).abs() < PACE)
    }

    /// Returns the batch's ID.
    pub fn hand_out(&mut self, batch: &Batch, now: Timestamp) -> String {
        self.runs = batch
            .runs
            .iter()
            .map(|run| (run.new_messages()[0].citation(), run.new_messages().len()))
            .collect();
        self.handed_out = Some(now);
        self.batch.insert(id_of(batch)).clone()
    }

    /// The batch as it was handed out, if `waiting` still has every message of it.
    pub fn take_back(&mut self, id: &str, waiting: &[Run]) -> Option<Batch> {
        self.batch.take_if(|out| out == id)?;
        let find = |(first, count): &(String, usize)| {
            let run = waiting.iter().find(|run| run.new_messages()[0].citation() == *first)?;
            (run.new_messages().len() >= *count).then(|| run.part(0, *count))
        };
        let runs = std::mem::take(&mut self.runs).iter().map(find).collect::<Option<_>>()?;
        Some(Batch { runs }).filter(|batch| id_of(batch) == id)
    }
}

fn id_of(batch: &Batch) -> String {
    short_hash(
        &batch
            .runs
            .iter()
            .flat_map(Run::new_messages)
            .map(|message| message.citation() + " ")
            .collect::<String>(),
    )
}

pub(crate) fn may_wait(run: &Run, now: Timestamp) -> bool {
    now.duration_since(run.new_messages()[0].time).abs() < PATIENCE
}

/// An answer that has come back, to the batch whose runs it is then given.
pub(crate) struct Answer<'a>(pub &'a str);

impl Judge for Answer<'_> {
    fn judge(
        &mut self,
        runs: Vec<Run>,
        known: &Known,
        warnings: &mut Vec<String>,
    ) -> Vec<(Run, Verdict)> {
        let batch = Batch { runs };
        match batch.read_reply(self.0, known) {
            Ok(verdicts) => batch.runs.into_iter().zip(verdicts).collect(),
            Err(cause) => {
                warnings.push(format!("the built-in judge stood in for the host's model: {cause}"));
                super::BuiltIn.judge(batch.runs, known, warnings)
            }
        }
    }
}
