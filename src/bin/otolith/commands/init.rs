use otolith::Result;
use serde_json::json;

use crate::app::App;

/// Make the workspace's folders and a config file
///
/// It is optional: every command makes what it needs. Nothing that exists is changed.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let created = workspace.init(&now)?;
    let folder = workspace.config().folder().display().to_string();
    let state = if created.is_empty() { "was set up already" } else { "is ready" };
    app.answer(&json!({ "workspace": folder, "created": created }), |_| {
        format!("{folder} {state}.\n`otolith setup` wires it into your agent; `otolith add TEXT` saves a fact by hand.")
    })
}
