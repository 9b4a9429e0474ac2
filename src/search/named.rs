//! The pages and people that a query names.
//!
//! A question about a subject gets its page first. Any other query keeps its order, and its hits
//! that are on that page are shown there. In a prompt, a known name is enough to recall something.

use std::collections::{BTreeSet, HashMap};
use std::io;

use super::Hit;
use super::index::{Doc, labels};
use super::rank::Ranked;
use super::select::Selector;
use crate::store::topics;
use crate::text::words::{self, WordKind};
use crate::text::{markdown, names};

/// How many lines are added for one page, or for the people who have none.
const MOST_LINES: usize = 12;
/// A query with more terms is a paste, which names things only in passing.
const MOST_TERMS: usize = 120;
/// How many top hits are checked for the query's other words, which show that it asks for a detail.
const HITS_READ: usize = 5;
/// How many passages with a person's name are looked at.
const PASSAGES_READ: usize = 50;
/// A page's line is cut short, so only the start of a hit is compared with it.
const COMPARED_CHARACTERS: usize = 100;

#[derive(Default)]
pub(super) struct NamedTopic {
    /// The passages to add, in order.
    about: Vec<Doc>,
    has_page: bool,
    /// The query's terms that are part of a name.
    terms: BTreeSet<usize>,
    /// By the ID of its memory: a line's page, its number and its text.
    lines: HashMap<String, (String, usize, String)>,
    /// Summaries repeat memories, so they are shown only with their page.
    summaries: Vec<Doc>,
}

impl NamedTopic {
    pub fn find(selector: &Selector) -> io::Result<Self> {
        let Selector { corpus, request, query, .. } = *selector;
        let mut named =
            Self { summaries: corpus.docs_with(&labels::summary())?, ..Self::default() };
        if query.terms.len() > MOST_TERMS || corpus.term(&labels::name(""))?.is_absent() {
            return Ok(named);
        }
        let text = names::searchable(&request.query, &names::mentions(&request.query));
        let mut docs = Vec::new();
        for term in BTreeSet::from_iter(names::terms(&text)) {
            docs.extend(corpus.docs_with(&labels::name(term))?);
        }
        let is_page = |doc: &Doc| topics::is_topic_path(&corpus.file(*doc).path);
        docs.retain(|doc| is_page(doc) || request.only_relevant);
        docs.sort_by_key(|doc| (!is_page(doc), corpus.item(*doc).is_none(), corpus.place(*doc)));
        docs.dedup();
        let mut people = BTreeSet::new();
        for doc in docs.into_iter().take(PASSAGES_READ) {
            let mut found = corpus.stored(doc)?.links.names;
            found.retain(|name| text.contains(&names::key(name)));
            named.terms.extend(found.iter().flat_map(|name| selector.matched(name)));
            if !found.is_empty() && is_page(&doc) {
                named.add_page(selector, doc)?;
            } else {
                people.extend(found);
            }
        }
        for name in people {
            named.add_person(selector, &name)?;
        }
        Ok(named)
    }

    fn add_page(
        &mut self,
        Selector { corpus, eligible, .. }: &Selector,
        first: Doc,
    ) -> io::Result<()> {
        let docs = corpus.docs_of(corpus.file_number(first));
        self.has_page = true;
        self.about.extend(docs.clone().take(MOST_LINES));
        // The block is at the end of a topic that the owner started.
        for doc in docs.rev().filter(|doc| eligible[*doc as usize]).take(2 * PASSAGES_READ) {
            let stored = corpus.stored(doc)?;
            let id = stored.links.listed.and(stored.links.copy_of.as_ref()).and_then(|of| of.id());
            if let Some(id) = id {
                let line = (
                    corpus.file(doc).path.clone(),
                    stored.start_line as usize,
                    stored.text.clone(),
                );
                self.lines.entry(id.into()).or_insert(line);
            }
        }
        Ok(())
    }

    /// The memories that have the name, whether or not their own words show that it is a person's.
    fn add_person(&mut self, Selector { corpus, .. }: &Selector, name: &str) -> io::Result<()> {
        let mut last = None;
        words::for_each(name, |word| {
            if matches!(word.kind, WordKind::Stem | WordKind::Pair) {
                last = Some(word.text.to_string());
            }
        });
        let key = names::key(name);
        let labelled =
            corpus.docs_with(&labels::name(names::terms(&key).next().unwrap_or(name)))?;
        let mut docs = corpus.docs_with(last.as_deref().unwrap_or(name))?;
        docs.retain(|doc| corpus.item(*doc).is_some());
        docs.extend(labelled.into_iter().filter(|doc| corpus.item(*doc).is_none()));
        docs.sort_by_key(|doc| {
            (corpus.item(*doc).is_none(), std::cmp::Reverse(corpus.day(*doc)), corpus.place(*doc))
        });
        for doc in docs.into_iter().take(PASSAGES_READ) {
            let stored = corpus.stored(doc)?;
            let text = format!("{}\n{}", stored.heading.unwrap_or_default(), stored.text);
            if self.about.len() < MOST_LINES && names::searchable(&text, &[]).contains(&key) {
                self.about.push(doc);
            }
        }
        Ok(())
    }

    pub fn arrange(&self, selector: &Selector, mut ranked: Vec<Ranked>) -> io::Result<Vec<Ranked>> {
        ranked.retain(|hit| !self.summaries.contains(&hit.doc));
        let about = |score: f32| {
            self.about.iter().map(move |&doc| Ranked { doc, score, signals: Vec::new() })
        };
        if self.has_page && !self.is_particular(selector, &ranked)? {
            ranked.splice(..0, about(1.0));
        } else if selector.request.only_relevant {
            let score = ranked.last().map_or(1.0, |last| last.score);
            ranked.extend(about(score));
        }
        Ok(ranked)
    }

    fn is_particular(&self, selector: &Selector, ranked: &[Ranked]) -> io::Result<bool> {
        let is_other = |at: &usize| {
            let term = &selector.query.terms[*at];
            term.is_subject
                && term.kind != WordKind::Character
                && !self.terms.contains(at)
                && !names::is_filler(&term.text)
        };
        for hit in ranked.iter().take(HITS_READ) {
            if selector.matched(&selector.corpus.stored(hit.doc)?.text).iter().any(is_other) {
                return Ok(true);
            }
        }
        Ok(!selector.query.periods.is_empty())
    }

    /// Points each hit that is on a named page at its line there.
    pub fn show_on_pages(&self, hits: &mut [Hit]) {
        for hit in hits.iter_mut().filter(|hit| hit.status.is_none()) {
            let Some((path, number, text)) = hit.id.as_ref().and_then(|id| self.lines.get(id))
            else {
                continue;
            };
            let said = markdown::one_line(markdown::without_closing_tags(&hit.snippet));
            if text.contains(&String::from_iter(said.chars().take(COMPARED_CHARACTERS))) {
                (hit.path, hit.start_line, hit.end_line, hit.kind) =
                    (path.clone(), *number, *number, None);
            }
        }
    }
}
