//! Claude Code: hooks in `settings.json`, and the MCP server in its user scope.

use std::path::PathBuf;

use otolith::Result;
use otolith::internal::read_text;
use serde_json::Value;

use super::documents::{edit_json, object_at, parse_json};
use super::lending::{self, Offer, Wish};
use super::{Plan, Program, Setup, hooks, path_text};
use crate::hosts::{Host, home};

const HOST: Host = Host::ClaudeCode;
const SERVERS: &str = "mcpServers";

pub fn plan(setup: &Setup, wish: Wish) -> Result<Plan> {
    let mut plan = Plan::for_host(HOST);
    let server = listed_server(setup)?;
    let arguments =
        server["args"].as_array().map(|words| words.iter().filter_map(Value::as_str).collect());
    let [for_hooks, setup] = &setup.keeping_profiles(&mut plan, HOST, arguments);
    let hooks_change = hooks::plan(&mut plan, HOST, for_hooks)?;
    // A running Claude Code rewrites that file often, so its own command is the safer way in.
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
    plan.then("It takes effect in your next session.");
    Ok(plan)
}

fn servers_file(setup: &Setup) -> Result<PathBuf> {
    let moved = setup.environment.path("CLAUDE_CONFIG_DIR");
    Ok(moved.map_or_else(|| home(&setup.environment), Ok)?.join(".claude.json"))
}

/// `Null` if there is none.
fn listed_server(setup: &Setup) -> Result<Value> {
    let text = read_text(&servers_file(setup)?)?.unwrap_or_default();
    Ok(Value::from(parse_json(&text, &[SERVERS]).unwrap_or_default())[SERVERS]["otolith"].clone())
}

fn is_current(server: &Value, wanted: &Value) -> bool {
    ["command", "args"].into_iter().all(|key| server[key] == wanted[key])
}

fn server_by_command(
    plan: &mut Plan,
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
        plan.change("Remove the MCP server, with `claude mcp remove`", move || clear(&claude));
    } else if !setup.remove && !is_current(server, &setup.mcp_server()) {
        let add =
            ["mcp", "add", "--scope", "user", "otolith", "--", &setup.binary].map(String::from);
        let add = [add.to_vec(), setup.arguments(&["mcp"])].concat();
        plan.change("Add the MCP server for all projects, with `claude mcp add`", move || {
            if listed {
                clear(&claude)?;
            }
            claude.run(&add).map(drop)
        });
    }
}

/// For the desktop app and the editor extensions, which put no `claude` on `PATH`.
fn server_in_file(plan: &mut Plan, setup: &Setup) -> Result<()> {
    let (wanted, remove) = (setup.mcp_server(), setup.remove);
    let what = if remove { "Remove the MCP server from" } else { "Add the MCP server to" };
    plan.edit(what, servers_file(setup)?, move |text| {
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
