use otolith::{ContextRequest, Mode, Result};

use crate::app::App;
use crate::terminal;

/// Print what a conversation should start with
///
/// The day's first context is full, and later ones are light.
#[derive(clap::Args)]
pub struct Args {
    /// Add the best hits for this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// The most bytes to print [default: 9000 when full, 4000 when light]
    #[arg(long, value_name = "BYTES")]
    budget: Option<usize>,
    /// Everything that fits
    #[arg(long)]
    full: bool,
    /// Identity, preferences, open tasks, working memory and today's log
    #[arg(long, conflicts_with = "full")]
    light: bool,
    /// Who is asking; each host has its own first of the day
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Print nothing, and make every host's next context a full one
    #[arg(long, conflicts_with_all = ["query", "budget", "full", "light", "host"])]
    reset: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    if args.reset {
        workspace.reset_context()?;
        let answer = serde_json::json!({ "reset": true });
        return app.answer(&answer, |_| t!("The next context will be a full one.").into());
    }
    let mut request = ContextRequest::default();
    (request.query, request.budget, request.host) = (args.query, args.budget, args.host);
    request.mode = args.full.then_some(Mode::Full).or(args.light.then_some(Mode::Light));
    let context = workspace.context(&request, &now)?;
    terminal::warn(&context.warnings);
    app.answer(&context, |context| context.text.clone())
}
