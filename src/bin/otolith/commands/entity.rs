use otolith::internal::Verb;
use otolith::{Kind, Result};

use super::item_flags;
use crate::app::App;

/// Save who or what a name stands for, in place of its old description
#[derive(clap::Args)]
pub struct Args {
    /// A person, an organisation or a thing
    name: String,
    /// The description
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Kept as a tag
    #[arg(value_name = "TYPE", default_value = "person")]
    entity_type: String,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let verb = Verb {
        key: args.name,
        text: args.text,
        entity_type: Some(args.entity_type),
        ..Verb::default()
    };
    item_flags::answer(app, &workspace.save_verb(Kind::Relationship, &verb, &now)?, t!("Saved"))
}
