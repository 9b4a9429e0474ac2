//! The fields in which a memory is written or edited.

use otolith::internal::{due_text, parse_due};
use otolith::{Every, Item, ItemFields, Kind, Result};
use serde::{Deserialize, Serialize};

use super::choice::Choice;
use super::page::Page;
use super::words;
use crate::commands::item_flags::parse_expiry;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemForm {
    pub title: String,
    pub text: String,
    pub kind: String,
    pub tags: String,
    pub due: String,
    pub every: String,
    pub expires: String,
    pub private: bool,
}

impl ItemForm {
    pub fn of(item: &Item) -> Self {
        Self {
            title: if item.has_own_title() { item.title.clone() } else { String::new() },
            text: item.text.clone(),
            kind: item.kind.to_string(),
            tags: item.tags.join(", "),
            due: due_text(item),
            every: item.every.map(|every| every.to_string()).unwrap_or_default(),
            expires: item.expires.map(|day| day.to_string()).unwrap_or_default(),
            private: item.is_private(),
        }
    }

    /// What was changed from `shown`, over what the item has by now.
    pub fn typed(page: &Page, shown: &Self, current: &Self) -> Self {
        let pick = |name: &str, field: fn(&Self) -> &String| {
            let typed = page.typed(name).filter(|typed| typed != field(shown));
            typed.unwrap_or_else(|| field(current).clone())
        };
        // An empty box is not sent, so only the text shows that the form had one.
        let private = page.typed("text").map(|_| page.given("private").is_some());
        Self {
            title: pick("title", |form| &form.title),
            text: pick("text", |form| &form.text),
            kind: pick("kind", |form| &form.kind),
            tags: pick("tags", |form| &form.tags),
            due: pick("due", |form| &form.due),
            every: pick("every", |form| &form.every),
            expires: pick("expires", |form| &form.expires),
            private: private.filter(|it| *it != shown.private).unwrap_or(current.private),
        }
    }

    /// Only what differs from `current`, so that a field that was left alone is not rewritten.
    pub fn changes(&self, current: &Self) -> Result<ItemFields> {
        let changed = |field: fn(&Self) -> &String| {
            (field(self) != field(current)).then(|| field(self).clone())
        };
        let mut fields = ItemFields::default();
        fields.title = changed(|form| &form.title);
        fields.text = changed(|form| &form.text);
        fields.kind = changed(|form| &form.kind).map(|kind| kind.parse()).transpose()?;
        fields.tags = changed(|form| &form.tags).map(|tags| vec![tags]);
        fields.expires = changed(|form| &form.expires).map(|day| parse_expiry(&day)).transpose()?;
        fields.private = (self.private != current.private).then_some(self.private);
        if let Some(due) = changed(|form| &form.due) {
            let (from, due) = if due.trim().is_empty() { (None, None) } else { parse_due(&due)? };
            (fields.due_from, fields.due) = (from, Some(due));
        }
        if let Some(every) = changed(|form| &form.every) {
            fields.every = Some((!every.is_empty()).then(|| every.parse()).transpose()?);
        }
        Ok(fields)
    }

    pub fn kinds(&self) -> Choice {
        let options = Kind::ALL.iter().map(|kind| (kind.name(), words::sort(kind.name())));
        let choice = Choice::new("kind", t!("Kind"), &self.kind, options);
        if self.kind.is_empty() { choice.or(t!("By default")) } else { choice }
    }

    pub fn intervals(&self) -> Choice {
        let options = Every::ALL.iter().map(|every| (every.name(), words::every(every)));
        Choice::new("every", t!("Repeats"), &self.every, options).or(t!("Only once"))
    }
}
