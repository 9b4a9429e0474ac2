use otolith::internal::{Cleaned, Cleaning};
use otolith::{ItemFilter, Result, Status};

use super::list;
use crate::app::App;
use crate::terminal;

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
            t!(
                "The archive has {count}.\n{lines}",
                count = t!("{n} item" | "{n} items", n = archive.items.len()),
                lines = lines(&archive.items)
            )
        });
    }
    if args.force && terminal::is_interactive() {
        let expired = workspace.clean(Cleaning::Show, &now)?.items;
        terminal::note(lines(&expired).trim_end());
        terminal::confirm(t!("Delete these?"), expired.is_empty())?;
    }
    let (cleaning, verb) = match args {
        Args { archive: true, .. } => (Cleaning::Archive, t!("Archived")),
        Args { force: true, .. } => (Cleaning::Delete, t!("Deleted")),
        _ => (Cleaning::Show, t!("`otolith clean -a` would archive")),
    };
    let cleaned = workspace.clean(cleaning, &now)?;
    terminal::warn(&cleaned.warnings);
    app.answer(&cleaned, |Cleaned { items, notes, backup, .. }| {
        let mut text = String::new();
        if !items.is_empty() {
            let number = t!("{n} expired item" | "{n} expired items", n = items.len());
            text += &format!("{verb} {number}:\n{}", lines(items));
        }
        if let Some(backup) = backup {
            let only = items.iter().flat_map(|item| ["--only", &item.path]);
            let words = ["otolith", "backup", "-r", backup].into_iter().chain(only);
            text += &t!(
                "To undo it: {command}\n",
                command = shlex::try_join(words).unwrap_or_default()
            );
        }
        if !notes.is_empty() {
            let number =
                t!("{n} old short-term note" | "{n} old short-term notes", n = notes.len());
            text += &format!("{verb} {number}.\n");
        }
        if text.is_empty() { String::from(t!("Nothing has expired.")) } else { text }
    })
}
