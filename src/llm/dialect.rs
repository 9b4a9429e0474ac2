//! The parameters that one provider takes, learned from what it refuses.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Request;

/// Enough for a model to think first, and within what most providers allow.
const TOKENS_WITH_THOUGHT: usize = 8000;

/// The parameters to send. Each field only ever changes one way, so the retries come to an end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Dialect {
    format: ReplyFormat,
    cap: Cap,
    /// Whether the cap goes by the name that OpenAI's reasoning models want.
    completion_tokens: bool,
    no_temperature: bool,
    no_thinking: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ReplyFormat {
    #[default]
    Schema,
    Object,
    Text,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Cap {
    #[default]
    Reply,
    ReplyAndThought,
    None,
}

impl Dialect {
    /// The body's optional fields. Those of `extra` win.
    pub fn fields(
        self,
        request: &Request,
        reply_tokens: usize,
        extra: &Map<String, Value>,
    ) -> Map<String, Value> {
        const CAP_NAMES: [&str; 2] = ["max_tokens", "max_completion_tokens"];
        let schema = json!({ "name": request.purpose, "strict": true, "schema": request.schema });
        let format = match self.format {
            ReplyFormat::Schema => Some(json!({ "type": "json_schema", "json_schema": schema })),
            ReplyFormat::Object => Some(json!({ "type": "json_object" })),
            ReplyFormat::Text => None,
        };
        let cap = match self.cap {
            _ if CAP_NAMES.iter().any(|name| extra.contains_key(*name)) => None,
            Cap::Reply => Some(reply_tokens),
            Cap::ReplyAndThought => Some(TOKENS_WITH_THOUGHT),
            Cap::None => None,
        };
        let ours = [
            ("temperature", (!self.no_temperature).then(|| json!(0))),
            (CAP_NAMES[usize::from(self.completion_tokens)], cap.map(Value::from)),
            ("response_format", format),
            ("enable_thinking", self.no_thinking.then(|| json!(false))),
        ];
        let ours = ours.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        ours.chain(extra.clone()).collect()
    }

    /// This dialect, with the one parameter changed that the server's `reason` names.
    pub fn mended(self, reason: &str) -> Self {
        let reason = reason.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| reason.contains(word));
        if names(&["max_completion_tokens"]) && !self.completion_tokens {
            Self { completion_tokens: true, ..self }
        } else if names(&["max_tokens", "max_completion_tokens"]) {
            Self { cap: Cap::None, ..self }
        } else if names(&["enable_thinking"]) {
            Self { no_thinking: true, ..self }
        } else if names(&["temperature"]) {
            Self { no_temperature: true, ..self }
        } else if names(&["response_format", "response format", "json_schema", "json_object"]) {
            self.with_plainer_format()
        } else {
            self
        }
    }

    /// This dialect less one parameter, for a server that doesn't say which it refuses.
    pub fn plainer(self) -> Self {
        if self.format != ReplyFormat::Text {
            self.with_plainer_format()
        } else if !self.no_temperature {
            Self { no_temperature: true, ..self }
        } else {
            Self { cap: Cap::None, ..self }
        }
    }

    /// This dialect with a higher cap, or none, for a model that ran out of tokens.
    pub fn roomier(self) -> Self {
        Self { cap: if self.cap == Cap::Reply { Cap::ReplyAndThought } else { Cap::None }, ..self }
    }

    fn with_plainer_format(self) -> Self {
        let format = if self.format == ReplyFormat::Schema {
            ReplyFormat::Object
        } else {
            ReplyFormat::Text
        };
        Self { format, ..self }
    }
}
