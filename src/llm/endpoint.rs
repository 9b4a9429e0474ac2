//! Any OpenAI-compatible chat endpoint as the model.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};
use ureq::Agent;
use ureq::http::Uri;

use super::calls::LONGEST_WAIT;
use super::dialect::Dialect;
use super::{Failure, Fault, JudgeSettings, Model, REPLY_BYTES, Request};
use crate::{Environment, Error, Result, net};

pub(super) struct Endpoint<'a> {
    url: Uri,
    agent: Agent,
    settings: &'a JudgeSettings,
    key: Option<&'a str>,
    reply_tokens: usize,
    /// A failed `post` changes the dialect if another request might do better.
    pub dialect: Dialect,
    /// Whether the server has answered this dialect before.
    is_proven: bool,
}

impl<'a> Endpoint<'a> {
    pub fn new(
        settings: &'a JudgeSettings,
        environment: &'a Environment,
        model: &Model,
        proven: Option<Dialect>,
    ) -> Result<Self> {
        let base = settings.url.as_deref().ok_or_else(|| {
            Error::invalid(t!("[judge] has no url")).hint(t!("add one to the config"))
        })?;
        let url = net::parse_url("[judge] url", &net::with_route(base, "/chat/completions"))?;
        let key = environment.get(settings.api_key_env.as_deref().unwrap_or("OTOLITH_JUDGE_KEY"));
        Ok(Self {
            agent: net::agent(&url, Some(settings.timeout()))?,
            url,
            settings,
            key: key.map(str::trim).filter(|key| !key.is_empty()),
            reply_tokens: model.reply_tokens(),
            dialect: proven.unwrap_or_default(),
            is_proven: proven.is_some(),
        })
    }

    pub fn post(&mut self, request: &Request, now: Timestamp) -> Result<String, Failure> {
        let mut body = self.fields(self.dialect, request);
        body.insert("model".into(), self.settings.model.as_deref().unwrap_or("default").into());
        let system = json!({ "role": "system", "content": request.system });
        body.insert(
            "messages".into(),
            json!([system, { "role": "user", "content": request.prompt }]),
        );
        let mut post = self.agent.post(&self.url);
        if let Some(key) = self.key {
            post = post.header("authorization", format!("Bearer {key}"));
        }
        let mut response = post.send_json(&body).map_err(not_answered)?;
        let (status, wait) = (response.status(), response.headers().get("retry-after").cloned());
        let text = response.body_mut().with_config().limit(REPLY_BYTES as u64).read_to_string();
        if status.is_success() {
            return self.completion(&text.map_err(not_answered)?, request);
        }
        let reason = self.reason(&text.unwrap_or_default());
        let fault = match status.as_u16() {
            400 | 422 => {
                self.adapt(self.dialect.mended(&reason), request, !self.is_proven);
                Fault::Unanswered
            }
            413 => Fault::Unanswered,
            408 | 429 | 500.. => Fault::Passing,
            _ => Fault::Outage,
        };
        Err(Failure {
            not_before: wait.and_then(|wait| retry_time(wait.to_str().ok()?, now)),
            ..Failure::new(fault, t!("it answered {status}", status)).saying(&reason)
        })
    }

    fn completion(&mut self, text: &str, request: &Request) -> Result<String, Failure> {
        let answer: Value = serde_json::from_str(text).unwrap_or_default();
        let choice = &answer["choices"][0];
        if choice["finish_reason"] == "length" {
            self.adapt(self.dialect.roomier(), request, false);
            let cause = t!(
                "it ran out of tokens; if the model thinks first, switch that off in extra_body"
            );
            return Err(Failure::new(Fault::Unanswered, cause));
        }
        match choice["message"]["content"].as_str().filter(|reply| !reply.trim().is_empty()) {
            Some(reply) => Ok(reply.into()),
            None if choice.is_object() => {
                Err(Failure::new(Fault::Unanswered, t!("its reply was empty")))
            }
            None => Err(Failure::new(Fault::Passing, t!("its answer was no chat completion"))
                .saying(&self.reason(text))),
        }
    }

    /// Switches to `next` if that changes the request. If `next` is no change and `may_guess` is
    /// set, drops a parameter instead.
    fn adapt(&mut self, next: Dialect, request: &Request, may_guess: bool) {
        let guess = (may_guess && next == self.dialect).then(|| next.plainer());
        let next = guess.unwrap_or(next);
        if self.fields(next, request) != self.fields(self.dialect, request) {
            self.dialect = next;
        }
    }

    fn fields(&self, dialect: Dialect, request: &Request) -> Map<String, Value> {
        dialect.fields(request, self.reply_tokens, &self.settings.extra_body)
    }

    /// What an error's body says, without the key, which some servers repeat.
    fn reason(&self, body: &str) -> String {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let places = ["/error/message", "/error", "/message", "/detail", "/0/error/message"];
        let said = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
        let said = match json.pointer("/error/param").and_then(Value::as_str) {
            Some(parameter) if !said.contains(parameter) => format!("{parameter}: {said}"),
            _ => said.into(),
        };
        self.key.map_or_else(|| said.clone(), |key| said.replace(key, "[key]"))
    }
}

fn not_answered(error: ureq::Error) -> Failure {
    use std::io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    use ureq::Error::{BodyExceedsLimit, Io, Protocol, Timeout};
    let (fault, cause) = match error {
        Timeout(ureq::Timeout::Connect | ureq::Timeout::Resolve) => {
            (Fault::Unsent, t!("it could not be reached"))
        }
        Timeout(_) => (Fault::Outage, t!("it did not answer within timeout_seconds")),
        BodyExceedsLimit(_) => (Fault::Unanswered, t!("its reply was too long")),
        Protocol(_) => (Fault::Passing, t!("its answer was no chat completion")),
        Io(error)
            if matches!(error.kind(), ConnectionReset | ConnectionAborted | UnexpectedEof) =>
        {
            (Fault::Passing, t!("it hung up"))
        }
        _ => (Fault::Unsent, t!("it could not be reached")),
    };
    Failure::new(fault, cause)
}

fn retry_time(header: &str, now: Timestamp) -> Option<Timestamp> {
    let wait = net::retry_after(header, Some(now))?;
    now.checked_add(wait.clamp(SignedDuration::ZERO, LONGEST_WAIT)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_as_seconds_or_a_date_and_never_lasts_past_a_day() {
        let now = "2026-03-04T09:00:00Z".parse().unwrap();
        let read = |header| retry_time(header, now).map(|time| time.to_string());
        assert_eq!(read("30").unwrap(), "2026-03-04T09:00:30Z");
        assert_eq!(read("Wed, 04 Mar 2026 09:20:00 GMT").unwrap(), "2026-03-04T09:20:00Z");
        assert_eq!(read("99999999").unwrap(), "2026-03-05T09:00:00Z");
        assert_eq!(read("soon"), None);
    }
}
