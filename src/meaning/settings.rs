//! The `[meaning]` table of the config.

use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MeaningSettings {
    /// `false` keeps this workspace to words, whatever model the user has installed.
    pub(super) enabled: Option<bool>,
    /// An OpenAI-compatible server, which takes the place of the installed model.
    pub(super) url: Option<String>,
    pub(super) model: Option<String>,
    /// The variable that holds the server's key.
    pub(super) api_key_env: Option<String>,
    pub(super) query_prefix: Option<String>,
    pub(super) passage_prefix: Option<String>,
    /// Takes the place of the measured floor.
    pub(super) min_similarity: Option<f32>,
}

impl MeaningSettings {
    pub fn key_variable(&self) -> String {
        self.api_key_env.clone().unwrap_or("OTOLITH_EMBEDDINGS_KEY".into())
    }
}
