//! What a caller asks of a search.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::store::document::Layer;
use crate::store::item::Kind;
use crate::store::place::Place;
use crate::{Error, Result, limits};

/// A query, filters, or both. Filters with no query list the newest first.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SearchRequest {
    /// Plain text: no character is an operator.
    pub query: String,
    /// The most hits to return. Without it, those that fit in about 4,000 bytes.
    pub limit: Option<usize>,
    /// Only hits that score at least this, from 0 to 1.
    pub min_score: Option<f64>,
    /// Only what has all of these tags.
    pub tags: Vec<String>,
    /// Only this item, whatever its status.
    pub id: Option<String>,
    /// Only items.
    pub only_items: bool,
    /// Only this kind.
    pub kind: Option<Kind>,
    /// Only from this day on.
    pub since: Option<Date>,
    /// Only up to and including this day.
    pub until: Option<Date>,
    /// Also replaced, expired and archived items.
    pub all: bool,
    /// No weak matches, for a caller that searches without being asked to.
    pub only_relevant: bool,
    /// Leave out search by meaning, for a caller that can't wait for a model to load.
    pub words_only: bool,
    /// The query's last word may be only the start of one.
    pub being_typed: bool,
    /// Say what each hit's score is made of.
    pub explain: bool,
    /// The keys of hits that the caller has already. They take no room in the answer.
    pub skip: Vec<String>,
    /// In a project, also what belongs to the others.
    pub everywhere: bool,
    /// Where the search is made from. The workspace sets it.
    pub(crate) place: Place,
    /// Only what belongs there.
    pub(crate) only_of: Place,
    /// Only what is no item, and lies in this layer.
    pub(crate) layer: Option<Layer>,
    /// By ID, the items' next dates. The workspace sets them for a question about what is open.
    pub(crate) due: HashMap<String, Date>,
    /// Use the model only if another process has it loaded.
    pub(crate) borrows_model: bool,
}

impl SearchRequest {
    /// A query with no filters.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }

    pub(crate) fn is_listing(&self) -> bool {
        self.query.trim().is_empty()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.query.len() > limits::QUERY_BYTES {
            let message = t!(
                "the query has {query} bytes, and the limit is {query_bytes}",
                query = self.query.len(),
                query_bytes = limits::QUERY_BYTES
            );
            return Err(Error::invalid(message).hint(t!("search for its key words")));
        }
        self.tags
            .iter()
            .try_for_each(|tag| limits::check(t!("a tag"), tag, limits::LABEL_BYTES))?;
        self.id.iter().try_for_each(|id| limits::check(t!("the ID"), id, limits::LABEL_BYTES))?;
        if let Some((since, until)) =
            self.since.zip(self.until).filter(|(since, until)| since > until)
        {
            return Err(Error::invalid(t!(
                "since ({since}) is after until ({until})",
                since,
                until
            ))
            .hint(t!("swap them")));
        }
        if let Some(score) = self.min_score.filter(|score| !(0.0..=1.0).contains(score)) {
            return Err(Error::invalid(t!("the lowest score is {score}", score))
                .hint(t!("give one from 0 to 1")));
        }
        if self.limit == Some(0) {
            return Err(Error::invalid(t!("the number of hits is 0")).hint(t!("ask for 1 or more")));
        }
        let by_item = self.only_items || self.id.is_some() || self.kind.is_some();
        let filtered = by_item || !self.tags.is_empty() || self.since.or(self.until).is_some();
        if self.is_listing() && !filtered {
            return Err(Error::invalid(t!("there is nothing to search for"))
                .hint(t!("give a query, a tag, a kind or a date")));
        }
        Ok(())
    }
}
