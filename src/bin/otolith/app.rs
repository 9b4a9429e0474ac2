//! What every command starts from: the global flags, the environment, and a way to answer.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::ZonedDateTime;
use otolith::internal::Language;
use otolith::{Config, Environment, Error, Result, Workspace};
use serde::Serialize;

use crate::clock::Clock;
use crate::{background, terminal};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The workspace [default: $OTOLITH_WORKSPACE, the parent of $MEMORY_DIR, OpenClaw's, or ~/otolith]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Who is asking: owner, guest or a profile from the config [default: owner]
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// Work as a conversation in this project does: a folder of it, or its name [default: all of memory]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Clone)]
pub struct App {
    pub globals: Globals,
    pub environment: Environment,
    /// Set when the process serves a conversation, with the conversation's folder if there is one.
    conversation_folder: Option<Option<PathBuf>>,
}

impl App {
    pub fn new(globals: Globals, environment: Environment) -> Self {
        let app = Self { globals, environment, conversation_folder: None };
        app.speak(app.environment.language());
        app
    }

    /// The app for a hook or a server, whose workspace keeps to the project of `folder`.
    pub fn serving(&self, folder: Option<PathBuf>) -> Self {
        Language::English.speak();
        Self { conversation_folder: Some(folder), ..self.clone() }
    }

    pub fn folder(&self) -> Result<PathBuf> {
        match &self.globals.workspace {
            Some(folder) => Ok(self.environment.expand_home(folder)),
            None => Config::default_folder(&self.environment),
        }
    }

    /// Loads the config. From here on, messages are in the language that it names.
    pub fn config(&self) -> Result<Config> {
        let config = Config::load(self.folder()?, self.environment.clone())?;
        if config.names_language() {
            self.speak(config.language());
        }
        Ok(config)
    }

    /// Sets the language of messages. JSON, and what an agent is told of a failure, stay English.
    pub fn speak(&self, language: Language) {
        let is_for_program = self.globals.json || self.conversation_folder.is_some();
        if is_for_program { Language::English } else { language }.speak();
    }

    /// The workspace and a clock, for a server, which asks the time at each request.
    pub fn open_with_clock(&self) -> Result<(Workspace, Clock)> {
        let config = self.config()?;
        let clock = Clock::new(&config)?;
        let workspace = match &self.globals.profile {
            Some(profile) => Workspace::open_as(config, profile)?,
            None => Workspace::open(config)?,
        };
        let start = background::starter(workspace.config().folder());
        terminal::warn(workspace.catch_up(&clock.now()).as_slice());
        let workspace = match (&self.globals.project, &self.conversation_folder) {
            (Some(named), _) => workspace.in_project(named)?,
            (None, Some(folder)) => workspace.held_in(folder.as_deref())?,
            (None, None) => workspace,
        };
        Ok((workspace.with_background(start), clock))
    }

    /// The workspace, with a progress bar at a terminal, and the time.
    pub fn open(&self) -> Result<(Workspace, ZonedDateTime)> {
        let (workspace, clock) = self.open_with_clock()?;
        Ok((workspace.with_progress(Arc::new(terminal::Bar::default())), clock.now()))
    }

    /// Prints `answer` as JSON or as `text` words it.
    pub fn answer<T: Serialize>(&self, answer: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        if self.globals.json {
            let json =
                serde_json::to_string(answer).map_err(|cause| Error::invalid(cause.to_string()))?;
            terminal::print(&json)
        } else {
            terminal::print(&text(answer))
        }
    }
}
