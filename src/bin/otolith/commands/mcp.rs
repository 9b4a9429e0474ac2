use otolith::Result;

use crate::app::App;
use crate::live::Live;

/// Serve the memory tools over MCP, on standard input and output
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    crate::mcp::serve(Live::start(&app.serving(std::env::current_dir().ok()))?)
}
