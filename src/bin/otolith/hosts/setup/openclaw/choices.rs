//! What the owner may decide about OpenClaw. A choice that no flag changes stays as it was.

use otolith::Result;
use otolith::internal::OpenClaw;
use serde_json::Value;

use super::{ENTRY, Wish, setting};
use crate::terminal;

pub const OWNERS: &str = "commands.ownerAllowFrom";

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "OpenClaw")]
pub struct Choices {
    /// Name yourself to OpenClaw or Hermes as its owner, such as telegram:12345; may be repeated
    #[arg(long = "owner", value_name = "CHANNEL:ID", value_parser = parse_owner)]
    owners: Vec<String>,
    /// Block OpenClaw's own memory tools in groups and for strangers [default]
    #[arg(long, conflicts_with = "no_guard")]
    guard: bool,
    /// Lift that block
    #[arg(long)]
    no_guard: bool,
    /// Send the weekly notice to the first owner's chat [default]
    #[arg(long, conflicts_with = "no_notices")]
    notices: bool,
    /// Send no notice
    #[arg(long)]
    no_notices: bool,
    /// Whether someone is there to be asked who the owner is.
    #[arg(skip)]
    pub may_ask: bool,
}

pub(super) struct Settled {
    pub lend_model: bool,
    pub guard: bool,
    pub notices: bool,
    /// The host's own entries, which may be numbers, and then the new ones.
    pub owners: Vec<Value>,
    pub adds_owner: bool,
}

impl Choices {
    pub fn owners(&self) -> &[String] {
        &self.owners
    }

    pub(super) fn settle(&self, host: &OpenClaw, wish: Wish) -> Result<Settled> {
        let switch = |on: bool, off: bool, key: &str| {
            on || !off && *setting(host, &format!("{ENTRY}.config.{key}")) != false
        };
        let mut owners = setting(host, OWNERS).as_array().cloned().unwrap_or_default();
        let named = owners.len();
        let should_ask = self.may_ask && owners.is_empty() && self.owners.is_empty();
        let answer = if should_ask { ask_for_owner(host)? } else { None };
        for owner in self.owners.iter().cloned().chain(answer).map(Value::from) {
            if !owners.contains(&owner) {
                owners.push(owner);
            }
        }
        Ok(Settled {
            lend_model: switch(wish.lend_model, wish.no_lend_model, "lendModel"),
            guard: switch(self.guard, self.no_guard, "guard"),
            notices: switch(self.notices, self.no_notices, "notices"),
            adds_owner: owners.len() > named,
            owners,
        })
    }
}

impl Settled {
    /// A channel, and the owner's ID on it.
    pub fn notices_to(&self) -> Option<(&str, &str)> {
        let mut owners = self.owners.iter().filter_map(Value::as_str).filter_map(split_owner);
        owners.next().filter(|_| self.notices)
    }
}

/// Splits `CHANNEL:ID`. A wildcard is refused, as it would make everyone the owner.
fn split_owner(owner: &str) -> Option<(&str, &str)> {
    let is_name =
        |part: &str| !part.is_empty() && !part.contains(|c: char| c == '*' || c.is_whitespace());
    owner.trim().split_once(':').filter(|(channel, id)| is_name(channel) && is_name(id))
}

fn parse_owner(owner: &str) -> Result<String, &'static str> {
    let (channel, id) = split_owner(owner).ok_or(t!("write it like telegram:12345"))?;
    Ok(format!("{}:{id}", channel.to_lowercase()))
}

/// Offers the senders that the channels let in, since the owner is nearly always among them.
fn ask_for_owner(host: &OpenClaw) -> Result<Option<String>> {
    let channels = setting(host, "channels").as_object().into_iter().flatten();
    let senders = channels.flat_map(|(channel, settings)| {
        settings["allowFrom"].as_array().into_iter().flatten().filter_map(move |sender| {
            let id = sender.as_str().map_or_else(|| sender.to_string(), String::from);
            parse_owner(&format!("{channel}:{}", id.trim_start_matches(&format!("{channel}:"))))
                .ok()
        })
    });
    let senders: Vec<String> = senders.collect();
    let help = match senders.is_empty() {
        true => t!("/whoami in your chat shows your ID. Enter skips this").into(),
        false => {
            t!("Your channels let in {senders}. Enter skips this", senders = senders.join(", "))
        }
    };
    loop {
        let question =
            inquire::Text::new(t!("OpenClaw names no owner. Who are you, as CHANNEL:ID?"));
        let answer = terminal::answered(question.with_help_message(&help).prompt())?;
        match parse_owner(&answer) {
            Ok(owner) => return Ok(Some(owner)),
            Err(_) if answer.trim().is_empty() => return Ok(None),
            Err(advice) => terminal::note(advice),
        }
    }
}
