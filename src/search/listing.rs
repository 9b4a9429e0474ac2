//! Memory as a list, with no query. A count and the list that it leads to come from the same rows.
//!
//! A row is an item, a passage of a note or, only on request, a passage of a conversation. What
//! otolith retold elsewhere is no row.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::day::Day;
use super::index::{Corpus, Dates, Doc, ItemFacts, labels};
use super::query::Query;
use super::rank::Ranked;
use super::retracted::Retracted;
use super::select::Selector;
use super::{Hit, Retired, SearchRequest, filter, reach};
use crate::store::daily_log::is_log_path;
use crate::store::document::Layer;
use crate::store::item::{Kind, Status, tag_key};
use crate::store::place;
use crate::store::root::Root;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// An item's status, with expiry taken into account. A note is always active.
    pub enum Condition as "status" {
        Active = "active",
        Completed = "completed",
        Replaced = "replaced",
        Archived = "archived",
        Expired = "expired",
    }
}

/// An item, or a passage of a note or a conversation.
#[derive(Debug, Clone)]
pub struct ListRow {
    pub hit: Hit,
    /// An item's.
    pub tags: Vec<String>,
    /// A note's line counts as replaced once the memory that was made from it has been corrected.
    pub condition: Condition,
    /// Whether a memory that was made from it says the same.
    pub is_retold: bool,
}

/// What one day holds.
#[derive(Debug, Clone, Copy, Default)]
pub struct DayTally {
    pub items: usize,
    /// Passages of notes.
    pub notes: usize,
    pub has_conversation: bool,
}

pub(crate) struct MemoryList<'a> {
    root: &'a Root,
    corpus: &'a Corpus<'a>,
    request: &'a SearchRequest,
    today: Date,
    /// By `Doc`.
    eligible: Vec<bool>,
}

impl<'a> MemoryList<'a> {
    pub fn new(
        root: &'a Root,
        corpus: &'a Corpus<'a>,
        request: &'a SearchRequest,
        condition: Option<Condition>,
        today: Date,
    ) -> io::Result<Self> {
        let mut eligible = filter::eligible(corpus, request, today.into())?;
        if let Some(project) = request.place.project() {
            reach::narrow(corpus, project, false, &mut eligible)?;
        }
        // Outside a log, an unsure line of a note is a copy. Inside one, it is a guess.
        for doc in corpus.docs_with(&labels::unsure())? {
            let file = corpus.file(doc);
            eligible[doc as usize] &= file.layer != Layer::Note || is_log_path(&file.path);
        }
        for (_, file, docs) in corpus.files() {
            for (item, docs) in filter::by_item(file, docs) {
                let is_other = condition.is_some_and(|it| it != condition_of(item, today.into()));
                if file.layer == Layer::Digest || is_other {
                    eligible[docs.start as usize..docs.end as usize].fill(false);
                }
            }
        }
        Ok(Self { root, corpus, request, today, eligible })
    }

    /// How many rows there are, and those in `wanted`. The newest come first, and the undated last.
    pub fn rows(&self, wanted: Range<usize>) -> io::Result<(usize, Vec<ListRow>)> {
        let corpus = self.corpus;
        // Memories carry only a day, so the time of their files orders those of one day.
        let newness =
            |doc| Reverse((corpus.day(doc), corpus.file(doc).modified(), corpus.place(doc)));
        let mut docs = Vec::from_iter(self.distinct(self.all()).into_iter().map(newness));
        let total = docs.len();
        if wanted.end < total {
            docs.select_nth_unstable(wanted.end);
            docs.truncate(wanted.end);
        }
        docs.sort_unstable();
        let docs = docs.into_iter().skip(wanted.start).map(|Reverse((.., (_, doc)))| doc);
        Ok((total, self.read(docs)?))
    }

    pub fn count(&self) -> usize {
        self.distinct(self.all()).len()
    }

    pub fn count_by_kind(&self) -> BTreeMap<Kind, usize> {
        let mut counts = BTreeMap::new();
        for item in self.openings(self.all()).into_iter().filter_map(|doc| self.corpus.item(doc)) {
            *counts.entry(item.kind).or_default() += 1;
        }
        counts
    }

    pub fn count_by_day(&self) -> BTreeMap<Date, DayTally> {
        let mut days = BTreeMap::<Day, DayTally>::new();
        for doc in self.openings(self.all()) {
            let Some(day) = self.corpus.day(doc) else { continue };
            let tally = days.entry(day).or_default();
            match self.corpus.item(doc) {
                Some(_) => tally.items += 1,
                None => tally.notes += 1,
            }
        }
        for (day, _) in self.raw_files() {
            days.entry(day.into()).or_default().has_conversation = true;
        }
        days.into_iter().filter_map(|(day, tally)| Some((day.date()?, tally))).collect()
    }

    /// The most used comes first. The tag that each passage of a project has for its name is left out.
    pub fn count_by_tag(&self, projects: &[String]) -> io::Result<Vec<(String, usize)>> {
        let in_a_project = self.corpus.docs_with(&labels::in_a_project())?;
        let (prefix, mut counts) = (labels::tag(""), Vec::new());
        for term in self.corpus.terms_from(&prefix, usize::MAX)? {
            let key = term[prefix.len()..].replace('\u{1}', " ");
            let docs = self.distinct(self.corpus.docs_with(&term)?.into_iter());
            let tags = docs.iter().filter_map(|doc| self.corpus.item(*doc)).flat_map(|it| &it.tags);
            let spelled = tags.into_iter().find(|tag| tag_key(tag) == key);
            let only_names_project = spelled.is_none()
                && projects.iter().any(|name| tag_key(place::short_name(name)) == key)
                && docs.iter().all(|doc| in_a_project.binary_search(doc).is_ok());
            if !docs.is_empty() && !only_names_project {
                counts.push((spelled.cloned().unwrap_or(key), docs.len()));
            }
        }
        counts.sort_by_key(|(_, count)| Reverse(*count));
        Ok(counts)
    }

