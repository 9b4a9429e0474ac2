//! The agents that otolith is wired into: setting that up, and answering their hooks.

pub mod hook;
pub mod setup;
pub mod status;

use std::path::PathBuf;

use otolith::internal::{OpenClaw, claude_code_home, codex_home};
use otolith::{Environment, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    #[value(name = "openclaw")]
    OpenClaw,
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
}

impl Host {
    pub const ALL: [Self; 3] = [Self::OpenClaw, Self::ClaudeCode, Self::Codex];

    /// As commands and the config spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenClaw => "openclaw",
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::OpenClaw => "OpenClaw",
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
        }
    }

    fn program(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude",
            other => other.name(),
        }
    }

    /// Where it keeps its settings.
    fn folder(self, environment: &Environment) -> Result<PathBuf> {
        let folder = match self {
            Self::OpenClaw => OpenClaw::state_folder(environment),
            Self::ClaudeCode => claude_code_home(environment),
            Self::Codex => codex_home(environment),
        };
        folder.ok_or_else(no_home)
    }
}

fn home(environment: &Environment) -> Result<PathBuf> {
    environment.home().ok_or_else(no_home)
}

fn no_home() -> Error {
    Error::invalid("HOME is not set").hint("set it to your home folder")
}
