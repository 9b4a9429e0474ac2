//! An OpenAI-compatible embeddings server.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Response, Uri};

use super::prefixes::TextRole;
use super::settings::MeaningSettings;
use crate::net::Setback;
use crate::text::secrets;
use crate::{Environment, Error, ErrorKind, Result, net};

/// The time allowed for a query. A search is waiting for it, while nobody waits for passages.
const QUERY_TIME: Duration = Duration::from_secs(3);
const PASSAGES_TIME: Duration = Duration::from_secs(120);
const ANSWER_BYTES: u64 = 32 << 20;
const MAX_WIDTH: usize = 16_384;
const REASON_CHARS: usize = 200;

#[derive(Clone)]
pub(crate) struct EmbeddingServer {
    url: Uri,
    model: String,
    key_variable: String,
    key: Option<String>,
    agent: Arc<OnceLock<Result<Agent>>>,
    timed_out: Arc<AtomicBool>,
    /// The most texts that the server is known to take at once.
    pub(super) batch_limit: Arc<AtomicUsize>,
}

pub(super) struct FailedRequest {
    pub fault: ServerFault,
    pub error: Error,
}

#[derive(Clone, Copy)]
pub(super) enum ServerFault {
    /// The texts are too many or too long, or one is not allowed.
    Refused,
    /// The server failed, as Ollama does on a text for which its model gives no numbers.
    Choked,
    Busy(Setback),
    Lasting,
}

impl From<Error> for FailedRequest {
    fn from(error: Error) -> Self {
        Self { fault: ServerFault::Lasting, error }
    }
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl EmbeddingServer {
    /// `None` if the config names no server.
    pub fn of(settings: &MeaningSettings, environment: &Environment) -> Result<Option<Self>> {
        let (url, model) = match (&settings.url, &settings.model) {
            (Some(url), Some(model)) => (url, model.clone()),
            (None, None) => return Ok(None),
            _ => {
                return Err(Error::invalid(t!(
                    "[meaning] in the config needs both `url` and `model`, or neither"
                ))
                .hint(t!("set both for a server; `otolith model install` chooses a local model")));
            }
        };
        let key_variable = settings.key_variable();
        Ok(Some(Self {
            url: net::parse_url(
                t!("`url` under [meaning] in the config"),
                &net::with_route(url, "/embeddings"),
            )?,
            key: environment.get(&key_variable).map(|key| key.trim().to_string()),
            agent: Arc::default(),
            timed_out: Arc::default(),
            batch_limit: Arc::new(usize::MAX.into()),
            key_variable,
            model,
        }))
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn host(&self) -> &str {
        net::host(&self.url)
    }

    pub fn identity(&self) -> String {
        format!("{}{} {}", self.host(), self.url.path(), self.model)
    }

    pub fn has_timed_out(&self) -> bool {
        self.timed_out.load(Ordering::Relaxed)
    }

    fn agent(&self) -> Result<&Agent> {
        self.agent.get_or_init(|| net::agent(&self.url, None)).as_ref().map_err(Error::clone)
    }

    pub(super) fn request(
        &self,
        role: TextRole,
        texts: &[&str],
    ) -> Result<Vec<Vec<f32>>, FailedRequest> {
        let limit = if role == TextRole::Query { QUERY_TIME } else { PASSAGES_TIME };
        let request = self.agent()?.post(&self.url);
        let mut request = request.config().timeout_global(Some(limit)).max_redirects(0).build();
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let unreachable = |cause| {
            self.timed_out.store(matches!(cause, ureq::Error::Timeout(_)), Ordering::Relaxed);
            self.failure(
                ErrorKind::Io,
                &t!(
                    "didn't answer{by_way_of}: {cause}",
                    cause,
                    by_way_of = net::by_way_of(&self.url)
                ),
            )
        };
        let mut response =
            request.send_json(json!({"model": self.model, "input": texts})).map_err(unreachable)?;
        let body = response
            .body_mut()
            .with_config()
            .limit(ANSWER_BYTES)
            .read_to_vec()
            .map_err(unreachable)?;
        if !response.status().is_success() {
            return Err(self.refusal(&response, &body));
        }
        vectors(&body, texts.len()).ok_or_else(|| {
            self.failure(ErrorKind::Io, t!("didn't answer with one vector for each text")).into()
        })
    }

    fn refusal(&self, response: &Response<ureq::Body>, body: &[u8]) -> FailedRequest {
        let status = response.status().as_u16();
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let reason = [&body["error"]["message"], &body["error"], &body["message"]]
            .into_iter()
            .find_map(Value::as_str);
        let reason =
            secrets::mask_known(reason.unwrap_or(t!("no reason given")), self.key.as_slice()).text;
        let answered = t!(
            "answered {status} ({value})",
            status,
            value = String::from_iter(reason.chars().take(REASON_CHARS))
        );
        let fault = match status {
            400 | 413 | 422 => ServerFault::Refused,
            500 => ServerFault::Choked,
            // OpenAI also answers 429 when the account is empty, and waiting won't help with that.
            _ if body["error"]["type"] == "insufficient_quota" => ServerFault::Lasting,
            _ => Setback::of(response.status(), response.headers())
                .map_or(ServerFault::Lasting, ServerFault::Busy),
        };
        let error = match status {
            401 | 403 => self
                .failure(ErrorKind::Denied, &answered)
                .hint(t!("check the key in ${key_variable}", key_variable = self.key_variable)),
            _ => self.failure(ErrorKind::Io, &answered),
        };
        FailedRequest { fault, error }
    }

    fn failure(&self, kind: ErrorKind, what: &str) -> Error {
        Error::new(kind, t!("the embeddings server at {host} {what}", what, host = self.host()))
            .hint(t!("check the server, and [meaning] in the config"))
    }
}

fn vectors(body: &[u8], count: usize) -> Option<Vec<Vec<f32>>> {
    let Answer { mut data } = serde_json::from_slice(body).ok()?;
    data.sort_by_key(|entry| entry.index);
    let width = data.first()?.embedding.len();
    let whole = data.len() == count && data.iter().all(|entry| entry.embedding.len() == width);
    (whole && (1..=MAX_WIDTH).contains(&width))
        .then(|| data.into_iter().map(|entry| entry.embedding).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_are_put_in_order_and_checked() {
        let body = br#"{"data": [{"index": 1, "embedding": [0, 1]}, {"index": 0, "embedding": [1, 0.5]}]}"#;
        assert_eq!(vectors(body, 2), Some(vec![vec![1.0, 0.5], vec![0.0, 1.0]]));
        assert_eq!(vectors(body, 3), None);
        assert_eq!(vectors(br#"{"data": [{"embedding": [1]}, {"embedding": [1, 2]}]}"#, 2), None);
        assert_eq!(vectors(br#"{"data": [{"embedding": []}]}"#, 1), None);
    }
}
