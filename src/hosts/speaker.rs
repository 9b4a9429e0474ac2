//! Who is speaking. Only a person's own words are the owner's: a script's prompt, a host's notice
//! and a host that runs inside another are not. Hooks and capture both go by what is decided here.

use std::path::Path;

use serde_json::Value;

use super::Host;
use super::lines::Lines;
use crate::Environment;

/// Set for a host that otolith itself runs as its judge.
pub const JUDGING: &str = "OTOLITH_JUDGING";
/// OpenClaw sets this for every process it starts. Only its plugin knows who sent a message.
const INSIDE_OPENCLAW: &str = "OPENCLAW_CLI";
/// OpenCode and pi don't record who sent a prompt, so our plugins mark those that no person typed.
pub(super) const MARK: &str = "otolith";
/// The mark for a prompt that a program sent.
pub(super) const SCRIPTED: &str = "scripted";
/// The mark for a prompt that is the template of a command that a person named.
pub(super) const EXPANDED: &str = "expanded";
/// A transcript shows who started it within this many records.
const FIRST_RECORDS: usize = 200;
/// A turn that has just begun lies within this many bytes of the transcript's end.
const LAST_BYTES: u64 = 256 << 10;

/// The openings of prompts that a host writes in the user's role. Hosts run inside one another and
/// pass such prompts on, so one list serves them all.
const NOTICES: [&str; 17] = [
    "[SYSTEM NOTIFICATION",
    "[SCHEDULED TASK - ",
    "<task-notification>",
    "<teammate-message",
    "<cross-session-message",
    "<subagent_notification>",
    "<codex_internal_context",
    "<environment_context>",
    "<user_instructions>",
    "<user_shell_command>",
    "<user_action>",
    "<turn_aborted>",
    "<heartbeat>",
    "<skill>",
    "# AGENTS.md instructions for ",
    "Generate a file named AGENTS.md that serves as a contributor guide",
    "This session is being continued from a previous conversation",
];

pub(super) fn is_notice(text: &str) -> bool {
    NOTICES.iter().any(|opening| text.trim_start().starts_with(opening))
}

/// What a hook can see of the conversation that set it off.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub environment: &'a Environment,
    pub transcript: Option<&'a Path>,
    /// Who the host says submitted the prompt, if there is one.
    pub source: Option<&'a str>,
    pub in_subagent: bool,
}

impl Occasion<'_> {
    /// The start of the transcript, which may not have been written yet.
    pub(super) fn first_records(&self) -> impl Iterator<Item = Value> + use<> {
        self.records_from(|_| 0).take(FIRST_RECORDS)
    }

    pub(super) fn last_records(&self) -> impl Iterator<Item = Value> + use<> {
        self.records_from(|length| length.saturating_sub(LAST_BYTES))
    }

    fn records_from(&self, offset: fn(u64) -> u64) -> impl Iterator<Item = Value> + use<> {
        let lines = self.transcript.and_then(|path| {
            let file = path.metadata().ok().filter(|file| file.is_file())?;
            Lines::open(path, offset(file.len())).ok()
        });
        lines.into_iter().flat_map(Lines::records)
    }
}

impl Host {
    /// Whether a person is at the other end. If not, a hook tells nothing and captures nothing.
    pub fn is_attended(self, occasion: Occasion) -> bool {
        let is_set = |name| occasion.environment.get(name).is_some();
        let is_inner = is_set(JUDGING) || is_set(INSIDE_OPENCLAW) && self != Self::OpenClaw;
        !is_inner
            && !occasion.in_subagent
            && matches!(occasion.source, None | Some("user" | "sdk"))
            && (self.description().is_attended)(occasion)
    }

    /// Whether a person typed this prompt, as far as its text tells.
    pub fn is_typed(self, prompt: &str) -> bool {
        (self.description().is_typed)(prompt)
    }
}
