use otolith::Result;

use crate::app::App;
use crate::terminal::{self, count};

/// Rebuild the search index from the files; a search does this by itself when it has to
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let indexed = app.open()?.0.reindex()?;
    terminal::warn(&indexed.warnings);
    app.answer(&indexed, |indexed| {
        let passages = count(indexed.passages, "passage", "passages");
        format!("Indexed {passages} in {}.", count(indexed.files, "file", "files"))
    })
}
