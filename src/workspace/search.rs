//! Searching, and looking after the index.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;

use super::Workspace;
use super::agenda::MOST_DAYS;
use crate::search::index::{Corpus, Current, Index, IndexedFiles};
use crate::search::{self, About, SearchRequest, SearchResults, SurveyQuestion};
use crate::store::item::looks_like_id;
use crate::{Error, Result, agenda};

/// Further warnings are only counted, since an agent reads them at every search.
const MOST_WARNINGS: usize = 10;

/// The saved index, compared with the files.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct IndexState {
    /// Whether it has every file as that file is now. If not, the next search brings it up to date.
    pub current: bool,
    /// How many files are new, changed or gone since it was saved.
    pub behind: usize,
    /// The files in it.
    pub files: usize,
    /// Their lines and paragraphs.
    pub passages: usize,
    /// Its size on disk.
    pub bytes: u64,
}

/// What [`Workspace::reindex`] did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Indexed {
    /// The files that had something to index.
    pub files: usize,
    /// Their lines and paragraphs.
    pub passages: usize,
    /// How many of those have a vector, if a model is in use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vectors: Option<usize>,
    /// The files that could not be read, or only in part.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Searches what this profile may read, as the files are at this moment.
    ///
    /// A file that can't be read, or a cache that can't be written, is a warning and not an error.
    pub fn search(&self, request: &SearchRequest, now: &ZonedDateTime) -> Result<SearchResults> {
        request.check()?;
        self.catch_up(now);
        let request = &self.placed(request, now)?;
        if request.id.is_none() && looks_like_id(&request.query) {
            let by_id = SearchRequest {
                id: Some(request.query.clone()),
                query: String::new(),
                ..request.clone()
            };
            let found = self.search(&by_id, now)?;
            if !found.results.is_empty() {
                return Ok(found);
            }
        }
        let found = self.read_index(|current, corpus| {
            if let Some(Err(ambiguous)) = request.id.as_ref().map(|id| search::check_id(corpus, id))
            {
                return Ok(Err(ambiguous));
            }
            let mut warnings = Vec::new();
            let similarities = self.similarities(request, corpus, now, &mut warnings);
            let found =
                search::search(self.root(), corpus, request, similarities.as_ref(), now.date())?;
            warnings.extend(self.warnings(current, corpus));
            if warnings.len() > MOST_WARNINGS {
                let rest = warnings.drain(MOST_WARNINGS..).count();
                warnings.push(t!("and {rest} more; `otolith index` lists them all", rest));
            }
            Ok(Ok(SearchResults { warnings, ..found }))
        })??;
        self.audit(now, "search", found.results.iter().map(|hit| &hit.path));
        Ok(found)
    }

    /// The request with this place and, for a question about what is open, the items' due dates.
    fn placed(&self, request: &SearchRequest, now: &ZonedDateTime) -> Result<SearchRequest> {
        let mut request = SearchRequest { place: self.place.clone(), ..request.clone() };
        if let Some(SurveyQuestion { about: About::Open(_), .. }) =
            SurveyQuestion::of(&request, now.date())
        {
            let coming = agenda::within(self.shelf()?.items.iter(), now.date(), MOST_DAYS.into());
            request
                .due
                .extend(coming.into_iter().filter_map(|it| Some((it.item.id, it.item.due?))));
        }
        Ok(request)
    }

    /// Makes later searches of a long-lived process faster, and no less fresh.
    pub fn watch(&self) {
        self.index.watch();
    }

    /// Rebuilds the search index from the files. No search needs this first.
    #[doc(hidden)]
    pub fn reindex(&self) -> Result<Indexed> {
        self.access.require_owner(t!("rebuild the index"))?;
        let current = self.index.rebuild(self.source())?;
        if let Some(unsaved) = &current.unsaved {
            return Err(unsaved.clone());
        }
        let corpus = current.corpus(|_| true);
        Ok(Indexed {
            files: corpus.totals.files,
            passages: corpus.totals.passages,
            vectors: None,
            warnings: self.warnings(&current, &corpus),
        })
    }

    /// Compares the saved index with the files, and changes nothing.
    #[doc(hidden)]
    pub(super) fn index_state(&self) -> Result<IndexState> {
        self.access.require_owner(t!("look at the index"))?;
        let seen = Index::inspect(self.root());
        Ok(IndexState {
            current: seen.behind == 0,
            behind: seen.behind,
            files: seen.files,
            passages: seen.passages,
            bytes: seen.bytes,
        })
    }

    /// How many lines and paragraphs this profile may read from each day.
    #[doc(hidden)]
    pub fn passages_by_day(&self) -> Result<BTreeMap<Date, usize>> {
        self.read_index(|_, corpus| Ok(search::passages_by_day(corpus)))
    }

    /// Call once text has been erased from the files: after `Ok`, neither the index nor a vector holds it.
    pub(super) fn purge_index(&self) -> Result<()> {
        self.index.purge(self.source())?;
        self.purge_vectors()
    }

    pub(super) fn source(&self) -> IndexedFiles<'_> {
        IndexedFiles { root: self.root(), progress: &*self.progress }
    }

    /// Runs `read` on the index. If tantivy fails or panics on damage, rebuilds and retries once.
    pub(super) fn read_index<T>(
        &self,
        read: impl Fn(&Current, &Corpus) -> io::Result<T>,
    ) -> Result<T> {
        let attempt = |current: Result<Arc<Current>>| {
            let current = current?;
            let corpus = current.corpus(|file| self.access.may_read(&file.path, file.item_tags()));
            read(&current, &corpus)
                .map_err(|cause| Error::damaged(t!("can't read the search index: {cause}", cause)))
        };
        match catch_unwind(AssertUnwindSafe(|| attempt(self.index.current(self.source())))) {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(_)) | Err(_) => attempt(self.index.rebuild(self.source())),
        }
    }

    /// The index's warnings about files that this profile may read: a file's name is a secret too.
    fn warnings(&self, current: &Current, corpus: &Corpus) -> Vec<String> {
        let unsaved = current.unsaved.iter().filter(|_| self.access.is_owner());
        let unsaved = unsaved
            .map(|error| t!("the index was not saved, so searches are slower: {error}", error));
        // With the slash, a folder that is itself named `private` counts as private.
        let may_know = |path: &str| {
            self.access.may_read(path, &[]) && self.access.may_read(&format!("{path}/"), &[])
        };
        let unlisted = current.problems.iter().filter(|problem| may_know(&problem.path));
        let unread = corpus.files().flat_map(|(_, file, _)| &file.warnings);
        unsaved.chain(unlisted.map(|problem| &problem.message).chain(unread).cloned()).collect()
    }
}
