use jiff::civil::Date;
use otolith::{Item, ItemFilter, Kind, Result, Status};

use crate::app::App;
use crate::terminal;

/// List items
#[derive(clap::Args)]
pub struct Args {
    /// Only this kind
    #[arg(long)]
    kind: Option<Kind>,
    /// Only items with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only active, completed, replaced or archived ones
    #[arg(long)]
    status: Option<Status>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut filter = ItemFilter::default();
    (filter.kind, filter.tags, filter.status) = (args.kind, args.tags, args.status);
    let list = workspace.list(&filter, &now)?;
    terminal::warn(&list.warnings);
    app.answer(&list, |list| by_kind(&list.items, workspace.config().language(), now.date()))
}

pub fn by_kind(items: &[Item], language: otolith::internal::Language, today: Date) -> String {
    let section = |kind: &Kind| {
        let lines: Vec<String> =
            items.iter().filter(|item| item.kind == *kind).map(|item| line(item, today)).collect();
        (!lines.is_empty())
            .then(|| format!("{} ({})\n{}", kind.heading(language), lines.len(), lines.concat()))
    };
    let sections: Vec<String> = Kind::ALL.iter().filter_map(section).collect();
    if sections.is_empty() { "No items.".into() } else { sections.join("\n") }
}

pub fn line(item: &Item, today: Date) -> String {
    let tags: String = item.tags.iter().map(|tag| format!(" #{tag}")).collect();
    let state = match item.status {
        Status::Active if item.is_expired(today) => " (expired)".into(),
        Status::Active => String::new(),
        status => format!(" ({status})"),
    };
    format!("  {}  {}{tags}{state}\n", item.id, item.title)
}
