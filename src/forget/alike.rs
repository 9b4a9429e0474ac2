//! Texts that resemble what is forgotten, but stay. They are only listed.

use serde::Serialize;

use super::{Words, preview};
use crate::store::item::Item;
use crate::store::source::Source;
use crate::store::{document, raw, root};
use crate::text::sameness::{Gist, Screen, resembles};
use crate::text::sentences;

/// A longer list is of no help in choosing.
const MOST: usize = 50;

/// How many sentences of a long item are compared.
const MOST_SENTENCES: usize = 20;

/// A memory, a line or a sentence that was not erased.
#[derive(Debug, Clone, Serialize)]
pub struct Alike {
    pub path: String,
    /// Its line, once the rest has been erased. `None` for an item.
    pub line: Option<usize>,
    /// The name by which a later `forget` can choose it.
    pub handle: String,
    /// A preview. It is left out of JSON, which tends to be logged.
    #[serde(skip)]
    pub text: String,
    /// Whether it has the exact words.
    #[serde(skip)]
    pub(super) is_exact: bool,
}

pub(super) struct AlikeFinder {
    sought: Vec<(Words, Gist)>,
    screen: Screen,
    found: Vec<Alike>,
}

impl AlikeFinder {
    pub fn new(texts: &[String]) -> Self {
        let parts = |text: &'_ String| -> Vec<String> {
            let spans = sentences::ranges(text);
            let parts = spans.iter().take(MOST_SENTENCES).filter(|_| spans.len() > 1);
            parts.map(|span| text[span.clone()].to_string()).chain([text.clone()]).collect()
        };
        let sought = texts
            .iter()
            .flat_map(parts)
            .filter_map(|text| Some((Words::new(&text)?, Gist::of(&text))));
        let sought = Vec::from_iter(sought.filter(|(_, gist)| !gist.words().is_empty()));
        Self { screen: Screen::of(sought.iter().map(|(_, gist)| gist)), sought, found: Vec::new() }
    }

    pub fn look_at_memory(&mut self, memory: &Item) {
        let text = format!("{}\n{}", memory.summary(), memory.notes);
        if !self.screen.passes(&text) {
            return;
        }
        let spans = sentences::ranges(&text);
        let looks = spans.iter().filter_map(|span| self.look(&text[span.clone()])).max();
        self.note(looks, &memory.path, None, Source::memory(&memory.id), &text);
    }

    /// `text` is what is left of the file. Our entries and copies are listed as their memories.
    pub fn look_at_file(&mut self, path: &str, text: &str) {
        if root::is_under(path, root::RAW) {
            for raw::StoredMessage { message, text_lines, .. } in
                raw::parse_saying(text, |line| self.screen.passes(line))
            {
                for span in sentences::ranges(&message.text) {
                    let sentence = &message.text[span.clone()];
                    let Some(is_exact) = self.look(sentence) else { continue };
                    let line =
                        text_lines.start + 1 + message.text[..span.start].matches('\n').count();
                    self.note(
                        Some(is_exact),
                        path,
                        Some(line),
                        Source::spanning(&message, &[span]),
                        sentence,
                    );
                }
            }
            return;
        }
        if !text.lines().any(|line| self.screen.passes(line)) {
            return;
        }
        for (key, passage) in document::read(path, text).keyed() {
            if passage.links.id.is_none() && passage.links.copy_of.is_none() {
                let source = Source::file(path, vec![key]);
                self.note(
                    self.look(&passage.text),
                    path,
                    Some(passage.start_line),
                    source,
                    &passage.text,
                );
            }
        }
    }

    /// Whether a text that can't be chosen from, such as a core file, has the very words.
    pub fn holds(&self, text: &str) -> bool {
        self.sought.iter().any(|(words, _)| words.are_in(text))
    }

    /// The alike texts, those with the exact words first.
    pub fn finish(mut self) -> Vec<Alike> {
        self.found.sort_by_key(|alike| !alike.is_exact);
        self.found.truncate(MOST.max(self.found.partition_point(|alike| alike.is_exact)));
        self.found
    }

    /// Whether a text has the exact words, or `None` if it is not even alike.
    fn look(&self, text: &str) -> Option<bool> {
        let gist = self.screen.passes(text).then(|| Gist::of(text))?;
        let is_exact = self.holds(text);
        (is_exact || self.sought.iter().any(|(_, sought)| resembles(sought, &gist)))
            .then_some(is_exact)
    }

    fn note(
        &mut self,
        looks: Option<bool>,
        path: &str,
        line: Option<usize>,
        source: Source,
        text: &str,
    ) {
        let alike = |is_exact| Alike {
            path: path.into(),
            line,
            handle: source.to_string(),
            text: preview(text),
            is_exact,
        };
        self.found.extend(looks.map(alike));
    }
}
