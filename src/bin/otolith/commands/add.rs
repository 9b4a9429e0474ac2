use inquire::{Select, Text};
use otolith::internal::parse_due;
use otolith::{Error, ItemFields, Kind, Result};

use super::item_flags::{self, ItemFlags};
use crate::app::App;
use crate::terminal::{self, answered};

/// Save a lasting fact as an item
#[derive(clap::Args)]
pub struct Args {
    /// What to remember; without it, otolith asks
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    flags: ItemFlags,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut fields = args.flags.into_fields()?;
    fields.text = args.text;
    if fields.text.is_none() {
        ask(&mut fields)?;
    }
    item_flags::answer(app, &workspace.add(&fields, &now)?, "Saved")
}

/// Asks for what the flags left open.
fn ask(fields: &mut ItemFields) -> Result<()> {
    if !terminal::is_interactive() {
        return Err(Error::invalid("TEXT is missing, and there is no terminal to ask at")
            .hint("give it as in `otolith add \"The spare key is with Noor\"`"));
    }
    let required = inquire::validator::ValueRequiredValidator::default();
    fields.text =
        Some(answered(Text::new("What should be remembered?").with_validator(required).prompt())?);
    if fields.kind.is_none() {
        let knowledge = Kind::ALL.iter().position(|kind| *kind == Kind::Knowledge).unwrap_or(0);
        let kinds = Select::new("Kind:", Kind::ALL.to_vec()).with_page_size(Kind::ALL.len());
        fields.kind = Some(answered(kinds.with_starting_cursor(knowledge).prompt())?);
    }
    if fields.title.is_none() {
        fields.title = Some(optional("Title:")?);
    }
    if fields.tags.is_none() {
        fields.tags = Some(vec![optional("Tags, with commas between:")?]);
    }
    while fields.kind == Some(Kind::Task) && fields.due.is_none() {
        let due = optional("Due on:")?;
        match parse_due(&due) {
            _ if due.trim().is_empty() => break,
            Ok((from, due)) => (fields.due_from, fields.due) = (from, Some(due)),
            Err(error) => terminal::note(&error.to_string()),
        }
    }
    while fields.kind == Some(Kind::Task) && fields.due.is_none() && fields.expires.is_none() {
        match item_flags::parse_expiry(&optional("Expires on:")?) {
            Ok(expires) => fields.expires = Some(expires),
            Err(error) => terminal::note(&error.to_string()),
        }
    }
    Ok(())
}

fn optional(question: &str) -> Result<String> {
    answered(Text::new(question).with_help_message("Enter skips it").prompt())
}
