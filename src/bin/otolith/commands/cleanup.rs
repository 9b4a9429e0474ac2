use otolith::Result;

use super::list;
use crate::app::App;
use crate::terminal;

/// Archive the preferences, people and events that have expired
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let archived = workspace.cleanup(&now)?;
    terminal::warn(&archived.warnings);
    app.answer(&archived, |archived| {
        let lines: String =
            archived.items.iter().map(|item| list::line(item, now.date())).collect();
        t!(
            "Archived {count}.\n{lines}",
            lines,
            count = t!("{n} expired item" | "{n} expired items", n = archived.items.len())
        )
    })
}
