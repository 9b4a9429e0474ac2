use otolith::internal::Verb;
use otolith::{Kind, Result};

use super::item_flags;
use crate::app::App;

/// Save how the agent should be under a key, in place of its old value
#[derive(clap::Args)]
pub struct Args {
    /// What it is about
    key: String,
    /// How the agent should be
    #[arg(allow_hyphen_values = true)]
    value: String,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let verb = Verb { key: args.key, text: args.value, ..Verb::default() };
    item_flags::answer(app, &workspace.save_verb(Kind::Persona, &verb, &now)?, t!("Saved"))
}
