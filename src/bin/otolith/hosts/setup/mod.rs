//! Wiring otolith into a host. Each target works out a [`SetupPlan`], which is shown before it is applied.

mod claude_code;
mod codex;
mod documents;
mod hermes;
mod hook_command;
mod hooks;
mod lending;
mod openclaw;
mod plan;
mod plugins;
mod program;
pub mod schedule;
mod workspace_config;

use std::path::{Path, PathBuf};
use std::{env, fs};

use otolith::internal::IoContext;
use otolith::{Environment, Error, Result};
use serde_json::json;

pub use self::claude_code::{Wiring, wiring as claude_wiring};
pub use self::lending::Wish;
pub use self::openclaw::Choices;
pub use self::plan::SetupPlan;
use self::program::Program;
pub use self::schedule::Scheduler;
use super::Host;
use crate::app::App;
use crate::npm;

pub const OWNER: &str = "owner";

/// The variables by which the MCP server finds its model, and reaches an embeddings server.
const SERVER_VARIABLES: [&str; 11] = [
    "XDG_DATA_HOME",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "ALL_PROXY",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "all_proxy",
    "https_proxy",
    "http_proxy",
    "no_proxy",
];

/// What every target needs to know.
#[derive(Clone)]
pub struct Setup {
    environment: Environment,
    /// An absolute path, like the workspace's, since a host has its own `PATH` and folder.
    binary: String,
    workspace: String,
    /// The profile that the agent is to get. With `None`, it keeps the one it has.
    profile: Option<String>,
    /// The variables that the MCP server needs from its host.
    server_variables: Vec<String>,
    remove: bool,
}

impl Setup {
    pub fn new(app: &App, profile: Option<String>, remove: bool) -> Result<Self> {
        let folder = app.folder()?;
        let workspace = std::path::absolute(&folder).cannot("use the workspace", &folder)?;
        // A broken config or an unknown profile would make every hook fail in silence.
        let mut server_variables = Vec::from(SERVER_VARIABLES.map(String::from));
        if !remove {
            let mut agent = app.clone();
            agent.globals.profile.clone_from(&profile);
            server_variables.push(agent.open()?.0.embeddings_key_variable());
        }
        Ok(Self {
            environment: app.environment.clone(),
            binary: path_text(&this_binary(&app.environment)?)?,
            workspace: path_text(&workspace.components().collect::<PathBuf>())?,
            profile,
            server_variables,
            remove,
        })
    }

    fn program(&self, name: &str) -> Option<Program> {
        Program::find(name, &self.environment)
    }

    /// How the hooks and the MCP server are each set up. Unless the owner names a profile, each keeps
    /// its own, and one that is new gets the other's: an agent that was limited stays so.
    fn keeping_profiles(
        &self,
        plan: &mut SetupPlan,
        host: Host,
        server: Option<Vec<&str>>,
    ) -> [Self; 2] {
        let hooks = hooks::profile(host, &self.environment);
        let server = server.map(|arguments| hook_command::profile_in(&arguments));
        let profiles = [hooks.clone().or(server.clone()), server.or(hooks)].map(Option::flatten);
        profiles.map(|kept| self.keeping_profile(plan, kept))
    }

    /// This setup with the profile that the agent has, unless the owner names another.
    fn keeping_profile(&self, plan: &mut SetupPlan, kept: Option<String>) -> Self {
        if let Some(kept) = kept.as_ref().filter(|kept| *kept != OWNER)
            && self.profile.is_none()
            && !self.remove
        {
            plan.note(t!(
                "It keeps the profile {kept}. `--as owner` gives it all of memory.",
                kept
            ));
        }
        Self { profile: self.profile.clone().or(kept), ..self.clone() }
    }

    /// A command's arguments, with the workspace and profile that it should use.
    fn arguments(&self, command: &[&str]) -> Vec<String> {
        let profile = self
            .profile
            .iter()
            .filter(|name| *name != OWNER)
            .flat_map(|profile| ["--profile", profile]);
        let words = command.iter().copied().chain(["--workspace", &self.workspace]).chain(profile);
        words.map(String::from).collect()
    }

    /// The entry for an `mcpServers` table.
    fn mcp_server(&self) -> serde_json::Value {
        json!({ "command": self.binary, "args": self.arguments(&["mcp"]) })
    }
}

pub fn for_host(host: Host, setup: &Setup, choices: &Choices, wish: Wish) -> Result<SetupPlan> {
    match host {
        Host::OpenClaw => openclaw::plan(setup, choices, wish),
        Host::ClaudeCode => claude_code::plan(setup, wish),
        Host::Codex => codex::plan(setup, wish),
        Host::OpenCode => plugins::OPENCODE.plan(setup, wish),
        Host::Hermes => hermes::plan(setup, choices, wish),
        Host::Pi => plugins::PI.plan(setup, wish),
    }
}

/// Whether a host is on this machine.
pub fn finds(host: Host, environment: &Environment) -> bool {
    // Other programs are named `pi` and `hermes` too, and a host that was ever run has its folder.
    !matches!(host, Host::Hermes | Host::Pi) && Program::find(host.program(), environment).is_some()
        || match host {
            Host::OpenClaw => openclaw::is_configured(environment),
            _ => host.folder(environment).is_some_and(|folder| folder.is_dir()),
        }
}

/// Whether a host's settings name otolith. An error says why they can't be read, or can't work.
pub fn is_wired(host: Host, environment: &Environment, workspace: &Path) -> Result<bool> {
    match host {
        Host::OpenClaw => openclaw::is_wired(environment),
        Host::ClaudeCode => claude_code::is_wired(environment, workspace),
        Host::Codex => hooks::are_installed(host, environment, workspace),
        Host::OpenCode => plugins::OPENCODE.is_wired(environment, workspace),
        Host::Hermes => hermes::is_wired(environment, workspace),
        Host::Pi => plugins::PI.is_wired(environment, workspace),
    }
}

pub fn other_clients(setup: &Setup, no_host_found: bool) -> SetupPlan {
    let mut plan = SetupPlan::new("mcp", t!("Other MCP clients"));
    if no_host_found {
        let [others @ .., last] = Host::ALL.map(Host::title);
        plan.note(t!(
            "{others} and {last} were not found on this machine.",
            last,
            others = others.join(t!(", "))
        ));
    }
    let servers = json!({ "mcpServers": { "otolith": setup.mcp_server() } });
    plan.note(t!(
        "Paste this into the client's settings:\n{servers}",
        servers = format!("{servers:#}")
    ));
    plan.note(t!("Without OpenClaw, `otolith setup schedule` runs the nightly and weekly upkeep."));
    plan
}

/// This program's path, by `PATH` if possible, as a versioned folder doesn't outlast an upgrade.
fn this_binary(environment: &Environment) -> Result<PathBuf> {
    if let Some(copy) = npm::copy_path(environment) {
        return Ok(copy);
    }
    let running = env::current_exe().cannot("find", Path::new(t!("the otolith program")))?;
    let on_path = Program::find("otolith", environment).map(|program| program.path);
    let real = |path: &Path| fs::canonicalize(path).ok();
    Ok(on_path.filter(|path| real(path) == real(&running)).unwrap_or(running))
}

/// A path as text. JSON can't hold one that isn't UTF-8, nor a crontab one with a line break.
fn path_text(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.map(String::from).ok_or_else(|| {
        Error::invalid(t!(
            "{path:?} has a character that a host's settings can't hold",
            path = path.display()
        ))
        .hint(t!("rename it"))
    })
}

/// One word for `sh`, whatever is in it.
fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "/._-:".contains(c);
    match !word.is_empty() && word.chars().all(plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
