mod token;

use otolith::Result;

use crate::app::App;
use crate::hosts::claude_plugin;
use crate::live::Live;
use crate::mcp::http;

/// Serve the memory tools over MCP, on standard input and output or over HTTP
///
/// Over HTTP every request needs a bearer token. A server that has none makes one, with its own
/// profile, and shows it once.
#[derive(clap::Args)]
pub struct Args {
    /// Claude Code's plugin started it
    #[arg(long, hide = true)]
    plugin: bool,
    #[command(flatten)]
    options: http::Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make, list or revoke the tokens of MCP over HTTP
    #[command(subcommand)]
    Token(token::Action),
}

pub fn run(args: Args, app: &App) -> Result<()> {
    match (args.command, args.options.http) {
        (Some(Command::Token(action)), _) => token::run(action, app),
        (None, Some(address)) => http::serve(app, address, args.options),
        (None, None) if args.plugin && claude_plugin::skips_server(&app.environment) => {
            claude_plugin::serve_no_tools()
        }
        (None, None) => crate::mcp::serve(Live::start(&app.serving(std::env::current_dir().ok()))?),
    }
}
