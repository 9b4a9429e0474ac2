//! Hermes has one event before each turn, whoever sent the message.

use std::time::Duration;

use otolith::Result;
use otolith::internal::{Audience, HermesTurn};
use serde_json::json;

use super::background::{self, Job};
use super::event::{HookEvent, HookEventKind};
use super::{Host, reply_to, warn, within};
use crate::app::App;
use crate::terminal;

const HOST: Host = Host::Hermes;

/// Prints nothing unless the owner is speaking. Our plugin's tools wait for `owner` in an answer.
pub fn answer(mut event: HookEvent, patience: Duration, app: &App) -> Result<()> {
    let extra = &event.extra;
    let sender = extra["sender_id"].as_str().map(String::from);
    let sender = sender.or_else(|| extra["sender_id"].as_number().map(ToString::to_string));
    let turn = HermesTurn {
        platform: extra["platform"].as_str().unwrap_or_default(),
        sender: sender.as_deref(),
        session_key: extra["session_key"].as_str(),
        session: event.session_id.as_deref(),
        folder: event.cwd.as_deref(),
    };
    event.cwd = match turn.audience(&app.environment) {
        Audience::Local(folder) => folder,
        Audience::Direct { channel, sender } if app.open()?.0.is_owners_chat(&channel, &sender) => {
            None
        }
        _ => return Ok(()),
    };
    let starts = event.extra["is_first_turn"] == true;
    event.prompt = event.extra["user_message"].as_str().map(String::from);
    if starts {
        background::start(HOST, Job::Index, app).unwrap_or_else(warn);
    }
    let mut answer =
        json!({ "owner": true, "folder": event.cwd.as_deref().and_then(|it| it.to_str()) });
    let worker = app.serving(event.cwd.clone());
    let blocks = within(patience, move || -> Result<Vec<String>> {
        let mut blocks = Vec::new();
        for kind in starts
            .then_some(HookEventKind::SessionStart)
            .into_iter()
            .chain([HookEventKind::UserPromptSubmit])
        {
            event.kind = kind;
            blocks.extend(reply_to(HOST, &event, &worker)?.told);
        }
        Ok(blocks)
    });
    match blocks.transpose()? {
        Some(blocks) if blocks.is_empty() => {}
        Some(blocks) => answer["context"] = blocks.join("\n\n").into(),
        None => background::start(HOST, Job::Index, app).unwrap_or_else(warn),
    }
    terminal::print(&answer.to_string())
}
