use otolith::Result;

use crate::app::App;
use crate::hosts::claude_plugin;
use crate::live::Live;

/// Serve the memory tools over MCP, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Claude Code's plugin started it
    #[arg(long, hide = true)]
    plugin: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    if args.plugin && claude_plugin::skips_server(&app.environment) {
        return claude_plugin::serve_no_tools();
    }
    crate::mcp::serve(Live::start(&app.serving(std::env::current_dir().ok()))?)
}
