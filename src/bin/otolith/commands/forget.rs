use otolith::Result;
use otolith::internal::{Erasure, Removal, Target};

use crate::app::App;
use crate::terminal::{self, count};

/// Erase an item or a text from every layer, for good
///
/// It shows what would go and asks. Afterwards it names the backups and host transcripts that
/// still hold the text.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// An item, with its copies and the lines of conversation that it came from
    #[arg(group = "what")]
    id: Option<String>,
    /// Every item and line that holds this text, in any letter case
    #[arg(long, group = "what", allow_hyphen_values = true)]
    text: Option<String>,
    /// Don't ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let target = args.id.map_or_else(|| Target::Text(args.text.unwrap_or_default()), Target::Item);
    if !args.yes {
        let line = |removal: &Removal| format!("  {}  {}\n", place(removal), removal.text);
        let preview: String = workspace.preview_forget(&target, &now)?.iter().map(line).collect();
        terminal::note(&format!("This would be erased:\n{}", preview.trim_end()));
        terminal::confirm("Erase it for good?", false)?;
    }
    let erasure = workspace.forget(&target, &now)?;
    terminal::warn(&erasure.warnings);
    app.answer(&erasure, describe)
}

fn place(removal: &Removal) -> String {
    format!("{}{}", removal.path, removal.line.map(|line| format!(":{line}")).unwrap_or_default())
}

pub fn describe(erasure: &Erasure) -> String {
    let list = |heading: &str, entries: &[String]| {
        let lines: String = entries.iter().map(|entry| format!("  {entry}\n")).collect();
        if entries.is_empty() { String::new() } else { format!("{heading}:\n{lines}") }
    };
    [
        list(
            &format!("Erased from {}", count(erasure.removed, "place", "places")),
            &erasure.places.iter().map(place).collect::<Vec<_>>(),
        ),
        list("Not erased", &erasure.remaining),
        list("These backups still hold it", &erasure.backups),
        list("These backups could not be checked", &erasure.unchecked_backups),
        list(
            "These transcripts of the host's still hold it, and won't be captured again",
            &erasure.transcripts,
        ),
    ]
    .concat()
}
