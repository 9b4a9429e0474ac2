//! Lists and counts of memory, for people who browse it. They come from the search index.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::str::FromStr;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::Workspace;
use crate::search::index::labels;
use crate::search::listing::{Condition, DayTally, ListRow, MemoryList};
use crate::search::{SearchRequest, SearchResults};
use crate::store::document::Layer;
use crate::store::item::Kind;
use crate::store::place::Place;
use crate::{Error, Result};

/// In place of a project's name, it means what belongs to no project.
pub const NO_PROJECT: &str = "-";

/// What a row of a list is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowSort {
    Item(Kind),
    Note,
    Conversation,
}

impl RowSort {
    pub fn name(self) -> &'static str {
        match self {
            Self::Item(kind) => kind.name(),
            Self::Note => "note",
            Self::Conversation => "conversation",
        }
    }
}

impl FromStr for RowSort {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let other = [Self::Note, Self::Conversation].into_iter().find(|sort| sort.name() == name);
        other.map_or_else(|| name.parse().map(Self::Item), Ok)
    }
}

/// Which rows a list has. The default is every item and note.
#[derive(Debug, Clone, Copy, Default)]
pub struct ListFilter<'a> {
    pub sort: Option<RowSort>,
    pub tag: Option<&'a str>,
    /// A project's name, or [`NO_PROJECT`].
    pub project: Option<&'a str>,
    pub condition: Option<Condition>,
    pub since: Option<Date>,
    pub until: Option<Date>,
}

/// One day, as it was written.
#[derive(Debug, Clone)]
pub struct DayRecord {
    pub tally: DayTally,
    /// Oldest first.
    pub items: Vec<ListRow>,
    /// The notes that are all of this day, such as its log.
    pub files: Vec<String>,
    /// The day's passages of any other notes.
    pub lines: Vec<ListRow>,
    /// The nearest days that hold anything.
    pub before: Option<Date>,
    pub after: Option<Date>,
}

/// A project, as a list of them shows it.
#[derive(Debug, Clone)]
pub struct ProjectRow {
    pub name: String,
    /// For the owner alone.
    pub folders: BTreeSet<String>,
    /// How many rows it has.
    pub memories: usize,
    pub last: Option<Date>,
}

/// Beyond this, a day's rows are left to the pages of a list.
const MOST_IN_A_DAY: usize = 300;

#[doc(hidden)]
impl Workspace {
    /// Runs `work`, which must only read, with one look at the files for all that it asks.
    pub fn at_one_moment<T>(&self, now: &ZonedDateTime, work: impl FnOnce() -> T) -> T {
        self.catch_up(now);
        let _moment = self.index.moment();
        work()
    }

    /// How many rows pass, and those in `wanted`, newest first.
    pub fn rows(
        &self,
        filter: ListFilter,
        wanted: Range<usize>,
        now: &ZonedDateTime,
    ) -> Result<(usize, Vec<ListRow>)> {
        let (total, rows) = self.listing(filter, now, |listing| listing.rows(wanted.clone()))?;
        self.audit(now, "list", rows.iter().map(|row| &row.hit.path));
        Ok((total, rows))
    }

    /// The latest that holds, each fact once. Conversations stand in while there is nothing else.
    pub fn newest(
        &self,
        project: Option<&str>,
        count: usize,
        now: &ZonedDateTime,
    ) -> Result<Vec<ListRow>> {
        let filter =
            ListFilter { project, condition: Some(Condition::Active), ..ListFilter::default() };
        let mut found = Vec::new();
        for sort in [None, Some(RowSort::Conversation)] {
            let filter = ListFilter { sort, ..filter };
            // A note on a day to come is dated by that day, and would stay on top until then.
            let past = ListFilter { until: Some(now.date()), ..filter };
            let rows = |filter| self.listing(filter, now, |listing| listing.rows(0..4 * count));
            found = rows(past)?.1;
            if found.len() < count {
                found.extend(
                    rows(filter)?
                        .1
                        .into_iter()
                        .filter(|row| row.hit.date.is_none_or(|date| date > now.date())),
                );
            }
            found.retain(|row| row.condition == Condition::Active && !row.is_retold);
            if !found.is_empty() {
                break;
            }
        }
        found.truncate(count);
        self.audit(now, "list", found.iter().map(|row| &row.hit.path));
        Ok(found)
    }

    /// A search for what is being typed, within `filter`. Without a condition, it finds what no longer holds too.
    pub fn find(
        &self,
        query: &str,
        filter: ListFilter,
        limit: usize,
        now: &ZonedDateTime,
    ) -> Result<SearchResults> {
        let request = SearchRequest {
            query: query.into(),
            limit: Some(limit),
            being_typed: true,
            all: filter.condition.is_none(),
            ..self.request_for(filter)
        };
        self.search(&request, now)
    }

    /// The sorts of which this profile may read anything.
    pub fn sorts(&self) -> Result<BTreeSet<RowSort>> {
        self.read_index(|_, corpus| {
            let mut sorts = BTreeSet::new();
            for (_, file, _) in corpus.files().filter(|(_, file, _)| file.passages > 0) {
                sorts.extend(file.records.iter().map(|(_, record)| RowSort::Item(record.kind)));
                sorts.extend(match (&file.item, file.layer) {
                    (Some(item), _) => Some(RowSort::Item(item.kind)),
                    (None, Layer::Note) if file.records.is_empty() => Some(RowSort::Note),
                    (None, Layer::Raw) => Some(RowSort::Conversation),
                    (None, _) => None,
                });
            }
            Ok(sorts)
        })
    }

