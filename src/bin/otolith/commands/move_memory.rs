use std::path::PathBuf;

use otolith::Result;
use otolith::internal::Destination;

use super::item_flags;
use crate::app::App;

/// Move a memory into a project, or out of one
///
/// `undo` moves it back.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true))]
pub struct Args {
    /// The memory
    id: String,
    /// Into this project: a folder of it, or its name
    #[arg(long, group = "where", value_name = "DIR")]
    to: Option<PathBuf>,
    /// Into no project, to be told in all of them
    #[arg(long, group = "where")]
    everywhere: bool,
    /// Into no project, like what you tell your personal agent
    #[arg(long, group = "where")]
    personal: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let to = match &args.to {
        Some(project) => Destination::Project(project),
        None if args.personal => Destination::Personal,
        None => Destination::Everywhere,
    };
    item_flags::answer(app, &workspace.move_memory(&args.id, to, &now)?, t!("Moved"))
}
