//! Makes the vectors that are missing, and erases those whose text is gone.

use rustc_hash::FxHashSet;

use super::batch_limit;
use super::prefixes::TextRole;
use super::settings::MeaningSettings;
use super::source::{Encoder, ModelChoice};
use super::vectors::{self, Vectors};
use crate::store::root::Root;
use crate::{Environment, Progress, Result};

/// About a second of work, which is all that an interruption loses.
const PASSAGES_PER_STEP: usize = 32;
/// Vectors of edited texts are cleared away once they are this many, and a third of the file.
const SPARE_RECORDS: usize = 1000;

/// A passage's hash, and the handle by which the caller can read its text.
pub(crate) struct Unembedded<T> {
    pub hash: u64,
    pub handle: T,
}

/// Two fillers start from opposite ends, and so share the work without coordinating.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FillOrder {
    Forwards,
    Backwards,
}

/// How many passages have a vector.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct VectorCount {
    pub ready: usize,
    pub missing: usize,
}

pub(crate) struct Filler<'a> {
    root: &'a Root,
    settings: &'a MeaningSettings,
    environment: &'a Environment,
    source: &'a ModelChoice,
    /// Read before the passages are listed, so that nothing is appended after a purge in between.
    vectors: Vectors,
    encoder: Option<Encoder>,
}

impl<'a> Filler<'a> {
    pub fn new(
        root: &'a Root,
        settings: &'a MeaningSettings,
        environment: &'a Environment,
        source: &'a ModelChoice,
    ) -> Self {
        let vectors = Vectors::open(root, source.id);
        Self { root, settings, environment, source, vectors, encoder: None }
    }

    pub fn coverage<T>(&self, passages: &[Unembedded<T>]) -> VectorCount {
        let ready = passages.iter().filter(|passage| self.vectors.has(passage.hash)).count();
        VectorCount { ready, missing: passages.len() - ready }
    }

    /// Loads the model and makes the file. The passages must be listed after this.
    pub fn prepare(&mut self) -> Result<()> {
        batch_limit::recall(self.root, self.source);
        let encoder = self.source.load()?;
        let (width, floor) = encoder.measure()?;
        self.vectors.create(self.root, width, floor)?;
        self.encoder = Some(encoder);
        Ok(())
    }

    pub fn is_prepared(&self) -> bool {
        self.encoder.is_some()
    }

    /// Whether there is still a file to fill. A cache that was deleted is not brought back.
    pub fn is_wanted(&self) -> bool {
        self.vectors.width().is_some() && self.source.is_chosen(self.settings, self.environment)
    }

    /// Ends early, without an error, if the model or the file is replaced meanwhile.
    pub fn fill<T>(
        &mut self,
        passages: &[Unembedded<T>],
        order: FillOrder,
        read: impl Fn(&T) -> Result<String>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut seen = FxHashSet::default();
        let mut missing = Vec::from_iter(
            passages.iter().filter(|p| !self.vectors.has(p.hash) && seen.insert(p.hash)),
        );
        if order == FillOrder::Backwards {
            missing.reverse();
        }
        progress.begin(t!("Making vectors"), missing.len() as u64);
        for step in missing.chunks(PASSAGES_PER_STEP) {
            let Some(encoder) = self.encoder.as_ref().filter(|_| self.is_wanted()) else { break };
            let wanted =
                Vec::from_iter(step.iter().filter(|passage| !self.vectors.has(passage.hash)));
            let texts: Vec<String> =
                wanted.iter().map(|passage| read(&passage.handle)).collect::<Result<_>>()?;
            let made = encoder
                .embed_each(TextRole::Passage, &Vec::from_iter(texts.iter().map(String::as_str)))?;
            batch_limit::remember(self.root, self.source);
            // A text that a server refuses, while it takes others, gets a zero vector.
            let width = self.vectors.width().unwrap_or_default();
            let made = made.into_iter().map(|made| made.unwrap_or_else(|_| vec![0.0; width]));
            if !self
                .vectors
                .append(&Vec::from_iter(wanted.iter().map(|passage| passage.hash).zip(made)))?
            {
                break;
            }
            progress.advance(step.len() as u64);
        }
        Ok(())
    }

    /// Drops the vectors of old texts once they are many. `passages` must be all that there are.
    pub fn tidy<T>(&self, passages: &[Unembedded<T>]) -> Result<()> {
        let spare = self.vectors.record_count().saturating_sub(passages.len());
        if spare < SPARE_RECORDS.max(passages.len() / 2) {
            return Ok(());
        }
        vectors::keep_only(self.root, &passages.iter().map(|passage| passage.hash).collect())
    }
}

/// Erases the vector of every text whose hash is not in `live`, which is called only if needed.
pub(crate) fn purge(root: &Root, live: impl FnOnce() -> Result<Vec<u64>>) -> Result<()> {
    if !root.join(vectors::FOLDER).is_dir() {
        return Ok(());
    }
    vectors::keep_only(root, &live().unwrap_or_default().into_iter().collect())
}

pub(crate) fn remove_vectors(root: &Root) -> Result<()> {
    vectors::keep_only(root, &FxHashSet::default())
}
