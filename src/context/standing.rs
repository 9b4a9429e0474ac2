//! Whether a context that a model has been given can stay as it is.
//!
//! Any change to the start of a prompt makes its provider read the whole conversation afresh.

use rustc_hash::FxHashSet;

use super::Gatherer;

/// A change to a section of lower weight can wait, since recall finds what it says.
const URGENT_WEIGHT: usize = 2;

/// A context that was given before.
#[derive(Clone, Copy)]
pub(crate) struct EarlierContext<'a> {
    pub text: &'a str,
    /// Whether the conversation itself has said a text.
    pub was_said: &'a dyn Fn(&str) -> bool,
}

impl EarlierContext<'_> {
    /// Whether each of its lines still holds, and `fresh` has nothing urgent that the model lacks.
    pub fn can_stay(&self, gathered: &Gatherer, fresh: &str) -> bool {
        let lines = gathered.sections.iter().flat_map(|section| &section.lines);
        let holding = lines.chain(&gathered.crowded_out).map(String::as_str);
        let holding = FxHashSet::from_iter(holding);
        let holds = |line: &str| {
            let is_cut = |start| holding.iter().any(|whole| whole.starts_with(start));
            holding.contains(line) || line.strip_suffix('…').is_some_and(is_cut)
        };
        let [given, fresh] = [self.text, fresh].map(|text| FxHashSet::from_iter(told_lines(text)));
        let urgent = gathered.sections.iter().filter(|section| section.weight >= URGENT_WEIGHT);
        let mut news = (urgent.flat_map(|section| &section.lines))
            .filter(|line| fresh.contains(line.as_str()) && !given.contains(line.as_str()));
        given.iter().all(|line| holds(line)) && news.all(|line| (self.was_said)(without_id(line)))
    }
}

/// A context's lines, without the sections' headings and the closing note.
fn told_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n\n").flat_map(|section| section.lines().skip(1))
}

fn without_id(line: &str) -> &str {
    line.strip_suffix(')').and_then(|line| line.rsplit_once(" (")).map_or(line, |(said, _)| said)
}
