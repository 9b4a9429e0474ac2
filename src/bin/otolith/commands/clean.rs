use otolith::internal::{Cleaned, Cleaning};
use otolith::{ItemFilter, Result, Status};

use super::list;
use crate::app::App;
use crate::terminal::{self, count};

/// Show, archive or delete expired items
///
/// Short-term notes are archived after 90 days. `tick` archives what otolith wrote, each day.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Args {
    /// Move them to the archive
    #[arg(short, long)]
    archive: bool,
    /// List the archive
    #[arg(short, long)]
    list: bool,
    /// Delete them, after a backup; at a terminal it asks first
    #[arg(short, long)]
    force: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let lines = |items: &[otolith::Item]| {
        items.iter().map(|item| list::line(item, now.date())).collect::<String>()
    };
    if args.list {
        let mut filter = ItemFilter::default();
        filter.status = Some(Status::Archived);
        let archive = workspace.list(&filter, &now)?;
        return app.answer(&archive, |archive| {
            format!(
                "The archive has {}.\n{}",
                count(archive.items.len(), "item", "items"),
                lines(&archive.items)
            )
        });
    }
    if args.force && terminal::is_interactive() {
        let expired = workspace.clean(Cleaning::Show, &now)?.items;
        terminal::note(lines(&expired).trim_end());
        terminal::confirm("Delete these?", expired.is_empty())?;
    }
    let (cleaning, verb) = match args {
        Args { archive: true, .. } => (Cleaning::Archive, "Archived"),
        Args { force: true, .. } => (Cleaning::Delete, "Deleted"),
        _ => (Cleaning::Show, "`otolith clean -a` would archive"),
    };
    let cleaned = workspace.clean(cleaning, &now)?;
    terminal::warn(&cleaned.warnings);
    app.answer(&cleaned, |Cleaned { items, notes, backup, .. }| {
        let mut text = String::new();
        if !items.is_empty() {
            let number = count(items.len(), "expired item", "expired items");
            text += &format!("{verb} {number}:\n{}", lines(items));
        }
        if let Some(backup) = backup {
            let only = items.iter().flat_map(|item| ["--only", &item.path]);
            let words = ["otolith", "backup", "-r", backup].into_iter().chain(only);
            text += &format!("To undo it: {}\n", shlex::try_join(words).unwrap_or_default());
        }
        if !notes.is_empty() {
            let number = count(notes.len(), "old short-term note", "old short-term notes");
            text += &format!("{verb} {number}.\n");
        }
        if text.is_empty() { String::from("Nothing has expired.") } else { text }
    })
}
