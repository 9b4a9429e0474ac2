use otolith::Result;

use crate::app::App;
use crate::terminal;

/// List what is overdue or due soon
#[derive(clap::Args)]
pub struct Args {
    /// How far to look ahead
    #[arg(long, value_name = "N", default_value_t = 14)]
    days: u32,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let agenda = workspace.agenda(args.days, &now)?;
    terminal::warn(&agenda.warnings);
    let language = workspace.config().language();
    app.answer(&agenda, |agenda| match agenda.items.is_empty() {
        true => {
            t!(
                "Nothing is due within {count}.",
                count = t!("{n} day" | "{n} days", n = args.days as usize)
            )
        }
        false => {
            agenda.items.iter().map(|coming| coming.line(now.date(), language) + "\n").collect()
        }
    })
}
