//! Codex: hooks in `hooks.json`, and the MCP server in `config.toml`.

use otolith::Result;
use otolith::internal::read_text;
use serde_json::Value;
use toml_edit::{Array, Item, TableLike};

use super::documents::edit_toml_table;
use super::{Setup, SetupPlan, hooks};
use crate::hosts::{Host, folder};

const HOST: Host = Host::Codex;

pub fn plan(setup: &Setup, wish: super::Wish) -> Result<SetupPlan> {
    let mut plan = SetupPlan::for_host(HOST);
    if wish.lend_model {
        plan.note(t!(
            "Codex's model can't be lent to the judge, since Codex can't be run without tools."
        ));
    }
    let file = folder(HOST, &setup.environment)?.join("config.toml");
    let config: Value =
        toml_edit::de::from_str(&read_text(&file)?.unwrap_or_default()).unwrap_or_default();
    let arguments = config["mcp_servers"]["otolith"]["args"].as_array();
    let arguments = arguments.map(|words| words.iter().filter_map(Value::as_str).collect());
    let [for_hooks, setup] = setup.keeping_profiles(&mut plan, HOST, arguments);
    if hooks::plan(&mut plan, HOST, &for_hooks)? && !setup.remove {
        plan.then(t!("Codex runs a hook only once you trust it: open /hooks in Codex and do so."));
    }
    let what =
        if setup.remove { t!("Remove the MCP server from") } else { t!("Add the MCP server to") };
    plan.edit(what, file, move |text| {
        edit_toml_table(text, "mcp_servers", |servers| {
            if setup.remove {
                servers.remove("otolith");
                return Ok(());
            }
            set_server(servers, &setup)
        })
    })?;
    Ok(plan)
}

/// Writes our server's entry. Its other keys, such as `env`, are the owner's and stay.
fn set_server(servers: &mut dyn TableLike, setup: &Setup) -> Result<(), String> {
    if !servers.contains_key("otolith") {
        servers.insert("otolith", toml_edit::table());
    }
    let server = servers.get_mut("otolith").and_then(Item::as_table_like_mut);
    let server = server.ok_or(t!("its mcp_servers.otolith is not a table"))?;
    if server.get("command").and_then(Item::as_str) != Some(&setup.binary) {
        server.insert("command", toml_edit::value(&setup.binary));
    }
    let wanted = setup.arguments(&["mcp"]);
    let arguments = server.get("args").and_then(Item::as_array).into_iter().flatten();
    if !arguments.map(|word| word.as_str()).eq(wanted.iter().map(|word| Some(word.as_str()))) {
        server.insert("args", toml_edit::value(Array::from_iter(wanted)));
    }
    // Codex passes a server few variables besides those that are named here.
    let passed = server.entry("env_vars").or_insert(toml_edit::value(Array::new()));
    let passed =
        passed.as_array_mut().ok_or(t!("its mcp_servers.otolith.env_vars is not a list"))?;
    for name in &setup.server_variables {
        if !passed.iter().any(|old| old.as_str() == Some(name)) {
            passed.push(name);
        }
    }
    Ok(())
}
