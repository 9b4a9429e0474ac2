//! What a caller asks an item to say.

use jiff::civil::Date;

use super::{Confidence, Every, Item, Kind, Status, looks_like_id, split_tags};
use crate::text::discretion::without_private;
use crate::text::markdown;
use crate::{Error, Result, limits};

/// An item's fields, each left as it is, or at its default, unless set.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ItemFields {
    /// The fact itself.
    pub text: Option<String>,
    /// By default, knowledge.
    pub kind: Option<Kind>,
    /// By default, the start of the text.
    pub title: Option<String>,
    /// All of its tags.
    pub tags: Option<Vec<String>>,
    /// The IDs of all the items that it links to.
    pub links: Option<Vec<String>>,
    /// Where it came from, in words.
    pub source: Option<String>,
    /// By default, high.
    pub confidence: Option<Confidence>,
    /// The first day on which it no longer holds; `Some(None)` for never.
    pub expires: Option<Option<Date>>,
    /// The day that it is due; `Some(None)` for none. By default, the one that the text gives.
    pub due: Option<Option<Date>>,
    /// With `due`, for a vague date: the first day on which it may be due.
    pub due_from: Option<Date>,
    /// How often it repeats; `Some(None)` for only once.
    pub every: Option<Option<Every>>,
    /// The ID of an item whose place it takes.
    pub replaces: Option<String>,
    /// Whether it lies in `vault/private/`.
    pub private: Option<bool>,
    /// By default, active.
    pub status: Option<Status>,
}

impl ItemFields {
    /// Fields with only the text set.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        limits::check(t!("the text"), self.text.as_deref().unwrap_or(""), limits::MEMORY_BYTES)?;
        if self.text.as_deref().is_some_and(|text| markdown::tidy(text).is_empty()) {
            return Err(Error::invalid(t!("the text is empty")).hint(t!("say what to remember")));
        }
        if self.text.as_deref().is_some_and(|text| without_private(text).trim().is_empty()) {
            return Err(Error::invalid(t!(
                "nothing was saved, as all of the text is in <private> tags"
            ))
            .hint(t!("to keep it in the vault, drop the tags and save it as private")));
        }
        for (what, labels) in [(t!("tags"), &self.tags), (t!("links"), &self.links)] {
            if labels.as_ref().is_some_and(|labels| labels.len() > limits::LABELS_PER_ITEM) {
                return Err(Error::invalid(t!(
                    "an item has a limit of {labels_per_item} {what}",
                    what,
                    labels_per_item = limits::LABELS_PER_ITEM
                ))
                .hint(t!("give fewer")));
            }
        }
        let tags = self.tags.iter().flatten().map(|tag| (t!("a tag"), tag));
        let titles = self.title.iter().map(|title| (t!("the title"), title));
        let mut labels =
            tags.chain(titles).chain(self.source.iter().map(|source| (t!("the source"), source)));
        labels.try_for_each(|(what, label)| limits::check(what, label, limits::LABEL_BYTES))?;
        match self.links.iter().flatten().find(|link| !looks_like_id(link)) {
            Some(link) => Err(Error::invalid(t!(
                "the link {text:?} is not an item's ID",
                text = markdown::shorten(link, 40)
            ))
            .hint(t!("give one like K-20260511-002"))),
            None => Ok(()),
        }
    }

    pub(crate) fn apply(&self, item: &mut Item) {
        if let Some(text) = &self.text {
            let follows_text = !item.has_own_title();
            item.text = markdown::tidy(&without_private(text));
            if follows_text {
                item.title = Item::title_for(&item.text);
            }
        }
        if let Some(title) = &self.title {
            item.title = Some(markdown::one_line(&without_private(title)))
                .filter(|title| !title.is_empty())
                .unwrap_or(Item::title_for(&item.text));
        }
        if let Some(tags) = &self.tags {
            item.tags.clear();
            item.add_tags(
                tags.iter().flat_map(|tag| split_tags(&markdown::one_line(&without_private(tag)))),
            );
        }
        if let Some(links) = &self.links {
            item.links = links.iter().map(|link| link.trim().to_ascii_uppercase()).collect();
        }
        if let Some(source) = &self.source {
            item.source = Some(markdown::one_line(&without_private(source)))
                .filter(|source| !source.is_empty());
        }
        item.kind = self.kind.unwrap_or(item.kind);
        item.confidence = self.confidence.or(item.confidence);
        item.expires = self.expires.unwrap_or(item.expires);
        if let Some(due) = self.due {
            item.due_from = self.due_from.filter(|from| Some(*from) < due);
            (item.due, item.repeats_from) = (due, None);
        }
        item.every = self.every.unwrap_or(item.every).filter(|_| self.due != Some(None));
        // Out of the archive, a task that was done is still done.
        let restored = item
            .archived_as
            .filter(|earlier| item.status == Status::Archived && *earlier == Status::Completed);
        item.status = match self.status {
            Some(Status::Active) => restored.unwrap_or(Status::Active),
            status => status.unwrap_or(item.status),
        };
        if item.status == Status::Active && self.status.is_some() {
            (item.replaced_by, item.closed_by) = (None, None);
        }
    }

    /// Whether a log's entry can hold every field that is set.
    pub(crate) fn fits_an_entry(&self) -> bool {
        let rest = Self {
            text: None,
            confidence: None,
            status: None,
            replaces: None,
            private: None,
            ..self.clone()
        };
        rest == Self::default() && self.status != Some(Status::Archived)
    }
}
