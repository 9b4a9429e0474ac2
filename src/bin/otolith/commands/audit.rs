use otolith::Result;
use otolith::internal::parse_date;
use serde_json::json;

use crate::app::App;

/// Show who read or changed what
///
/// The log holds times, profiles, tokens' names, operations and paths, and never text.
#[derive(clap::Args)]
pub struct Args {
    /// How many of the latest entries to show
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// Only from this day on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only what this profile or token did
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let since = args.since.map(|day| parse_date("--since", &day)).transpose()?;
    let local = |time| now.time_zone().to_datetime(time);
    let mut entries = workspace.audit_log()?;
    entries.retain(|entry| {
        since.is_none_or(|day| local(entry.time).date() >= day)
            && args
                .by
                .as_ref()
                .is_none_or(|by| entry.profile == *by || entry.token.as_ref() == Some(by))
    });
    let entries = &entries[entries.len().saturating_sub(args.limit)..];
    app.answer(&json!({ "entries": entries }), |_| {
        let lines = entries.iter().map(|entry| {
            let time = local(entry.time).strftime("%Y-%m-%d %H:%M:%S").to_string();
            format!("{time}  {:<8} {:<10} {}", entry.who(), entry.operation, entry.paths.join(" "))
                .trim_end()
                .to_string()
                + "\n"
        });
        if entries.is_empty() { t!("No entries.").into() } else { lines.collect() }
    })
}
