use otolith::internal::{KindCounts, Summary};
use otolith::{Messages, Result};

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
    let row = |name: &str, today: String, all: String| {
        let right = |text: &str, columns| {
            console::pad_str(text, columns, console::Alignment::Right, None).into_owned()
        };
        format!("{}{}{}\n", terminal::padded(name, 12), right(&today, 6), right(&all, 8))
    };
    let mut text = row(&summary.date.to_string(), t!("Today").into(), t!("In all").into());
    text.extend(
        all.iter()
            .map(|(kind, all)| row(Messages::word(kind), today[kind].to_string(), all.to_string())),
    );
    let log: Vec<String> = summary
        .log_entries
        .iter()
        .map(|(heading, number)| format!("{number} {}", Messages::word(heading)))
        .collect();
    text + &t!(
        "\nToday's log: {entries}",
        entries = if log.is_empty() { t!("empty").into() } else { log.join(", ") }
    )
}
