use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Take away a memory that should not have been made
///
/// What was said stays searchable, and is not promoted again. What the memory replaced holds
/// again, and a task that it closed is open again. `undo` brings it back.
#[derive(clap::Args)]
pub struct Args {
    /// An item or a log's entry
    id: String,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let dropped = workspace.drop_memory(&args.id, &now)?;
    terminal::warn(&dropped.warnings);
    app.answer(&dropped, |dropped| {
        let revived = dropped.revived.iter().map(|id| t!("\n{id} holds again.", id));
        t!("Dropped {id}; `otolith undo {id}` brings it back.", id = dropped.id)
            + &String::from_iter(revived)
    })
}
