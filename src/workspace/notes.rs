//! Writing to the daily log, topics and working memory.

use jiff::ZonedDateTime;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Workspace;
use super::items::Saved;
use crate::store::daily_log::{self, Category, entries};
use crate::store::item::ItemFields;
use crate::store::skill_files;
use crate::store::written::Written;
use crate::store::{memory_file, root, topics, working};
use crate::text::discretion::without_private;
use crate::text::{markdown, secrets};
use crate::{Error, Result, limits};

/// Where a note went.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Noted {
    /// The ID of a new entry in a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The file, relative to the workspace.
    pub path: String,
    /// Whether the file had this text already.
    pub duplicate: bool,
    /// Whether a secret in it was masked.
    pub masked: bool,
    /// What the caller should know, though the note was saved.
    pub warnings: Vec<String>,
}

/// What to add to a topic.
#[derive(Debug, Clone, Default)]
pub struct TopicChange {
    pub text: Option<String>,
    pub description: Option<String>,
    pub topic_type: Option<String>,
}

/// Working memory, after whatever was asked of it.
#[derive(Debug, Clone, Serialize)]
pub struct Working {
    pub path: String,
    pub values: Map<String, Value>,
    pub masked: bool,
}

impl Workspace {
    /// Appends to today's log, unless it says this already. After `Ok` the text is synced.
    pub fn log(
        &self,
        text: &str,
        category: Option<Category>,
        now: &ZonedDateTime,
    ) -> Result<Noted> {
        let (text, masked) = accept(t!("the text"), text, limits::MEMORY_BYTES)?;
        if secrets::holds_identity_number(&text) {
            return self.note_privately(&text, masked, now);
        }
        let path = daily_log::path_for(now.date());
        self.access.require_write_to(&path, &[])?;
        let lock = self.lock()?;
        let mut entry = entries::draft(category, &text, now.date());
        entry.id = entries::id(now.date(), crate::hash::random());
        entry.project = self.project().map(|project| project.name.clone());
        let written = entries::only_of(&self.place, &path, &daily_log::tail(self.root(), &path)?);
        let duplicate = !Written::read(&path, &written).insert(&text, category);
        let mut warnings = Vec::new();
        if !duplicate {
            daily_log::append(self.root(), &lock, now.date(), std::slice::from_ref(&entry))?;
            warnings = skill_files::after_capture(self.root(), &lock, now, &[&entry.text], false);
            warnings
                .extend(self.note_dated(&lock, &entry, now).err().map(|error| error.to_string()));
        }
        self.audit(now, "log", [&path]);
        Ok(Noted { id: (!duplicate).then_some(entry.id), path, duplicate, masked, warnings })
    }

    /// Logs and topics can't be private, so a note with an identity number becomes an item.
    fn note_privately(&self, text: &str, masked: bool, now: &ZonedDateTime) -> Result<Noted> {
        let Saved { id, path, duplicate, warnings, .. } = self.add(&ItemFields::new(text), now)?;
        Ok(Noted { id: Some(id), path, duplicate, masked, warnings })
    }

    /// The path of a topic that exists and that this profile may read.
    #[doc(hidden)]
    pub fn find_topic(&self, name: &str) -> Result<String> {
        limits::check(t!("the topic's name"), name, limits::LABEL_BYTES)?;
        let path = topics::path_for(self.root(), name)?;
        if self.access.may_read(&path, &[]) && self.root().join(&path).exists() {
            return Ok(path);
        }
        Err(Error::not_found(t!("there is no topic {name:?}", name))
            .hint(t!("give a TEXT to start it")))
    }

