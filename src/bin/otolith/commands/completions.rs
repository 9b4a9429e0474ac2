use clap::CommandFactory;
use otolith::Result;
use serde_json::json;

use crate::app::App;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "otolith", &mut script);
    let script = String::from_utf8_lossy(&script);
    app.answer(&json!({ "script": script }), |_| script.to_string())
}
