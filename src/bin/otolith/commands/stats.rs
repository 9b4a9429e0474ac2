use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Count the items of each kind, as JSON
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let summary = workspace.summary(&now)?;
    terminal::warn(&summary.warnings);
    app.answer(&summary.all, |counts| format!("{:#}", serde_json::json!(counts)))
}
