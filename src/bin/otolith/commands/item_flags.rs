//! What `add` and `edit` share.

use otolith::internal::{parse_date, parse_due};
use otolith::{Confidence, ItemFields, Kind, Result, Saved};

use crate::app::App;
use crate::terminal;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ItemFlags {
    /// preference, knowledge, relationship, task, skill, event, lesson or persona
    #[arg(long)]
    kind: Option<Kind>,
    /// One line; by default, the start of the text
    #[arg(long)]
    title: Option<String>,
    /// A tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Where it came from
    #[arg(long)]
    source: Option<String>,
    /// high, medium or low
    #[arg(long)]
    confidence: Option<Confidence>,
    /// A related item; may be repeated
    #[arg(long = "link", value_name = "ID")]
    links: Vec<String>,
    /// The day that it is due, a month as YYYY-MM, or `never` [default: what the text says]
    #[arg(long, value_name = "DATE")]
    due: Option<String>,
    /// How often it repeats: year, month, week, lunar-year or never
    #[arg(long, value_name = "INTERVAL")]
    every: Option<String>,
    /// The first day on which it no longer holds, or `never`
    #[arg(long, value_name = "DATE")]
    expires: Option<String>,
    /// The item whose place it takes
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Keep it in vault/private/, which only the owner's profile reads
    #[arg(long)]
    private: bool,
}

impl ItemFlags {
    pub fn into_fields(self) -> Result<ItemFields> {
        let mut fields = ItemFields::default();
        fields.kind = self.kind;
        fields.title = self.title;
        fields.tags = (!self.tags.is_empty()).then_some(self.tags);
        fields.source = self.source;
        fields.confidence = self.confidence;
        fields.links = (!self.links.is_empty()).then_some(self.links);
        fields.expires = self.expires.as_deref().map(parse_expiry).transpose()?;
        set_due(&mut fields, self.due, self.every)?;
        fields.replaces = self.replaces;
        fields.private = self.private.then_some(true);
        Ok(fields)
    }
}

pub fn set_due(fields: &mut ItemFields, due: Option<String>, every: Option<String>) -> Result<()> {
    if let Some((from, due)) = due.as_deref().map(parse_due).transpose()? {
        (fields.due_from, fields.due) = (from, Some(due));
    }
    let interval = |word: String| {
        (!word.trim().eq_ignore_ascii_case("never")).then(|| word.parse()).transpose()
    };
    fields.every = every.map(interval).transpose()?;
    Ok(())
}

pub fn parse_expiry(text: &str) -> Result<Option<jiff::civil::Date>> {
    let never = text.trim().is_empty() || text.trim().eq_ignore_ascii_case("never");
    (!never).then(|| parse_date(t!("the expiry"), text)).transpose()
}

/// Reports a saved item. `verb` says what happened, unless the item was there already.
pub fn describe(saved: &Saved, verb: &str) -> String {
    let verb = if saved.duplicate { t!("Already stored as") } else { verb };
    t!(
        "{verb} {id} in {path}{note}",
        verb,
        id = saved.id,
        path = saved.path,
        note = masked_note(saved.masked)
    )
}

pub fn masked_note(masked: bool) -> &'static str {
    if masked { t!("\nA secret in it was masked.") } else { "" }
}

pub fn answer(app: &App, saved: &Saved, verb: &str) -> Result<()> {
    terminal::warn(&saved.warnings);
    app.answer(saved, |saved| describe(saved, verb))
}
