use inquire::{Select, Text};
use otolith::internal::parse_due;
use otolith::{Error, ItemFields, Kind, Messages, Result};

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
    item_flags::answer(app, &workspace.add(&fields, &now)?, t!("Saved"))
}

/// Asks for what the flags left open.
fn ask(fields: &mut ItemFields) -> Result<()> {
    if !terminal::is_interactive() {
        return Err(Error::invalid(t!("TEXT is missing, and there is no terminal to ask at"))
            .hint(t!("give it as in `otolith add \"The spare key is with Noor\"`")));
    }
    let required = inquire::validator::ValueRequiredValidator::new(t!("Type some text"));
    fields.text = Some(answered(
        Text::new(t!("What should be remembered?")).with_validator(required).prompt(),
    )?);
    if fields.kind.is_none() {
        let knowledge = Kind::ALL.iter().position(|kind| *kind == Kind::Knowledge).unwrap_or(0);
        let numbered =
            |(at, kind): (usize, &Kind)| format!("{}) {}", at + 1, Messages::word(kind.name()));
        let kinds = Select::new(t!("Kind:"), Kind::ALL.iter().enumerate().map(numbered).collect())
            .with_page_size(Kind::ALL.len())
            .with_help_message(t!("Type its number or use the arrows, then press Enter"));
        fields.kind =
            Some(Kind::ALL[answered(kinds.with_starting_cursor(knowledge).raw_prompt())?.index]);
    }
    if fields.title.is_none() {
        fields.title = Some(optional(t!("Title:"))?);
    }
    if fields.tags.is_none() {
        fields.tags = Some(vec![optional(t!("Tags, with commas between:"))?]);
    }
    while fields.kind == Some(Kind::Task) && fields.due.is_none() {
        let due = optional(t!("Due on:"))?;
        match parse_due(&due) {
            _ if due.trim().is_empty() => break,
            Ok((from, due)) => (fields.due_from, fields.due) = (from, Some(due)),
            Err(error) => terminal::note(&error.to_string()),
        }
    }
    while fields.kind == Some(Kind::Task) && fields.due.is_none() && fields.expires.is_none() {
        match item_flags::parse_expiry(&optional(t!("Expires on:"))?) {
            Ok(expires) => fields.expires = Some(expires),
            Err(error) => terminal::note(&error.to_string()),
        }
    }
    Ok(())
}

fn optional(question: &str) -> Result<String> {
    answered(Text::new(question).with_help_message(t!("Enter skips it")).prompt())
}
