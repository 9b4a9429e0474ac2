use std::path::PathBuf;

use otolith::internal::CaptureRequest;
use otolith::{Result, Scanned, Workspace};

use crate::app::App;
use crate::terminal::{self, count};

/// Capture what is new in the hosts' transcripts, and promote what is worth keeping
#[derive(clap::Args)]
pub struct Args {
    /// Read only this transcript, and take its direct messages as yours; may be repeated [default: $MEMORY_SCAN_TRANSCRIPT, or all that can be found]
    #[arg(long = "transcript", value_name = "FILE")]
    transcripts: Vec<PathBuf>,
    /// Also judge what is older than 14 days, after saying how much that is
    #[arg(long)]
    backfill: bool,
    /// Don't ask before a backfill
    #[arg(long, requires = "backfill")]
    yes: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut request = CaptureRequest::default();
    request
        .transcripts
        .extend(args.transcripts.iter().map(|path| app.environment.expand_home(path)));
    if request.transcripts.is_empty() {
        request.transcripts.extend(app.environment.path("MEMORY_SCAN_TRANSCRIPT"));
    }
    let captured = workspace.capture(&request, &now)?;
    if let Some(skipped) = &captured.skipped {
        terminal::note(&format!("warning: {}", skipped.mend));
    }
    if captured.transcripts == 0 && !app.globals.json {
        terminal::note(&format!(
            "No agent that uses {} has a transcript. Name one with --transcript, or run `otolith setup`.",
            workspace.config().folder().display()
        ));
    }
    if args.backfill {
        announce_backfill(&workspace, args.yes)?;
    }
    let scanned = workspace.finish_scan(captured, args.backfill, &now)?;
    terminal::warn(&scanned.captured.warnings);
    app.answer(&scanned, describe)
}

fn announce_backfill(workspace: &Workspace, yes: bool) -> Result<()> {
    let size = workspace.backfill_size()?;
    let (messages, days) =
        (count(size.messages, "message", "messages"), count(size.days, "day", "days"));
    let requests = (size.requests > 0).then(|| {
        format!(
            ", in about {} to a model, within calls_per_day",
            count(size.requests, "request", "requests")
        )
    });
    terminal::note(&format!(
        "The backfill judges {messages} from {days}{}.",
        requests.unwrap_or_default()
    ));
    terminal::confirm("Go ahead?", yes || size.messages == 0 || !terminal::is_interactive())
}

pub fn describe(Scanned { captured, judged, purged, .. }: &Scanned) -> String {
    let (messages, memories) = (
        count(captured.messages, "message", "messages"),
        count(judged.memories.len(), "memory", "memories"),
    );
    let mut text = match captured.messages + judged.judged {
        0 => "Nothing new.\n".into(),
        _ => {
            format!("Captured {messages} and made {memories}.\n{}", super::judge::describe(judged))
        }
    };
    let notes = [
        (captured.masked, "Messages in which a secret was masked"),
        (*purged, "Conversations erased because the host forgot them"),
        (judged.waiting, "Messages waiting for a model"),
        (
            judged.unjudged_days,
            "Older days that are searchable, and judged only by `otolith scan --backfill`",
        ),
    ];
    text.extend(
        notes
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, note)| format!("{note}: {number}\n")),
    );
    text
}
