//! Codex: hooks in `hooks.json`, and the MCP server in `config.toml`.

use otolith::Result;
use toml_edit::{Array, Item, TableLike};

use super::documents::edit_toml_table;
use super::{Plan, Setup, hooks};
use crate::hosts::{Host, folder};

const HOST: Host = Host::Codex;

pub fn plan(setup: &Setup) -> Result<Plan> {
    let mut plan = Plan::for_host(HOST);
    if hooks::plan(&mut plan, HOST, setup)? && !setup.remove {
        plan.then("Codex runs a hook only once you trust it: open /hooks in Codex and do so.");
    }
    let what = if setup.remove { "Remove the MCP server from" } else { "Add the MCP server to" };
    let (file, setup) = (folder(HOST, &setup.environment)?.join("config.toml"), setup.clone());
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

/// The entry's other keys, such as `env`, are the owner's.
fn set_server(servers: &mut dyn TableLike, setup: &Setup) -> Result<(), String> {
    if !servers.contains_key("otolith") {
        servers.insert("otolith", toml_edit::table());
    }
    let server = servers.get_mut("otolith").and_then(Item::as_table_like_mut);
    let server = server.ok_or("its mcp_servers.otolith is not a table")?;
    if server.get("command").and_then(Item::as_str) != Some(&setup.binary) {
        server.insert("command", toml_edit::value(&setup.binary));
    }
    let wanted = setup.arguments(&["mcp"]);
    let arguments = server.get("args").and_then(Item::as_array).into_iter().flatten();
    if !arguments.map(|word| word.as_str()).eq(wanted.iter().map(|word| Some(word.as_str()))) {
        server.insert("args", toml_edit::value(Array::from_iter(wanted)));
    }
    Ok(())
}
