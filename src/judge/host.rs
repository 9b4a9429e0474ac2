//! The question that a host has taken away to its own model, until the answer comes.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::backlog::Run;
use super::batch::Batch;
use super::waiting::Waiting;
use crate::Result;
use crate::hash::short_hash;
use crate::llm::Purpose;
use crate::store::raw::Message;
use crate::store::root::Root;
use crate::store::state::State;

/// The least time between calls, since the owner pays for each and a host may ask after every turn.
const PACE: SignedDuration = SignedDuration::from_mins(15);
/// How long messages wait for a host before the built-in judge stands in.
const PATIENCE: SignedDuration = SignedDuration::from_hours(1);

/// The batch that is out with a host. It holds no text, which is read again when the answer comes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Loan {
    handed_out: Option<Timestamp>,
    out: Option<Lent>,
}

impl State for Loan {
    const FILE: &str = "judge-batch.json";
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Lent {
    id: String,
    pub purpose: Purpose,
    /// Each run's file, and the citations of its new messages.
    runs: Vec<(String, Vec<String>)>,
    /// The IDs of the memories that were shown.
    pub stored: Vec<String>,
}

impl Loan {
    /// Whether to hold the next batch back. A full one waits only for the previous one's answer.
    pub fn is_too_soon(&self, is_full: bool, now: Timestamp) -> bool {
        self.handed_out.is_some_and(|then| now.duration_since(then).abs() < PACE)
            && (self.out.is_some() || !is_full)
    }

    /// Returns the ID under which the answer is to come.
    pub fn hand_out(&mut self, purpose: Purpose, batch: &Batch, now: Timestamp) -> String {
        let runs = Vec::from_iter(batch.runs.iter().map(|run| (run.path.clone(), citations(run))));
        let id = short_hash(&format!("{purpose} {now} {runs:?} {:?}", batch.stored));
        self.handed_out = Some(now);
        self.out = Some(Lent { id: id.clone(), purpose, runs, stored: batch.stored.clone() });
        id
    }

    pub fn take_back(&mut self, id: &str) -> Option<Lent> {
        self.out.take_if(|out| out.id == id)
    }
}

impl Lent {
    /// The batch as it was handed out, if every message of it still waits.
    pub fn batch(self, waiting: &mut Waiting, root: &Root) -> Result<Option<Batch>> {
        let (files, mut runs) = (waiting.files(root, None)?, Vec::new());
        for (path, cited) in &self.runs {
            let file = files.iter().find(|file| file.path == *path);
            let is_cited = |message: &Message, _| cited.contains(&message.citation());
            let found = file.map(|file| waiting.runs(root, file, is_cited)).transpose()?;
            match found.into_iter().flatten().find(|run| citations(run) == *cited) {
                Some(run) => runs.push(run),
                None => return Ok(None),
            }
        }
        Ok(Some(Batch { runs, stored: self.stored }))
    }
}

fn citations(run: &Run) -> Vec<String> {
    run.new_messages().iter().map(Message::citation).collect()
}

pub(crate) fn may_wait(run: &Run, now: Timestamp) -> bool {
    now.duration_since(run.new_messages()[0].time).abs() < PATIENCE
}
