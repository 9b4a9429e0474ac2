use otolith::Result;
use otolith::internal::{KindCounts, Summary};

use crate::app::App;
use crate::terminal;

/// Show today's counts beside the totals
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let summary = workspace.summary(&now)?;
    terminal::warn(&summary.warnings);
    app.answer(&summary, describe)
}

fn describe(summary: &Summary) -> String {
    let (KindCounts(all), KindCounts(today)) = (&summary.all, &summary.today);
    let row = |name: &str, today: String, all: String| format!("{name:<12}{today:>6}{all:>8}\n");
    let mut text = row(&summary.date.to_string(), "Today".into(), "In all".into());
    text.extend(all.iter().map(|(kind, all)| row(kind, today[kind].to_string(), all.to_string())));
    let log: Vec<String> =
        summary.log_entries.iter().map(|(heading, number)| format!("{number} {heading}")).collect();
    text + &format!(
        "\nToday's log: {}",
        if log.is_empty() { "empty".into() } else { log.join(", ") }
    )
}
