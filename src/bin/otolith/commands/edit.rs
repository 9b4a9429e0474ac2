use otolith::{Result, Status};

use super::item_flags::{self, ItemFlags};
use crate::app::App;

/// Change an item
///
/// Only what the flags name changes. Tags or links given here take the place of the old ones.
#[derive(clap::Args)]
pub struct Args {
    /// The item
    id: String,
    /// Its new text
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// active, completed, replaced or archived
    #[arg(long)]
    status: Option<Status>,
    /// Move it out of vault/private/
    #[arg(long, conflicts_with = "private")]
    no_private: bool,
    #[command(flatten)]
    flags: ItemFlags,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut fields = args.flags.into_fields()?;
    fields.text = args.text;
    fields.status = args.status;
    fields.private = fields.private.or(args.no_private.then_some(false));
    item_flags::answer(app, &workspace.edit(&args.id, &fields, &now)?, t!("Changed"))
}
