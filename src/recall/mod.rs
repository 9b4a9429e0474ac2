//! Recall before a prompt: the few hits that bear on it, less what the model has in view.

mod clauses;
mod ledger;
pub(crate) mod presence;
mod prompt;
pub(crate) mod work;

use std::collections::HashSet;

pub(crate) use ledger::Ledger;

use self::prompt::PromptQueries;
use crate::Result;
use crate::search::{Hit, SearchResults};

/// `[recall]` in the config.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RecallSettings {
    /// The most bytes of one recall.
    pub budget: usize,
    /// Whether a line shows the owner what was recalled or saved.
    pub show: bool,
}

impl Default for RecallSettings {
    fn default() -> Self {
        Self { budget: 2600, show: true }
    }
}

/// The budget divided by this is how many hits are asked for: enough to fill it, with some to drop.
pub(crate) const SMALL_HIT_BYTES: usize = 120;

/// How many of a question's hits go first, unless the whole prompt's top hits include its best.
const LEADING_HITS: usize = 4;

/// The hits for a prompt and for its questions, which the rest of its words would drown.
pub(crate) fn find(prompt: &str, search: impl Fn(&str) -> Result<Vec<Hit>>) -> Result<Vec<Hit>> {
    let PromptQueries { whole, questions } = PromptQueries::read(prompt);
    let mut hits = if whole.is_empty() { Vec::new() } else { search(&whole)? };
    for wordings in questions.iter().rev() {
        let mut own = Vec::new();
        for wording in wordings {
            own = if *wording == whole { hits.clone() } else { search(wording)? };
            if !own.is_empty() {
                break;
            }
        }
        let is_led = |best: &Hit| hits.iter().take(LEADING_HITS).any(|hit| hit.key == best.key);
        let leading = if own.first().is_some_and(is_led) { 0 } else { LEADING_HITS };
        hits.extend(own.split_off(leading.min(own.len())));
        hits.splice(..0, own);
    }
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert((hit.key.clone(), hit.start_line)));
    Ok(hits)
}

/// The best hits that fit in `budget` and are news to the conversation.
///
/// Hits that were given before keep their room, so a question asked twice gets silence the second
/// time, not the runners-up.
pub(crate) fn choose(found: Vec<Hit>, ledger: &Ledger, budget: usize) -> SearchResults {
    let mut chosen = SearchResults::default();
    for hit in found.into_iter().filter(|hit| !ledger.was_said(&hit.snippet)) {
        chosen.results.push(hit);
        if chosen.to_string().len() > budget {
            chosen.results.pop();
        }
    }
    chosen.results.retain(|hit| !ledger.was_given(&hit.snippet));
    chosen
}
