use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Give each subject that recurs a page, and rebuild otolith's block of MEMORY.md
///
/// `tick` runs it on Saturdays. Its notice holds counts only, and also goes where `[notice]` in the
/// config says.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let merged = workspace.merge(&now)?;
    terminal::warn(&merged.warnings);
    app.answer(&merged, |merged| merged.notice.clone())
}
