use otolith::Result;

use crate::app::App;
use crate::hosts::{self, Host, claude_plugin, hook};

/// Answer an event from a host's hooks
///
/// `otolith setup` makes the host run this. The event comes as JSON on stdin. It always exits 0.
#[derive(clap::Args)]
pub struct Args {
    /// The host that sent the event
    #[arg(value_parser = hosts::parser())]
    host: Host,
    /// Claude Code's plugin sent the event
    #[arg(long, hide = true)]
    plugin: bool,
    /// Do the slow work that an event left behind
    #[arg(long, hide = true)]
    background: bool,
    #[arg(long, hide = true, requires = "background")]
    capture: Option<Option<std::path::PathBuf>>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    match args.background {
        true => hook::background::work(args.capture, app),
        false if args.plugin && claude_plugin::skips_hook(&app.environment) => Ok(()),
        false => hook::answer(args.host, app),
    }
}
