use otolith::Result;

use crate::app::App;
use crate::terminal;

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
        let made = t!("{n} item" | "{n} items", n = distilled.items.len());
        let lines = distilled.items.iter().map(|item| {
            t!(
                "  {id}  {text}  (from {source})\n",
                id = item.id,
                text = item.text,
                source = item.source
            )
        });
        t!(
            "Made {made}; replaced or completed {settled}.\n{lines}",
            made,
            settled = distilled.settled.len(),
            lines = lines.collect::<String>()
        )
    })
}
