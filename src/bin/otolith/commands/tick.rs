use otolith::Result;
use otolith::internal::Ticked;

use crate::app::App;
use crate::terminal;

/// Run whatever is due or was missed: scan, backup, clean, distill, merge, report
///
/// Schedule it every 15 minutes. A step that fails shows in `status` and is tried again. The exit
/// status is still 0, since schedulers disable jobs that keep failing.
#[derive(clap::Args)]
pub struct Args {
    /// Print only the weekly notice, when there is one
    #[arg(long)]
    quiet: bool,
    /// As --quiet, but otherwise print NO_REPLY, which OpenClaw's cron doesn't deliver
    #[arg(long)]
    announce: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let ticked = workspace.tick(&now)?;
    // OpenClaw's cron would send warnings to the owner's chat every 15 minutes. `status` has them.
    if !args.announce {
        terminal::warn(&ticked.warnings);
        ticked.failed.iter().for_each(|(step, cause)| {
            terminal::note(&t!("error: {step} failed: {cause}", step, cause))
        });
    }
    app.answer(&ticked, |ticked| match &ticked.notice {
        notice if args.announce => notice.clone().unwrap_or_else(|| "NO_REPLY".into()),
        notice if args.quiet => notice.clone().unwrap_or_default(),
        _ => describe(ticked),
    })
}

fn describe(ticked: &Ticked) -> String {
    let ran: Vec<&str> = ticked.ran.iter().map(|step| step.name()).collect();
    let ran = if ran.is_empty() { t!("nothing").into() } else { ran.join(", ") };
    let (messages, memories) = (
        t!("{n} message" | "{n} messages", n = ticked.messages),
        t!("{n} memory" | "{n} memories", n = ticked.memories),
    );
    let tidied = match ticked.tidied.join(", ") {
        ids if ids.is_empty() => ids,
        ids => t!("A model tidied away {ids}. `otolith undo ID` brings one back.\n", ids),
    };
    t!(
        "Ran {ran}. Captured {messages} and made {memories}.\n{tidied}{notice}",
        ran,
        messages,
        memories,
        tidied,
        notice = ticked.notice.as_deref().unwrap_or("")
    )
}
