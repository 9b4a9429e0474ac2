use std::collections::BTreeMap;

use jiff::civil::Date;
use otolith::internal::Language;
use otolith::{Item, ItemFilter, Kind, Messages, Result, Status};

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

pub fn by_kind(items: &[Item], language: Language, today: Date) -> String {
    if items.is_empty() {
        return t!("No items.").into();
    }
    under_kinds(items.iter().map(|item| (item.kind, line(item, today))), language)
}

/// A section for each kind that has lines, with their count in its heading.
pub fn under_kinds(lines: impl Iterator<Item = (Kind, String)>, language: Language) -> String {
    let mut sections: BTreeMap<Kind, Vec<String>> = BTreeMap::new();
    lines.for_each(|(kind, line)| sections.entry(kind).or_default().push(line));
    let section = |(kind, lines): (Kind, Vec<String>)| {
        format!("{} ({})\n{}", kind.heading(language), lines.len(), lines.concat())
    };
    Vec::from_iter(sections.into_iter().map(section)).join("\n")
}

pub fn line(item: &Item, today: Date) -> String {
    let tags: String = item.tags.iter().map(|tag| format!(" #{tag}")).collect();
    let state = match item.status {
        Status::Active if item.is_expired(today) => t!(" (expired)").into(),
        Status::Active => item
            .next_date(today)
            .filter(|due| !item.caption().contains(&due.to_string()))
            .map(|due| t!(" (due by {due})", due))
            .unwrap_or_default(),
        status => format!(" ({})", Messages::word(status.name())),
    };
    let project =
        item.project.as_ref().map(|name| t!(" [project {name}]", name)).unwrap_or_default();
    format!("  {}  {}{tags}{project}{state}\n", item.id, item.caption())
}
