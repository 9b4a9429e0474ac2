//! The sources that a memory has been made from already, on any machine.
//!
//! This is what keeps a correction corrected: a memory that its owner edited, dropped or deleted
//! is not made again from the same words, even once the state files are gone.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Result;
use crate::store::decisions::{self, Act, Record};
use crate::store::root::Root;
use crate::store::source::{Origin, Source};

/// What is claimed: a passage of a file, or a whole message, since git lacks its sentences' hashes.
type Claimed = (Origin, Option<String>);

fn places(source: &Source) -> Vec<Claimed> {
    match source.path() {
        // Only the first passage is claimed. The rest are its details, which may gain a line.
        Some(_) => Vec::from_iter(
            source.parts.first().map(|key| (source.origin.clone(), Some(key.clone()))),
        ),
        None => vec![(source.origin.clone(), None)],
    }
}

#[derive(Default)]
pub(super) struct Claims {
    /// The months whose records have been read. `None` once all have.
    months: Option<BTreeSet<String>>,
    /// The IDs of the memories that came from each claimed source.
    made: HashMap<Claimed, Vec<String>>,
    /// The sources that reported a task done.
    closed: HashSet<Claimed>,
    /// The memories that a model may judge afresh, or that made way for its verdict.
    released: HashSet<String>,
    /// The memories that someone other than the judge has edited or dropped.
    revised: HashSet<String>,
}

impl Claims {
    pub fn unread() -> Self {
        Self { months: Some(BTreeSet::new()), ..Self::default() }
    }

    /// Reads the records that can bear on what was said on `day`, in any time zone.
    pub fn read_around(&mut self, root: &Root, day: Date) -> Result<()> {
        let Some(months) = &mut self.months else { return Ok(()) };
        let near = [-1, 1].map(|days| decisions::month(day.saturating_add(days.days())));
        let new = Vec::from_iter(near.into_iter().filter(|month| months.insert(month.clone())));
        if !new.is_empty() {
            let records =
                decisions::load(root, |month| new.iter().any(|new| new == month), |_| true)?;
            records.iter().for_each(|record| self.note(record));
        }
        Ok(())
    }

    pub fn read_all(&mut self, root: &Root) -> Result<()> {
        if let Some(months) = self.months.take() {
            let records = decisions::load(root, |month| !months.contains(month), |_| true)?;
            records.iter().for_each(|record| self.note(record));
        }
        Ok(())
    }

    pub fn note(&mut self, record: &Record) {
        let places = record.from.iter().flat_map(places);
        match record.act {
            Act::Closed => self.closed.extend(places),
            Act::Withdrawn => self.release(&record.id),
            _ => {
                places.for_each(|place| self.made.entry(place).or_default().push(record.id.clone()))
            }
        }
        if matches!(record.act, Act::Edited | Act::Dropped) && record.by != super::JUDGE {
            self.revised.insert(record.id.clone());
        }
    }

    /// The memories that came from a source.
    pub fn on(&self, source: &Source) -> Vec<&str> {
        let places = places(source);
        let ids = places.iter().filter_map(|place| self.made.get(place)).flatten();
        ids.filter(|id| !self.released.contains(*id)).map(String::as_str).collect()
    }

    pub fn cover(&self, sources: &[Source]) -> bool {
        !sources.is_empty() && sources.iter().all(|source| !self.on(source).is_empty())
    }

    pub fn has_closed(&self, sources: &[Source]) -> bool {
        sources.iter().take(1).flat_map(places).any(|place| self.closed.contains(&place))
    }

    pub fn is_revised(&self, id: &str) -> bool {
        self.revised.contains(id)
    }

    pub fn release(&mut self, id: &str) {
        self.released.insert(id.into());
    }

    /// Whether upkeep has ever taken anything from someone's notes.
    pub fn has_notes(&self) -> bool {
        self.made.keys().any(|(origin, _)| matches!(origin, Origin::File(_)))
    }
}
