use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Count the tags, and rewrite the tag index and the timeline in memory/indexes/
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let tags = workspace.tags(true, &now)?;
    terminal::warn(&tags.warnings);
    app.answer(&tags, |tags| {
        let counts = tags.tags.iter().map(|tag| format!("{:>5}  #{}\n", tag.count, tag.tag));
        let none = tags.tags.is_empty().then(|| t!("No tags.\n").into());
        counts.chain(none).chain(tags.paths.iter().map(|path| t!("Wrote {path}\n", path))).collect()
    })
}
