use otolith::internal::Verb;
use otolith::{Kind, Result};
use serde_json::json;

use crate::app::App;

/// Make the workspace's folders, a config file, an overview and a template for items
///
/// It is optional: every command makes what it needs. No file that exists is changed.
/// The options give the agent an identity, which every conversation is told.
#[derive(clap::Args)]
pub struct Args {
    /// What the agent is called
    #[arg(long)]
    name: Option<String>,
    /// What sort of being it is
    #[arg(long)]
    creature: Option<String>,
    /// Its manner
    #[arg(long)]
    vibe: Option<String>,
    /// Its emoji
    #[arg(long)]
    emoji: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut created = workspace.init(&now)?;
    let Args { name, creature, vibe, emoji } = args;
    for (key, text) in [("name", name), ("creature", creature), ("vibe", vibe), ("emoji", emoji)] {
        let Some(text) = text else { continue };
        let verb = Verb { key: key.into(), text, ..Verb::default() };
        let saved = workspace.save_verb(Kind::Persona, &verb, &now)?;
        created.extend((!saved.duplicate).then_some(saved.path));
    }
    let folder = workspace.config().folder().display().to_string();
    app.answer(&json!({ "workspace": folder, "created": created }), |_| {
        let state = match created.is_empty() {
            true => t!("{folder} was set up already.\n", folder),
            false => t!("{folder} is ready.\n", folder),
        };
        state
            + t!(
                "`otolith setup` wires it into your agent; `otolith add TEXT` saves a fact by hand."
            )
    })
}
