//! The messages that wait for a model. The list holds their IDs, and the raw layer their text.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::backlog::{Backlog, RawFile, Run};
use super::batch::{self, Batch};
use crate::Result;
use crate::llm::Model;
use crate::store::raw::Message;
use crate::store::root::Root;
use crate::store::state::State;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Waiting {
    /// The hosts that had lent a model when the list was last checked. `None` stands for all hosts.
    lenders: Vec<Option<String>>,
    /// Each message's stage, by raw file and then by citation.
    files: BTreeMap<String, BTreeMap<String, Stage>>,
    /// The unjudged messages that were part of a role-play, which may have begun on an earlier day.
    in_play: BTreeSet<String>,
}

impl State for Waiting {
    const FILE: &str = "model-waiting.json";
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Stage {
    Unjudged,
    /// The built-in judge has stood in.
    Guessed,
}

impl Waiting {
    pub fn count(&self) -> usize {
        self.files.values().map(BTreeMap::len).sum()
    }

    pub fn has(&self, run: &Run) -> bool {
        let first = run.new_messages()[0].citation();
        self.files.get(&run.path).is_some_and(|stages| stages.contains_key(&first))
    }

    /// Whether the built-in judge has stood in for any of the run's new messages.
    pub fn has_guesses(&self, run: &Run) -> bool {
        let stage = |message: &Message| self.files.get(&run.path)?.get(&message.citation());
        run.new_messages().iter().any(|message| stage(message) == Some(&Stage::Guessed))
    }

    /// Puts a run's new messages at `stage`, or takes them off the list.
    pub fn set(&mut self, run: &Run, stage: Option<Stage>) {
        let stages = self.files.entry(run.path.clone()).or_default();
        for message in run.new_messages() {
            let citation = message.citation();
            if stage == Some(Stage::Unjudged) && run.in_play.contains(&message.id) {
                self.in_play.insert(citation.clone());
            } else {
                self.in_play.remove(&citation);
            }
            match stage {
                Some(stage) => stages.insert(citation, stage),
                None => stages.remove(&citation),
            };
        }
        self.files.retain(|_, stages| !stages.is_empty());
    }

    /// Stops waiting for removed models, so the stand-in's guesses at their messages stand.
    pub fn keep_to(&mut self, models: &[Model], root: &Root) -> Result<()> {
        let lenders = Vec::from_iter(models.iter().map(|model| model.lent_by.clone()));
        if lenders != self.lenders {
            let is_left = |message: &Message, stage| {
                stage == Stage::Guessed && !models.iter().any(|model| model.serves(&message.host))
            };
            for file in self.files(root, Some(Stage::Guessed))? {
                self.runs(root, &file, is_left)?.iter().for_each(|run| self.set(run, None));
            }
            self.lenders = lenders;
        }
        Ok(())
    }

    /// The files with a message at that stage, or at any, oldest first.
    pub fn files(&mut self, root: &Root, stage: Option<Stage>) -> Result<Vec<RawFile>> {
        if self.files.is_empty() {
            return Ok(Vec::new());
        }
        let mut files = Backlog::default().unfinished(root)?;
        self.files.retain(|path, _| files.iter().any(|file| file.path == *path));
        files.retain(|file| {
            let mut stages = self.files.get(&file.path).into_iter().flat_map(BTreeMap::values);
            stages.any(|its| stage.is_none_or(|stage| *its == stage))
        });
        Ok(files)
    }

    /// The runs of a file's waiting messages that are `wanted`. Forgotten messages leave the list.
    pub fn runs(
        &mut self,
        root: &Root,
        file: &RawFile,
        wanted: impl Fn(&Message, Stage) -> bool,
    ) -> Result<Vec<Run>> {
        let Some(stages) = self.files.get_mut(&file.path) else { return Ok(Vec::new()) };
        let mut all = Backlog::default().runs(root, file)?;
        let present: BTreeSet<String> =
            all.iter().flat_map(Run::new_messages).map(Message::citation).collect();
        stages.retain(|citation, _| present.contains(citation));
        let mut runs = Vec::new();
        for run in &mut all {
            let played = run.messages.iter().filter(|said| self.in_play.contains(&said.citation()));
            run.in_play.extend(played.map(|said| said.id.clone()));
            let waits = Vec::from_iter(run.new_messages().iter().map(|message| {
                stages.get(&message.citation()).is_some_and(|stage| wanted(message, *stage))
            }));
            let mut skip = 0;
            for stretch in waits.chunk_by(|a, b| a == b) {
                runs.extend(stretch[0].then(|| run.part(skip, stretch.len())));
                skip += stretch.len();
            }
        }
        self.files.retain(|_, stages| !stages.is_empty());
        Ok(runs)
    }
}

/// One model's batches, read from the raw layer as they are needed.
pub(crate) struct Queue<'a> {
    model: &'a Model,
    files: VecDeque<RawFile>,
    batches: VecDeque<Batch>,
}

impl<'a> Queue<'a> {
    /// Days before `recent` come last, so that a backfill doesn't hold up today's talk.
    pub fn new(waiting: &mut Waiting, root: &Root, model: &'a Model, recent: Date) -> Result<Self> {
        let mut files = waiting.files(root, None)?;
        files.sort_by_key(|file| file.day < recent);
        Ok(Self { model, files: files.into(), batches: VecDeque::new() })
    }

    pub fn next(&mut self, waiting: &mut Waiting, root: &Root) -> Result<Option<Batch>> {
        while self.batches.len() < 2
            && let Some(file) = self.files.pop_front()
        {
            let mut runs = self.batches.pop_front().unwrap_or_default().runs;
            runs.extend(waiting.runs(root, &file, |message, _| self.model.serves(&message.host))?);
            self.batches = batch::batches(&runs, self.model).into();
        }
        Ok(self.batches.pop_front())
    }

    /// Whether the last batch was full, with more messages behind it.
    pub fn has_more(&self) -> bool {
        !self.batches.is_empty()
    }
}
