//! What a host's hooks run. The owner is waiting, so nothing here may fail, or take long.

pub mod background;
mod event;
mod hermes;

use std::ffi::OsString;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use jiff::ZonedDateTime;
use otolith::internal::{Conversation, Turn};
use otolith::{Error, Result, Workspace};
use serde_json::json;

use self::background::Job;
use self::event::{HookEvent, HookEventKind};
use super::Host;
use crate::app::App;
use crate::terminal;

const EVENT_PATIENCE: Duration = Duration::from_millis(1500);
const WORK_SECONDS: u64 = 3;

/// Whether the command line is a hook's, however wrong the rest of it is.
pub fn is_invoked(arguments: impl Iterator<Item = OsString>, is_command: fn(&str) -> bool) -> bool {
    let is_command = |word: &OsString| word.to_str().is_some_and(is_command);
    let mut arguments = arguments.skip(1);
    while let Some(argument) = arguments.next() {
        if argument == "--workspace" || argument == "--profile" || argument == "--project" {
            // An unset variable leaves the flag with no value.
            if arguments.next().is_some_and(|value| value == "hook") {
                return !arguments.any(|later| is_command(&later));
            }
        } else if is_command(&argument) {
            return argument == "hook";
        }
    }
    false
}

pub fn answer(host: Host, app: &App) -> Result<()> {
    let event =
        within(EVENT_PATIENCE, || HookEvent::read(io::stdin().lock())).ok_or_else(|| {
            Error::invalid("no event came on stdin").hint("a host sends it as JSON")
        })??;
    if !event.is_attended(host, &app.environment) {
        return Ok(());
    }
    let seconds = app.environment.get("OTOLITH_HOOK_SECONDS").and_then(|value| value.parse().ok());
    let patience = Duration::from_secs(seconds.unwrap_or(WORK_SECONDS));
    let name = event.kind;
    match name {
        HookEventKind::Stop | HookEventKind::PreCompact | HookEventKind::SessionEnd => {
            background::start(host, Job::Capture(event.transcript_path.as_deref()), app)?;
        }
        HookEventKind::SessionStart => {
            background::start(host, Job::Index, app).unwrap_or_else(warn)
        }
        HookEventKind::HermesTurn => return hermes::answer(event, patience, app),
        HookEventKind::UserPromptSubmit | HookEventKind::Turn | HookEventKind::Other => {}
    }
    let worker = app.serving(event.folder(&app.environment));

    let Some(reply) = within(patience, move || reply_to(host, &event, &worker)) else {
        // The delay is most likely the first indexing, which would die with this process.
        return background::start(host, Job::Index, app);
    };
    let Reply { told, shown } = reply?;
    if told.is_none() && shown.is_none() {
        return Ok(());
    }
    let mut answer = json!({ "hookSpecificOutput": { "hookEventName": name } });
    // Codex would send the model even an empty text, as a message of its own.
    if let Some(text) = told {
        answer["hookSpecificOutput"]["additionalContext"] = text.into();
    }
    if let Some(line) = shown {
        answer["systemMessage"] = line.into();
    }
    terminal::print(&answer.to_string())
}

#[derive(Default)]
struct Reply {
    /// For the model.
    told: Option<String>,
    /// For the owner.
    shown: Option<String>,
}

fn reply_to(host: Host, event: &HookEvent, app: &App) -> Result<Reply> {
    let (workspace, clock) = app.open_with_clock()?;
    // The process is about to end, and freeing the index piece by piece would only delay the answer.
    let workspace = std::mem::ManuallyDrop::new(workspace);
    if let Some(folder) = &event.cwd
        && workspace.excludes(folder)?
    {
        return Ok(Reply::default());
    }
    let (conversation, now) =
        (Conversation { host: host.name(), id: event.session_id.as_deref() }, clock.now());
    let told = text_for(host, event, &workspace, conversation, &now)?;
    let is_typed = event.prompt.as_deref().is_some_and(|prompt| host.is_typed(prompt));
    let shown = match event.kind {
        HookEventKind::SessionStart => {
            workspace.announce_start(conversation, told.as_deref(), &now)
        }
        HookEventKind::UserPromptSubmit if is_typed => {
            workspace.announce_prompt(conversation, told.as_deref(), &now)
        }
        _ => None,
    };
    Ok(Reply { told, shown })
}

/// What the model should be told. After `Stop` that is never anything: it would continue the turn.
fn text_for(
    host: Host,
    event: &HookEvent,
    workspace: &Workspace,
    conversation: Conversation,
    now: &ZonedDateTime,
) -> Result<Option<String>> {
    let typed = event.prompt.as_deref().filter(|prompt| host.is_typed(prompt));
    let prompt = typed.unwrap_or_default();
    match event.kind {
        HookEventKind::SessionStart => {
            let resumed = event.source.as_deref() == Some("resume");
            return workspace.start_conversation(conversation, resumed, now);
        }
        HookEventKind::UserPromptSubmit if typed.is_none() => {}
        HookEventKind::UserPromptSubmit => return workspace.recall(conversation, prompt, now),
        HookEventKind::Turn => {
            let turn = Turn {
                host: host.name(),
                prompt,
                seen: &event.seen,
                first: event.first,
                memory_file_unseen: event.memory_file_unseen,
                standing: event.standing.as_deref(),
            };
            let blocks = workspace.prepare_turn(turn, now)?;
            return Ok((!blocks.is_empty()).then(|| blocks.join("\n\n")));
        }
        HookEventKind::Stop => {
            let reply = event.last_assistant_message.as_deref();
            workspace.note_reply(conversation, reply.unwrap_or_default());
        }
        HookEventKind::PreCompact => workspace.reset_conversation(conversation),
        HookEventKind::SessionEnd | HookEventKind::HermesTurn | HookEventKind::Other => {}
    }
    Ok(None)
}

/// Runs `work` on a thread. `None` if it panics, or is too slow and left to end with the process.
fn within<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work())).ok()?;
    receiver.recv_timeout(patience).ok()
}

fn warn(error: Error) {
    terminal::warn(&[error.to_string()]);
}
