use std::path::PathBuf;

use otolith::internal::CaptureRequest;
use otolith::{Result, Scanned, Workspace};

use crate::app::App;
use crate::terminal;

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
        terminal::warn(std::slice::from_ref(&skipped.mend));
    }
    if captured.transcripts == 0 && !app.globals.json {
        terminal::note(&t!(
            "No agent that uses {config} has a transcript. Name one with --transcript, or run `otolith setup`.",
            config = workspace.config().folder().display()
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
    let (messages, days) = (
        t!("{n} message" | "{n} messages", n = size.messages),
        t!("{n} day" | "{n} days", n = size.days),
    );
    let requests = (size.requests > 0).then(|| {
        t!(
            ", in about {count} to a model, within calls_per_day",
            count = t!("{n} request" | "{n} requests", n = size.requests)
        )
    });
    terminal::note(&t!(
        "The backfill judges {messages} from {days}{requests}.",
        messages,
        days,
        requests = requests.unwrap_or_default()
    ));
    terminal::confirm(t!("Go ahead?"), yes || size.messages == 0 || !terminal::is_interactive())
}

pub fn describe(Scanned { captured, judged, purged, .. }: &Scanned) -> String {
    let (messages, memories) = (
        t!("{n} message" | "{n} messages", n = captured.messages),
        t!("{n} memory" | "{n} memories", n = judged.memories.len()),
    );
    let mut text = match captured.messages + judged.judged {
        0 => t!("Nothing new.\n").into(),
        _ => {
            t!(
                "Captured {messages} and made {memories}.\n{details}",
                messages,
                memories,
                details = super::judge::describe(judged)
            )
        }
    };
    let notes = [
        (captured.masked, t!("Messages in which a secret was masked")),
        (*purged, t!("Conversations erased because the host forgot them")),
        (judged.waiting, t!("Messages waiting for a model")),
        (
            judged.unjudged_days,
            t!("Older days that are searchable, and judged only by `otolith scan --backfill`"),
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
