use otolith::internal::{Language, parse_date};
use otolith::{Hit, Kind, Messages, Result, SearchRequest, SearchResults, Span};

use super::get;
use crate::app::App;
use crate::terminal;

/// Search all memory; with filters and no query, list the newest first
#[derive(clap::Args)]
pub struct Args {
    /// Plain text, in any language; put `--` before one that starts with a dash
    query: Vec<String>,
    /// The most hits to show [default: those that fit in about 4,000 bytes]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Only what has this tag; may be repeated
    #[arg(short, long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only this item, whatever its status
    #[arg(short, long)]
    id: Option<String>,
    /// List the items by kind, with counts
    #[arg(short, long)]
    list: bool,
    /// Only items of this kind
    #[arg(long)]
    kind: Option<Kind>,
    /// Only from this day on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only up to and including this day
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Also replaced, expired and archived items
    #[arg(long)]
    all: bool,
    /// With --project, also what belongs to other projects
    #[arg(long)]
    everywhere: bool,
    /// Only hits that score at least this, from 0 to 1
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f64>,
    /// Say what each hit's score is made of
    #[arg(long)]
    explain: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let mut request = SearchRequest::new(args.query.join(" "));
    request.limit = args.limit.or(args.list.then_some(usize::MAX));
    request.since = args.since.map(|day| parse_date("--since", &day)).transpose()?;
    request.until = args.until.map(|day| parse_date("--until", &day)).transpose()?;
    (request.tags, request.id, request.kind) = (args.tags, args.id, args.kind);
    (request.only_items, request.all) = (args.list, args.all);
    request.everywhere = args.everywhere;
    (request.min_score, request.explain) = (args.min_score, args.explain);

    let (workspace, now) = app.open()?;
    // The process is about to end, and freeing the index piece by piece would only delay that.
    let workspace = std::mem::ManuallyDrop::new(workspace);
    let found = workspace.search(&request, &now)?;
    // A person who names an item wants all of it, with its fields and links.
    if let Some(id) = request
        .id
        .as_ref()
        .filter(|_| request.query.is_empty() && !found.results.is_empty() && !app.globals.json)
    {
        return get::answer(app, &workspace.get(id, Span::default(), &now)?);
    }
    terminal::warn(&found.warnings);
    let folder = workspace.config().folder();
    app.answer(&found, |found| match () {
        () if !folder.exists() => {
            t!("No hits: {folder} does not exist.", folder = folder.display())
        }
        () if found.results.is_empty() => t!("No hits.").into(),
        () if args.list => by_kind(found, workspace.config().language()),
        () => found.to_string(),
    })?;
    if found.more && request.query.is_empty() && !app.globals.json {
        terminal::note(t!("There are more; ask for them with -n."));
    }
    Ok(())
}

fn by_kind(found: &SearchResults, language: Language) -> String {
    let line = |hit: &Hit| {
        let title = hit.heading.as_deref().or(hit.snippet.lines().next()).unwrap_or_default();
        let status = hit
            .status
            .map(|status| format!(" ({})", Messages::word(&status.to_string())))
            .unwrap_or_default();
        format!("  {}  {title}{status}\n", hit.id.as_ref().unwrap_or(&hit.path))
    };
    let lines = found.results.iter().filter_map(|hit| Some((hit.kind?, line(hit))));
    super::list::under_kinds(lines, language)
}
