//! Turns ranked passages into hits: each fact once, in its best form, until the answer is full.

use std::collections::{HashMap, HashSet};
use std::io;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::analyse::Traits;
use super::day::Day;
use super::index::{Corpus, Doc, StoredPassage, labels};
use super::near_copies::NearCopies;
use super::query::Query;
use super::rank::Ranked;
use super::retracted::Retracted;
use super::{Hit, Retired, SearchRequest, snippet, work};
use crate::store::document::Layer;
use crate::store::raw::Role;
use crate::text::{dates, fence, markdown};

/// What the hits may fill when the caller gives no count.
const BUDGET_BYTES: usize = 4000;
/// The most identical lines shown from one file. An hourly check repeats its line all day.
const MOST_TWINS_IN_A_FILE: usize = 3;

/// How many top hits get the passage that their pronoun refers to. Past that, more hits are better.
const HITS_WITH_NEIGHBOURS: usize = 8;
/// How many top hits are shown whole. Later messages are cut to the part that matches.
const WHOLE_HITS: usize = 3;
const ASIDE_BYTES: usize = 350;
/// Recall before a prompt cuts such a message shorter, since nobody asked for it.
const UNASKED_ASIDE_BYTES: usize = 200;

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

/// File, record and line.
type Position = (usize, Option<String>, u32);

#[derive(Default)]
pub(super) struct Selection {
    pub hits: Vec<Hit>,
    /// Whether a further hit had no room.
    pub more: bool,
    /// Whether the scores fell below the caller's floor.
    pub reached_floor: bool,
    /// Whether near copies were shown for want of other candidates.
    pub ran_out: bool,
    bytes: usize,
    places: HashSet<Position>,
    /// The position and passage of each hit, keyed by what it says.
    sayings: HashMap<String, Vec<(usize, Doc)>>,
}

pub(super) struct ShownPassage {
    pub doc: Doc,
    pub stored: StoredPassage,
    pub retired: Option<Retired>,
}

