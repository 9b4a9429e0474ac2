use otolith::Result;
use otolith::internal::parse_date;

use crate::app::App;
use crate::terminal;

/// Write the week's report to memory/reports/
///
/// `tick` runs it on Sundays at 20:00.
#[derive(clap::Args)]
pub struct Args {
    /// Any day of the week to report on [default: today]
    #[arg(long, value_name = "DATE")]
    week: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let day = args.week.map_or(Ok(now.date()), |week| parse_date("--week", &week))?;
    let report = workspace.report(day, &now)?;
    terminal::warn(&report.warnings);
    app.answer(&report, |report| {
        t!(
            "Wrote {path}, on {from} to {to}.",
            path = report.path,
            from = report.from,
            to = report.to
        )
    })
}
