//! The JSON that a host sends a hook.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use otolith::internal::{Host, IoContext, Occasion, without_half_characters};
use otolith::{Environment, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The most bytes in an event: several times what any model can be sent.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HookEventKind {
    SessionStart,
    UserPromptSubmit,
    #[serde(alias = "post_llm_call", alias = "on_session_end")]
    Stop,
    PreCompact,
    SessionEnd,
    /// From our OpenClaw plugin, which has checked who is asking.
    Turn,
    /// From Hermes, before any turn.
    #[serde(rename = "pre_llm_call")]
    HermesTurn,
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
pub struct HookEvent {
    #[serde(rename = "hook_event_name")]
    pub kind: HookEventKind,
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub prompt: Option<String>,
    /// Why a session starts, or who wrote a prompt.
    pub source: Option<String>,
    pub last_assistant_message: Option<String>,
    /// Set inside a subagent.
    agent_id: Option<String>,
    #[serde(default)]
    pub seen: String,
    #[serde(default)]
    pub first: bool,
    #[serde(default)]
    pub memory_file_unseen: bool,
    pub standing: Option<String>,
    /// Hermes puts most of an event here.
    #[serde(default)]
    pub extra: serde_json::Value,
}

impl HookEvent {
    /// Returns at the closing brace, so a host that leaves stdin open is still answered.
    pub fn read(mut input: impl BufRead) -> Result<Self> {
        // PowerShell puts a BOM in front of what it pipes.
        let start = input.fill_buf().cannot("read", Path::new("standard input"))?;
        let bom = start.strip_prefix("\u{feff}".as_bytes()).map(|rest| start.len() - rest.len());
        input.consume(bom.unwrap_or(0));
        let mut json = serde_json::Deserializer::from_reader(Read::take(input, MOST_BYTES));
        let raw = Box::<RawValue>::deserialize(&mut json);
        raw.and_then(|raw| serde_json::from_str(&without_half_characters(raw.get()))).map_err(
            |cause| {
                Error::invalid(format!("stdin is not a hook's event of up to 64 MiB: {cause}"))
                    .hint("`otolith setup` wires this command into a host")
            },
        )
    }

    /// The conversation's folder. Claude Code's `cwd` follows the agent into subfolders, but
    /// capture goes by the folder that it started in.
    pub fn folder(&self, environment: &Environment) -> Option<PathBuf> {
        let folder = self.cwd.clone().filter(|folder| !folder.as_os_str().is_empty())?;
        let start =
            environment.path("CLAUDE_PROJECT_DIR").filter(|start| folder.starts_with(start));
        Some(start.unwrap_or(folder))
    }

    pub fn is_attended(&self, host: Host, environment: &Environment) -> bool {
        host.is_attended(Occasion {
            environment,
            transcript: self.transcript_path.as_deref(),
            source: self.source.as_deref().filter(|_| self.kind == HookEventKind::UserPromptSubmit),
            in_subagent: self.agent_id.as_ref().is_some_and(|id| !id.is_empty()),
        })
    }
}
