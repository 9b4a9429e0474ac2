//! The `otolith` command. Each front end parses a request, calls the library and shows the answer.

#[macro_use]
extern crate otolith;

mod app;
mod background;
#[cfg(test)]
mod catalogue_tests;
mod clock;
mod commands;
mod heap;
mod help;
mod hosts;
mod lender;
mod live;
mod mcp;
mod names;
mod npm;
mod terminal;
mod web;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use app::{App, Globals};
use commands::Command;

/// Long-term memory for AI agents: Markdown that you own, captured by itself and searched in milliseconds.
#[derive(Parser)]
#[command(name = "otolith", bin_name = "otolith", version, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

/// The stack that Linux and macOS give the main thread. Windows gives it an eighth of that.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    names::use_built_in_services();
    if cfg!(windows)
        && let Ok(thread) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(start)
    {
        return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    start()
}

fn start() -> ExitCode {
    let is_hook = hosts::hook::is_invoked(std::env::args_os(), Command::has_subcommand);
    match npm::hand_over() {
        Ok(None) => npm::refresh_copy(&std::env::vars_os().collect()),
        Ok(Some(code)) => return code,
        Err(error) => {
            terminal::error(&error);
            return if is_hook { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        }
    }
    if !is_hook {
        return Cli::try_parse().map_or_else(|_| help::print(Cli::command()), run);
    }
    // A hook's failure only goes to stderr: exit code 2, a usage error's, would erase the prompt.
    let _ = std::panic::catch_unwind(|| match Cli::try_parse() {
        Ok(cli) => drop(run(cli)),
        Err(_) => drop(help::print(Cli::command())),
    });
    ExitCode::SUCCESS
}

fn run(cli: Cli) -> ExitCode {
    let app = App::new(cli.globals, std::env::vars_os().collect());
    match cli.command.run(&app) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}
