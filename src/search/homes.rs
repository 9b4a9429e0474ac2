//! What to show for a passage that matched: itself, or the memory that its links lead to.
//!
//! A copy gives way to its original, and a source to the memory that was made from it. The source
//! of a memory that has been corrected or replaced is no longer current, and is never shown.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use super::day::Day;
use super::index::{Doc, StoredPassage, labels};
use super::select::{Selector, ShownPassage};
use super::{Retired, filter};
use crate::store::document::Layer;
use crate::store::place;
use crate::store::source::{self, Origin, Source};
use crate::text::sameness::{Gist, resembles};
use crate::text::{sentences, words};

/// What to show for a text, given the memories that link to it or have the very same words.
enum Showing {
    Itself,
    /// The text's memory says it as well or better.
    Covered(ShownPassage),
    /// The text no longer holds. Its memory is shown instead, if that may be shown.
    Outdated(ShownPassage),
    /// The text no longer holds, and its memory is gone.
    Retracted,
}

impl Selector<'_> {
    pub(super) fn passage(&self, doc: Doc) -> io::Result<ShownPassage> {
        let stored = self.corpus.stored(doc)?;
        let of_entry = stored.links.replaced.then_some(Retired::Replaced);
        Ok(ShownPassage {
            doc,
            retired: filter::retired(self.corpus.item(doc), self.today).or(of_entry),
            stored,
        })
    }

    pub(super) fn may_show(&self, passage: &ShownPassage) -> bool {
        self.eligible[passage.doc as usize]
            && (passage.retired.is_none() || self.request.all || self.request.id.is_some())
    }

    pub(super) fn best_forms(&self, doc: Doc) -> io::Result<Vec<ShownPassage>> {
        let mut passage = self.passage(doc)?;
        let showing = match (&passage.stored.links, self.corpus.file(doc).layer) {
            (_, Layer::Item) => Showing::Itself,
            (links, _) if links.message.is_some() => return self.forms_of_message(passage),
            (links, _) => match (&links.copy_of, &links.id) {
                (Some(original), _) => match self.original(original)? {
                    // A page's line gives way to its memory, other copies only if it is eligible.
                    Some(original)
                        if self.eligible[original as usize] || links.listed.is_some() =>
                    {
                        return self.best_forms(original);
                    }
                    Some(original) => match self.passage(original)? {
                        home if home.retired.is_some() => Showing::Outdated(home),
                        _ => Showing::Itself,
                    },
                    None => Showing::Itself,
                },
                (None, Some(id)) => {
                    self.by_link(&passage, &passage.stored.text, &Source::memory(id))?
                }
                (None, None) => self.by_link(
                    &passage,
                    &passage.stored.text,
                    &self.source_of(doc, &passage.stored),
                )?,
            },
        };
        passage = match showing {
            Showing::Itself => passage,
            Showing::Covered(home) | Showing::Outdated(home) => home,
            Showing::Retracted => return Ok(Vec::new()),
        };
        Ok(Vec::from_iter(Some(passage).filter(|passage| self.may_show(passage))))
    }

    /// What to show for a message. It says several things, so each sentence is followed separately.
    fn forms_of_message(&self, mut passage: ShownPassage) -> io::Result<Vec<ShownPassage>> {
        let (text, links) = (passage.stored.text.clone(), &passage.stored.links);
        let origin = Origin::Message(links.message.clone().unwrap_or_default());
        let retracted = self.retracted_around(passage.doc);
        let is_cited = !self.corpus.docs_with(&labels::cites(&origin))?.is_empty()
            || retracted.iter().any(|source| source.origin == origin);
        let echoed = links
            .answers
            .as_ref()
            .map_or(Ok(Vec::new()), |asked| self.outdated_in(asked, &retracted))?;
        if !is_cited && echoed.is_empty() && !self.has_items {
            return Ok(vec![passage]);
        }
        let spans = Vec::from_iter(
            sentences::ranges(&text)
                .into_iter()
                .map(|span| (self.matched(&text[span.clone()]).len(), span)),
        );
        let most = spans.iter().map(|(matched, _)| *matched).max().unwrap_or(0);
        let (mut homes, mut cuts, mut is_needed) =
            (Vec::new(), Vec::<Range<usize>>::new(), spans.is_empty());
        for (matched, span) in spans {
            let (sentence, is_sought) = (&text[span.clone()], 2 * matched >= most);
            let echo = echoed.iter().find(|(said, _)| resembles(said, &Gist::of(sentence)));
            let showing = match echo {
                Some((_, Some(home))) => Showing::Outdated(self.passage(*home)?),
                Some((_, None)) => Showing::Retracted,
                None if is_cited || is_sought => self.by_link(
                    &passage,
                    sentence,
                    &Source { origin: origin.clone(), parts: vec![source::hash(sentence)] },
                )?,
                None => Showing::Itself,
            };
            cuts.extend(
                matches!(showing, Showing::Outdated(_) | Showing::Retracted).then_some(span),
            );
            match showing {
                Showing::Itself => is_needed |= is_sought,
                Showing::Retracted => {}
                Showing::Covered(home) | Showing::Outdated(home) => {
                    homes.extend(is_sought.then_some(home))
                }
            }
        }
        homes.retain(|home| self.may_show(home));
        if !is_needed {
            return Ok(homes);
        }
        cuts.into_iter().rev().for_each(|span| passage.stored.text.replace_range(span, "…"));
        Ok(vec![passage])
    }

    fn by_link(&self, passage: &ShownPassage, text: &str, source: &Source) -> io::Result<Showing> {
        let is_entry = source.id().is_some();
        let linked = self.made_from(source)?;
        let is_linked = !linked.is_empty();
        if !is_linked && self.retracted_around(passage.doc).iter().any(|own| own.meets(source)) {
            return Ok(Showing::Retracted);
        }
        let same = || -> io::Result<Vec<ShownPassage>> {
            // Under a heading that the query names, the same words are about something else.
            let heading = passage.stored.heading.as_deref().unwrap_or_default();
            if !self.has_items || !self.matched(heading).is_empty() {
                return Ok(Vec::new());
            }
            self.corpus
                .docs_with(&labels::says(text))?
                .into_iter()
                .map(|doc| self.passage(doc))
                .collect()
        };
        let mut homes = if is_linked { linked } else { same()? };
        let project = passage.stored.links.project.as_deref();
        homes
            .retain(|home| is_linked || place::same(home.stored.links.project.as_deref(), project));
        // An item decides whether its fact holds, even if a log has the fact too.
        homes.sort_by_key(|home| {
            (self.corpus.file(home.doc).layer, home.retired.is_some(), self.corpus.place(home.doc))
        });
        let asked = self.matched(text);
        for home in homes {
            // An entry only mirrors its item, so an entry that someone edited is not outdated.
            let is_corrected = is_linked
                && home.stored.links.corrected
                && !(is_entry && passage.stored.links.corrected);
            let is_replaced = home.retired == Some(Retired::Replaced)
                && (is_linked || !self.is_said_anew(passage.doc, home.doc));
            if is_corrected || is_replaced || is_entry && home.retired.is_some() {
                return Ok(Showing::Outdated(home));
            }
            let said = format!(
                "{} {}",
                home.stored.heading.as_deref().unwrap_or_default(),
                home.stored.text
            );
            // A guess that was cut from a longer sentence adds nothing to it, and lacks the rest.
            let is_cut = home.stored.links.guess && 4 * home.stored.text.len() < 3 * text.len();
            if self.may_show(&home)
                && !is_cut
                && 4 * asked.difference(&self.matched(&said)).count() <= asked.len()
            {
                return Ok(Showing::Covered(home));
            }
        }
        Ok(Showing::Itself)
    }

    /// The memories that cite a source. An entry that became an item gives way to that item.
    pub(super) fn made_from(&self, source: &Source) -> io::Result<Vec<ShownPassage>> {
        let mut memories = Vec::new();
        for doc in self.corpus.docs_with(&labels::cites(&source.origin))? {
            memories.push(self.passage(doc)?);
        }
        memories.retain(|memory| memory.stored.links.sources.iter().any(|own| own.meets(source)));
        let lifted = BTreeSet::from_iter(
            memories
                .iter()
                .flat_map(|memory| &memory.stored.links.sources)
                .filter_map(Source::id)
                .map(String::from),
        );
        memories
            .retain(|memory| memory.stored.links.id.as_ref().is_none_or(|id| !lifted.contains(id)));
        Ok(memories)
    }

    /// The sentences of a message whose memories were corrected or replaced, which a reply may say back.
    fn outdated_in(
        &self,
        message: &str,
        retracted: &[Source],
    ) -> io::Result<Vec<(Gist, Option<Doc>)>> {
        let origin = Origin::Message(message.into());
        // A memory that is there again, after an undo, comes first and decides.
        let mut links = Vec::new();
        for doc in self.corpus.docs_with(&labels::cites(&origin))? {
            let home = self.passage(doc)?;
            let is_outdated =
                home.stored.links.corrected || home.retired == Some(Retired::Replaced);
            let sources = home.stored.links.sources.into_iter();
            links.extend(sources.map(|source| (source, Some(doc), is_outdated)));
        }
        links.extend(retracted.iter().map(|source| (source.clone(), None, true)));
        links.retain(|(source, ..)| source.origin == origin);
        let mut outdated = Vec::new();
        if !links.iter().any(|(.., is_outdated)| *is_outdated) {
            return Ok(outdated);
        }
        for part in self.corpus.docs_with(&labels::message(message))? {
            let text = self.corpus.stored(part)?.text;
            for sentence in sentences::ranges(&text).into_iter().map(|span| &text[span]) {
                let hash = source::hash(sentence);
                let own = || links.iter().filter(|(source, ..)| source.parts.contains(&hash));
                let has_home = own().any(|(_, home, _)| home.is_some());
                let fate =
                    own().find(|(_, home, is_outdated)| *is_outdated && home.is_some() == has_home);
                outdated.extend(fate.map(|(_, home, _)| (Gist::of(sentence), *home)));
            }
        }
        Ok(outdated)
    }

    fn retracted_around(&self, doc: Doc) -> Rc<[Source]> {
        self.retracted.around(self.corpus.day(doc).and_then(Day::date))
    }

    /// The link by which a memory would cite a passage of a note.
    pub(super) fn source_of(&self, doc: Doc, stored: &StoredPassage) -> Source {
        let earlier = self.corpus.docs_of(self.corpus.file_number(doc)).start..doc;
        let twins =
            earlier.filter(|other| self.corpus.text_hash(*other) == self.corpus.text_hash(doc));
        let mut keys = source::keys(twins.chain([doc]).map(|_| stored.text.as_str()));
        Source::file(&self.corpus.file(doc).path, Vec::from_iter(keys.pop()))
    }

    fn original(&self, of: &Source) -> io::Result<Option<Doc>> {
        let Some(path) = of.path() else {
            return Ok(self
                .corpus
                .docs_with(&labels::id(of.id().unwrap_or_default()))?
                .first()
                .copied());
        };
        for doc in self
            .corpus
            .files()
            .filter(|(_, file, _)| file.path == path)
            .flat_map(|(_, _, docs)| docs)
        {
            let stored = self.corpus.stored(doc)?;
            if stored.links.copy_of.is_none()
                && of.parts.iter().any(|key| key.starts_with(&source::hash(&stored.text)))
            {
                return Ok(Some(doc));
            }
        }
        Ok(None)
    }

    /// Whether `copy` was written after `item` was replaced, in which case it holds again.
    fn is_said_anew(&self, copy: Doc, item: Doc) -> bool {
        let successor = self.corpus.item(item).and_then(|item| item.replaced_by.as_ref());
        let successor =
            successor.and_then(|id| self.corpus.docs_with(&labels::id(id)).ok()?.first().copied());
        let ended = successor.and_then(|doc| self.corpus.day(doc));
        ended.is_some() && self.corpus.day(copy) > ended.max(self.corpus.day(item))
    }

    /// The query's terms that a text has.
    pub(super) fn matched(&self, text: &str) -> BTreeSet<usize> {
        let mut matched = BTreeSet::new();
        words::for_each(text, |word| matched.extend(self.query.position(&word)));
        matched
    }

    /// The other side of a conflict between a guess and a sure memory, which are shown together.
    pub(super) fn rivals(&self, passage: &ShownPassage) -> io::Result<Vec<ShownPassage>> {
        let links = &passage.stored.links;
        let labels = links
            .conflicts_with
            .iter()
            .map(|id| labels::id(id))
            .chain(links.id.iter().map(|id| labels::conflicts_with(id)));
        let mut rivals = Vec::new();
        for label in labels {
            for doc in self.corpus.docs_with(&label)? {
                rivals.extend(self.best_forms(doc)?);
            }
        }
        Ok(rivals)
    }
}
