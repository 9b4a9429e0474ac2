//! The `[judge]` table of the config.

use serde::Deserialize;

use crate::text::vocabulary::vocabulary;

vocabulary! {
    pub(crate) enum Choice as "judge" {
        BuiltIn = "builtin" | "built-in",
        Endpoint = "endpoint" | "openai",
        Host = "host",
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JudgeSettings {
    #[serde(rename = "use")]
    choice: Option<Choice>,
    /// The API's base, such as `http://127.0.0.1:8080/v1`.
    pub url: Option<String>,
    pub model: Option<String>,
    /// The variable that holds the key.
    pub api_key_env: Option<String>,
    pub timeout_seconds: Option<u64>,
}

impl JudgeSettings {
    /// Giving a `url` is enough to choose the endpoint.
    pub fn choice(&self) -> Choice {
        self.choice.unwrap_or(if self.url.is_some() { Choice::Endpoint } else { Choice::BuiltIn })
    }
}
