//! Sending the weekly notice, which holds counts and never a memory, and the agenda if the owner asks.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::merge::Merged;
use crate::store::root::Root;
use crate::text::vocabulary::vocabulary;
use crate::{Environment, net};

const TIME_LIMIT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(20);

vocabulary! {
    enum Format as "notice format" {
        Json = "json" | "plain",
        Feishu = "feishu" | "lark" | "飞书",
        Slack = "slack",
    }
}

/// The `[notice]` table of the config.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NoticeSettings {
    /// A program and its arguments. No shell reads them, and the notice comes on standard input.
    command: Vec<String>,
    pub webhook: Option<String>,
    format: Option<Format>,
    /// Whether the agenda is sent each morning.
    pub agenda: bool,
}

/// What it takes to send a notice.
#[derive(Clone, Copy)]
pub(crate) struct Sender<'a> {
    pub root: &'a Root,
    pub environment: &'a Environment,
    pub settings: &'a NoticeSettings,
    /// Whether the workspace's config says that a webhook was moved out of it.
    pub had_webhook: bool,
}

pub(crate) fn send(sender: Sender, merged: &Merged) -> Vec<String> {
    let Merged { notice: text, entries, topics, items, hooks, .. } = merged;
    let event = json!({ "event": "merge", "text": text, "items": items, "entries": entries, "topics": topics, "hooks": hooks });
    deliver(sender, text, &event)
}

pub(crate) fn send_agenda(sender: Sender, text: &str) -> Vec<String> {
    deliver(sender, text, &json!({ "event": "agenda", "text": text }))
}

/// Sends to each place that the config names, and returns what went wrong. `event` is for the JSON format.
fn deliver(sender: Sender, text: &str, event: &Value) -> Vec<String> {
    let settings = sender.settings;
    let by_command = settings.command.split_first().map(|(program, arguments)| {
        run(sender, program, arguments, text)
            .map_err(|cause| format!("the notice command {program} failed: {cause}"))
    });
    let by_webhook = settings.webhook.as_ref().map(|url| {
        post(url, settings.format.unwrap_or(Format::Json), text, event)
            .map_err(|cause| format!("the notice's webhook failed: {cause}"))
    });
    let missing = (sender.had_webhook && settings.webhook.is_none()).then(|| {
        "the notice's webhook was moved to a machine's own config, and this machine has none".into()
    });
    let failures = by_command.into_iter().chain(by_webhook).filter_map(Result::err).chain(missing);
    failures.map(|failure| format!("{failure}; check [notice] in the config")).collect()
}

fn run(sender: Sender, program: &str, arguments: &[String], notice: &str) -> std::io::Result<()> {
    // A file rather than a pipe, which a program that never reads could leave us stuck on.
    let mut input = tempfile::tempfile()?;
    writeln!(input, "{notice}")?;
    input.rewind()?;
    let mut command = Command::new(sender.environment.expand_home(program));
    let mut child = command
        .args(arguments)
        .current_dir(sender.root.folder())
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    for _ in 0..TIME_LIMIT.as_millis() / POLL.as_millis() {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(std::io::Error::other(status.to_string())),
            None => std::thread::sleep(POLL),
        }
    }
    child.kill()?;
    child.wait()?;
    Err(std::io::ErrorKind::TimedOut.into())
}

/// A webhook's address is its password, so no message repeats it.
fn post(url: &str, format: Format, text: &str, event: &Value) -> Result<(), String> {
    let url = net::parse_url("[notice] webhook", url).map_err(|error| error.to_string())?;
    // Both chats read angle brackets as mentions and links.
    let body = match format {
        Format::Json => event.clone(),
        Format::Feishu => {
            json!({ "msg_type": "text", "content": { "text": text.replace('<', "＜") } })
        }
        Format::Slack => {
            json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") })
        }
    };
    let host = net::host(&url);
    let sent = net::agent(&url, Some(TIME_LIMIT)).post(&url).send_json(&body);
    let mut response = sent.map_err(|_| format!("{host} did not answer"))?;
    if !response.status().is_success() {
        return Err(format!("{host} answered {}", response.status()));
    }
    // Feishu reports a refusal inside a 200.
    let code =
        response.body_mut().read_json::<Value>().ok().and_then(|reply| reply["code"].as_i64());
    match code.filter(|code| format == Format::Feishu && *code != 0) {
        Some(code) => Err(format!("{host} refused it with code {code}")),
        None => Ok(()),
    }
}
