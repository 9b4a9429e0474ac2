use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Rebuild the search index from the files, and make any missing vectors
///
/// A search does this by itself when it has to.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut indexed = workspace.reindex()?;
    match workspace.make_vectors(&now) {
        Ok(vectors) => indexed.vectors = vectors,
        Err(error) => indexed.warnings.push(t!("some passages have no vector: {error}", error)),
    }
    terminal::warn(&indexed.warnings);
    app.answer(&indexed, |indexed| {
        let passages = t!("{n} passage" | "{n} passages", n = indexed.passages);
        let vectors = indexed
            .vectors
            .map(|ready| t!(", with {count}", count = t!("{n} vector" | "{n} vectors", n = ready)));
        t!(
            "Indexed {passages} in {count}{vectors}.",
            passages,
            count = t!("{n} file" | "{n} files", n = indexed.files),
            vectors = vectors.unwrap_or_default()
        )
    })
}
