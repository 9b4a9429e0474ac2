//! From a memory to the lines of notes that it was made from, and from a line to its memories.

use jiff::ZonedDateTime;

use super::Workspace;
use super::conversations::Said;
use crate::Result;
use crate::search::index::labels;
use crate::store::daily_log::entries;
use crate::store::document::{self, Passage};
use crate::store::item::{Item, Kind};
use crate::store::source::{Origin, Source};

/// A passage of a note, where it now stands.
#[derive(Debug, Clone)]
pub struct NoteLine {
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// Masked.
    pub text: String,
}

/// What is known of one line of a file.
#[derive(Debug, Clone, Default)]
pub struct AboutLine {
    /// The passage that it is part of, masked.
    pub text: String,
    /// The IDs of the memory that it is or retells, and of those that were made from it.
    pub memories: Vec<String>,
    /// The messages that it came from.
    pub said: Vec<Said>,
}

#[doc(hidden)]
impl Workspace {
    /// `path` is one that `get` gave. `None` if the line says nothing, as a heading doesn't.
    pub fn about_line(
        &self,
        path: &str,
        line: usize,
        now: &ZonedDateTime,
    ) -> Result<Option<AboutLine>> {
        let has_line = |(_, it): &(String, Passage)| (it.start_line..=it.end_line).contains(&line);
        let Some((key, passage)) = self.passages(path).into_iter().find(has_line) else {
            return Ok(None);
        };
        let own = Source::file(path, vec![key]);
        let made = self.read_index(|_, corpus| {
            let mut ids = Vec::new();
            for doc in corpus.docs_with(&labels::cites(&own.origin))? {
                let links = corpus.stored(doc)?.links;
                ids.extend(links.id.filter(|_| links.sources.iter().any(|it| it.meets(&own))));
            }
            Ok(ids)
        })?;
        let retold = passage.links.copy_of.as_ref().and_then(Source::id).map(String::from);
        let mut memories = Vec::from_iter(passage.links.id.into_iter().chain(retold).chain(made));
        memories.dedup();
        let mut citing = Item { date: passage.date, ..Item::blank(Kind::Event) };
        citing.cite(&passage.links.sources);
        let said = self.said(&[&citing], now)?.concat();
        Ok(Some(AboutLine { text: passage.text, memories, said }))
    }

    /// The lines that a memory was made from. People edit notes, so each is found by its hash.
    pub(super) fn note_lines(&self, memory: &Item) -> Vec<NoteLine> {
        let mut found = Vec::new();
        let mut take = |path: &str, is_it: &dyn Fn(&str, &Passage) -> bool| {
            let passages = self.passages(path).into_iter().filter(|(key, it)| is_it(key, it));
            found.extend(passages.map(|(_, passage)| NoteLine {
                path: path.into(),
                line: passage.start_line,
                text: passage.text,
            }));
        };
        for source in &memory.sources {
            match &source.origin {
                Origin::File(path) => take(path, &|key, _| source.parts.iter().any(|it| it == key)),
                Origin::Memory(id) => {
                    if let Ok(Some(entry)) = entries::find(self.root(), id) {
                        take(&entry.path, &|_, passage| passage.links.id.as_ref() == Some(id));
                    }
                }
                Origin::Message(_) => {}
            }
        }
        found
    }

    /// Empty for a file that this profile may not read. A link may name any path at all.
    fn passages(&self, path: &str) -> Vec<(String, Passage)> {
        let is_open = |path: &String| {
            self.is_gettable(path)
                && self.access.may_read(path, &[])
                && self.project().is_none_or(|project| {
                    project.may_open(path) && !crate::store::raw::is_raw_path(path)
                })
        };
        let Some(path) = self.root().resolve(path).filter(is_open) else { return Vec::new() };
        let text = self.root().read_text(&path).ok().flatten().unwrap_or_default();
        document::read(&path, &text).keyed()
    }
}
