//! What a model's small JSON files say about how to run it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::ModelFlaw;

pub(super) const CONFIG: &str = "config.json";
const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const SENTENCE: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
pub(super) const OPTIONAL_FILES: [&str; 4] = [MODULES, POOLING, SENTENCE, PROMPTS];

/// Attention's cost grows with the square of the length, and a passage is never longer than this.
const MAX_TOKENS: usize = 512;
/// Ten times the depth of the largest BERT.
const MAX_LAYERS: usize = 256;

pub(crate) struct Card {
    pub(super) architecture: Architecture,
    pub(super) pooling: Pooling,
    pub(super) max_tokens: usize,
    pub(super) lowercase: bool,
    /// Text to put before an input, by its role, such as `query`.
    pub prompts: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct Architecture {
    model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub vocab_size: usize,
    #[serde(default = "default_epsilon")]
    pub layer_norm_eps: f32,
}

fn default_epsilon() -> f32 {
    1e-12
}

/// How the tokens' vectors become the text's.
#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Mean,
    FirstToken,
}

/// The settings that tell a variant of BERT from the one that is implemented.
#[derive(Deserialize)]
struct Variant {
    model_type: Option<String>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
    prompts: BTreeMap<String, String>,
}

impl Card {
    pub fn read(folder: &Path) -> Result<Self, ModelFlaw> {
        let architecture = Architecture::read(folder)?;
        for module in read_json::<Vec<Module>>(folder, MODULES)?.unwrap_or_default() {
            let kind = module.r#type.rsplit('.').next().unwrap_or_default();
            if !["Transformer", "Pooling", "Normalize"].contains(&kind) {
                return Err(t!("it has a {kind} stage, which otolith doesn't run", kind));
            }
        }
        let sentence: SentenceConfig = read_json(folder, SENTENCE)?.unwrap_or_default();
        Ok(Self {
            pooling: Pooling::read(folder)?,
            max_tokens: sentence
                .max_seq_length
                .unwrap_or(MAX_TOKENS)
                .clamp(3, architecture.max_tokens()),
            lowercase: sentence.do_lower_case,
            prompts: read_json::<SentenceConfig>(folder, PROMPTS)?.unwrap_or_default().prompts,
            architecture,
        })
    }
}

impl Architecture {
    fn read(folder: &Path) -> Result<Self, ModelFlaw> {
        let variant: Variant = read_required(folder, CONFIG)?;
        let settings: [(_, _, &[&str]); 3] = [
            ("architecture", variant.model_type, &["bert", "xlm-roberta"]),
            ("activation", variant.hidden_act, &["gelu"]),
            ("position encoding", variant.position_embedding_type, &["absolute"]),
        ];
        for (setting, value, supported) in settings {
            if let Some(value) = value.filter(|value| !supported.contains(&value.as_str())) {
                return Err(t!(
                    "its {setting} is {value:?}, and otolith runs {supported}",
                    setting,
                    value,
                    supported = supported.join(" and ")
                ));
            }
        }
        let shape: Self = read_required(folder, CONFIG)?;
        let possible = shape.hidden_size > 0
            && shape.intermediate_size > 0
            && shape.hidden_size.is_multiple_of(shape.num_attention_heads)
            && shape.num_hidden_layers <= MAX_LAYERS
            && shape.max_tokens() >= 3;
        if possible { Ok(shape) } else { Err(t!("{config} has impossible sizes", config = CONFIG)) }
    }

    /// RoBERTa counts positions from just past its padding token's ID.
    pub fn first_position(&self) -> usize {
        if self.model_type == "xlm-roberta" { 2 } else { 0 }
    }

    pub fn max_tokens(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position()).min(MAX_TOKENS)
    }
}

impl Pooling {
    /// A plain transformer, which has no such file, is pooled by the mean.
    fn read(folder: &Path) -> Result<Self, ModelFlaw> {
        let settings: BTreeMap<String, serde_json::Value> =
            read_json(folder, POOLING)?.unwrap_or_default();
        // Older files have a flag for each mode; newer ones name the mode.
        let flagged = settings.iter().filter(|(_, on)| **on == true);
        let mut modes: Vec<&str> =
            flagged.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect();
        modes.extend(
            settings.get("pooling_mode").map(|mode| mode.as_str().unwrap_or(t!("several modes"))),
        );
        match modes[..] {
            [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::FirstToken),
            _ => Err(t!(
                "it pools by {modes}, and otolith by the mean or the first token",
                modes = modes.join(" and ")
            )),
        }
    }
}

pub(super) fn read_required<T: DeserializeOwned>(
    folder: &Path,
    name: &str,
) -> Result<T, ModelFlaw> {
    read_json(folder, name)?.ok_or_else(|| t!("it has no {name}", name))
}

fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>, ModelFlaw> {
    let bytes = match fs::read(folder.join(name)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|cause| t!("can't read {name}: {cause}", name, cause))?,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    serde_json::from_str(&text).map_err(|cause| t!("{name} is not valid: {cause}", name, cause))
}
