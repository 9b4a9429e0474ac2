use std::io::IsTerminal;

use otolith::internal::{Alike, Erasure, Removal, Target};
use otolith::{Error, Result};

use crate::app::App;
use crate::terminal;

/// Erase a memory, a text or a project from every layer, for good
///
/// It shows what would go and asks. What only looks alike is not erased, but listed to choose from.
/// Afterwards it names the backups, transcripts and other files that still hold the text.
/// `forget --project DIR`, with nothing else named, erases that project whole.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what"))]
pub struct Args {
    /// A memory, with its copies, its earlier texts and the sentences that it came from
    #[arg(group = "what")]
    id: Option<String>,
    /// Every sentence that holds this text, in any letter case
    #[arg(long, group = "what", allow_hyphen_values = true)]
    text: Option<String>,
    /// A line that an earlier `forget` listed as alike, by its handle; may be repeated
    #[arg(long = "line", group = "what", value_name = "HANDLE")]
    lines: Vec<String>,
    /// Don't ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let target = args.id.map(Target::named).or(args.text.map(Target::Text));
    let target = target.or((!args.lines.is_empty()).then_some(Target::Chosen(args.lines)));
    let target = match (target, workspace.project()) {
        (Some(Target::Text(_)), Some(_)) => {
            return Err(Error::invalid(t!("a text is erased from every project, not from one"))
                .hint(t!("leave out --project")));
        }
        (Some(target), _) => target,
        (None, Some(project)) => Target::Project(project.clone()),
        (None, None) => {
            return Err(Error::invalid(t!("nothing is named to forget"))
                .hint(t!("give an ID, --text, --line or a project's folder with --project")));
        }
    };
    if !args.yes {
        let preview = workspace.preview_forget(&target, &now)?;
        let line = |removal: &Removal| {
            format!("  {}  {}\n", place(&removal.path, removal.line), removal.text)
        };
        let erased = String::from_iter(preview.places.iter().map(line));
        let alike =
            list(t!("This only looks alike, and would stay"), preview.alike.iter().map(offer));
        terminal::note(t!("This would be erased:\n{erased}{alike}", erased, alike).trim_end());
        terminal::confirm(t!("Erase it for good?"), false)?;
    }
    let mut erasure = workspace.forget(&target, &now)?;
    if !args.yes && !erasure.alike.is_empty() && std::io::stdin().is_terminal() {
        let chosen = choose(&erasure.alike)?;
        if !chosen.is_empty() {
            erasure.absorb(workspace.forget(&Target::Chosen(chosen.clone()), &now)?, &chosen);
        }
    }
    terminal::warn(&erasure.warnings);
    app.answer(&erasure, describe)
}

fn choose(alike: &[Alike]) -> Result<Vec<String>> {
    let question = t!("These only look alike. Erase any of them too?");
    let chosen = inquire::MultiSelect::new(question, alike.iter().map(offer).collect())
        .with_help_message(t!("Arrows move, Space chooses, Enter goes on"))
        .raw_prompt_skippable();
    let chosen = chosen.map_err(|cause| Error::invalid(cause.to_string()))?.unwrap_or_default();
    Ok(chosen.iter().map(|option| alike[option.index].handle.clone()).collect())
}

fn place(path: &str, line: Option<usize>) -> String {
    format!("{path}{}", line.map(|line| format!(":{line}")).unwrap_or_default())
}

fn offer(alike: &Alike) -> String {
    format!("{}  {}", place(&alike.path, alike.line), alike.text)
}

fn list(heading: &str, entries: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let lines = String::from_iter(entries.into_iter().map(|entry| format!("  {entry}\n")));
    if lines.is_empty() { lines } else { t!("{heading}:\n{lines}", heading, lines) }
}

pub fn describe(erasure: &Erasure) -> String {
    let erased =
        t!("Erased from {count}", count = t!("{n} place" | "{n} places", n = erasure.removed));
    let alike = erasure.alike.iter().map(|alike| format!("{}  [{}]", offer(alike), alike.handle));
    [
        list(&erased, erasure.places.iter().map(|removal| place(&removal.path, removal.line))),
        list(t!("Only alike, so not erased; `forget --line HANDLE` erases one"), alike),
        list(t!("Not erased"), &erasure.remaining),
        list(t!("These backups still hold it"), &erasure.backups),
        list(t!("These backups could not be checked"), &erasure.unchecked_backups),
        list(
            t!("These transcripts of the host's still hold it, and won't be captured again"),
            &erasure.transcripts,
        ),
    ]
    .concat()
}
