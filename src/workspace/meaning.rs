//! Search by meaning: the model, and keeping the passages' vectors up to date.

use std::sync::Arc;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
use crate::meaning::{
    self, FillOrder, Filler, ModelChoice, ModelFailure, ModelLocation, ModelOrigin, ModelShelf,
    Similarities, TextRole, Unembedded, VectorCount,
};
use crate::search::SearchRequest;
use crate::search::index::{Corpus, Doc};
use crate::store::lock::JobLock;
use crate::{Error, Result, limits};

const JOB: &str = "vectors";
/// Up to this many missing vectors are made at once, which is quicker than typing a first search.
const FEW_PASSAGES: usize = 100;

/// Starts something that calls [`Workspace::make_vectors_quietly`], and returns at once.
pub type Background = Arc<dyn Fn() + Send + Sync>;

/// What search by meaning uses, and how many passages are ready.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct ModelStatus {
    /// The model's name. Without one, search goes by words alone.
    pub model: Option<String>,
    /// Where a local model's files are.
    pub folder: Option<String>,
    /// The host of the server that runs it instead.
    pub server: Option<String>,
    /// Passages that have a vector.
    pub ready: usize,
    /// Passages that have none yet.
    pub missing: usize,
    /// Why the model can't be used, or why vectors could not be made.
    pub problem: Option<String>,
}

impl Workspace {
    /// The name of the variable that holds the key to an embeddings server.
    #[doc(hidden)]
    pub fn embeddings_key_variable(&self) -> String {
        self.config.settings.meaning.key_variable()
    }

