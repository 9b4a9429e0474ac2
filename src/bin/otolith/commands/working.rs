use otolith::Result;
use otolith::internal::Working;

use super::item_flags::masked_note;
use crate::app::App;

/// Show, set or clear working memory: scratch values for the task in hand
#[derive(clap::Args)]
pub struct Args {
    /// Without it, every value is shown
    key: Option<String>,
    /// Sets the key
    #[arg(allow_hyphen_values = true)]
    value: Option<String>,
    /// Remove the key, or every key
    #[arg(long, conflicts_with = "value")]
    clear: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    match (args.key.as_deref(), args.value) {
        (key, _) if args.clear => {
            app.answer(&workspace.clear_working(key, &now)?, |_| t!("Cleared.").into())
        }
        (Some(key), Some(value)) => app
            .answer(&workspace.set_working(key, &value, &now)?, |working| {
                t!("Set.{note}", note = masked_note(working.masked))
            }),
        (Some(key), None) => app.answer(&workspace.working(Some(key), &now)?, |working| {
            working.values[key].as_str().unwrap_or_default().into()
        }),
        (None, _) => app.answer(&workspace.working(None, &now)?, describe),
    }
}

pub fn describe(working: &Working) -> String {
    let lines = working
        .values
        .iter()
        .map(|(key, value)| format!("{key}: {}\n", value.as_str().unwrap_or_default()));
    if working.values.is_empty() { t!("Working memory is empty.").into() } else { lines.collect() }
}
