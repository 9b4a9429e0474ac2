use otolith::Result;

use super::item_flags;
use crate::app::App;

/// Take back a memory's latest edit or drop
///
/// Run it again to take back the change before that one.
#[derive(clap::Args)]
pub struct Args {
    /// An item or a log's entry
    id: String,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    item_flags::answer(app, &workspace.undo(&args.id, &now)?, t!("Put back"))
}