    /// Names what to call when vectors are missing. Without it, only `make_vectors` makes them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_background(self, start: Background) -> Self {
        Self { background: Some(start), ..self }
    }

    /// Installs a model for all of this user's workspaces: a name on Hugging Face, or a folder.
    #[doc(hidden)]
    pub fn install_model(&self, name_or_folder: &str, now: &ZonedDateTime) -> Result<String> {
        self.access.require_owner(t!("install a model"))?;
        limits::check(t!("the model's name"), name_or_folder, limits::LABEL_BYTES)?;
        let origin = ModelOrigin::parse(name_or_folder, self.config.environment())?;
        ModelShelf::of(self.config.environment())?.install(&origin, &*self.progress)?;
        self.audit(now, "model install", [""; 0]);
        match self.missing_vectors() {
            0 => {}
            // The model is installed either way, and `model_status` has any failure.
            1..=FEW_PASSAGES => drop(self.make_vectors(now)),
            _ => self.expect_vectors(now),
        }
        Ok(origin.name())
    }

    /// Removes the model and this workspace's vectors, and says whether there was a model.
    #[doc(hidden)]
    pub fn remove_model(&self, now: &ZonedDateTime) -> Result<bool> {
        self.access.require_owner(t!("remove the model"))?;
        let removed = ModelShelf::of(self.config.environment())?.remove()?;
        if matches!(self.vector_source(), Ok(None)) {
            meaning::remove_vectors(self.root())?;
        }
        self.audit(now, "model remove", [""; 0]);
        Ok(removed)
    }

    /// The state of search by meaning. `try_out` also runs the model, or asks the server, once.
    #[doc(hidden)]
    pub fn model_status(&self, try_out: bool) -> Result<ModelStatus> {
        self.access.require_owner(t!("look at the model"))?;
        let source = match self.vector_source() {
            Ok(Some(source)) => source,
            other => {
                return Ok(ModelStatus {
                    problem: other.err().map(|e| e.to_string()),
                    ..ModelStatus::default()
                });
            }
        };
        let (model, folder, server) = match &source.place {
            ModelLocation::Local(model) => {
                (model.name.clone(), Some(model.folder.display().to_string()), None)
            }
            ModelLocation::Remote(server) => {
                (server.model().into(), None, Some(server.host().into()))
            }
        };
        let VectorCount { ready, missing } = self.coverage(&self.filler(&source), &source)?;
        let unusable =
            try_out.then(|| source.load()?.embed(TextRole::Query, &["test"])).and_then(Result::err);
        let failure = ModelFailure::last(self.root(), &source).filter(|_| missing > 0);
        let problem =
            unusable.map(|error| error.to_string()).or(failure.map(|failure| failure.message));
        Ok(ModelStatus { model: Some(model), folder, server, ready, missing, problem })
    }

    /// The model's vector for a passage or a query, to compare with another program's.
    #[doc(hidden)]
    pub fn embed(&self, text: &str, as_query: bool) -> Result<Vec<f32>> {
        self.access.require_owner(t!("run the model"))?;
        limits::check(t!("the text"), text, limits::MEMORY_BYTES)?;
        let source = self.vector_source()?.ok_or_else(|| {
            Error::not_found(t!("no model is in use")).hint(t!("run `otolith model install`"))
        })?;
        Ok(source
            .load()?
            .embed(if as_query { TextRole::Query } else { TextRole::Passage }, &[text])?
            .concat())
    }

    /// Whether the installed model is in use here, rather than a server or none.
    #[doc(hidden)]
    pub fn has_local_model(&self) -> bool {
        matches!(self.vector_source(), Ok(Some(ModelChoice { place: ModelLocation::Local(_), .. })))
    }

    /// Embeds the hooks' queries for as long as the process runs, each with the workspace that is
    /// `current`. It returns at once if there is no model to lend.
    #[doc(hidden)]
    pub fn lend_model(
        &self,
        current: impl Fn() -> Option<(Arc<Self>, ZonedDateTime)>,
    ) -> Result<()> {
        let folder = self.config.environment().data_folder().filter(|_| self.has_local_model());
        let Some(folder) = folder else { return Ok(()) };
        meaning::lending::lend(&folder, |wanted, query| {
            let (workspace, now) = current()?;
            let source = workspace.vector_source().ok()?.filter(|source| source.id == wanted)?;
            workspace.meaning.embed_query(&source, query, now.timestamp()).ok()
        })
    }

    /// Makes every missing vector now, if a model is installed, and says how many passages have one.
    pub fn make_vectors(&self, now: &ZonedDateTime) -> Result<Option<usize>> {
        self.access.require_owner(t!("make vectors"))?;
        let Some(source) = self.vector_source()? else { return Ok(None) };
        Ok(Some(self.fill(&source, FillOrder::Forwards, now)?.unwrap_or_default()))
    }

    /// As [`Self::make_vectors`], in the background: newest notes first, and one job at a time.
    #[doc(hidden)]
    pub fn make_vectors_quietly(&self, now: &ZonedDateTime) -> Result<()> {
        self.access.require_owner(t!("make vectors"))?;
        while let Some(source) = self.vector_source()?
            && self.root().folder().is_dir()
            && let Some(job) = JobLock::try_acquire(self.root(), JOB)?
        {
            let still_wanted = self.fill(&source, FillOrder::Backwards, now)?.is_some();
            // A writer that saw the lock held started no job, so check again after releasing it.
            drop(job);
            if !still_wanted || self.missing_vectors() == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Has any missing vectors made in the background. It costs nothing without a model, and a
    /// failure shows in `model_status`.
    pub(super) fn catch_up_vectors(&self, now: &ZonedDateTime) {
        if self.missing_vectors() > 0 {
            self.expect_vectors(now);
        }
    }

    /// `None` if search by meaning is off.
    fn vector_source(&self) -> Result<Option<ModelChoice>> {
        ModelChoice::of(&self.config.settings.meaning, &self.config.environment)
    }

    fn filler<'a>(&'a self, source: &'a ModelChoice) -> Filler<'a> {
        Filler::new(self.root(), &self.config.settings.meaning, &self.config.environment, source)
    }

    fn missing_vectors(&self) -> usize {
        let Ok(Some(source)) = self.vector_source() else { return 0 };
        self.coverage(&self.filler(&source), &source).unwrap_or_default().missing
    }

    /// Call after writing a memory, so that its vector is ready before the first search for it.
    pub(super) fn expect_vectors(&self, now: &ZonedDateTime) {
        if let Ok(Some(source)) = self.vector_source() {
            self.start_background(&source, now);
        }
    }

    /// Each passage's similarity to the query, or `None` to go by words. Problems go to `warnings`.
    pub(super) fn similarities(
        &self,
        request: &SearchRequest,
        corpus: &Corpus,
        now: &ZonedDateTime,
        warnings: &mut Vec<String>,
    ) -> Option<Similarities> {
        if request.words_only || request.is_listing() || corpus.totals.passages == 0 {
            return None;
        }
        self.compare(request, corpus, now, warnings).unwrap_or_else(|error| {
            // The cause names the owner's folders or server.
            let cause = if self.access.is_owner() { format!(": {error}") } else { String::new() };
            warnings.push(t!("searched by words alone{cause}", cause));
            None
        })
    }

    fn compare(
        &self,
        request: &SearchRequest,
        corpus: &Corpus,
        now: &ZonedDateTime,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Similarities>> {
        let Some(source) = self.vector_source()? else {
            self.meaning.unload();
            return Ok(None);
        };
        let query = match request.borrows_model {
            true => (self.config.environment().data_folder()).and_then(|folder| {
                self.meaning.borrow_query(&folder, &source, &request.query, now.timestamp())
            }),
            false => Some(self.meaning.embed_query(&source, &request.query, now.timestamp())?),
        };
        let Some(query) = query else { return Ok(None) };
        let mut hashes = vec![None; corpus.doc_limit()];
        docs(corpus, &source).for_each(|doc| hashes[doc as usize] = Some(corpus.text_hash(doc)));
        let found = self.meaning.compare(
            self.root(),
            &self.config.settings.meaning,
            &source,
            &query,
            &hashes,
        )?;
        if hashes.iter().zip(&found.cosines).any(|(hash, cosine)| hash.is_some() && cosine.is_nan())
        {
            let failure =
                ModelFailure::last(self.root(), &source).filter(|_| self.access.is_owner());
            warnings.extend(failure.map(|failure| {
                t!("some notes are found by words alone: {message}", message = failure.message)
            }));
            self.start_background(&source, now);
        }
        Ok(Some(found))
    }

    /// Call after the index has been purged: after `Ok`, only text that is still there has a vector.
    pub(super) fn purge_vectors(&self) -> Result<()> {
        meaning::purge(self.root(), || {
            let current = self.index.current(self.source())?;
            let corpus = current.corpus(|_| true);
            Ok(corpus
                .files()
                .flat_map(|(_, _, docs)| docs)
                .map(|doc| corpus.text_hash(doc))
                .collect())
        })
    }

    fn start_background(&self, source: &ModelChoice, now: &ZonedDateTime) {
        let resting = ModelFailure::last(self.root(), source)
            .is_some_and(|failure| failure.is_recent(now.timestamp()));
        // The lock is only tried, and let go again for the job to take.
        let idle =
            !resting && JobLock::try_acquire(self.root(), JOB).is_ok_and(|job| job.is_some());
        self.background.iter().filter(|_| idle).for_each(|start| start());
    }

    fn coverage(&self, filler: &Filler, source: &ModelChoice) -> Result<VectorCount> {
        let current = self.index.current(self.source())?;
        Ok(filler.coverage(&passages(&current.corpus(|_| true), source)))
    }

    /// Makes the missing vectors. Returns how many passages have one, or `None` if the model or the
    /// cache was removed meanwhile.
    fn fill(
        &self,
        source: &ModelChoice,
        order: FillOrder,
        now: &ZonedDateTime,
    ) -> Result<Option<usize>> {
        let outcome = self.fill_until_current(source, order);
        self.progress.end();
        let recorded =
            ModelFailure::record(self.root(), source, outcome.as_ref().err(), now.timestamp());
        outcome.and_then(|ready| recorded.map(|()| ready))
    }

    /// Fills in rounds, to cover the passages that were written during the last round.
    fn fill_until_current(&self, source: &ModelChoice, order: FillOrder) -> Result<Option<usize>> {
        let mut filler = self.filler(source);
        if self.coverage(&filler, source)?.missing > 0 {
            filler.prepare()?;
        }
        while !filler.is_prepared() || filler.is_wanted() {
            let current = self.index.current(self.source())?;
            let corpus = current.corpus(|_| true);
            let passages = passages(&corpus, source);
            let VectorCount { ready, missing } = filler.coverage(&passages);
            if missing == 0 || !filler.is_prepared() {
                return filler.tidy(&passages).map(|()| Some(ready));
            }
            let unreadable = |cause| {
                Error::damaged(t!("can't read the index: {cause}", cause))
                    .hint(t!("run `otolith index`"))
            };
            let text =
                |doc: &Doc| corpus.stored(*doc).map(|stored| stored.text).map_err(unreadable);
            filler.fill(&passages, order, text, &*self.progress)?;
        }
        Ok(None)
    }
}

fn docs<'a>(corpus: &'a Corpus, source: &'a ModelChoice) -> impl Iterator<Item = Doc> + 'a {
    corpus.files().filter(|(_, file, _)| source.may_read(&file.path)).flat_map(|(_, _, docs)| docs)
}

/// The passages to embed, oldest first. Undated ones, which are mostly curated, come last.
fn passages(corpus: &Corpus, source: &ModelChoice) -> Vec<Unembedded<Doc>> {
    let mut docs: Vec<Doc> = docs(corpus, source).collect();
    docs.sort_by_cached_key(|doc| corpus.day(*doc).map_or(i32::MAX, |day| day.0));
    docs.into_iter().map(|doc| Unembedded { hash: corpus.text_hash(doc), handle: doc }).collect()
}
