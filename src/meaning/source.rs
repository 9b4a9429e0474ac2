//! Where vectors come from: the installed model, or a server that the config names.

use xxhash_rust::xxh3::xxh3_64;

use super::batches::{self, Made};
use super::endpoint::EmbeddingServer;
use super::model::Embedder;
use super::prefixes::{Prefixes, TextRole};
use super::settings::MeaningSettings;
use super::shelf::{Installed, ModelShelf};
use crate::store::root;
use crate::text::secrets;
use crate::{Environment, Error, Result};

/// Sentences that have nothing to do with one another.
const UNRELATED: [&str; 5] = [
    "How deep is the lake?",
    "Who composed this symphony?",
    "The printer needs a new cartridge.",
    "Tomatoes grow best in full sun.",
    "这双鞋小了半码。",
];
/// How far from unrelated towards identical a passage must be to count as related. The floor comes
/// to 0.30 for MiniLM and 0.80 for E5, whose cosines all lie above 0.7.
const FLOOR_SHARE: f32 = 0.27;
const HIGHEST_FLOOR: f32 = 0.85;

/// A choice of model. Making one reads a small file and loads nothing.
#[derive(Clone)]
pub(crate) struct ModelChoice {
    /// Differs whenever the vectors would.
    pub id: u64,
    pub place: ModelLocation,
    prefixes: Prefixes,
}

#[derive(Clone)]
pub(crate) enum ModelLocation {
    Local(Installed),
    Remote(EmbeddingServer),
}

impl ModelChoice {
    /// `None` if search by meaning is off.
    pub fn of(settings: &MeaningSettings, environment: &Environment) -> Result<Option<Self>> {
        if settings.enabled == Some(false) {
            return Ok(None);
        }
        let (place, identity, prefixes) = match EmbeddingServer::of(settings, environment)? {
            Some(endpoint) => {
                let (identity, prefixes) =
                    (endpoint.identity(), Prefixes::by_name(endpoint.model()));
                (ModelLocation::Remote(endpoint), identity, prefixes)
            }
            None => {
                let Ok(shelf) = ModelShelf::of(environment) else { return Ok(None) };
                let Some(model) = shelf.installed()? else { return Ok(None) };
                let (identity, prefixes) = (model.id.clone(), model.prefixes.clone());
                (ModelLocation::Local(model), identity, prefixes)
            }
        };
        let prefixes = Prefixes {
            query: settings.query_prefix.clone().unwrap_or(prefixes.query),
            passage: settings.passage_prefix.clone().unwrap_or(prefixes.passage),
        };
        let id =
            xxh3_64(format!("{identity}\n{}\n{}", prefixes.query, prefixes.passage).as_bytes());
        Ok(Some(Self { id, place, prefixes }))
    }

    /// Whether this is still the chosen model: the user may have changed or removed it.
    pub fn is_chosen(&self, settings: &MeaningSettings, environment: &Environment) -> bool {
        Self::of(settings, environment)
            .is_ok_and(|chosen| chosen.is_some_and(|chosen| chosen.id == self.id))
    }

    /// Private notes never leave the machine.
    pub fn may_read(&self, path: &str) -> bool {
        matches!(self.place, ModelLocation::Local(_)) || !root::is_private(path)
    }

    pub fn load(&self) -> Result<Encoder> {
        let engine = match &self.place {
            ModelLocation::Local(installed) => {
                let model =
                    Embedder::load(&installed.folder).map_err(|fault| installed.damaged(&fault))?;
                Engine::Local(Box::new(model), installed.clone())
            }
            ModelLocation::Remote(endpoint) => Engine::Remote(endpoint.clone()),
        };
        Ok(Encoder { id: self.id, engine, prefixes: self.prefixes.clone() })
    }
}

/// A chosen model, loaded and ready for use.
pub(crate) struct Encoder {
    pub id: u64,
    engine: Engine,
    prefixes: Prefixes,
}

enum Engine {
    Local(Box<Embedder>, Installed),
    Remote(EmbeddingServer),
}

impl Encoder {
    /// One vector of unit length for each text. Secrets are masked first, so none is sent or encoded.
    pub fn embed(&self, role: TextRole, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed_each(role, texts)?.into_iter().collect()
    }

    /// As [`Self::embed`], but a text that a server refuses fails alone.
    pub(super) fn embed_each(&self, role: TextRole, texts: &[&str]) -> Result<Vec<Made>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let prefix =
            if role == TextRole::Query { &self.prefixes.query } else { &self.prefixes.passage };
        let masked = texts.iter().map(|text| secrets::mask(text.trim()).text);
        let inputs: Vec<String> = masked.map(|text| format!("{prefix}{text}")).collect();
        let mut vectors = match &self.engine {
            Engine::Local(model, installed) => {
                let vectors = model.embed(&inputs).map_err(|fault| installed.damaged(&fault))?;
                vectors.into_iter().map(Ok).collect()
            }
            Engine::Remote(endpoint) => batches::embed(endpoint, role, &inputs)?,
        };
        for vector in vectors.iter_mut().flatten() {
            let length = dot(vector, vector).sqrt();
            if !length.is_finite() {
                return Err(Error::damaged(t!(
                    "the model gave a vector that is not made of numbers"
                ))
                .hint(t!("install it again, or choose another")));
            }
            vector.iter_mut().for_each(|value| *value /= length.max(f32::MIN_POSITIVE));
        }
        Ok(vectors)
    }

    pub fn has_timed_out(&self) -> bool {
        matches!(&self.engine, Engine::Remote(endpoint) if endpoint.has_timed_out())
    }

    /// The width of the model's vectors, and the cosine below which it means "unrelated". Models
    /// differ too much in that for a constant.
    pub fn measure(&self) -> Result<(usize, f32)> {
        let vectors = self.embed(TextRole::Passage, &UNRELATED)?;
        let pairs = vectors
            .iter()
            .enumerate()
            .flat_map(|(n, a)| vectors[..n].iter().map(move |b| dot(a, b)));
        let cosines: Vec<f32> = pairs.collect();
        let unrelated = cosines.iter().sum::<f32>().max(0.0) / cosines.len() as f32;
        Ok((vectors[0].len(), (unrelated + FLOOR_SHARE * (1.0 - unrelated)).min(HIGHEST_FLOOR)))
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
