use otolith::Result;

use crate::app::App;
use crate::terminal::{self, count};

/// Turn logs, conversation notes and .learnings/ into event, lesson and task items
///
/// `tick` runs it daily at 20:00. It reads the last 30 days, and refreshes the indexes.
#[derive(clap::Args)]
pub struct Args {
    /// Read logs of any age
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let distilled = workspace.distill(args.all, &now)?;
    terminal::warn(&distilled.warnings);
    app.answer(&distilled, |distilled| {
        let made = count(distilled.items.len(), "item", "items");
        let lines = distilled
            .items
            .iter()
            .map(|item| format!("  {}  {}  (from {})\n", item.id, item.text, item.source));
        format!(
            "Made {made}; replaced or completed {}.\n{}",
            distilled.settled.len(),
            lines.collect::<String>()
        )
    })
}
