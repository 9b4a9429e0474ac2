use otolith::Result;

use crate::app::App;
use crate::terminal::{self, count};

/// Rebuild the search index from the files, and make any missing vectors; a search does this by itself when it has to
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut indexed = workspace.reindex()?;
    match workspace.make_vectors(&now) {
        Ok(vectors) => indexed.vectors = vectors,
        Err(error) => indexed.warnings.push(format!("some passages have no vector: {error}")),
    }
    terminal::warn(&indexed.warnings);
    app.answer(&indexed, |indexed| {
        let passages = count(indexed.passages, "passage", "passages");
        let vectors =
            indexed.vectors.map(|ready| format!(", with {}", count(ready, "vector", "vectors")));
        format!(
            "Indexed {passages} in {}{}.",
            count(indexed.files, "file", "files"),
            vectors.unwrap_or_default()
        )
    })
}
