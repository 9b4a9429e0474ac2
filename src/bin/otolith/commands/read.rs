use otolith::Result;
use otolith::internal::Startup;

use crate::app::App;
use crate::terminal;

/// Show working memory and the preferences
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let startup = workspace.startup(&now)?;
    terminal::warn(&startup.warnings);
    app.answer(&startup, describe)
}

fn describe(startup: &Startup) -> String {
    let working = startup
        .working
        .iter()
        .map(|(key, value)| format!("  {key}: {}\n", value.as_str().unwrap_or_default()));
    let preferences = startup.preferences.iter().map(|item| format!("  {}\n", item.summary()));
    t!(
        "Working memory ({working})\n{working2}\nPreferences ({preferences})\n{preferences2}",
        working = startup.working.len(),
        working2 = working.collect::<String>(),
        preferences = startup.preferences.len(),
        preferences2 = preferences.collect::<String>()
    )
}
