use std::path::PathBuf;

use otolith::Result;
use otolith::internal::{FileReport, ImportRequest, Imported, not_chats};

use super::status;
use crate::app::App;
use crate::terminal;

/// Bring in ChatGPT's or Claude's export, other memories, or Markdown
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
    /// In place of memories, add the roles in Lobster's permissions.json to the config as profiles
    #[arg(long, conflicts_with_all = ["sources", "account", "dry_run"])]
    profiles: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    if args.profiles {
        let added = workspace.adopt_profiles(&now)?;
        let tables = String::from_iter(added.iter().map(|profile| format!("\n{}", profile.toml)));
        return app.answer(&serde_json::json!({ "profiles": added }), |_| {
            t!(
                "Added {n} profile to the config.\n" | "Added {n} profiles to the config.\n",
                n = added.len()
            ) + &tables
        });
    }
    let sources = args.sources.into_iter().map(|path| app.environment.expand_home(path)).collect();
    let request = ImportRequest { sources, account: args.account, dry_run: args.dry_run };
    let imported = workspace.import(&request, &now)?;
    terminal::warn(&imported.warnings);
    app.answer(&imported, describe)
}

fn describe(imported: &Imported) -> String {
    // An export has thousands of pictures.
    let (others, files): (Vec<_>, Vec<_>) =
        imported.files.iter().partition(|file| file.reason.as_deref() == Some(not_chats()));
    let mut text: String = files.into_iter().map(line).collect();
    if !others.is_empty() {
        text += &t!(
            "skip    {count}: {not_chats}\n",
            count = t!("{n} other file" | "{n} other files", n = others.len()),
            not_chats = not_chats()
        );
    }
    let files = t!("{n} file" | "{n} files", n = imported.imported);
    let (news, skipped) =
        (news(imported.items, imported.messages, imported.conversations), imported.skipped);
    text += &match imported.dry_run {
        true => t!("\nWould import {files} ({news}), and skip {skipped}.\n", files, news, skipped),
        false => t!("\nImported {files} ({news}), and skipped {skipped}.\n", files, news, skipped),
    };
    text.extend(
        imported.backup.iter().map(|path| t!("The workspace as it was is in {path}\n", path)),
    );
    text.extend(
        imported.originals.iter().map(|path| t!("The imported files are kept in {path}\n", path)),
    );
    if imported.messages > 0 && !imported.dry_run {
        text += t!(
            "Search and recall find these conversations now. Memories are made of those older than 14 days only by `otolith scan --backfill`.\n"
        );
    }
    text + &status::other_skills(&imported.other_skills)
}

fn line(file: &FileReport) -> String {
    match (&file.reason, &file.to) {
        (Some(reason), _) => t!("skip    {path}: {reason}\n", reason, path = file.path),
        (None, Some(to)) => t!("import  {path}: a note, as {to}\n", to, path = file.path),
        (None, None) => {
            t!(
                "import  {path}: {news}\n",
                path = file.path,
                news = news(file.items, file.messages, file.conversations)
            )
        }
    }
}

fn news(items: usize, messages: usize, conversations: usize) -> String {
    let talk = (messages > 0).then(|| {
        let conversations = t!("{n} conversation" | "{n} conversations", n = conversations);
        t!(
            "{count} in {conversations}",
            conversations,
            count = t!("{n} new message" | "{n} new messages", n = messages)
        )
    });
    let items =
        (items > 0 || talk.is_none()).then(|| t!("{n} new item" | "{n} new items", n = items));
    Vec::from_iter(talk.into_iter().chain(items)).join(", ")
}
