//! Sending the weekly notice, which holds counts and never a memory, and the agenda if the owner asks.

mod unsent;
mod webhook;

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};

use self::unsent::Unsent;
use self::webhook::{NoticeFormat, Webhook};
use super::merge::Merged;
use super::schedule::Step;
use crate::messages::Language;
use crate::store::root::Root;
use crate::store::state::State;
use crate::{Environment, Result};

const TIME_LIMIT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(20);

fn webhook_failed(language: Language) -> &'static str {
    t!(in language, "the notice's webhook failed")
}
/// How many days a weekly notice is retried, until the next one takes its place.
const DAYS_TRIED: i32 = 7;

/// The `[notice]` table of the config.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NoticeSettings {
    /// A program and its arguments. No shell reads them, and the notice comes on standard input.
    command: Vec<String>,
    pub webhook: Option<String>,
    format: Option<NoticeFormat>,
    /// What a Feishu bot checks signatures with.
    pub secret: Option<String>,
    /// Whether the agenda is sent each morning.
    pub agenda: bool,
}

/// What it takes to send a notice.
#[derive(Clone, Copy)]
pub(crate) struct Notifier<'a> {
    pub root: &'a Root,
    pub environment: &'a Environment,
    pub settings: &'a NoticeSettings,
    /// Whether the workspace's config says that a webhook was moved out of it.
    pub had_webhook: bool,
    pub now: &'a ZonedDateTime,
}

pub(crate) fn send(sender: Notifier, merged: &Merged) -> Vec<String> {
    let Merged { notice: text, entries, topics, items, hooks, .. } = merged;
    let event = json!({ "event": "merge", "text": text, "items": items, "entries": entries, "topics": topics, "hooks": hooks });
    deliver(sender, &event, |unsent, day| unsent.weekly = day.map(|day| (day, event.clone())))
}

pub(crate) fn send_agenda(sender: Notifier, text: &str) -> Vec<String> {
    deliver(sender, &agenda_event(text), |unsent, day| unsent.agenda = day)
}

/// Posts again what the webhook didn't take, and returns each step with its failure, if any.
///
/// The command is not run again, since one that fails may have delivered the notice all the same.
pub(crate) fn send_again(
    sender: Notifier,
    agenda: impl FnOnce() -> Result<Option<String>>,
) -> Result<Vec<(Step, Option<String>)>> {
    let (before, today) = (Unsent::load_or_start_over(sender.root)?, sender.now.date());
    let (mut unsent, mut tried) = (Unsent::default(), Vec::new());
    if let Some((day, event)) =
        before.weekly.clone().filter(|(day, _)| (today - *day).get_days() < DAYS_TRIED)
    {
        let failure = post(sender, &event);
        unsent.weekly = failure.is_some().then_some((day, event));
        tried.push((Step::Merge, failure));
    }
    if before.agenda == Some(today) && sender.settings.agenda {
        let failure = agenda()?.and_then(|text| post(sender, &agenda_event(&text)));
        unsent.agenda = failure.is_some().then_some(today);
        tried.push((Step::Agenda, failure));
    }
    if unsent != before {
        unsent.save(sender.root)?;
    }
    Ok(tried)
}

/// Whether a step's error is only that its notice didn't reach the webhook.
pub(crate) fn is_unsent(error: &str) -> bool {
    [Language::English, Language::Chinese]
        .into_iter()
        .any(|it| error.starts_with(webhook_failed(it)))
}

fn agenda_event(text: &str) -> Value {
    json!({ "event": "agenda", "text": text })
}

/// Sends to each place that the config names, and returns what went wrong. `note` gets the day if
/// the webhook is still owed the notice.
fn deliver(
    sender: Notifier,
    event: &Value,
    note: impl Fn(&mut Unsent, Option<Date>),
) -> Vec<String> {
    let (settings, text) = (sender.settings, event["text"].as_str().unwrap_or_default());
    let by_command = settings.command.split_first().and_then(|(program, arguments)| {
        let cause = run(sender, program, arguments, text).err()?;
        Some(t!(
            "the notice command {program} failed: {cause}; check [notice] in the config",
            program,
            cause
        ))
    });
    let by_webhook = post(sender, event);
    let missing = (sender.had_webhook && settings.webhook.is_none()).then(|| {
        t!("the notice's webhook was moved to a machine's own config, and this machine has none; check [notice] in the config").to_string()
    });
    let noted = Unsent::load_or_start_over(sender.root).and_then(|before| {
        let mut unsent = before.clone();
        note(&mut unsent, by_webhook.is_some().then(|| sender.now.date()));
        if unsent == before { Ok(()) } else { unsent.save(sender.root) }
    });
    [by_command, by_webhook, missing, noted.err().map(|error| error.to_string())]
        .into_iter()
        .flatten()
        .collect()
}

/// Posts to the webhook, if there is one, and returns why that failed, if it did.
fn post(sender: Notifier, event: &Value) -> Option<String> {
    let NoticeSettings { webhook, format, secret, .. } = sender.settings;
    let webhook = Webhook { url: webhook.as_deref()?, format: *format, secret: secret.as_deref() };
    let cause = webhook.post(event, sender.now.timestamp()).err()?;
    Some(t!(
        "{failed}: {cause}; the next tick tries again, and if that fails too, check [notice] in the config",
        failed = webhook_failed(Language::spoken()),
        cause
    ))
}

fn run(sender: Notifier, program: &str, arguments: &[String], notice: &str) -> std::io::Result<()> {
    // A file rather than a pipe, which a program that never reads could leave us stuck on.
    let mut input = tempfile::tempfile()?;
    writeln!(input, "{notice}")?;
    input.rewind()?;
    let mut command = Command::new(sender.environment.program(program));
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
