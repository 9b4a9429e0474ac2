use std::path::PathBuf;

use otolith::Result;
use otolith::internal::{FileReport, Imported};

use super::status;
use crate::app::App;
use crate::terminal::{self, count};

/// Turn other skills' records, a folder of Markdown or an export into items
#[derive(clap::Args)]
pub struct Args {
    /// Another workspace, a folder of Markdown, or a file from `export` [default: this workspace]
    #[arg(value_name = "DIR")]
    source: Option<PathBuf>,
    /// Show what would happen to each file, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let source = args.source.map(|source| app.environment.expand_home(source));
    let imported = workspace.import(source.as_deref(), args.dry_run, &now)?;
    terminal::warn(&imported.warnings);
    app.answer(&imported, describe)
}

fn describe(imported: &Imported) -> String {
    let mut text: String = imported.files.iter().map(line).collect();
    text += &format!(
        "\n{} {} ({}), and {} {}.\n",
        if imported.dry_run { "Would import" } else { "Imported" },
        count(imported.imported, "file", "files"),
        count(imported.items, "new item", "new items"),
        if imported.dry_run { "skip" } else { "skipped" },
        imported.skipped,
    );
    text.extend(
        imported.backup.iter().map(|path| format!("The workspace as it was is in {path}\n")),
    );
    text.extend(
        imported.originals.iter().map(|path| format!("The imported files are kept in {path}\n")),
    );
    text + &status::other_skills(&imported.other_skills)
}

fn line(file: &FileReport) -> String {
    match (&file.reason, &file.to) {
        (Some(reason), _) => format!("skip    {}: {reason}\n", file.path),
        (None, Some(to)) => format!("import  {}: a note, as {to}\n", file.path),
        (None, None) => {
            format!("import  {}: {}\n", file.path, count(file.items, "new item", "new items"))
        }
    }
}
