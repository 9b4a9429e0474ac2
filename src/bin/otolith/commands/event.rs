use otolith::internal::Verb;
use otolith::{Kind, Result};

use super::item_flags;
use crate::app::App;

/// Save something that happened today
#[derive(clap::Args)]
pub struct Args {
    /// One line
    title: String,
    /// What happened
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    /// How it came out
    outcome: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let text = args.text.filter(|text| !text.trim().is_empty()).unwrap_or(args.title.clone());
    let verb = Verb { key: args.title, text, outcome: args.outcome, ..Verb::default() };
    item_flags::answer(app, &workspace.save_verb(Kind::Event, &verb, &now)?, t!("Saved"))
}
