use std::path::PathBuf;

use otolith::Result;
use otolith::internal::{CaptureRequest, Captured};
use serde::Serialize;

use crate::app::App;
use crate::terminal;

/// Capture what is new in the hosts' transcripts
#[derive(clap::Args)]
pub struct Args {
    /// Read only this transcript, and take its direct messages as yours; may be repeated [default: $MEMORY_SCAN_TRANSCRIPT, or all that can be found]
    #[arg(long = "transcript", value_name = "FILE")]
    transcripts: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Scanned {
    #[serde(flatten)]
    captured: Captured,
    memories: [(); 0],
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
    terminal::warn(&captured.warnings);
    if let Some(skipped) = &captured.skipped {
        terminal::note(&format!("warning: {}", skipped.mend));
    }
    if captured.transcripts == 0 && !app.globals.json {
        terminal::note(&format!(
            "No agent that uses {} has a transcript. Name one with --transcript, or run `otolith setup`.",
            workspace.config().folder().display()
        ));
    }
    app.answer(&Scanned { captured, memories: [] }, |scanned| summary(&scanned.captured))
}

fn summary(captured: &Captured) -> String {
    let messages = terminal::count(captured.messages, "message", "messages");
    match (captured.messages, captured.masked) {
        (0, _) => "Nothing new.".into(),
        (_, 0) => format!("Captured {messages}."),
        (_, masked) => format!("Captured {messages}, and masked secrets in {masked}."),
    }
}
