//! Turns ranked passages into hits: each fact once, in its best form, until the answer is full.

use std::collections::{HashMap, HashSet};
use std::io;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::day::Day;
use super::index::{Corpus, Doc, Stored, labels};
use super::query::Query;
use super::rank::Ranked;
use super::retracted::Retracted;
use super::{Hit, Retired, SearchRequest, snippet, work};
use crate::store::document::Layer;
use crate::store::raw::Role;
use crate::text::{dates, fence};

/// What the hits may fill when the caller gives no count.
const BUDGET_BYTES: usize = 4000;
/// An hourly check leaves the same line all through a log.
const MOST_TWINS_IN_A_FILE: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Selector<'a> {
    pub corpus: &'a Corpus<'a>,
    pub request: &'a SearchRequest,
    pub query: &'a Query,
    pub eligible: &'a [bool],
    pub retracted: &'a Retracted<'a>,
    pub has_items: bool,
    pub today: Day,
}

#[derive(Default)]
pub(super) struct Selection {
    pub hits: Vec<Hit>,
    /// Whether a further hit had no room.
    pub more: bool,
    /// Whether the scores fell below the caller's floor.
    pub reached_floor: bool,
    bytes: usize,
    /// File, record and line. An item is one hit, whichever of its lines matched.
    places: HashSet<(usize, Option<String>, u32)>,
    /// By what they say: each hit's position and passage.
    sayings: HashMap<String, Vec<(usize, Doc)>>,
}

pub(super) struct Passage {
    pub doc: Doc,
    pub stored: Stored,
    pub retired: Option<Retired>,
}

impl Selector<'_> {
    pub fn select(&self, ranked: &[Ranked]) -> io::Result<Selection> {
        let mut selection = Selection::default();
        for candidate in ranked {
            selection.reached_floor =
                self.request.min_score.is_some_and(|floor| rounded(candidate.score) < floor);
            if selection.reached_floor || selection.more {
                break;
            }
            for passage in self.best_forms(candidate.doc)? {
                let rivals =
                    if self.request.is_listing() { Vec::new() } else { self.rivals(&passage)? };
                for passage in [passage].into_iter().chain(rivals) {
                    self.offer(&mut selection, passage, candidate);
                }
            }
        }
        Ok(selection)
    }

    fn offer(&self, selection: &mut Selection, passage: Passage, ranked: &Ranked) {
        let (doc, layer) = (passage.doc, self.corpus.file(passage.doc).layer);
        let id = self.corpus.item(doc).map(|item| item.id.clone());
        let line = if layer == Layer::Item { 0 } else { passage.stored.start_line };
        if selection.more || !selection.places.insert((self.corpus.file_number(doc), id, line)) {
            return;
        }
        let project = passage.stored.links.project.as_deref().unwrap_or_default();
        let twins =
            selection.sayings.entry(labels::says(&passage.stored.text) + project).or_default();
        let hit = self.hit(passage, ranked);
        if let Some((position, twin)) =
            twins.iter_mut().rev().find(|(_, twin)| self.is_one_fact(*twin, doc))
        {
            if let Some(shown) =
                selection.hits.get_mut(*position).filter(|_| layer < self.corpus.file(*twin).layer)
            {
                (*shown, *twin) = (Hit { score: shown.score, ..hit }, doc);
            }
            return;
        }
        let is_beside = |(_, twin): &&(usize, Doc)| {
            self.corpus.file_number(*twin) == self.corpus.file_number(doc)
        };
        if twins.iter().filter(is_beside).count() >= MOST_TWINS_IN_A_FILE {
            return;
        }
        if self.request.skip.contains(&hit.key) {
            // It has no position, but still keeps its copies out.
            twins.push((usize::MAX, doc));
            return;
        }
        selection.more = match self.request.limit {
            Some(limit) => selection.hits.len() >= limit,
            None => {
                selection.bytes +=
                    hit.bytes(!selection.hits.iter().any(|shown| shown.group() == hit.group()));
                selection.bytes > BUDGET_BYTES && !selection.hits.is_empty()
            }
        };
        if !selection.more {
            twins.push((selection.hits.len(), doc));
            selection.hits.push(hit);
        }
    }

    /// For passages that say the same. On two days, or under two headings, that is two events.
    fn is_one_fact(&self, a: Doc, b: Doc) -> bool {
        let (file_a, file_b) = (self.corpus.file(a), self.corpus.file(b));
        let (day_a, day_b) = (self.corpus.day(a), self.corpus.day(b));
        let same_time = day_a == day_b || day_a.is_none() || day_b.is_none();
        let is_log = |path| dates::in_path(path).is_some();
        match (file_a.layer, file_b.layer) {
            (Layer::Item, _) | (_, Layer::Item) => false,
            // A topic or `MEMORY.md` repeats what was folded into it from a log.
            (Layer::Note, Layer::Note) => is_log(&file_a.path) != is_log(&file_b.path),
            (Layer::Digest, _) | (_, Layer::Digest) => true,
            _ => same_time,
        }
    }

    fn hit(&self, Passage { doc, stored, retired }: Passage, ranked: &Ranked) -> Hit {
        let file = self.corpus.file(doc);
        let item = self.corpus.item(doc);
        let is_work = stored.speaker.as_deref() == Some(Role::Actions.name());
        // In an account of a day, the heading is often all that names the work.
        let is_survey = self.query.terms.is_empty() && !self.request.is_listing();
        let cut = if is_work { work::snippet } else { snippet::around_match };
        Hit {
            path: file.path.clone(),
            start_line: stored.start_line as usize,
            end_line: stored.end_line as usize,
            score: rounded(ranked.score),
            snippet: cut(&stored.text, self.query),
            date: self.corpus.day(doc).and_then(Day::date),
            id: item.map(|item| item.id.clone()).or(stored.links.id).filter(|id| !id.is_empty()),
            guess: stored.links.guess,
            project: stored.links.project,
            kind: item.map(|item| item.kind),
            due: item.and_then(|item| self.request.due.get(&item.id).copied()),
            heading: stored.heading.filter(|heading| {
                item.is_some() || is_work || is_survey || !self.matched(heading).is_empty()
            }),
            speaker: stored.speaker,
            tainted: stored.tainted || stored.text.contains(fence::OUTSIDE),
            message: stored.links.message,
            status: retired,
            key: format!(
                "{:016x}",
                xxh3_64_with_seed(file.path.as_bytes(), self.corpus.text_hash(doc))
            ),
            explain: ranked.signals.iter().map(|&(name, share)| (name, rounded(share))).collect(),
        }
    }
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}
