//! Posting a notice in the form that a chat takes.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::Sha256;
use ureq::http::Uri;

use crate::net;
use crate::text::vocabulary::vocabulary;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const ANSWER_BYTES: u64 = 64 << 10;

vocabulary! {
    pub(super) enum NoticeFormat as "notice format" {
        Json = "json" | "plain",
        Feishu = "feishu" | "lark" | "飞书",
        Slack = "slack",
    }
}

impl NoticeFormat {
    /// Feishu is known by its route, since companies run it under names of their own.
    fn of(url: &Uri) -> Self {
        match url.host() {
            _ if url.path().contains("/open-apis/bot/") => Self::Feishu,
            Some("hooks.slack.com") if url.path().starts_with("/services/") => Self::Slack,
            _ => Self::Json,
        }
    }
}

pub(super) struct Webhook<'a> {
    /// The address is the webhook's password, so no message repeats it.
    pub url: &'a str,
    pub format: Option<NoticeFormat>,
    pub secret: Option<&'a str>,
}

impl Webhook<'_> {
    pub fn post(&self, event: &Value, now: Timestamp) -> Result<(), String> {
        let url =
            net::parse_url("[notice] webhook", self.url).map_err(|error| error.to_string())?;
        let format = self
            .format
            .or(self.secret.map(|_| NoticeFormat::Feishu))
            .unwrap_or(NoticeFormat::of(&url));
        let host = net::host(&url);
        let agent = net::agent(&url, Some(TIME_LIMIT)).map_err(|error| error.to_string())?;
        let sent = agent.post(&url).send_json(self.body(format, event, now));
        let mut response = sent.map_err(|_| {
            t!("{host} did not answer{by_way_of}", host, by_way_of = net::by_way_of(&url))
        })?;
        let answer = response.body_mut().with_config().limit(ANSWER_BYTES).read_json();
        match refusal(format, &answer.unwrap_or_default()) {
            Some(code) => Err(t!(
                "{host} refused it with code {code}{explained}",
                host,
                code,
                explained = explained(code)
            )),
            None if response.status().is_success() => Ok(()),
            None => Err(t!("{host} answered {status}", host, status = response.status())),
        }
    }

    fn body(&self, format: NoticeFormat, event: &Value, now: Timestamp) -> Value {
        let text = event["text"].as_str().unwrap_or_default();
        // Both chats read angle brackets as mentions and links.
        match format {
            NoticeFormat::Json => event.clone(),
            NoticeFormat::Slack => {
                json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") })
            }
            NoticeFormat::Feishu => {
                let mut body =
                    json!({ "msg_type": "text", "content": { "text": text.replace('<', "＜") } });
                if let Some(secret) = self.secret {
                    let timestamp = now.as_second().to_string();
                    body["sign"] = signature(&timestamp, secret.trim()).into();
                    body["timestamp"] = timestamp.into();
                }
                body
            }
        }
    }
}

/// Feishu's scheme puts the time and the secret in the key, and signs an empty message.
fn signature(timestamp: &str, secret: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(format!("{timestamp}\n{secret}").as_bytes());
    BASE64_STANDARD.encode(mac.expect("a key may have any length").finalize().into_bytes())
}

/// Feishu, DingTalk and WeCom refuse inside a 200. Other services give 1 or 200 for a success.
fn refusal(format: NoticeFormat, answer: &Value) -> Option<i64> {
    let code = answer["code"].as_i64().or(answer["errcode"].as_i64())?;
    (code >= 400 || format == NoticeFormat::Feishu && code != 0).then_some(code)
}

fn explained(code: i64) -> &'static str {
    match code {
        11232 => t!(" (Feishu is busy)"),
        19021 => t!(" (Feishu checks signatures: `secret` is missing or wrong, or the clock is)"),
        19022 => t!(" (Feishu's bot doesn't allow this machine's address)"),
        19024 => t!(" (Feishu's bot wants one of its keywords)"),
        _ => "",
    }
}
