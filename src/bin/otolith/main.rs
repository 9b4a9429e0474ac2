//! The `otolith` command. Each front end parses a request, calls the library and shows the answer.

mod app;
mod background;
mod clock;
mod commands;
mod live;
mod mcp;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use app::{App, Globals};
use commands::Command;

/// Long-term memory for AI agents: Markdown that you own, captured by itself and searched in milliseconds.
#[derive(Parser)]
#[command(name = "otolith", version, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let app = App::new(cli.globals, std::env::vars_os().collect());
    match cli.command.run(&app) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
