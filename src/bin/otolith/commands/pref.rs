use otolith::internal::Verb;
use otolith::{Kind, Result};

use super::item_flags;
use crate::app::App;

/// Save a preference under a key, in place of its old value
#[derive(clap::Args)]
pub struct Args {
    /// What it is about
    key: String,
    /// How the owner wants it
    #[arg(allow_hyphen_values = true)]
    value: String,
    /// Why
    reason: Option<String>,
    /// After how many days it expires [default: the config's pref_days, else never]
    days: Option<u16>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let Args { key, value: text, reason, days } = args;
    let verb = Verb { key, text, reason, days, ..Verb::default() };
    item_flags::answer(app, &workspace.save_verb(Kind::Preference, &verb, &now)?, t!("Saved"))
}
