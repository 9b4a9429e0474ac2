//! A closer look at a memory: where it came from, and changing it only if nobody else has.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::{Excerpt, Saved, Span, Workspace};
use crate::hash::short_hash;
use crate::store::item::{Item, ItemFields};
use crate::store::raw::{self, Role};
use crate::store::{files, root};
use crate::text::{dates, secrets};
use crate::{Error, Result};

/// An item, with what is around it.
#[derive(Debug, Clone)]
pub struct Inspected {
    pub item: Item,
    /// Changes whenever its file does.
    pub version: String,
    pub file: Excerpt,
    pub sources: Vec<Said>,
    /// What it replaced, what that replaced, and so on.
    pub history: Vec<Item>,
}

/// A raw message, masked.
#[derive(Debug, Clone)]
pub struct Said {
    pub by_owner: bool,
    pub time: Timestamp,
    pub text: String,
    pub path: String,
    pub line: usize,
}

#[doc(hidden)]
impl Workspace {
    pub fn inspect(&self, id: &str, now: &ZonedDateTime) -> Result<Inspected> {
        // The version first: if the file changes while the rest is read, an edit is refused, not wrong.
        let version = self.version_of(&self.shelf()?.find(id)?.path)?;
        let shelf = self.shelf()?;
        let item = shelf.find(id)?.clone();
        let earlier = |item: &&Item| shelf.find(item.replaces.as_ref()?).ok();
        let history = std::iter::successors(earlier(&&item), earlier).take(shelf.items.len());
        Ok(Inspected {
            version,
            file: self.get(id, Span::default(), now)?,
            sources: item
                .date
                .map(|day| self.said(&item.cites, day, now))
                .transpose()?
                .unwrap_or_default(),
            history: history.take_while(|earlier| earlier.id != item.id).cloned().collect(),
            item,
        })
    }

    /// As `edit`, but a `Conflict` if the file is no longer at the `version` that `inspect` gave.
    pub fn edit_unless_changed(
        &self,
        id: &str,
        version: &str,
        change: &ItemFields,
        now: &ZonedDateTime,
    ) -> Result<Saved> {
        let lock = self.lock()?;
        let path = self.shelf()?.find(id)?.path.clone();
        if self.version_of(&path)? != version {
            return Err(Error::conflict(t!(
                "{path} has changed since it was opened, so nothing was saved",
                path
            )));
        }
        self.edit_locked(&lock, id, change, now)
    }

    /// The cited messages that this profile may read. A memory has the date of its messages.
    pub fn said(&self, cites: &[String], day: Date, now: &ZonedDateTime) -> Result<Vec<Said>> {
        let near = day.saturating_sub(1.day())..=day.saturating_add(1.day());
        let mut paths =
            if cites.is_empty() { Vec::new() } else { self.root().files_in(root::RAW)? };
        paths.retain(|path| {
            dates::in_path(path).is_some_and(|day| near.contains(&day))
                && self.access.may_read(path, &[])
        });
        let mut said = BTreeMap::new();
        for path in paths {
            let text =
                files::read(&self.root().join(&path))?.map(|file| file.text).unwrap_or_default();
            for raw::StoredMessage { message, text_lines, .. } in raw::parse(&text) {
                let Some(place) = cites.iter().position(|cite| *cite == message.citation()) else {
                    continue;
                };
                let (text, line) =
                    (secrets::mask(&message.text).text.into_owned(), text_lines.start + 1);
                said.insert(
                    place,
                    Said {
                        by_owner: message.role == Role::Owner,
                        time: message.time,
                        text,
                        path: path.clone(),
                        line,
                    },
                );
            }
        }
        if !said.is_empty() {
            self.audit(now, "get", BTreeSet::from_iter(said.values().map(|said| &said.path)));
        }
        Ok(said.into_values().collect())
    }

    fn version_of(&self, path: &str) -> Result<String> {
        Ok(short_hash(&self.root().read_text(path)?.unwrap_or_default()))
    }
}
