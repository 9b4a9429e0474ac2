//! The lines of a workspace's own `config.toml` that setup writes.

use std::path::{Path, PathBuf};

use otolith::Result;
use otolith::internal::CONFIG_FILE;
use toml_edit::{Array, DocumentMut, Item, Value};

use super::SetupPlan;
use super::documents::edit_toml_table;
use crate::hosts::Host;

fn file(workspace: &Path) -> PathBuf {
    workspace.join(CONFIG_FILE)
}

/// Setting a host up is the owner's consent to `scan` reading its transcripts.
pub fn opt(plan: &mut SetupPlan, host: Host, workspace: &str, wanted: bool) -> Result<()> {
    let (name, remove) = (host.name(), !wanted);
    let what = match remove {
        true => t!("Take {name:?} off [capture] hosts in", name),
        false => t!("Put {name:?} on [capture] hosts in", name),
    };
    let changes = plan.edit(&what, file(workspace.as_ref()), move |text| {
        edit_toml_table(text, "capture", |table| {
            let is_host = |value: &Value| value.as_str() == Some(name);
            let hosts = table.get("hosts").and_then(Item::as_array);
            if hosts.is_some_and(|hosts| hosts.iter().any(is_host)) != remove {
                return Ok(());
            }
            let hosts = table.entry("hosts").or_insert(toml_edit::value(Array::new()));
            let hosts = hosts.as_array_mut().ok_or(t!("its capture.hosts is not a list"))?;
            if remove {
                hosts.retain(|value| !is_host(value))
            } else {
                hosts.push(name)
            }
            hosts.fmt();
            if hosts.is_empty() {
                table.remove("hosts");
            }
            Ok(())
        })
    })?;
    if changes && !remove {
        plan.note(t!(
            "This opts in to capture: your {title} conversations, past ones too, are kept in\n{workspace}, with secrets masked.",
            title = host.title(),
            workspace
        ));
    }
    Ok(())
}

/// Adds senders to `owners`, which says who the owner is on chat channels.
pub fn add_owners(plan: &mut SetupPlan, workspace: &str, owners: &[String]) -> Result<()> {
    let (what, owners) =
        (t!("Add {owners} to owners in", owners = owners.join(", ")), owners.to_vec());
    plan.edit(&what, file(workspace.as_ref()), move |text| {
        let mut document = text.parse::<DocumentMut>().map_err(|_| t!("it is not valid TOML"))?;
        for owner in &owners {
            let listed = document.entry("owners").or_insert(toml_edit::value(Array::new()));
            let listed = listed.as_array_mut().ok_or(t!("its owners is not a list"))?;
            if !listed.iter().any(|old| old.as_str() == Some(owner)) {
                listed.push(owner);
            }
        }
        Ok((!owners.is_empty()).then(|| document.to_string()))
    })
    .map(drop)
}