    /// The raw files that have a passage which passes, each with its day.
    pub fn raw_files(&self) -> BTreeSet<(Date, &'a str)> {
        let files = self.corpus.files().filter(|(_, file, _)| file.layer == Layer::Raw);
        let dated = files.filter_map(|(_, file, mut docs)| {
            let doc = docs.find(|doc| self.eligible[*doc as usize])?;
            Some((self.corpus.day(doc)?.date()?, file.path.as_str()))
        });
        dated.collect()
    }

    /// The notes: the files that pass whole and are of one day, and the passages of any others.
    pub fn notes(&self, whole_files: bool, most: usize) -> io::Result<(Vec<String>, Vec<ListRow>)> {
        let (mut paths, mut loose) = (BTreeSet::new(), Vec::new());
        for doc in self.openings(self.all()) {
            let file = self.corpus.file(doc);
            match (self.corpus.item(doc), file.dates) {
                (Some(_), _) => {}
                (None, Dates::Same(_)) if whole_files => _ = paths.insert(file.path.clone()),
                (None, _) => loose.push(doc),
            }
        }
        loose.sort_by_key(|doc| self.corpus.place(*doc));
        Ok((Vec::from_iter(paths), self.read(loose.into_iter().take(most))?))
    }

    fn all(&self) -> Range<Doc> {
        0..self.corpus.doc_limit() as Doc
    }

    /// Those of `docs`, which ascend, that are rows. An item's first passage stands for it.
    fn openings(&self, docs: impl Iterator<Item = Doc>) -> Vec<Doc> {
        let wants_raw = self.request.layer == Some(Layer::Raw);
        let mut last: Option<&ItemFacts> = None;
        let is_row = |doc: &Doc| match self.corpus.item(*doc) {
            Some(item) => !last.replace(item).is_some_and(|last| std::ptr::eq(last, item)),
            None => wants_raw || self.corpus.file(*doc).layer != Layer::Raw,
        };
        docs.filter(|doc| self.eligible[*doc as usize]).filter(is_row).collect()
    }

    /// The same, less the notes that an item of their day repeats word for word.
    fn distinct(&self, docs: impl Iterator<Item = Doc>) -> Vec<Doc> {
        let (corpus, mut docs) = (self.corpus, self.openings(docs));
        let saying = |doc: &Doc| (corpus.day(*doc), corpus.text_hash(*doc));
        let is_item = |doc: &&Doc| corpus.item(**doc).is_some();
        let items = FxHashSet::from_iter(docs.iter().filter(is_item).map(saying));
        docs.retain(|doc| items.is_empty() || is_item(&doc) || !items.contains(&saying(doc)));
        docs
    }

    fn read(&self, docs: impl Iterator<Item = Doc>) -> io::Result<Vec<ListRow>> {
        let selector = Selector {
            corpus: self.corpus,
            request: self.request,
            query: &Query::parse("", self.today),
            // A line's memory is looked for outside the filter too.
            eligible: &vec![true; self.eligible.len()],
            retracted: &Retracted::new(self.root),
            has_items: true,
            today: self.today.into(),
        };
        let row = |doc| {
            let (item, passage) = (self.corpus.item(doc), selector.passage(doc)?);
            let (mut is_retold, mut is_outdated) = (false, passage.stored.links.replaced);
            if item.is_none() && self.corpus.file(doc).layer == Layer::Note {
                match selector.best_forms(doc)?.first() {
                    Some(home) if home.doc == doc => {}
                    Some(home) if !home.stored.links.corrected && home.retired.is_none() => {
                        is_retold = true;
                    }
                    _ => is_outdated = true,
                }
            }
            Ok(ListRow {
                hit: selector.hit(passage, &Ranked { doc, score: 1.0, signals: Vec::new() }, 0),
                tags: item.map(|item| item.tags.clone()).unwrap_or_default(),
                condition: match item {
                    None if is_outdated => Condition::Replaced,
                    _ => condition_of(item, selector.today),
                },
                is_retold,
            })
        };
        docs.map(row).collect()
    }
}

impl From<Retired> for Condition {
    fn from(retired: Retired) -> Self {
        match retired {
            Retired::Replaced => Self::Replaced,
            Retired::Expired => Self::Expired,
            Retired::Archived => Self::Archived,
        }
    }
}

impl Condition {
    pub fn of(status: Status, is_expired: bool) -> Self {
        match status {
            Status::Active if is_expired => Self::Expired,
            Status::Active => Self::Active,
            Status::Completed => Self::Completed,
            Status::Replaced => Self::Replaced,
            Status::Archived => Self::Archived,
        }
    }
}

fn condition_of(item: Option<&ItemFacts>, today: Day) -> Condition {
    item.map_or(Condition::Active, |item| {
        Condition::of(item.status, item.expires.is_some_and(|expires| expires <= today))
    })
}