    /// The active items of each kind, and the notes.
    pub fn count_by_sort(
        &self,
        project: Option<&str>,
        now: &ZonedDateTime,
    ) -> Result<BTreeMap<RowSort, usize>> {
        let filter =
            ListFilter { project, condition: Some(Condition::Active), ..ListFilter::default() };
        let kinds = self.listing(filter, now, |listing| Ok(listing.count_by_kind()))?;
        let notes = ListFilter { sort: Some(RowSort::Note), ..filter };
        let notes = self.listing(notes, now, |listing| Ok(listing.count()))?;
        let kinds = kinds.into_iter().map(|(kind, count)| (RowSort::Item(kind), count));
        Ok(kinds.chain((notes > 0).then_some((RowSort::Note, notes))).collect())
    }

    pub fn count_by_day(
        &self,
        project: Option<&str>,
        now: &ZonedDateTime,
    ) -> Result<BTreeMap<Date, DayTally>> {
        let filter = ListFilter { project, ..ListFilter::default() };
        self.listing(filter, now, |listing| Ok(listing.count_by_day()))
    }

    /// The tags of items and of notes, the most used first.
    pub fn count_by_tag(
        &self,
        project: Option<&str>,
        now: &ZonedDateTime,
    ) -> Result<Vec<(String, usize)>> {
        let (filter, projects) =
            (ListFilter { project, ..ListFilter::default() }, self.project_names()?);
        let counts = self.listing(filter, now, |listing| listing.count_by_tag(&projects))?;
        self.audit(now, "tags", [""; 0]);
        Ok(counts)
    }

    pub fn day(&self, day: Date, project: Option<&str>, now: &ZonedDateTime) -> Result<DayRecord> {
        let days = self.count_by_day(project, now)?;
        let filter =
            ListFilter { project, since: Some(day), until: Some(day), ..ListFilter::default() };
        // A log has the lines of every project.
        let whole_files = project.is_none() && self.project().is_none();
        let (files, lines) =
            self.listing(filter, now, |listing| listing.notes(whole_files, MOST_IN_A_DAY))?;
        let only_items = SearchRequest { only_items: true, ..self.request_for(filter) };
        let (_, mut items) =
            self.listing_for(&only_items, None, now, |listing| listing.rows(0..MOST_IN_A_DAY))?;
        items.reverse();
        self.audit(now, "list", items.iter().chain(&lines).map(|row| &row.hit.path));
        Ok(DayRecord {
            tally: days.get(&day).copied().unwrap_or_default(),
            items,
            files,
            lines,
            before: days.range(..day).next_back().map(|(day, _)| *day),
            after: days.range(day..).map(|(day, _)| *day).find(|other| *other > day),
        })
    }

    /// The projects of which this profile may read anything, in the order of the alphabet.
    pub fn project_names(&self) -> Result<Vec<String>> {
        let marked = self.read_index(|_, corpus| {
            let mut names = Vec::new();
            for term in corpus.terms_from(&labels::project(""), usize::MAX)? {
                if let Some(doc) = corpus.docs_with(&term)?.pop() {
                    names.extend(corpus.stored(doc)?.links.project);
                }
            }
            Ok(names)
        })?;
        let finder = self.finder(false);
        let reached = |name: &&String| self.project().is_none_or(|own| own.owns(Some(name)));
        let names = marked.iter().filter(reached).map(|name| finder.project_named(name).name);
        Ok(Vec::from_iter(BTreeSet::from_iter(names)))
    }

    /// The one that was worked on last comes first.
    pub fn project_rows(&self, now: &ZonedDateTime) -> Result<Vec<ProjectRow>> {
        let (finder, mut rows) = (self.finder(false), Vec::new());
        for name in self.project_names()? {
            let filter = ListFilter { project: Some(&name), ..ListFilter::default() };
            let (memories, last) = self.listing(filter, now, |listing| {
                Ok((listing.count(), listing.count_by_day().into_keys().next_back()))
            })?;
            let folders = self.access.is_owner().then(|| finder.folders_of(&name));
            rows.push(ProjectRow { folders: folders.unwrap_or_default(), name, memories, last });
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.last));
        Ok(rows)
    }

    /// The place that a filter's `project` names.
    pub(super) fn chosen_place(&self, project: Option<&str>) -> Place {
        match project {
            None => Place::Anywhere,
            Some(NO_PROJECT) => Place::Outside,
            Some(name) => self.place_in(self.finder(false).project_named(name)),
        }
    }

    pub(super) fn listing<T>(
        &self,
        filter: ListFilter,
        now: &ZonedDateTime,
        work: impl Fn(&MemoryList) -> io::Result<T>,
    ) -> Result<T> {
        self.listing_for(&self.request_for(filter), filter.condition, now, work)
    }

    fn listing_for<T>(
        &self,
        request: &SearchRequest,
        condition: Option<Condition>,
        now: &ZonedDateTime,
        work: impl Fn(&MemoryList) -> io::Result<T>,
    ) -> Result<T> {
        self.read_index(|_, corpus| {
            work(&MemoryList::new(self.root(), corpus, request, condition, now.date())?)
        })
    }

    fn request_for(&self, filter: ListFilter) -> SearchRequest {
        let (kind, layer) = match filter.sort {
            None => (None, None),
            Some(RowSort::Item(kind)) => (Some(kind), None),
            Some(RowSort::Note) => (None, Some(Layer::Note)),
            Some(RowSort::Conversation) => (None, Some(Layer::Raw)),
        };
        SearchRequest {
            kind,
            layer,
            tags: Vec::from_iter(filter.tag.map(String::from)),
            since: filter.since,
            until: filter.until,
            all: true,
            place: self.place.clone(),
            only_of: self.chosen_place(filter.project),
            ..SearchRequest::default()
        }
    }
}
