use otolith::internal::{History, Version};
use otolith::{Messages, Result};

use crate::app::App;

/// Show a memory's earlier texts, and where each came from
///
/// The oldest comes first, starting with the memories whose place it took.
#[derive(clap::Args)]
pub struct Args {
    /// An item or a log's entry, even one that was dropped
    id: String,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let describe = |history: &History| {
        let line = |version: &Version| {
            let changed = version.time.map(|time| now.time_zone().to_datetime(time).date());
            let day = version.date.or(changed).map(|day| format!("{day}  ")).unwrap_or_default();
            let by = version
                .by
                .as_ref()
                .map(|by| t!(" by {by}", by = Messages::word(by)))
                .unwrap_or_default();
            let from =
                Vec::from_iter(version.source.iter().chain(&version.cites).map(String::as_str));
            let from = if from.is_empty() {
                String::new()
            } else {
                t!(", from {from}", from = from.join(" "))
            };
            let status = version
                .status
                .map(|status| format!(" [{}]", Messages::word(status.name())))
                .unwrap_or_default();
            let text = match (&version.text, version.change.name()) {
                (Some(text), _) => format!("  {text}{status}\n"),
                (None, "dropped" | "withdrawn") => String::new(),
                (None, _) => t!("  (the text is not on this machine)\n").into(),
            };
            format!(
                "{day}{} {}{by}{from}\n{text}",
                version.id,
                Messages::word(version.change.name())
            )
        };
        String::from_iter(history.versions.iter().map(line))
    };
    app.answer(&workspace.history(&args.id, &now)?, describe)
}
