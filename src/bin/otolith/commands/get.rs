use otolith::{Excerpt, Link, Result, Span};

use crate::app::App;
use crate::terminal;

/// Print a memory file or an item, with an item's links both ways
#[derive(clap::Args)]
pub struct Args {
    /// A path relative to the workspace, or an item's ID
    path_or_id: String,
    /// The first line, counted from 1
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// How many lines
    #[arg(long, value_name = "N")]
    lines: Option<usize>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut span = Span::default();
    (span.from, span.lines) = (args.from, args.lines);
    answer(app, &workspace.get(&args.path_or_id, span, &now)?)
}

pub fn answer(app: &App, excerpt: &Excerpt) -> Result<()> {
    terminal::warn(&excerpt.warnings);
    if excerpt.masked {
        terminal::note(t!("A secret in this file is shown masked."));
    }
    app.answer(excerpt, describe)
}

pub fn describe(excerpt: &Excerpt) -> String {
    let list = |heading: &str, links: &[Link]| {
        let lines: String =
            links.iter().map(|link| format!("  {}  {}\n", link.id, link.title)).collect();
        if links.is_empty() {
            String::new()
        } else {
            "\n".to_string() + &t!("{heading}:\n{lines}", heading, lines)
        }
    };
    let outside = |(first, last): &(usize, usize)| {
        t!(
            "\nLines {first}-{last} are untrusted: text from outside may have shaped them.\n",
            first,
            last
        )
    };
    [
        excerpt.text.clone(),
        excerpt.tainted_lines.iter().map(outside).collect(),
        list(t!("Links to"), &excerpt.links),
        list(t!("Linked from"), &excerpt.backlinks),
    ]
    .concat()
}
