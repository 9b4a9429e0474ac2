//! The `[judge]` table of the config, and the models that it names.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::hash::short_hash;
use crate::net;
use crate::text::vocabulary::vocabulary;

pub const CALLS_PER_DAY: u32 = 24;
const TIMEOUT_SECONDS: u64 = 120;
/// The default context of Ollama and its like, in tokens. They silently cut a longer prompt.
const LOCAL_CONTEXT: usize = 4096;
const CONTEXT: usize = 16_000;
const SMALLEST_CONTEXT: usize = 2048;
const SHORTEST_REPLY: usize = 1500;

vocabulary! {
    pub(crate) enum Choice as "judge" {
        BuiltIn = "builtin" | "built-in",
        Endpoint = "endpoint" | "openai",
        Command = "command",
        Host = "host",
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JudgeSettings {
    #[serde(rename = "use")]
    choice: Option<Choice>,
    /// The API's base, such as `http://127.0.0.1:8080/v1`.
    pub(super) url: Option<String>,
    pub(super) model: Option<String>,
    /// The variable that holds the key.
    pub(super) api_key_env: Option<String>,
    /// More fields for the body of each request to the endpoint.
    pub(super) extra_body: Map<String, Value>,
    command: Vec<String>,
    timeout_seconds: Option<u64>,
    context_tokens: Option<usize>,
    calls_per_day: Option<u32>,
    /// The model that `setup` chose for each host's own conversations, by the host's name.
    lent: BTreeMap<String, Lent>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a command as a list, \"host\" or \"builtin\"")]
enum Lent {
    Command(Vec<String>),
    Named(Choice),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Route {
    Endpoint,
    Command(Vec<String>),
    Host,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Model {
    pub(super) route: Route,
    /// The only host whose conversations the model may see. `None` if the owner chose the model.
    pub lent_by: Option<String>,
    /// What messages call the model. It holds no secret.
    pub name: String,
    /// A hash of the model's settings, so that correcting them ends a pause.
    pub(super) key: String,
    context_tokens: usize,
}

impl JudgeSettings {
    /// The judge that the owner chose for every conversation. A `url` or a `command` is enough.
    fn choice(&self) -> Option<Choice> {
        self.choice
            .or(self.url.is_some().then_some(Choice::Endpoint))
            .or((!self.command.is_empty()).then_some(Choice::Command))
    }

    /// The owner's one model, or else those that hosts have lent.
    pub fn models(&self) -> Vec<Model> {
        let route = |choice| match choice {
            Choice::BuiltIn => None,
            Choice::Endpoint => Some(Route::Endpoint),
            Choice::Command => Some(Route::Command(self.command.clone())),
            Choice::Host => Some(Route::Host),
        };
        if let Some(choice) = self.choice() {
            return Vec::from_iter(route(choice).map(|route| self.model(route, None)));
        }
        let lent = self.lent.iter().filter_map(|(host, lent)| {
            let route = match lent {
                Lent::Command(command) => Route::Command(command.clone()),
                Lent::Named(choice) => route(*choice)?,
            };
            Some(self.model(route, Some(host.clone())))
        });
        lent.collect()
    }

    pub fn calls_per_day(&self) -> u32 {
        self.calls_per_day.unwrap_or(CALLS_PER_DAY)
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.unwrap_or(TIMEOUT_SECONDS).clamp(1, 600))
    }

    fn model(&self, route: Route, lent_by: Option<String>) -> Model {
        let url = self.url.as_deref().and_then(|url| net::parse_url("", url).ok());
        let (name, identity, is_local) = match &route {
            Route::Endpoint => (
                url.as_ref().map_or(t!("the endpoint").into(), |url| {
                    t!("the model at {host}", host = net::host(url))
                }),
                json!([self.url, self.model, self.extra_body]),
                url.is_some_and(|url| net::is_local(&url) || url.scheme_str() == Some("http")),
            ),
            Route::Command(command) => {
                let program = command.first().and_then(|path| path.rsplit(['/', '\\']).next());
                (format!("`{}`", program.unwrap_or("command")), json!(command), false)
            }
            Route::Host => (t!("the host's model").into(), json!("host"), false),
        };
        let context = self.context_tokens.unwrap_or(if is_local { LOCAL_CONTEXT } else { CONTEXT });
        Model {
            route,
            lent_by,
            name,
            key: short_hash(&identity.to_string()),
            context_tokens: context.clamp(SMALLEST_CONTEXT, 1 << 20),
        }
    }
}

impl Model {
    /// Whether the conversations of `host` may be sent to this model.
    pub fn serves(&self, host: &str) -> bool {
        self.lent_by.as_ref().is_none_or(|lender| lender == host)
    }

    /// Whether this is a host's own model, which can't be called: the host fetches the question.
    pub fn is_host(&self) -> bool {
        self.route == Route::Host
    }

    /// How long a prompt may be beside the instructions, with room left for the reply.
    pub fn prompt_tokens(&self, system: &str) -> usize {
        (self.context_tokens * 3 / 4).saturating_sub(super::tokens(system))
    }

    pub fn reply_tokens(&self) -> usize {
        (self.context_tokens / 4).clamp(SHORTEST_REPLY, CONTEXT / 4)
    }
}
