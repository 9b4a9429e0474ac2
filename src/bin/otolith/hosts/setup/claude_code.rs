//! Claude Code: hooks in `settings.json`, and the MCP server in its user scope.

use std::path::{Path, PathBuf};

use otolith::internal::read_text;
use otolith::{Environment, Result};
use serde_json::Value;

use super::documents::{edit_json, object_at, parse_json};
use super::hook_command::profile_in;
use super::lending::{self, Offer, Wish};
use super::{Program, Setup, SetupPlan, hooks, path_text};
use crate::hosts::{Host, home};

const HOST: Host = Host::ClaudeCode;
const SERVERS: &str = "mcpServers";

pub fn plan(setup: &Setup, wish: Wish) -> Result<SetupPlan> {
    let mut plan = SetupPlan::for_host(HOST);
    let server = listed_server(&setup.environment)?;
    let [for_hooks, setup] = &setup.keeping_profiles(&mut plan, HOST, arguments(&server));
    let hooks_change = hooks::plan(&mut plan, HOST, for_hooks)?;
    // A running Claude Code rewrites `.claude.json` often, so its own command is the safer way in.
    match setup.program(HOST.program()) {
        Some(claude) => server_by_command(&mut plan, claude, setup, &server, hooks_change),
        None => server_in_file(&mut plan, setup)?,
    }
    let claude = setup.program(HOST.program()).map(|claude| path_text(&claude.path)).transpose()?;
    lending::plan(
        &mut plan,
        HOST,
        setup.workspace.as_ref(),
        setup,
        claude.map(Offer::claude),
        wish,
    )?;
    if has_plugin(&setup.environment) {
        plan.note(match setup.remove {
            true => t!("The otolith plugin takes over, with all of memory, until you run `claude plugin uninstall otolith`."),
            false => t!("The otolith plugin gives way to these, and keeps only its slash command."),
        });
    }
    plan.then(t!("It takes effect in your next session."));
    Ok(plan)
}

/// What the owner's settings hold: `None` for a part that is not there, else the profile that it names.
pub struct Wiring {
    pub hooks: Option<Option<String>>,
    pub server: Option<Option<String>>,
}

pub fn wiring(environment: &Environment) -> Wiring {
    let server = listed_server(environment).ok().filter(|server| !server.is_null());
    Wiring {
        hooks: hooks::profile(HOST, environment),
        server: server.map(|server| profile_in(&arguments(&server).unwrap_or_default())),
    }
}

pub fn is_wired(environment: &Environment, workspace: &Path) -> Result<bool> {
    Ok(hooks::are_installed(HOST, environment, workspace)? || has_plugin(environment))
}

/// Whether our plugin is enabled, from any marketplace.
fn has_plugin(environment: &Environment) -> bool {
    let settings = hooks::settings(HOST, environment).unwrap_or_default();
    let plugins = settings.get("enabledPlugins").and_then(Value::as_object);
    plugins.into_iter().flatten().any(|(name, on)| name.starts_with("otolith@") && on == true)
}

fn servers_file(environment: &Environment) -> Result<PathBuf> {
    let moved = environment.path("CLAUDE_CONFIG_DIR");
    Ok(moved.map_or_else(|| home(environment), Ok)?.join(".claude.json"))
}

/// Our MCP server's entry, or `Null` if there is none.
fn listed_server(environment: &Environment) -> Result<Value> {
    let text = read_text(&servers_file(environment)?)?.unwrap_or_default();
    Ok(Value::from(parse_json(&text, &[SERVERS]).unwrap_or_default())[SERVERS]["otolith"].clone())
}

fn arguments(server: &Value) -> Option<Vec<&str>> {
    server["args"].as_array().map(|words| words.iter().filter_map(Value::as_str).collect())
}

fn is_current(server: &Value, wanted: &Value) -> bool {
    ["command", "args"].into_iter().all(|key| server[key] == wanted[key])
}

fn server_by_command(
    plan: &mut SetupPlan,
    claude: Program,
    setup: &Setup,
    server: &Value,
    hooks_change: bool,
) {
    const REMOVE: [&str; 5] = ["mcp", "remove", "--scope", "user", "otolith"];
    let listed = !server.is_null();
    // `add` refuses a name that is there, and `remove` one that is not.
    let clear = move |claude: &Program| {
        claude.run(&REMOVE).map(drop).or_else(|error| if listed { Err(error) } else { Ok(()) })
    };
    if setup.remove && (listed || hooks_change) {
        plan.change(t!("Remove the MCP server, with `claude mcp remove`"), move || clear(&claude));
    } else if !setup.remove && !is_current(server, &setup.mcp_server()) {
        let add =
            ["mcp", "add", "--scope", "user", "otolith", "--", &setup.binary].map(String::from);
        let add = [add.to_vec(), setup.arguments(&["mcp"])].concat();
        plan.change(t!("Add the MCP server for all projects, with `claude mcp add`"), move || {
            if listed {
                clear(&claude)?;
            }
            claude.run(&add).map(drop)
        });
    }
}

/// For the desktop app and the editor extensions, which put no `claude` on `PATH`.
fn server_in_file(plan: &mut SetupPlan, setup: &Setup) -> Result<()> {
    let (wanted, remove) = (setup.mcp_server(), setup.remove);
    let what = if remove { t!("Remove the MCP server from") } else { t!("Add the MCP server to") };
    plan.edit(what, servers_file(&setup.environment)?, move |text| {
        edit_json(text, SERVERS, |settings| {
            if !remove {
                let server = object_at(object_at(settings, SERVERS)?, "otolith")?;
                server.entry("type").or_insert("stdio".into());
                server.extend(wanted.as_object().cloned().unwrap_or_default());
            } else if let Some(servers) = settings.get_mut(SERVERS).and_then(Value::as_object_mut)
                && servers.shift_remove("otolith").is_some()
                && servers.is_empty()
            {
                settings.shift_remove(SERVERS);
            }
            Ok(())
        })
    })
    .map(drop)
}