impl Selector<'_> {
    pub fn select(&self, ranked: &[Ranked]) -> io::Result<Selection> {
        let (mut selection, mut copies) = (Selection::default(), NearCopies::default());
        // The near copies, held back until their lowered scores come up. The best is last.
        let mut waiting = Vec::<(Ranked, Vec<ShownPassage>)>::new();
        let mut ranked = ranked.iter().peekable();
        while !selection.more && !selection.reached_floor {
            let next = ranked.peek().map(|next| next.score);
            let is_due = |(copy, _): &mut (Ranked, _)| next.is_none_or(|next| copy.score > next);
            if let Some((copy, forms)) = waiting.pop_if(is_due) {
                selection.ran_out |= next.is_none();
                self.show(&mut selection, forms, &copy)?;
                continue;
            }
            let Some(candidate) = ranked.next() else { break };
            let forms = self.best_forms(candidate.doc)?;
            let is_new = |form: &&ShownPassage| !selection.places.contains(&self.place(form));
            let compared = forms.first().filter(is_new).filter(|_| !self.request.is_listing());
            match compared
                .map_or(1.0, |form| copies.share(&form.stored.text, form.stored.links.guess))
            {
                1.0 => self.show(&mut selection, forms, candidate)?,
                share => {
                    let copy = candidate.lowered(share);
                    let at = waiting.partition_point(|(other, _)| other.score < copy.score);
                    waiting.insert(at, (copy, forms));
                }
            }
        }
        Ok(selection)
    }

    /// Shows each of a candidate's forms, with its rivals and the passage that it refers back to.
    fn show(
        &self,
        selection: &mut Selection,
        forms: Vec<ShownPassage>,
        ranked: &Ranked,
    ) -> io::Result<()> {
        selection.reached_floor =
            self.request.min_score.is_some_and(|floor| rounded(ranked.score) < floor);
        if selection.reached_floor {
            return Ok(());
        }
        let is_listing = self.request.is_listing();
        for passage in forms {
            let (doc, shown) = (passage.doc, selection.hits.len());
            let rivals = if is_listing { Vec::new() } else { self.rivals(&passage)? };
            for passage in [passage].into_iter().chain(rivals) {
                self.offer(selection, passage, ranked);
            }
            let is_early = (shown + 1..=HITS_WITH_NEIGHBOURS).contains(&selection.hits.len());
            if is_early && !is_listing && Traits::unpack(self.corpus.traits(doc)).leans_back {
                for neighbour in self.best_forms(doc - 1)? {
                    if self.may_show(&neighbour) {
                        self.offer(selection, neighbour, ranked);
                    }
                }
            }
        }
        Ok(())
    }

    /// An item is one hit, whichever of its lines matched.
    fn place(&self, &ShownPassage { doc, ref stored, .. }: &ShownPassage) -> Position {
        let id = self.corpus.item(doc).map(|item| item.id.clone());
        let line = if self.corpus.file(doc).layer == Layer::Item { 0 } else { stored.start_line };
        (self.corpus.file_number(doc), id, line)
    }

    fn offer(&self, selection: &mut Selection, passage: ShownPassage, ranked: &Ranked) {
        let (doc, layer) = (passage.doc, self.corpus.file(passage.doc).layer);
        if selection.more || !selection.places.insert(self.place(&passage)) {
            return;
        }
        let project = passage.stored.links.project.as_deref().unwrap_or_default();
        let twins =
            selection.sayings.entry(labels::says(&passage.stored.text) + project).or_default();
        let hit = self.hit(passage, ranked, selection.hits.len());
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
            // A skipped hit has no position, but still keeps its copies out.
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

    /// Whether two passages with the same words are one fact, rather than two separate events.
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

    /// The nearest heading, which a line of a reply needs, and those above it that add a word of the query.
    fn heading_in_talk(&self, headings: &str, text: &str) -> String {
        let mut known = self.matched(text);
        let mut shown = Vec::new();
        for heading in headings.rsplit(" > ") {
            let before = known.len();
            known.extend(self.matched(heading));
            if shown.is_empty() || known.len() > before {
                shown.insert(0, markdown::bold_line(heading).map_or(heading, |(words, _)| words));
            }
        }
        shown.join(" > ")
    }

    pub(super) fn hit(
        &self,
        ShownPassage { doc, stored, retired }: ShownPassage,
        ranked: &Ranked,
        position: usize,
    ) -> Hit {
        let file = self.corpus.file(doc);
        let item = self.corpus.item(doc);
        let is_work = stored.speaker.as_deref() == Some(Role::Actions.name());
        // In an account of a day, the heading is often all that names the work.
        let is_survey = self.query.terms.is_empty() && !self.request.is_listing();
        let is_aside =
            stored.speaker.is_some() && position >= WHOLE_HITS && !self.request.is_listing();
        let room = match (is_aside, self.request.only_relevant) {
            (false, _) => snippet::SNIPPET_BYTES,
            (true, false) => ASIDE_BYTES,
            (true, true) => UNASKED_ASIDE_BYTES,
        };
        Hit {
            path: file.path.clone(),
            start_line: stored.start_line as usize,
            end_line: stored.end_line as usize,
            score: rounded(ranked.score),
            snippet: match is_work {
                true => work::snippet(&stored.text, self.query),
                false => snippet::around_match(&stored.text, self.query, room),
            },
            date: self.corpus.day(doc).and_then(Day::date),
            id: item.map(|item| item.id.clone()).or(stored.links.id).filter(|id| !id.is_empty()),
            guess: stored.links.guess,
            project: stored.links.project,
            kind: item.map(|item| item.kind),
            due: item.and_then(|item| self.request.due.get(&item.id).copied()),
            heading: stored.heading.and_then(|heading| match stored.speaker {
                _ if item.is_some() || is_work || is_survey => Some(heading),
                Some(_) => Some(self.heading_in_talk(&heading, &stored.text)),
                None => Some(heading).filter(|heading| !self.matched(heading).is_empty()),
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
