//! Search by meaning: texts become vectors, and a passage is like a query if their vectors are.
//!
//! It is optional, and never in the way. A search embeds only its query and uses the passages'
//! vectors that are ready; whatever goes wrong leaves a search by words and a warning.

mod batch_limit;
mod batches;
mod download;
mod endpoint;
mod failure;
mod fill;
mod hub;
pub(crate) mod lending;
pub(crate) mod model;
mod origin;
mod prefixes;
mod settings;
mod shelf;
mod source;
mod vectors;

use std::path::Path;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::{SignedDuration, Timestamp};

pub(crate) use failure::ModelFailure;
pub(crate) use fill::{FillOrder, Filler, Unembedded, VectorCount, purge, remove_vectors};
pub(crate) use origin::ModelOrigin;
pub(crate) use prefixes::TextRole;
pub(crate) use settings::MeaningSettings;
pub(crate) use shelf::ModelShelf;
pub(crate) use source::{ModelChoice, ModelLocation};

use crate::store::root::Root;
use crate::{Error, Result};
use source::Encoder;
use vectors::Vectors;

/// The smallest of the multilingual models, since notes and questions are in several languages.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// How long a model or server is left alone after a failure.
const REST: SignedDuration = SignedDuration::from_secs(60);

/// How like the query each passage is.
pub(crate) struct Similarities {
    /// By passage: the cosine, or NaN where there is no vector yet.
    pub cosines: Vec<f32>,
    /// The cosine below which, for this model, a passage has nothing to do with the query.
    pub floor: f32,
}

/// What a process keeps between searches. It holds nothing until a model is used.
#[derive(Default)]
pub(crate) struct Meaning {
    encoder: Mutex<Option<Arc<Encoder>>>,
    vectors: Mutex<Vectors>,
    /// The last time-out, kept so that a server that hangs delays one search and not every search.
    stalled: Mutex<Option<(Timestamp, Error)>>,
    /// The last time that no process lent the model.
    refused: Mutex<Option<Timestamp>>,
}

impl Meaning {
    /// `passages` has the hash of each passage's text, or `None` for one that is to be left out.
    pub fn compare(
        &self,
        root: &Root,
        settings: &MeaningSettings,
        source: &ModelChoice,
        query: &[f32],
        passages: &[Option<u64>],
    ) -> Result<Similarities> {
        let mut vectors = held(&self.vectors);
        vectors.follow(root, source.id);
        if vectors.width().is_some_and(|width| width != query.len()) {
            // The server has put another model under the same name.
            remove_vectors(root)?;
            vectors.refresh();
        }
        let floor = settings.min_similarity.or(vectors.floor()).unwrap_or(1.0);
        Ok(Similarities { cosines: vectors.cosines(query, passages), floor })
    }

    /// The query's vector from the process that lends the model. A failure pauses asking it.
    pub fn borrow_query(
        &self,
        folder: &Path,
        source: &ModelChoice,
        query: &str,
        now: Timestamp,
    ) -> Option<Vec<f32>> {
        let mut refused = held(&self.refused);
        if !matches!(source.place, ModelLocation::Local(_))
            || refused.is_some_and(|since| is_resting(since, now))
        {
            return None;
        }
        let vector = lending::borrow(folder, source.id, query);
        *refused = vector.is_none().then_some(now);
        vector
    }

    pub fn embed_query(
        &self,
        source: &ModelChoice,
        query: &str,
        now: Timestamp,
    ) -> Result<Vec<f32>> {
        if let Some((_, error)) =
            held(&self.stalled).as_ref().filter(|(since, _)| is_resting(*since, now))
        {
            return Err(error.clone());
        }
        let encoder = self.encoder(source)?;
        match encoder.embed(TextRole::Query, &[query]) {
            Ok(vectors) => Ok(vectors.concat()),
            Err(error) => {
                *held(&self.stalled) = encoder.has_timed_out().then(|| (now, error.clone()));
                // The model may have been installed again by the next search.
                *held(&self.encoder) = None;
                Err(error)
            }
        }
    }

    fn encoder(&self, source: &ModelChoice) -> Result<Arc<Encoder>> {
        let mut loaded = held(&self.encoder);
        let encoder = match loaded.take().filter(|encoder| encoder.id == source.id) {
            Some(encoder) => encoder,
            None => Arc::new(source.load()?),
        };
        Ok(Arc::clone(loaded.insert(encoder)))
    }

    /// Frees the memory of a model that was removed.
    pub fn unload(&self) {
        *held(&self.encoder) = None;
        *held(&self.vectors) = Vectors::default();
    }
}

fn is_resting(since: Timestamp, now: Timestamp) -> bool {
    now.duration_since(since).abs() < REST
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