    /// Starts or extends a topic, and then gives it its hook in `MEMORY.md`.
    #[doc(hidden)]
    pub fn extend_topic(
        &self,
        name: &str,
        change: &TopicChange,
        now: &ZonedDateTime,
    ) -> Result<Noted> {
        let mut masked = false;
        let mut take = |what: &str, text: Option<&str>, limit: usize| -> Result<Option<String>> {
            let accepted = text.map(|text| accept(what, text, limit)).transpose()?;
            masked |= accepted.as_ref().is_some_and(|(_, masked)| *masked);
            Ok(accepted.map(|(text, _)| text))
        };
        let name =
            take(t!("the topic's name"), Some(name), limits::LABEL_BYTES)?.unwrap_or_default();
        let text = take(t!("the text"), change.text.as_deref(), limits::MEMORY_BYTES)?;
        let description =
            take(t!("the description"), change.description.as_deref(), limits::LABEL_BYTES)?;
        let topic_type = take(t!("the type"), change.topic_type.as_deref(), limits::LABEL_BYTES)?;
        let text = text.map(|text| {
            let (text, under_name) = secrets::mask_under(&name, &text);
            masked |= under_name;
            text
        });
        let said = [Some(&name), description.as_ref(), text.as_ref()].into_iter().flatten();
        let said = Vec::from_iter(said.map(String::as_str)).join(": ");
        if secrets::holds_identity_number(&said) {
            return self.note_privately(&said, masked, now);
        }

        let lock = self.lock()?;
        let path = topics::path_for(self.root(), &name)?;
        self.access.require_write_to(&path, &[])?;
        self.root().read_text(&path)?;
        let heading = topics::Heading {
            description: description.as_deref(),
            topic_type: topic_type.as_deref(),
        };
        topics::set_heading(self.root(), &lock, &path, &name, &heading, now.date())?;
        let added = text.map(|text| topics::extend(self.root(), &lock, &path, now.date(), &text));
        let duplicate = added.transpose()? == Some(false);
        let hooked = memory_file::refresh(self.root(), &lock, now.date());
        self.audit(now, "topic", [&path]);
        Ok(Noted {
            id: None,
            path,
            duplicate,
            masked,
            warnings: hooked.err().iter().map(Error::to_string).collect(),
        })
    }

    /// All of working memory, or the one key, which must be there.
    #[doc(hidden)]
    pub fn working(&self, key: Option<&str>, now: &ZonedDateTime) -> Result<Working> {
        let mut working = self.working_now(false)?;
        if let Some(key) = key {
            working.values.retain(|own, _| own == key);
            if working.values.is_empty() {
                return Err(no_such_key(key));
            }
        }
        self.audit(now, "working", [root::WORKING]);
        Ok(working)
    }

    #[doc(hidden)]
    pub fn set_working(&self, key: &str, value: &str, now: &ZonedDateTime) -> Result<Working> {
        let (key, key_masked) = accept(t!("the key"), key, limits::LABEL_BYTES)?;
        limits::check(t!("the value"), value, limits::MEMORY_BYTES)?;
        let (value, value_masked) =
            secrets::mask_under(&key, &markdown::tidy(&without_private(value)));
        if secrets::holds_identity_number(&format!("{key}: {value}")) {
            return Err(Error::invalid(t!(
                "working memory can't be private, and that is an identity number"
            ))
            .hint(t!("save it with `otolith add`")));
        }
        self.access.require_write_to(root::WORKING, &[])?;
        working::set(self.root(), &self.lock()?, &key, &value, now.datetime())?;
        self.audit(now, "set working", [root::WORKING]);
        self.working_now(key_masked || value_masked)
    }

    /// Removes one key, which must be there, or all of them.
    #[doc(hidden)]
    pub fn clear_working(&self, key: Option<&str>, now: &ZonedDateTime) -> Result<Working> {
        self.access.require_write_to(root::WORKING, &[])?;
        let keep = |values: &mut Map<String, Value>| {
            values.retain(|own, _| key.is_some_and(|key| own != key))
        };
        let changed = working::change(self.root(), &self.lock()?, keep)?;
        if let Some(key) = key.filter(|_| !changed) {
            return Err(no_such_key(key));
        }
        self.audit(now, "clear working", [root::WORKING]);
        self.working_now(false)
    }

    fn working_now(&self, masked: bool) -> Result<Working> {
        let pairs = if self.access.may_read(root::WORKING, &[]) {
            working::read(self.root())?
        } else {
            Vec::new()
        };
        let values = pairs.into_iter().map(|(key, value)| (key, Value::String(value))).collect();
        Ok(Working { path: root::WORKING.into(), values, masked })
    }
}

/// A caller's text, checked, tidied and masked, and whether it held a secret.
pub(super) fn accept(what: &str, text: &str, limit: usize) -> Result<(String, bool)> {
    limits::check(what, text, limit)?;
    let text = markdown::tidy(text);
    if text.is_empty() {
        return Err(Error::invalid(t!("{what} is empty", what)).hint(t!("give some text")));
    }
    let text = markdown::tidy(&without_private(&text));
    if text.is_empty() {
        return Err(Error::invalid(t!(
            "nothing was saved, as {what} is all in <private> tags",
            what
        )));
    }
    let masked = secrets::mask(&text);
    Ok((masked.text.into_owned(), masked.count > 0))
}

fn no_such_key(key: &str) -> Error {
    Error::not_found(t!("working memory has no key {text:?}", text = markdown::shorten(key, 60)))
        .hint(t!("list them with `otolith working`"))
}
