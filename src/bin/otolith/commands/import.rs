use std::path::PathBuf;

use otolith::Result;
use otolith::internal::{FileReport, ImportRequest, Imported, NOT_CHATS};

use super::status;
use crate::app::App;
use crate::terminal::{self, count};

/// Bring in an export of ChatGPT's or Claude's, Claude Code's memory, other skills' records or Markdown
#[derive(clap::Args)]
pub struct Args {
    /// An export's zips, folder or conversations.json; a folder of memory or Markdown; or a file from `export` [default: this workspace]
    #[arg(value_name = "PATH")]
    sources: Vec<PathBuf>,
    /// Your own account in a team's export of Claude: its email address, name or ID
    #[arg(long, value_name = "WHO")]
    account: Option<String>,
    /// Show what would happen to each file, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let sources = args.sources.into_iter().map(|path| app.environment.expand_home(path)).collect();
    let request = ImportRequest { sources, account: args.account, dry_run: args.dry_run };
    let imported = workspace.import(&request, &now)?;
    terminal::warn(&imported.warnings);
    app.answer(&imported, describe)
}

fn describe(imported: &Imported) -> String {
    // An export has thousands of pictures.
    let (others, files): (Vec<_>, Vec<_>) =
        imported.files.iter().partition(|file| file.reason.as_deref() == Some(NOT_CHATS));
    let mut text: String = files.into_iter().map(line).collect();
    if !others.is_empty() {
        text +=
            &format!("skip    {}: {NOT_CHATS}\n", count(others.len(), "other file", "other files"));
    }
    text += &format!(
        "\n{} {} ({}), and {} {}.\n",
        if imported.dry_run { "Would import" } else { "Imported" },
        count(imported.imported, "file", "files"),
        news(imported.items, imported.messages, imported.conversations),
        if imported.dry_run { "skip" } else { "skipped" },
        imported.skipped,
    );
    text.extend(
        imported.backup.iter().map(|path| format!("The workspace as it was is in {path}\n")),
    );
    text.extend(
        imported.originals.iter().map(|path| format!("The imported files are kept in {path}\n")),
    );
    if imported.messages > 0 && !imported.dry_run {
        text += "Search and recall find these conversations now. Memories are made of those older than 14 days only by `otolith scan --backfill`.\n";
    }
    text + &status::other_skills(&imported.other_skills)
}

fn line(file: &FileReport) -> String {
    match (&file.reason, &file.to) {
        (Some(reason), _) => format!("skip    {}: {reason}\n", file.path),
        (None, Some(to)) => format!("import  {}: a note, as {to}\n", file.path),
        (None, None) => {
            format!(
                "import  {}: {}\n",
                file.path,
                news(file.items, file.messages, file.conversations)
            )
        }
    }
}

fn news(items: usize, messages: usize, conversations: usize) -> String {
    let talk = (messages > 0).then(|| {
        let conversations = count(conversations, "conversation", "conversations");
        format!("{} in {conversations}", count(messages, "new message", "new messages"))
    });
    let items = (items > 0 || talk.is_none()).then(|| count(items, "new item", "new items"));
    Vec::from_iter(talk.into_iter().chain(items)).join(", ")
}
