use otolith::Result;

use crate::app::App;

/// Serve a local page on which to see and correct memory
///
/// It listens on this machine only, and the address that it prints holds its key.
#[derive(clap::Args)]
pub struct Args {
    /// The port; 0 picks a free one [default: 7317, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Don't open a browser, as it otherwise does from a terminal
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    crate::web::serve(
        app,
        args.port,
        !args.no_open && !app.globals.json && crate::terminal::is_interactive(),
    )
}
