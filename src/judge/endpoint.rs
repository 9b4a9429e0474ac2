//! Any OpenAI-compatible chat endpoint as the judge.

use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Uri;

use super::backlog::{self, Run};
use super::exchange::{self, Batch};
use super::verdict::Verdict;
use super::{BuiltIn, Judge};
use crate::promote::Known;
use crate::store::root::Root;
use crate::{Config, Error, Result, net};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const DEFAULT_TIMEOUT_SECONDS: u64 = 60;
/// After this many batches in a row have failed, the rest of the scan doesn't wait for the endpoint.
const PATIENCE: usize = 2;

pub(super) struct Endpoint {
    root: Root,
    url: Uri,
    agent: Agent,
    model: String,
    key: Option<String>,
    /// Whether to send the parameters that some servers refuse.
    strict: bool,
    failures_in_a_row: usize,
}

/// Why an attempt failed, in words that quote nothing that the server sent.
struct Failure {
    cause: String,
    retry_after: Option<Duration>,
}

impl From<&str> for Failure {
    fn from(cause: &str) -> Self {
        Self { cause: cause.into(), retry_after: None }
    }
}

impl Endpoint {
    pub fn new(config: &Config) -> Result<Self> {
        let settings = &config.settings.judge;
        let base = settings
            .url
            .as_deref()
            .ok_or_else(|| Error::invalid("[judge] has no url").hint("add one to the config"))?;
        let url = net::parse_url("[judge] url", &net::with_route(base, "/chat/completions"))?;
        let timeout = Duration::from_secs(
            settings.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).clamp(1, 600),
        );
        let key =
            config.environment.get(settings.api_key_env.as_deref().unwrap_or("OTOLITH_JUDGE_KEY"));
        Ok(Self {
            agent: net::agent(&url, Some(timeout)),
            root: config.root.clone(),
            url,
            model: settings.model.clone().unwrap_or_else(|| "default".into()),
            key: key.map(|key| key.trim().to_string()),
            strict: true,
            failures_in_a_row: 0,
        })
    }

    fn ask(&mut self, batch: &mut Batch, known: &Known) -> Result<Vec<Verdict>, String> {
        let mut attempt = 0;
        loop {
            // The owner may have withdrawn some of it while an earlier request was out.
            backlog::reread(&self.root, batch.runs.iter_mut())
                .map_err(|error| error.to_string())?;
            let prompt = batch.prompt(known);
            let failure =
                match self.post(&prompt).and_then(|reply| Ok(batch.read_reply(&reply, known)?)) {
                    Ok(verdicts) => return Ok(verdicts),
                    Err(failure) => failure,
                };
            attempt += 1;
            if attempt == ATTEMPTS {
                return Err(failure.cause);
            }
            std::thread::sleep(
                failure.retry_after.unwrap_or(FIRST_PAUSE * attempt).min(LONGEST_PAUSE),
            );
        }
    }

    fn post(&mut self, prompt: &str) -> Result<String, Failure> {
        let messages = json!([{ "role": "system", "content": exchange::SYSTEM }, { "role": "user", "content": prompt }]);
        let mut body = json!({ "model": self.model, "messages": messages });
        if self.strict {
            body["temperature"] = 0.into();
            body["max_tokens"] = exchange::MOST_TOKENS.into();
            let schema =
                json!({ "name": "memories", "strict": true, "schema": exchange::schema() });
            body["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
        }
        let mut request = self.agent.post(&self.url);
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let mut response = request.send_json(&body).map_err(|error| match error {
            ureq::Error::Timeout(_) => "it did not answer in time",
            _ => "it could not be reached",
        })?;
        let status = response.status();
        if !status.is_success() {
            self.strict &= !matches!(status.as_u16(), 400 | 422);
            let seconds = response
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse().ok());
            return Err(Failure {
                cause: format!("it answered {status}"),
                retry_after: seconds.map(Duration::from_secs),
            });
        }
        let reply = response
            .body_mut()
            .with_config()
            .limit(exchange::REPLY_BYTES as u64)
            .read_json::<Value>();
        let text = reply.ok().and_then(|reply| {
            Some(reply.pointer("/choices/0/message/content")?.as_str()?.to_string())
        });
        Ok(text.ok_or("its answer was no chat completion")?)
    }
}

impl Judge for Endpoint {
    fn judge(
        &mut self,
        runs: Vec<Run>,
        known: &Known,
        warnings: &mut Vec<String>,
    ) -> Vec<(Run, Verdict)> {
        let mut judged = Vec::new();
        for mut batch in exchange::batches(&runs) {
            match (self.failures_in_a_row < PATIENCE).then(|| self.ask(&mut batch, known)) {
                Some(Ok(verdicts)) => {
                    self.failures_in_a_row = 0;
                    judged.extend(batch.runs.into_iter().zip(verdicts));
                    continue;
                }
                Some(Err(cause)) => {
                    self.failures_in_a_row += 1;
                    let host = net::host(&self.url);
                    warnings.push(format!("the built-in judge stood in for the one at {host}: {cause}; check [judge] in the config"));
                }
                None => {}
            }
            judged.extend(BuiltIn.judge(batch.runs, known, warnings));
        }
        judged
    }
}
