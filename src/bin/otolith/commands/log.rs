use otolith::{Category, Noted, Result};

use super::item_flags::masked_note;
use crate::app::App;
use crate::terminal;

/// Append to today's log
#[derive(clap::Args)]
pub struct Args {
    /// What happened
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Its section: done, decision, finding, lesson, config or pending
    #[arg(long)]
    category: Option<Category>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    answer(app, &workspace.log(&args.text, args.category, &now)?)
}

pub fn answer(app: &App, noted: &Noted) -> Result<()> {
    terminal::warn(&noted.warnings);
    let verb = if noted.duplicate { t!("Already in") } else { t!("Written to") };
    app.answer(noted, |noted| format!("{verb} {}{}", noted.path, masked_note(noted.masked)))
}
